// The furniture that views share.
#pragma once

#include "tui/app/view.h"
#include "tui/widgets/cells.h"

// A view's first line: what it shows, then chips for its process, range and filter, if it has any
// and the operations that use them. Gives the x that follows.
__attribute__((format(printf, 3, 4))) int draw_header(const View *view, Canvas line,
                                                      const char *format, ...);
// "[text]", filled. Gives the x after it and a space.
int draw_chip(Canvas line, int x, const char *text);

// A line across, with a title in it unless that is NULL.
void draw_rule(Canvas line, const char *title);
// Cuts a detail pane off the bottom of `*canvas`: a rule that holds `title`, then up to `lines`
// lines, fewer if the list above would be squeezed. Gives those lines, with a margin.
Canvas take_detail_pane(Canvas *canvas, int lines, const char *title);

// Draws text wrapped at spaces and line breaks from line `y`, and gives the line that follows.
int draw_wrapped(Canvas canvas, int y, Style style, Text text);

// For a view with nothing to show: says why and, unless `config` is NULL, gives the lines of trace
// config that record what is missing.
void draw_nothing(Canvas canvas, const char *why, const char *config);
// For one whose rows are all left out: says so, and which keys bring them back. `advice` may be "".
void draw_no_match(const View *view, Canvas canvas, const char *noun, const char *advice);

// Dims `canvas` and draws a bordered box in its middle, at most this large inside. Gives the blank
// inside.
Canvas draw_box(Canvas canvas, int width, int height, const char *title);
