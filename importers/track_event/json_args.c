// JSON values as arguments.
#include <ctype.h>

#include "importers/track_event/arg_list.h"

typedef struct {
  ArgList *list;
  Text rest;
} JsonReader;

static bool take_prefix(JsonReader *reader, Text prefix) {
  if (!text_starts_with(reader->rest, prefix)) return false;
  reader->rest = text_skip(reader->rest, prefix.length);
  return true;
}

static void skip_space(JsonReader *reader) {
  while (reader->rest.length && isspace((unsigned char)*reader->rest.data)) {
    reader->rest = text_skip(reader->rest, 1);
  }
}

static bool take(JsonReader *reader, Text token) {
  skip_space(reader);
  return take_prefix(reader, token);
}

// Takes `\uXXXX` if it comes next and lies from `low` to `high`.
static bool take_code_unit(JsonReader *reader, uint32_t low, uint32_t high, uint32_t *unit) {
  enum { LENGTH = 6 };
  if (reader->rest.length < LENGTH || !text_starts_with(reader->rest, TEXT("\\u"))) return false;
  char digits[5] = {0};
  memcpy(digits, reader->rest.data + 2, 4);
  *unit = (uint32_t)strtoul(digits, NULL, 16);
  if (strspn(digits, "0123456789abcdefABCDEF") != 4 || *unit < low || *unit > high) return false;
  reader->rest = text_skip(reader->rest, LENGTH);
  return true;
}

static bool read_escape(JsonReader *reader, Buffer *out) {
  static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
  uint32_t code, low;
  if (take_code_unit(reader, 0, 0xFFFF, &code)) {
    if (code >> 10 == 0xD800 >> 10 && take_code_unit(reader, 0xDC00, 0xDFFF, &low)) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    buffer_add_character(out, code >> 11 == 0xD800 >> 11 ? REPLACEMENT_CHARACTER : code);
    return true;
  }
  const char *letter =
      reader->rest.length < 2 ? NULL : memchr(LETTERS, reader->rest.data[1], sizeof LETTERS - 1);
  if (!letter) return false;
  buffer_add_byte(out, MEANINGS[letter - LETTERS]);
  reader->rest = text_skip(reader->rest, 2);
  return true;
}

// Reads what follows an opening quote. NO_STRING if it is malformed.
static StringId read_string(JsonReader *reader) {
  Buffer *text = &reader->list->text;
  buffer_truncate(text, 0);
  do {
    Text rest = reader->rest;
    size_t plain = 0;
    while (plain < rest.length && rest.data[plain] != '"' && rest.data[plain] != '\\') plain++;
    buffer_append(text, rest.data, plain);
    reader->rest = text_skip(rest, plain);
    if (take_prefix(reader, TEXT("\"")))
      return store_intern(reader->list->store, buffer_text(text));
  } while (read_escape(reader, text));
  return NO_STRING;
}

static bool read_number(JsonReader *reader, Arg *arg) {
  Text number = {reader->rest.data, 0};
  while (number.length < reader->rest.length && number.data[number.length] &&
         strchr("+-.0123456789eE", number.data[number.length])) {
    number.length++;
  }
  reader->rest = text_skip(reader->rest, number.length);
  arg->type = ARG_INT;
  if (text_to_int(number, &arg->integer)) return true;
  Buffer *text = &reader->list->text;
  buffer_truncate(text, 0);
  buffer_add(text, number);
  char *end;
  *arg = (Arg){.type = ARG_REAL, .real = strtod(buffer_string(text), &end)};
  return number.length && !*end;
}

static bool read_scalar(JsonReader *reader, Arg *arg) {
  if (take(reader, TEXT("\""))) {
    *arg = (Arg){.type = ARG_STRING, .string = read_string(reader)};
    return arg->string;
  }
  *arg = (Arg){.type = ARG_BOOL, .integer = take(reader, TEXT("true"))};
  return arg->integer || take(reader, TEXT("false")) || read_number(reader, arg);
}

static bool read_value(JsonReader *reader, ArgPath path, int depth);

static bool read_object(JsonReader *reader, ArgPath path, int depth) {
  if (take(reader, TEXT("}"))) return true;
  do {
    StringId name = take(reader, TEXT("\"")) ? read_string(reader) : NO_STRING;
    if (!name || !take(reader, TEXT(":"))) return false;
    if (!read_value(reader, arg_path_member(reader->list, path, name, false), depth)) return false;
  } while (take(reader, TEXT(",")));
  return take(reader, TEXT("}"));
}

static bool read_array(JsonReader *reader, ArgPath path, int depth) {
  if (take(reader, TEXT("]"))) return true;
  do {
    if (!read_value(reader, arg_path_element(reader->list, path), depth)) return false;
  } while (take(reader, TEXT(",")));
  return take(reader, TEXT("]"));
}

static bool read_value(JsonReader *reader, ArgPath path, int depth) {
  if (depth > DEEPEST_ARG) return false;
  if (take(reader, TEXT("{"))) return read_object(reader, path, depth + 1);
  if (take(reader, TEXT("["))) return read_array(reader, path, depth + 1);
  if (take(reader, TEXT("null"))) return true;
  Arg arg;
  if (!read_scalar(reader, &arg)) return false;
  arg_list_put(reader->list, path, arg);
  return true;
}

bool arg_list_put_json(ArgList *list, ArgPath path, Text json) {
  JsonReader reader = {list, json};
  if (!read_value(&reader, path, 0)) return false;
  skip_space(&reader);
  return !reader.rest.length;
}
