// Bytes that someone else owns. They need not end in NUL nor be valid UTF-8.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *data;
  size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
// The arguments of a "%.*s".
#define TEXT_ARGS(text) (int)(text).length, (text).data ? (text).data : ""

// NULL gives an empty text whose data is NULL.
static inline Text text_of(const char *string) {
  return (Text){string, string ? strlen(string) : 0};
}

static inline bool text_equal(Text a, Text b) {
  return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool text_starts_with(Text text, Text prefix) {
  return text.length >= prefix.length && text_equal((Text){text.data, prefix.length}, prefix);
}

// What follows the first `count` bytes, which must exist.
static inline Text text_skip(Text text, size_t count) {
  return count ? (Text){text.data + count, text.length - count} : text;
}

static inline bool text_ends_with(Text text, Text suffix) {
  return text.length >= suffix.length &&
         text_equal(text_skip(text, text.length - suffix.length), suffix);
}

// Splits around the first `mark`. Without one it gives false, with all of the text in `before`
// and NULL data in `after`.
bool text_split(Text text, Text mark, Text *before, Text *after);
// Byte order, as SQLite's BINARY collation.
int text_compare(Text a, Text b);
bool text_contains(Text text, Text part);
// Without the ASCII white space at its ends.
Text text_trim(Text text);
// Takes what precedes the first `separator` off `rest`, with the separator; all if there is none.
Text text_cut(Text *rest, char separator);
// False unless the whole text is a decimal integer that fits.
bool text_to_int(Text text, int64_t *value);
// What follows the last '/'.
const char *path_basename(const char *path);

#define REPLACEMENT_CHARACTER 0xFFFDu
// Takes one UTF-8 character off `rest`, which is not empty. A bad byte is REPLACEMENT_CHARACTER.
uint32_t text_next_character(Text *rest);
