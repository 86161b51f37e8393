// JSON, as jsmn's tokens. Of the C parsers that can stream, jsmn is the quickest by far, since it
// copies and converts nothing; that is left to the functions here, for the values that are used.
#pragma once

#define JSMN_PARENT_LINKS
#ifndef JSMN_STATIC
#define JSMN_HEADER
#endif
#include <jsmn.h>

#include "sql/base/buffer.h"
#include "sql/base/value.h"
#include "sql/base/vec.h"

enum { DEEPEST_JSON = 1000, LONGEST_JSON_VALUE = 256 << 20 };

// It lasts until its scanner is next used. A zeroed value is absent, and of no type.
typedef struct {
  const char *base;  // What the token's offsets count from.
  const jsmntok_t *token;
} JsonValue;

// Tokenises values, reading ahead in case those that follow are wanted. A zeroed one is ready.
typedef struct {
  VEC(jsmntok_t) tokens;  // One that starts at INT_MAX follows the last.
  const char *base;
  size_t next;           // The token after the value given last.
  size_t read_ahead;     // In tokens. It grows while what is read ahead gets used.
  struct Relay *helper;  // See json_scanner_run_ahead().
  Text helper_rest;
} JsonScanner;

typedef enum { JSON_WHOLE, JSON_CUT, JSON_MALFORMED, JSON_PAST_LIMIT } JsonStatus;

// Takes the value that `rest` starts with. If there is none, `rest` is left where that became
// clear. `last` says that no bytes follow `rest`.
JsonStatus json_scan(JsonScanner *scanner, Text *rest, bool last, JsonValue *value);
// Has another thread tokenise `objects`, a list that is about to be scanned, as far as it is sound.
void json_scanner_run_ahead(JsonScanner *scanner, Text objects);
// Stops reading ahead and forgets what was: for before the bytes move or change.
void json_scanner_reset(JsonScanner *scanner);
void json_scanner_free(JsonScanner *scanner);
// Absent unless `text` is one value.
JsonValue json_parse(JsonScanner *scanner, Text text);

// Passes white space and `separator`s. False if nothing follows.
static inline bool json_skip_to_value(Text *rest, char separator) {
  for (; rest->length; *rest = text_skip(*rest, 1)) {
    char byte = *rest->data;
    if (byte != separator && byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t') break;
  }
  return rest->length;
}

static inline bool json_is(JsonValue value, jsmntype_t type) {
  return value.token && value.token->type == type;
}

// As it is written, less a string's quotes. NULL data if it is absent.
static inline Text json_raw(JsonValue value) {
  if (!value.token) return (Text){0};
  return (Text){value.base + value.token->start, (size_t)(value.token->end - value.token->start)};
}

static inline bool json_is_word(JsonValue value, Text word) {
  return json_is(value, JSMN_PRIMITIVE) && text_equal(json_raw(value), word);
}

// ---- Containers

typedef struct {
  JsonValue next;
  int end;
} JsonCursor;

// Both give a cursor with nothing to read for a value of another type.
static inline JsonCursor json_members(JsonValue value) {
  if (!json_is(value, JSMN_OBJECT)) return (JsonCursor){0};
  return (JsonCursor){{value.base, value.token + 1}, value.token->end};
}

static inline JsonCursor json_elements(JsonValue value) {
  if (!json_is(value, JSMN_ARRAY)) return (JsonCursor){0};
  return (JsonCursor){{value.base, value.token + 1}, value.token->end};
}

static inline bool json_next_element(JsonCursor *cursor, JsonValue *value) {
  const jsmntok_t *token = cursor->next.token;
  if (!token || token->start >= cursor->end) return false;
  *value = cursor->next;
  for (int end = token++->end; token->start < end;) token++;
  cursor->next.token = token;
  return true;
}

static inline bool json_next_member(JsonCursor *cursor, JsonValue *key, JsonValue *value) {
  return json_next_element(cursor, key) && json_next_element(cursor, value);
}

// Absent unless `object` is an object with that member.
JsonValue json_member(JsonValue object, Text name);

// ---- Scalars

// Appends a string's characters from `rest`, which is left at the closing quote, at an escape that
// is cut short, or empty. What is no escape of JSON's stays as it is.
void json_unescape(Text *rest, Buffer *out);
// A string's characters, which are put in `scratch` if need be. NULL data for any other value.
Text json_string(JsonValue value, Buffer *scratch);
// An integer if it is written as one and fits, else a real; NULL if the text is no number.
Value json_number(Text text);
// A number, or a string that holds one, with any fraction cut off; otherwise `fallback`.
int64_t json_integer(JsonValue value, int64_t fallback);
// Likewise, but microseconds as nanoseconds; otherwise NO_INT.
int64_t json_time(JsonValue value);
// A string of hexadecimal digits, with or without "0x", or an integer. False for anything else.
bool json_hexadecimal(JsonValue value, uint64_t *number);
