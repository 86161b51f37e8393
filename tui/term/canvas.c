#include "tui/term/canvas.h"

#include "tui/term/printable.h"

#define ELLIPSIS 0x2026u

Canvas canvas_part(Canvas canvas, int x, int y, int width, int height) {
  int left = MAX(x, 0), top = MAX(y, 0);
  width = MIN(x + width, canvas.width) - left;
  height = MIN(y + height, canvas.height) - top;
  if (width <= 0 || height <= 0)
    return (Canvas){canvas.cells, canvas.stride, MAX(width, 0), MAX(height, 0)};
  return (Canvas){canvas.cells + top * canvas.stride + left, canvas.stride, width, height};
}

Canvas canvas_take_top(Canvas *canvas, int height) {
  Canvas strip = canvas_part(*canvas, 0, 0, canvas->width, height);
  *canvas = canvas_part(*canvas, 0, strip.height, canvas->width, canvas->height);
  return strip;
}

Canvas canvas_take_bottom(Canvas *canvas, int height) {
  Canvas strip = canvas_part(*canvas, 0, canvas->height - height, canvas->width, height);
  canvas->height -= strip.height;
  return strip;
}

Canvas canvas_take_left(Canvas *canvas, int width) {
  Canvas strip = canvas_part(*canvas, 0, 0, width, canvas->height);
  *canvas = canvas_part(*canvas, strip.width, 0, canvas->width, canvas->height);
  return strip;
}

Canvas canvas_take_right(Canvas *canvas, int width) {
  Canvas strip = canvas_part(*canvas, canvas->width - width, 0, width, canvas->height);
  canvas->width -= strip.width;
  return strip;
}

static Cell *cell_at(Canvas canvas, int x, int y) {
  bool inside = x >= 0 && x < canvas.width && y >= 0 && y < canvas.height;
  return inside ? &canvas.cells[y * canvas.stride + x] : NULL;
}

static void put(Canvas canvas, int x, int y, Style style, uint32_t code) {
  Cell *cell = cell_at(canvas, x, y);
  if (cell) *cell = (Cell){code, 0, style};
}

static int put_character(Canvas canvas, int x, int y, Style style, uint32_t code) {
  int width = character_width(code);
  if (width == 0) {
    Cell *before = cell_at(canvas, x - 1, y);
    if (before) before->mark = code;
    return x;
  }
  put(canvas, x, y, style, x + width <= canvas.width ? code : ' ');
  if (width == 2) put(canvas, x + 1, y, style, 0);
  return x + width;
}

static int put_control(Canvas canvas, int x, int y, Style style, uint32_t code) {
  Buffer spelling = {0};
  printable_spell_control(&spelling, code);
  for (size_t i = 0; i < spelling.length; i++)
    put(canvas, x++, y, style, (uint8_t)spelling.data[i]);
  buffer_free(&spelling);
  return x;
}

int canvas_text(Canvas canvas, int x, int y, Style style, Text text) {
  if (x >= canvas.width) return x;
  while (text.length && x <= canvas.width) {
    uint32_t code = text_next_character(&text);
    x = (is_control_character(code) ? put_control : put_character)(canvas, x, y, style, code);
  }
  if (x > canvas.width) put(canvas, canvas.width - 1, y, style, ELLIPSIS);
  return MIN(x, canvas.width);
}

int canvas_string(Canvas canvas, int x, int y, Style style, const char *string) {
  return canvas_text(canvas, x, y, style, text_of(string));
}

int canvas_format(Canvas canvas, int x, int y, Style style, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  x = canvas_text(canvas, x, y, style, buffer_text(&text));
  buffer_free(&text);
  return x;
}

int canvas_repeat(Canvas canvas, int x, int y, Style style, const char *glyph, int count) {
  Text rest = text_of(glyph);
  uint32_t code = text_next_character(&rest);
  int end = x + MAX(count, 0);
  for (x = MAX(x, 0); x < MIN(end, canvas.width); x++) put(canvas, x, y, style, code);
  return end;
}

int canvas_right(Canvas canvas, int y, Style style, const char *string) {
  int x = canvas.width - printable_width(text_of(string));
  canvas_string(canvas, MAX(x, 0), y, style, string);
  return MAX(x, 0);
}

void canvas_clear(Canvas canvas, Style style) {
  for (int y = 0; y < canvas.height; y++) canvas_repeat(canvas, 0, y, style, " ", canvas.width);
}

static void change_styles(Canvas canvas, Style kept, Style added) {
  for (int y = 0; y < canvas.height; y++) {
    for (int x = 0; x < canvas.width; x++) {
      Cell *cell = &canvas.cells[y * canvas.stride + x];
      cell->style = (cell->style & kept) | added;
    }
  }
}

void canvas_add_flags(Canvas canvas, Style flags) { change_styles(canvas, ~0u, flags); }

void canvas_restyle(Canvas canvas, Style style) { change_styles(canvas, 0, style); }

static void canvas_line_to_text(Canvas canvas, int y, Buffer *out) {
  for (int x = 0; x < canvas.width; x++) {
    const Cell *cell = &canvas.cells[y * canvas.stride + x];
    if (cell->code) buffer_add_character(out, cell->code);
    if (cell->mark) buffer_add_character(out, cell->mark);
  }
}

void canvas_to_text(Canvas canvas, Buffer *out) {
  for (int y = 0; y < canvas.height; y++) {
    canvas_line_to_text(canvas, y, out);
    while (out->length && out->data[out->length - 1] == ' ') out->length--;
    buffer_add_byte(out, '\n');
  }
}
