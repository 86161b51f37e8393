// The pane about the selected row: its whole name, its figures and its source.
#include "tui/term/printable.h"
#include "tui/views/stacks/stack_screen.h"
#include "tui/widgets/panes.h"

enum { SMALL_PANE = 3, TALL_PANE = 7, LARGE_PANE = 14, TALL_SCREEN = 32, SOURCE_CONTEXT = 6 };

static bool add_if_it_fits(Buffer *out, const char *phrase, int width) {
  bool fits = printable_width(buffer_text(out)) + 3 + (int)strlen(phrase) <= width;
  if (fits) buffer_format(out, " · %s", phrase);
  return fits;
}

static void add_heap_figures(Buffer *out, StackTree *tree, Id node, int width) {
  Tally tally = stack_tally(tree, node);
  const int64_t *measures = tally.figures + TALLY_MEASURES;
  Label live = format_count(measures[MEASURE_UNRELEASED_COUNT]),
        made = format_count(measures[MEASURE_ALLOCATED_COUNT]);
  Label bytes = format_size(measures[MEASURE_ALLOCATED]);
  if (stack_tree_is_signed(tree)) {
    buffer_format(out, "%s live, %s allocations (%s)",
                  with_sign(live, measures[MEASURE_UNRELEASED_COUNT]).text,
                  with_sign(made, measures[MEASURE_ALLOCATED_COUNT]).text,
                  with_sign(bytes, measures[MEASURE_ALLOCATED]).text);
  } else {
    buffer_format(out, "%s live of %s allocation%s (%s)", live.text, made.text,
                  measures[MEASURE_ALLOCATED_COUNT] == 1 ? "" : "s", bytes.text);
  }
  const Coverage *coverage = &tree->paths.coverage;
  Growth growth = tally.growth;
  if (coverage->point_count < 2 || tree->source->side_count > 1) return;
  if (growth.kind != GROWTH_STEADY && !measure_is_unreleased(tree->query.measure)) return;
  if (growth.kind == GROWTH_STEADY) {
    char *rate = xformat("+%s/dump", stack_plain_amount(tree, growth.per_dump).text);
    add_if_it_fits(out, rate, width);
    free(rate);
  } else if (!add_if_it_fits(out, growth_explanation(growth.kind), width)) {
    add_if_it_fits(out, growth_name(growth.kind), width);
  }
}

static void add_figures(Buffer *out, const StackScreen *screen, int width) {
  StackTree *tree = screen->tree;
  const StackNode *node = stack_node(tree, screen->selected);
  if (screen->kind == PROFILE_CPU || stack_screen_shows_flame(screen)) {
    buffer_format(
        out, "%s%s (%s), self %s", screen->kind == PROFILE_CPU ? "Samples: " : "",
        stack_amount(tree, node->cumulative).text,
        format_percent(magnitude_of(node->cumulative), stack_node(tree, TREE_ROOT)->magnitude).text,
        stack_amount(tree, node->self).text);
  }
  if (screen->kind == PROFILE_CPU) return;
  if (out->length) buffer_add_string(out, " · ");
  add_heap_figures(out, tree, screen->selected, width);
}

// A mapping's path that does not fit in `width` loses its folders.
static void add_whereabouts(Buffer *out, const StackTree *tree, Id id, int width) {
  const StackNode *node = stack_node(tree, id);
  const StackFrame *line = stack_node_line(tree, id);
  if (tree->query.grouping != GROUP_LIBRARY && line->file) {
    stack_frame_add_position(out, line);
    buffer_add_string(out, line->inlined ? " (inlined) · " : " · ");
  }
  if (node->steps) buffer_format(out, "depth %u · ", node->steps);
  if (node->skipped) buffer_format(out, "%u frames folded above · ", node->skipped);
  bool fits = printable_width(buffer_text(out)) + printable_width(text_of(line->mapping)) <= width;
  buffer_add_string(out, !*line->mapping ? "no mapping"
                         : fits          ? line->mapping
                                         : path_basename(line->mapping));
}

static bool find_source(StackScreen *screen, const StackFrame *frame) {
  if (screen->details.frame != frame) {
    screen->details.frame = frame;
    screen->details.found = frame->file && frame->line &&
                            source_read(&screen->details.lines, frame->file,
                                        screen->symbol_directory, frame->line, SOURCE_CONTEXT);
  }
  return screen->details.found;
}

static void draw_source(Canvas canvas, const SourceLines *source, uint32_t marked) {
  uint32_t above = MIN((uint32_t)MAX(canvas.height - 1, 0) / 2, marked - source->first_line);
  for (uint32_t y = 0, number = marked - above; (int)y < canvas.height; y++, number++) {
    if (number - source->first_line >= source->lines.count) break;
    int x = canvas_format(canvas, 0, (int)y, number == marked ? ROLE_ACCENT : ROLE_MUTED, "%4u %s ",
                          number, number == marked ? "▸" : "│");
    for (Text rest = source->lines.items[number - source->first_line]; rest.length;) {
      x = canvas_text(canvas, x, (int)y, number == marked ? ROLE_TEXT : ROLE_MUTED,
                      text_cut(&rest, '\t')) +
          2;
    }
  }
}

void stack_details_draw(StackScreen *screen, Canvas *canvas) {
  const StackTree *tree = screen->tree;
  const StackFrame *frame = stack_node_frame(tree, screen->selected),
                   *line = stack_node_line(tree, screen->selected);
  int height = screen->details.large           ? LARGE_PANE
               : canvas->height >= TALL_SCREEN ? TALL_PANE
                                               : SMALL_PANE;
  bool fits = printable_width(text_of(frame->name)) + 5 <= canvas->width;
  Canvas pane = take_detail_pane(canvas, height, fits ? frame->name : frame->short_name);
  Buffer text = {0};
  add_figures(&text, screen, pane.width);
  canvas_text(canvas_take_top(&pane, 1), 0, 0, ROLE_TEXT, buffer_text(&text));
  buffer_truncate(&text, 0);
  add_whereabouts(&text, tree, screen->selected, pane.width);
  canvas_text(canvas_take_top(&pane, 1), 0, 0, ROLE_MUTED, buffer_text(&text));
  buffer_free(&text);
  if (!fits) canvas_take_top(&pane, draw_wrapped(pane, 0, ROLE_TEXT, text_of(frame->name)));
  if (tree->query.grouping != GROUP_LIBRARY && find_source(screen, line))
    draw_source(pane, &screen->details.lines, line->line);
}
