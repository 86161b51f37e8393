// Text being typed, with the usual line-editing keys. A zeroed editor is empty and has one line.
#pragma once

#include "tui/term/canvas.h"
#include "tui/term/input.h"

typedef struct {
  Buffer text;
  size_t cursor;   // A byte offset.
  bool multiline;  // Pasted line breaks are kept, and Up and Down move between lines.
} Editor;

// Handles characters, pastes, Backspace, Delete, the arrows, Home, End and Ctrl-A, E, K, U and W.
// False for any other key, and for Up or Down past the first or last line.
bool editor_key(Editor *editor, const Input *input);
void editor_insert(Editor *editor, Text text);
// Removes the bytes from `from` up to `to`, and leaves the cursor there.
void editor_delete(Editor *editor, size_t from, size_t to);
// Replaces the text and puts the cursor at its end.
void editor_set(Editor *editor, Text text);
// Where the line that holds `offset` starts.
size_t editor_line_start(const Editor *editor, size_t offset);
// Draws the cursor's line, scrolled to show the cursor, and gives the cursor's x.
int editor_draw_line(const Editor *editor, Canvas line, Style style);
void editor_free(Editor *editor);
