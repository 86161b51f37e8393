// Taking small things off the front of a text.
#pragma once

#include "sql/base/text.h"

static inline bool is_digit(char byte) { return (uint8_t)(byte - '0') < 10; }

static inline bool take_byte(Text *rest, char byte) {
  if (!rest->length || *rest->data != byte) return false;
  *rest = text_skip(*rest, 1);
  return true;
}

static inline bool take_prefix(Text *rest, Text prefix) {
  if (!text_starts_with(*rest, prefix)) return false;
  *rest = text_skip(*rest, prefix.length);
  return true;
}

static inline void skip_spaces(Text *rest) {
  while (take_byte(rest, ' ')) continue;
}

// Takes what precedes the next space, and the spaces around it.
static inline Text take_word(Text *rest) {
  skip_spaces(rest);
  Text word = text_cut(rest, ' ');
  skip_spaces(rest);
  return word;
}

// Gives how many digits it took. The value wraps round.
static inline size_t take_digits(Text *rest, uint64_t *value) {
  size_t count = 0;
  uint64_t number = 0;
  for (; count < rest->length && is_digit(rest->data[count]); count++) {
    number = number * 10 + (uint64_t)(rest->data[count] - '0');
  }
  *rest = text_skip(*rest, count);
  *value = number;
  return count;
}

// Takes a decimal with a point as a whole number of 10^-`places`. Finer digits are dropped.
static inline bool take_decimal(Text *rest, size_t places, int64_t *value) {
  enum { MOST_DIGITS = 19 };
  uint64_t number, fraction;
  size_t digits = take_digits(rest, &number);
  if (!digits || digits + places > MOST_DIGITS || !take_byte(rest, '.')) return false;
  digits = take_digits(rest, &fraction);
  if (!digits || digits > MOST_DIGITS) return false;
  for (; digits > places; digits--) fraction /= 10;
  for (; digits < places; digits++) fraction *= 10;
  while (places--) number *= 10;
  *value = (int64_t)(number + fraction);
  return *value >= 0;
}
