// Functions of text and bytes, and those that SQLite gained after 3.40.
#include <ctype.h>

#include "sql/base/demangle.h"
#include "sql/functions/describe.h"
#include "sql/vtab/values.h"

SCALAR(str_split) {
  Text separator = is_null(arguments[1]) ? TEXT("") : arguments[1].value.text;
  if (!separator.length) return FAIL(call->error, "str_split(): the separator must not be empty");
  if (is_null(arguments[2]) || arguments[2].value.integer < 0) {
    return FAIL(call->error, "str_split(): the index must be 0 or more");
  }
  if (arguments[0].value.type != VALUE_TEXT) return true;
  Text rest = arguments[0].value.text;
  for (int64_t index = arguments[2].value.integer;; index--) {
    const char *found = memmem(rest.data, rest.length, separator.data, separator.length);
    size_t length = found ? (size_t)(found - rest.data) : rest.length;
    if (!index) *result = value_text((Text){rest.data, length});
    if (!index || !found) return true;
    rest = text_skip(rest, length + separator.length);
  }
}

SCALAR(demangle_symbol) {
  char *name = is_null(arguments[0]) ? NULL : demangle(arguments[0].value.text.data);
  if (!name) return true;
  buffer_add_string(scratch, name);
  free(name);
  *result = value_text(buffer_text(scratch));
  return true;
}

SCALAR(reverse) {
  if (is_null(arguments[0])) return true;
  Text rest = arguments[0].value.text;
  buffer_add(scratch, rest);
  while (rest.length) {
    const char *character = rest.data;
    text_next_character(&rest);
    memcpy(scratch->data + rest.length, character, (size_t)(rest.data - character));
  }
  *result = value_text(buffer_text(scratch));
  return true;
}

SCALAR(unhex) {
  if (is_null(arguments[0])) return true;
  const char *text = arguments[0].value.text.data;
  char *end;
  static const char spaces[] = " \t\r\n\f\v";
  text += strspn(text, spaces);
  uint64_t number = strtoull(text, &end, 16);
  const char *significant = text + strspn(text, "0xX");
  if (!isxdigit((unsigned char)*text) || end[strspn(end, spaces)] || end - significant > 16) {
    return FAIL(call->error, "unhex(): '%s' is not a hexadecimal number of 64 bits", text);
  }
  *result = value_int((int64_t)number);
  return true;
}

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

SCALAR(base64_encode) {
  Value bytes = arguments[0].value;
  if (bytes.type == VALUE_NULL) return true;
  if (bytes.type != VALUE_BLOB && bytes.type != VALUE_TEXT) {
    return FAIL(call->error, "base64_encode(): bytes must be a blob or text");
  }
  unsigned bits = 0, count = 0;
  for (size_t i = 0; i < bytes.text.length; i++) {
    bits = bits << 8 | (uint8_t)bytes.text.data[i];
    for (count += 8; count >= 6; count -= 6) {
      buffer_add_byte(scratch, base64_digits[bits >> (count - 6) & 63]);
    }
  }
  if (count) buffer_add_byte(scratch, base64_digits[bits << (6 - count) & 63]);
  while (scratch->length % 4) buffer_add_byte(scratch, '=');
  *result = value_text(buffer_text(scratch));
  return true;
}

SCALAR(base64_decode) {
  if (is_null(arguments[0])) return true;
  unsigned bits = 0, count = 0;
  const char *at = arguments[0].value.text.data;
  for (const char *digit; *at && (digit = strchr(base64_digits, *at)); at++) {
    bits = bits << 6 | (unsigned)(digit - base64_digits);
    count += 6;
    if (count >= 8) buffer_add_byte(scratch, (char)(bits >> (count -= 8)));
  }
  if (at[strspn(at, "=")] || count == 6) return FAIL(call->error, "base64_decode(): not base64");
  *result = (Value){VALUE_BLOB, .text = buffer_text(scratch)};
  return true;
}

