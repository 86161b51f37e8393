#include "sql/base/text.h"

#include "sql/base/numbers.h"

int text_compare(Text a, Text b) {
  size_t shared = MIN(a.length, b.length);
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : COMPARE(a.length, b.length);
}

bool text_contains(Text text, Text part) {
  return !part.length || (text.length && memmem(text.data, text.length, part.data, part.length));
}

bool text_split(Text text, Text mark, Text *before, Text *after) {
  const char *found = text.length ? memmem(text.data, text.length, mark.data, mark.length) : NULL;
  *before = (Text){text.data, found ? (size_t)(found - text.data) : text.length};
  *after = found ? text_skip(text, before->length + mark.length) : (Text){0};
  return found;
}

static bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

Text text_trim(Text text) {
  while (text.length && is_space(text.data[0])) text = text_skip(text, 1);
  while (text.length && is_space(text.data[text.length - 1])) text.length--;
  return text;
}

Text text_cut(Text *rest, char separator) {
  const char *found = rest->length ? memchr(rest->data, separator, rest->length) : NULL;
  Text piece = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
  *rest = text_skip(*rest, piece.length + (found != NULL));
  return piece;
}

bool text_to_int(Text text, int64_t *value) {
  bool negative = text.length && text.data[0] == '-';
  if (negative || (text.length && text.data[0] == '+')) text = text_skip(text, 1);
  int64_t number = 0;
  for (size_t i = 0; i < text.length; i++) {
    int digit = text.data[i] - '0';
    if (digit < 0 || digit > 9 || __builtin_mul_overflow(number, 10, &number) ||
        __builtin_add_overflow(number, negative ? -digit : digit, &number)) {
      return false;
    }
  }
  *value = number;
  return text.length > 0;
}

const char *path_basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// mbrtowc would depend on the locale, and traces are UTF-8 under every locale.
uint32_t text_next_character(Text *rest) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t *bytes = (const uint8_t *)rest->data;
  size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : bytes[0] >= 0xC0 ? 2 : 1;
  uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0xFFu >> length);
  bool valid = length <= rest->length && (length > 1 || code < 0x80);
  for (size_t i = 1; valid && i < length; i++) {
    valid = (bytes[i] & 0xC0) == 0x80;
    code = code << 6 | (bytes[i] & 0x3Fu);
  }
  valid = valid && code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  *rest = text_skip(*rest, valid ? length : 1);
  return valid ? code : REPLACEMENT_CHARACTER;
}
