#include "importers/json/value.h"

#include <ctype.h>
#include <endian.h>
#include <math.h>

enum { SAFE_DIGITS = 18, NS_DIGITS = 3, NS_PER_US = 1000, UNIT_LENGTH = sizeof "\\uXXXX" - 1 };

JsonValue json_member(JsonValue object, Text name) {
  JsonValue key, value;
  for (JsonCursor members = json_members(object); json_next_member(&members, &key, &value);) {
    if (text_equal(json_raw(key), name)) return value;
  }
  return (JsonValue){0};
}

static bool parse_hexadecimal(Text digits, uint64_t *number) {
  *number = 0;
  for (size_t i = 0; i < digits.length; i++) {
    unsigned char digit = (unsigned char)digits.data[i];
    if (!isxdigit(digit) || *number >> 60) return false;
    *number = *number << 4 | (uint64_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
  }
  return digits.length;
}

// Takes `\uXXXX` if it comes next and lies from `low` to `high`.
static bool take_code_unit(Text *rest, uint64_t low, uint64_t high, uint64_t *unit) {
  if (rest->length < UNIT_LENGTH || !text_starts_with(*rest, TEXT("\\u"))) return false;
  if (!parse_hexadecimal((Text){rest->data + 2, 4}, unit) || *unit < low || *unit > high) {
    return false;
  }
  *rest = text_skip(*rest, UNIT_LENGTH);
  return true;
}

static void take_escape(Text *rest, Buffer *out) {
  static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
  uint64_t code, low;
  if (take_code_unit(rest, 0, 0xFFFF, &code)) {
    if (code >> 10 == 0xD800 >> 10 && take_code_unit(rest, 0xDC00, 0xDFFF, &low)) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    buffer_add_character(out, code >> 11 == 0xD800 >> 11 ? REPLACEMENT_CHARACTER : (uint32_t)code);
    return;
  }
  const char *letter = rest->length < 2 ? NULL : memchr(LETTERS, rest->data[1], sizeof LETTERS - 1);
  buffer_append(out, letter ? &MEANINGS[letter - LETTERS] : "\\", 1);
  *rest = text_skip(*rest, letter ? 2 : 1);
}

// Whether the escape that `rest` starts with, or its surrogate pair, may go on beyond `rest`.
static bool is_cut_escape(Text rest) {
  return rest.length < 2 * (size_t)UNIT_LENGTH &&
         (rest.length < 2 || (rest.data[1] == 'u' && !memchr(rest.data, '"', rest.length)));
}

void json_unescape(Text *rest, Buffer *out) {
  for (const char *quote = NULL, *end = rest->data + rest->length; rest->length;) {
    if (!quote || quote < rest->data) quote = memchr(rest->data, '"', rest->length);
    if (!quote) quote = end;
    const char *escape = memchr(rest->data, '\\', (size_t)(quote - rest->data));
    size_t plain = (size_t)((escape ? escape : quote) - rest->data);
    buffer_append(out, rest->data, plain);
    *rest = text_skip(*rest, plain);
    if (!escape || is_cut_escape(*rest)) return;
    take_escape(rest, out);
  }
}

Text json_string(JsonValue value, Buffer *scratch) {
  if (!json_is(value, JSMN_STRING)) return (Text){0};
  Text raw = json_raw(value);
  if (!raw.length || !memchr(raw.data, '\\', raw.length)) return raw;
  buffer_truncate(scratch, 0);
  json_unescape(&(Text){raw.data, raw.length + 1}, scratch);  // With its closing quote.
  return buffer_text(scratch);
}

// Whether eight bytes are all digits, and if so their number.
static inline bool eight_digits(const char *text, uint64_t *number) {
  uint64_t word;
  memcpy(&word, text, sizeof word);
  word = le64toh(word) ^ UINT64_C(0x3030303030303030);
  if (((word + UINT64_C(0x0606060606060606)) | word) & UINT64_C(0xF0F0F0F0F0F0F0F0)) return false;
  word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
  word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
  *number = (word * 10000 + (word >> 32)) & UINT32_MAX;
  return true;
}

// False unless the text is digits alone, and too few to overflow.
static inline bool parse_digits(Text text, int64_t *number) {
  uint64_t sum = 0;
  if (!text.length || text.length > SAFE_DIGITS) return false;
  for (size_t i = text.length >= 8 && eight_digits(text.data, &sum) ? 8 : 0; i < text.length; i++) {
    unsigned digit = (unsigned char)text.data[i] - (unsigned)'0';
    if (digit > 9) return false;
    sum = sum * 10 + digit;
  }
  *number = (int64_t)sum;
  return true;
}

Value json_number(Text text) {
  enum { LONGEST_NUMBER = 511 };
  int64_t integer;
  if (parse_digits(text, &integer) || text_to_int(text, &integer)) return value_int(integer);
  if (!text.length || text.length > LONGEST_NUMBER) return value_null();
  char copy[LONGEST_NUMBER + 1], *end;
  memcpy(copy, text.data, text.length);
  copy[text.length] = '\0';
  if (strspn(copy, "+-.0123456789eE") != text.length) return value_null();
  double real = strtod(copy, &end);
  return *end ? value_null() : value_real(real);
}

static int64_t real_to_integer(double real, int64_t fallback) {
  return real > -0x1p63 && real < 0x1p63 ? (int64_t)real : fallback;
}

int64_t json_integer(JsonValue value, int64_t fallback) {
  int64_t integer;
  if (parse_digits(json_raw(value), &integer)) return integer;
  Value number = json_number(json_raw(value));
  if (number.type == VALUE_REAL) return real_to_integer(number.real, fallback);
  return number.type == VALUE_INT ? number.integer : fallback;
}

static inline int64_t to_nanoseconds(int64_t us, int64_t ns) {
  return us < INT64_MAX / NS_PER_US ? us * NS_PER_US + ns : NO_INT;
}

// Up to three decimals are read exactly: a double lacks the digits for a time since 1970.
static int64_t fractional_time(Text text) {
  bool negative = text_starts_with(text, TEXT("-"));
  Text fraction = text_skip(text, negative), whole = text_cut(&fraction, '.');
  int64_t us, ns = 0;
  if (fraction.length <= NS_DIGITS && parse_digits(whole, &us) &&
      (!fraction.length || parse_digits(fraction, &ns))) {
    for (size_t i = fraction.length; i < NS_DIGITS; i++) ns *= 10;
    int64_t time = to_nanoseconds(us, ns);
    return negative && time != NO_INT ? -time : time;
  }
  Value number = json_number(text);
  return number.type == VALUE_REAL ? real_to_integer(round(number.real * NS_PER_US), NO_INT)
                                   : NO_INT;
}

int64_t json_time(JsonValue value) {
  int64_t us;
  if (!value.token) return NO_INT;
  return parse_digits(json_raw(value), &us) ? to_nanoseconds(us, 0)
                                            : fractional_time(json_raw(value));
}

bool json_hexadecimal(JsonValue value, uint64_t *number) {
  Text text = json_raw(value);
  if (json_is(value, JSMN_STRING)) {
    bool prefixed = text_starts_with(text, TEXT("0x")) || text_starts_with(text, TEXT("0X"));
    return parse_hexadecimal(text_skip(text, prefixed ? 2 : 0), number);
  }
  bool negative = text_starts_with(text, TEXT("-"));
  *number = 0;
  for (size_t i = negative; i < text.length; i++) {
    unsigned digit = (unsigned char)text.data[i] - (unsigned)'0';
    if (digit > 9 || __builtin_mul_overflow(*number, 10, number) ||
        __builtin_add_overflow(*number, digit, number)) {
      return false;
    }
  }
  if (negative) *number = -*number;
  return text.length > negative;
}
