// Taking small things off the ends of a text.
#pragma once

#include "importers/wire/wire.h"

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

static inline bool drop_suffix(Text *text, Text suffix) {
  if (!text_ends_with(*text, suffix)) return false;
  text->length -= suffix.length;
  return true;
}

// The lengths of columns vary too much for a loop over bytes to be predicted, so the common scans
// take eight at a time.
#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline uint64_t first_eight(Text text) { return wire_word((const uint8_t *)text.data); }

// Its lowest bit that is set lies in the first byte of `word` that equals `byte`.
static inline uint64_t match_byte(uint64_t word, uint8_t byte) {
  word ^= EACH_BYTE(byte);
  return (word - EACH_BYTE(1)) & ~word & EACH_BYTE(0x80);
}

// How many bytes come before the first that is not 0 in `marks`, which has one.
static inline size_t bytes_before(uint64_t marks) { return (size_t)__builtin_ctzll(marks) / 8; }

static inline void skip_spaces(Text *rest) {
  for (; rest->length >= 8; *rest = text_skip(*rest, 8)) {
    uint64_t others = first_eight(*rest) ^ EACH_BYTE(' ');
    if (!others) continue;
    *rest = (Text){rest->data + bytes_before(others), rest->length - bytes_before(others)};
    return;
  }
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
  uint64_t digits = rest->length >= 8 ? first_eight(*rest) ^ EACH_BYTE('0') : 0;
  uint64_t others = ((digits + EACH_BYTE(0x76)) | digits) & EACH_BYTE(0x80);
  size_t count = others ? bytes_before(others) : 0;
  if (count) {
    digits <<= 64 - 8 * count;  // Then neighbours join into pairs, fours and eights.
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    *value = (uint32_t)(digits * 10000 + (digits >> 32));
    *rest = text_skip(*rest, count);
    return count;
  }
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
