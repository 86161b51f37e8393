// A rectangle of the screen to draw in. Everything is clipped to it, and any text is safe to draw.
// Write box, block and arrow characters as UTF-8: a plain terminal gets their ASCII stand-ins
// (term/ascii.c).
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/numbers.h"
#include "tui/term/style.h"

typedef struct {
  uint32_t code;  // 0 in the right half of a wide character.
  uint32_t mark;  // A combining character, or 0.
  Style style;
} Cell;

typedef struct {
  Cell *cells;
  int stride, width, height;
} Canvas;

// The part of that rectangle which lies in `canvas`.
Canvas canvas_part(Canvas canvas, int x, int y, int width, int height);
static inline Canvas canvas_row(Canvas canvas, int y) {
  return canvas_part(canvas, 0, y, canvas.width, 1);
}

// These cut a strip off one side of `*canvas`, and give it.
Canvas canvas_take_top(Canvas *canvas, int height);
Canvas canvas_take_bottom(Canvas *canvas, int height);
Canvas canvas_take_left(Canvas *canvas, int width);
Canvas canvas_take_right(Canvas *canvas, int width);

// These draw on one line and give the x that follows. Text that does not fit ends in "…".
int canvas_text(Canvas canvas, int x, int y, Style style, Text text);
int canvas_string(Canvas canvas, int x, int y, Style style, const char *string);
__attribute__((format(printf, 5, 6))) int canvas_format(Canvas canvas, int x, int y, Style style,
                                                        const char *format, ...);
// `glyph` is one narrow character.
int canvas_repeat(Canvas canvas, int x, int y, Style style, const char *glyph, int count);

// Draws so that the text ends at the right edge, and gives the x where it starts.
int canvas_right(Canvas canvas, int y, Style style, const char *string);

void canvas_clear(Canvas canvas, Style style);
// ORs flags into every cell, such as STYLE_SELECTED over a row that has been drawn.
void canvas_add_flags(Canvas canvas, Style flags);
// Gives every cell this style and keeps its text.
void canvas_restyle(Canvas canvas, Style style);
// Appends the text of each line, without its trailing spaces.
void canvas_to_text(Canvas canvas, Buffer *out);
