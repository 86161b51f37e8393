#include "tui/widgets/bars.h"

#include <math.h>

#include "tui/term/ascii.h"
#include "tui/term/printable.h"

static int eighths(double fraction, int cells) {
  if (!(fraction > 0)) return 0;
  int count = (int)lround(fmin(fraction, 1) * cells * 8);
  return MAX(count, 1);
}

void draw_bar(Canvas cell, Style style, double fraction) {
  static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  int length = eighths(fraction, cell.width);
  canvas_string(cell, canvas_repeat(cell, 0, 0, style, "█", length / 8), 0, style,
                ends[length % 8]);
}

void draw_column(Canvas canvas, int x, Style style, double fraction) {
  static const char *const tops[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  int left = eighths(fraction, canvas.height);
  for (int y = canvas.height - 1; left > 0; y--, left -= 8) {
    canvas_repeat(canvas, x, y, style, tops[MIN(left, 8) - 1], 1);
  }
}

void draw_row_column(Canvas cell, int x, double fraction) {
  draw_column(cell, x, ROLE_BAR, fraction * 7 / 8);
}

int64_t steady_scale(BarScale *scale, size_t top, int64_t greatest) {
  bool scrolled = scale->full && top + 1 >= scale->top && top <= scale->top + 1;
  if (!scrolled) {
    scale->full = greatest;
  } else if (greatest > scale->full) {
    scale->full = add_clamped(greatest, greatest);
  }
  scale->top = top;
  return scale->full;
}

int draw_sparkline(Canvas canvas, Style style, const int64_t *values, size_t count) {
  int64_t greatest = 1;
  for (size_t i = 0; i < count; i++) greatest = MAX(greatest, values[i]);
  size_t width = MIN((size_t)canvas.width, count);
  for (size_t x = 0; x < width; x++) {
    int64_t value = 0;
    for (size_t i = x * count / width; i < (x + 1) * count / width; i++)
      value = MAX(value, values[i]);
    draw_column(canvas, (int)x, style, (double)value / (double)greatest);
  }
  return (int)width;
}

const char *state_glyph(StateKind kind) {
  static const char *const glyphs[STATE_COUNT] = {"█", "▒", "▞", "░", "▓", "╬", "▪", "·"};
  return glyphs[kind];
}

Style state_style(StateKind kind) { return ROLE_RUNNING + (Style)kind; }

const char *state_label(StateKind kind) { return kind == STATE_IO ? "I/O" : state_name(kind); }

void draw_state_bar(Canvas cell, int width, const StateTimes *times) {
  double total = (double)state_times_total(times), owed[STATE_COUNT];
  if (total <= 0 || width <= 0) return;
  int cells[STATE_COUNT], left = width;
  for (StateKind kind = 0; kind < STATE_COUNT; kind++) {
    owed[kind] = fmax((double)times->ns[kind], 0) / total * width;
    cells[kind] = (int)fmin(owed[kind], left);
    owed[kind] -= cells[kind];
    left -= cells[kind];
  }
  for (; left > 0; left--) {  // What rounding left over goes to the largest remainders.
    StateKind most = 0;
    for (StateKind kind = 1; kind < STATE_COUNT; kind++)
      most = owed[kind] > owed[most] ? kind : most;
    cells[most]++;
    owed[most]--;
  }
  int x = 0;
  for (StateKind kind = 0; kind < STATE_COUNT; kind++) {
    x = canvas_repeat(cell, x, 0, state_style(kind), state_glyph(kind), cells[kind]);
  }
}

int draw_state_legend(Canvas line, int x, const StateTimes *times) {
  for (StateKind kind = 0; kind < STATE_COUNT; kind++) {
    if (times && times->ns[kind] <= 0) continue;
    if (x + 2 + printable_width(text_of(state_label(kind))) > line.width) break;
    x = canvas_string(line, x, 0, state_style(kind), state_glyph(kind));
    x = canvas_string(line, x + 1, 0, ROLE_MUTED, state_label(kind)) + 1;
  }
  return x;
}

void append_sparkline(Buffer *out, int width, const int64_t *values, size_t count) {
  Canvas line = {NEW_ARRAY(Cell, (size_t)width), width, width, 1};
  canvas_clear(line, ROLE_TEXT);
  int length = draw_sparkline(line, ROLE_TEXT, values, count);
  bool ascii = ascii_only();
  for (int x = 0; x < length; x++) {
    uint32_t code = line.cells[x].code;
    buffer_add_character(out, ascii ? (uint32_t)ascii_stand_in(code) : code);
  }
  free(line.cells);
}