static void hash(sqlite3_context *context, int count, sqlite3_value **arguments) {
  uint64_t digest = HASH_SEED;
  for (int i = 0; i < count; i++) {
    Value value = value_from_sqlite(arguments[i]);
    if (value.type != VALUE_INT && value.type != VALUE_TEXT) {
      sqlite3_result_error(context, "hash(): each argument must be an integer or text", -1);
      return;
    }
    Text integer = {(const char *)&value.integer, sizeof value.integer};
    digest = hash_bytes(digest, value.type == VALUE_INT ? integer : value.text);
  }
  sqlite3_result_int64(context, (int64_t)digest);
}

static void add_as_text(Buffer *out, sqlite3_value *value) {
  const unsigned char *text = sqlite3_value_text(value);
  buffer_append(out, text, (size_t)sqlite3_value_bytes(value));
}

static void join(sqlite3_context *context, sqlite3_value *separator, int count,
                 sqlite3_value **arguments) {
  Buffer out = {0};
  bool any = false;
  for (int i = 0; i < count; i++) {
    if (sqlite3_value_type(arguments[i]) == SQLITE_NULL) continue;
    if (any && separator) add_as_text(&out, separator);
    add_as_text(&out, arguments[i]);
    any = true;
  }
  result_copy(context, value_text(buffer_text(&out)));
  buffer_free(&out);
}

static void concat(sqlite3_context *context, int count, sqlite3_value **arguments) {
  join(context, NULL, count, arguments);
}

static void concat_ws(sqlite3_context *context, int count, sqlite3_value **arguments) {
  if (count && sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
    join(context, arguments[0], count - 1, arguments + 1);
  }
}

static void octet_length(sqlite3_context *context, int count, sqlite3_value **arguments) {
  if (count && sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
    sqlite3_result_int(context, sqlite3_value_bytes(arguments[0]));
  }
}

static void install(Engine *engine, sqlite3 *db) {
  (void)engine;
  int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
  sqlite3_create_function(db, "hash", -1, flags, NULL, hash, NULL, NULL);
  sqlite3_create_function(db, "concat", -1, flags, NULL, concat, NULL, NULL);
  sqlite3_create_function(db, "concat_ws", -1, flags, NULL, concat_ws, NULL, NULL);
  sqlite3_create_function(db, "octet_length", 1, flags, NULL, octet_length, NULL, NULL);
}

static const ScalarFunction functions[] = {
    {"str_split", "One piece of a text that is cut at each separator; NULL past the last.",
     PARAMETERS({"text", PARAMETER_ANY, "What to cut. Anything but text gives NULL."},
                {"separator", PARAMETER_TEXT, "Of any length but 0."},
                {"index", PARAMETER_INT, "Which piece, from 0. Empty pieces count."}),
     "STRING", str_split},
    {"demangle", "A C++ or Rust symbol as its source spells it; NULL if it is not mangled.",
     PARAMETERS({"symbol", PARAMETER_TEXT, "The mangled name."}), "STRING", demangle_symbol},
    {"reverse", "The characters from last to first.",
     PARAMETERS({"text", PARAMETER_TEXT, "Any text."}), "STRING", reverse},
    {"unhex", "The integer that hexadecimal digits spell.",
     PARAMETERS({"digits", PARAMETER_TEXT, "With or without 0x."}), "LONG", unhex},
    {"base64_encode", "Bytes as base64.", PARAMETERS({"bytes", PARAMETER_ANY, "A blob or text."}),
     "STRING", base64_encode},
    {"base64_decode", "The bytes that base64 spells.",
     PARAMETERS({"text", PARAMETER_TEXT, "Base64."}), "BYTES", base64_decode},
    {"hash", "The 64-bit FNV-1a hash of its arguments.",
     PARAMETERS({"values", PARAMETER_ANY, "Any number of integers and texts."}), "LONG", NULL},
};

const Extension text_extension = {
    .functions = functions, .function_count = COUNT_OF(functions), .install = install};
