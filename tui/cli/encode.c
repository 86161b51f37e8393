#include "tui/cli/encode.h"

#include <math.h>
#include <unistd.h>

#include "tui/term/printable.h"

static void add_hex(Buffer *out, Text bytes) {
  for (size_t i = 0; i < bytes.length; i++) buffer_format(out, "%02x", (uint8_t)bytes.data[i]);
}

// Copies the start of `rest` that no format has to escape.
static void copy_ordinary(Buffer *out, Text *rest) {
  size_t length = 0;
  for (; length < rest->length; length++) {
    uint8_t byte = (uint8_t)rest->data[length];
    if (byte < 0x20 || byte >= 0x7F || byte == '"' || byte == '\\') break;
  }
  buffer_append(out, rest->data, length);
  *rest = text_skip(*rest, length);
}

static void add_json_string(Buffer *out, Text rest) {
  buffer_add_byte(out, '"');
  for (copy_ordinary(out, &rest); rest.length; copy_ordinary(out, &rest)) {
    uint32_t code = text_next_character(&rest);
    if (code == '\n') {
      buffer_add(out, TEXT("\\n"));
    } else if (is_control_character(code)) {
      buffer_format(out, "\\u%04x", code);
    } else {
      if (code == '"' || code == '\\') buffer_add_byte(out, '\\');
      buffer_add_character(out, code);
    }
  }
  buffer_add_byte(out, '"');
}

void encode_json(Buffer *out, Value value) {
  if (value.type == VALUE_NULL || (value.type == VALUE_REAL && isnan(value.real))) {
    buffer_add(out, TEXT("null"));
  } else if (value.type == VALUE_REAL && isinf(value.real)) {
    buffer_add_string(out, value.real < 0 ? "-9e999" : "9e999");
  } else if (value.type == VALUE_TEXT) {
    add_json_string(out, value.text);
  } else if (value.type == VALUE_BLOB) {
    buffer_add_byte(out, '"');
    add_hex(out, value.text);
    buffer_add_byte(out, '"');
  } else {
    encode_plain(out, value);
  }
}

static bool is_one_of(char byte, const char *set) { return byte && strchr(set, byte); }

static bool looks_like_formula(Text text) {
  int64_t number;
  return text.length > 1 && is_one_of(text.data[0], "=+-@\t\r") && !text_to_int(text, &number);
}

// On a terminal, a carriage return would let a name write over the cells before it.
static bool stays_in_csv(uint32_t code) {
  return code == '\n' || code == '\t' || (code == '\r' && !isatty(STDOUT_FILENO));
}

static void add_csv_text(Buffer *out, Text rest) {
  bool quoted = !rest.length;
  for (size_t i = 0; i < rest.length && !quoted; i++)
    quoted = is_one_of(rest.data[i], ",;\"\t\r\n");
  if (quoted) buffer_add_byte(out, '"');
  if (looks_like_formula(rest)) buffer_add_byte(out, '\'');
  for (copy_ordinary(out, &rest); rest.length; copy_ordinary(out, &rest)) {
    uint32_t code = text_next_character(&rest);
    if (is_control_character(code) && !stays_in_csv(code)) {
      printable_spell_control(out, code);
    } else {
      if (code == '"') buffer_add_byte(out, '"');
      buffer_add_character(out, code);
    }
  }
  if (quoted) buffer_add_byte(out, '"');
}

void encode_csv(Buffer *out, Value value) {
  if (value.type == VALUE_TEXT) {
    add_csv_text(out, value.text);
  } else if (value.type != VALUE_NULL) {
    encode_plain(out, value);
  }
}

void encode_plain(Buffer *out, Value value) {
  switch (value.type) {
    case VALUE_NULL: buffer_add(out, TEXT("NULL")); break;
    case VALUE_INT: buffer_add_int(out, value.integer); break;
    case VALUE_REAL: buffer_add_real(out, value.real); break;
    case VALUE_TEXT: printable_append(out, value.text); break;
    case VALUE_BLOB: add_hex(out, value.text); break;
  }
}
