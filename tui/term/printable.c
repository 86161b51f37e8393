#include "tui/term/printable.h"

#include <limits.h>
#include <wchar.h>

bool is_control_character(uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

int character_width(uint32_t code) {
  int width = code < 0x7F ? 1 : wcwidth((wchar_t)code);
  return width < 0 ? 1 : width;
}

static const char *short_spelling(uint32_t code) {
  return code == '\n' ? "\\n" : code == '\t' ? "\\t" : code == '\r' ? "\\r" : NULL;
}

void printable_spell_control(Buffer *out, uint32_t code) {
  if (short_spelling(code)) {
    buffer_add_string(out, short_spelling(code));
  } else {
    buffer_format(out, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
  }
}

static int spelled_width(uint32_t code) {
  if (!is_control_character(code)) return character_width(code);
  return short_spelling(code) ? 2 : code < 0x100 ? 4 : 6;
}

void printable_append(Buffer *out, Text text) {
  while (text.length) {
    uint32_t code = text_next_character(&text);
    if (is_control_character(code)) {
      printable_spell_control(out, code);
    } else {
      buffer_add_character(out, code);
    }
  }
}

int printable_width(Text text) {
  int width = 0;
  while (text.length && width < INT_MAX / 2) width += spelled_width(text_next_character(&text));
  return width;
}

Text printable_prefix(Text text, int width) {
  Text rest = text;
  for (Text after = rest; after.length; rest = after) {
    width -= spelled_width(text_next_character(&after));
    if (width < 0) break;
  }
  return (Text){text.data, text.length - rest.length};
}
