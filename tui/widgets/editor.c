#include "tui/widgets/editor.h"

#include <ctype.h>

#include "tui/term/printable.h"

static Text between(const Editor *editor, size_t from, size_t to) {
  return (Text){buffer_string(&editor->text) + from, to - from};
}

static uint8_t byte_at(const Editor *editor, size_t offset) {
  return (uint8_t)buffer_string(&editor->text)[offset];
}

void editor_insert(Editor *editor, Text text) {
  size_t tail = editor->text.length - editor->cursor;
  buffer_add(&editor->text, text);
  char *at = editor->text.data + editor->cursor;
  memmove(at + text.length, at, tail);
  for (size_t i = 0; i < text.length; i++) {
    at[i] = text.data[i];
    if (at[i] == '\t' || (at[i] == '\n' && !editor->multiline)) at[i] = ' ';
  }
  editor->cursor += text.length;
}

void editor_delete(Editor *editor, size_t from, size_t to) {
  editor->cursor = from;
  if (from == to) return;
  memmove(editor->text.data + from, editor->text.data + to, editor->text.length - to);
  buffer_truncate(&editor->text, editor->text.length - (to - from));
}

void editor_set(Editor *editor, Text text) {
  editor_delete(editor, 0, editor->text.length);
  editor_insert(editor, text);
}

size_t editor_line_start(const Editor *editor, size_t offset) {
  while (offset && byte_at(editor, offset - 1) != '\n') offset--;
  return offset;
}

static size_t line_end(const Editor *editor, size_t offset) {
  while (offset < editor->text.length && byte_at(editor, offset) != '\n') offset++;
  return offset;
}

static size_t character_before(const Editor *editor, size_t offset) {
  while (offset && (byte_at(editor, --offset) & 0xC0) == 0x80) continue;
  return offset;
}

static size_t character_after(const Editor *editor, size_t offset) {
  while (offset < editor->text.length && (byte_at(editor, ++offset) & 0xC0) == 0x80) continue;
  return offset;
}

static bool in_word(uint8_t byte) { return isalnum(byte) || byte == '_' || byte >= 0x80; }

static size_t word_before(const Editor *editor, size_t offset) {
  while (offset && !in_word(byte_at(editor, offset - 1))) offset--;
  while (offset && in_word(byte_at(editor, offset - 1))) offset--;
  return offset;
}

static size_t word_after(const Editor *editor, size_t offset) {
  while (offset < editor->text.length && !in_word(byte_at(editor, offset))) offset++;
  while (in_word(byte_at(editor, offset))) offset++;
  return offset;
}

// Moves to the same column of the line that holds `offset`.
static void move_to_line(Editor *editor, size_t offset) {
  int column =
      printable_width(between(editor, editor_line_start(editor, editor->cursor), editor->cursor));
  size_t start = editor_line_start(editor, offset);
  editor->cursor =
      start + printable_prefix(between(editor, start, line_end(editor, offset)), column).length;
}

static void insert_character(Editor *editor, Key key) {
  Buffer bytes = {0};
  buffer_add_character(&bytes, key);
  editor_insert(editor, buffer_text(&bytes));
  buffer_free(&bytes);
}

bool editor_key(Editor *editor, const Input *input) {
  size_t at = editor->cursor, start = editor_line_start(editor, at), end = line_end(editor, at);
  switch (input->key) {
    case KEYS_PASTE: editor_insert(editor, input->paste); break;
    case KEYS_BACKSPACE: editor_delete(editor, character_before(editor, at), at); break;
    case KEYS_DELETE: editor_delete(editor, at, character_after(editor, at)); break;
    case CONTROL('w'): editor_delete(editor, word_before(editor, at), at); break;
    case CONTROL('u'): editor_delete(editor, start, at); break;
    case CONTROL('k'):
      editor_delete(editor, at, at < end ? end : character_after(editor, at));
      break;
    case KEYS_LEFT: editor->cursor = character_before(editor, at); break;
    case KEYS_RIGHT: editor->cursor = character_after(editor, at); break;
    case KEYS_WORD_LEFT: editor->cursor = word_before(editor, at); break;
    case KEYS_WORD_RIGHT: editor->cursor = word_after(editor, at); break;
    case KEYS_HOME:
    case CONTROL('a'): editor->cursor = start; break;
    case KEYS_END:
    case CONTROL('e'): editor->cursor = end; break;
    case KEYS_UP:
      if (start) move_to_line(editor, start - 1);
      return start > 0;
    case KEYS_DOWN:
      if (end < editor->text.length) move_to_line(editor, end + 1);
      return end < editor->text.length;
    default:
      if (key_is_character(input->key)) insert_character(editor, input->key);
      return key_is_character(input->key);
  }
  return true;
}

int editor_draw_line(const Editor *editor, Canvas line, Style style) {
  size_t start = editor_line_start(editor, editor->cursor);
  int column = printable_width(between(editor, start, editor->cursor));
  int scrolled = MAX(column + 2 - line.width, 0);
  canvas_text(line, -scrolled, 0, style, between(editor, start, line_end(editor, editor->cursor)));
  return column - scrolled;
}

void editor_free(Editor *editor) {
  buffer_free(&editor->text);
  editor->cursor = 0;
}
