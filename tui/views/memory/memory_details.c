// The pane under the tree: why the sizes differ, who owns what, and every entry.
#include <inttypes.h>

#include "model/memory/ownership.h"
#include "tui/term/printable.h"
#include "tui/views/memory/memory_screen.h"
#include "tui/widgets/panes.h"

enum { USUAL_LINES = 5, EXPLANATION_LINES = 2, ENTRY_LINES = 2, RULE_MARGINS = 4 };

static int draw_change(Canvas pane, const MemoryTree *tree, const MemoryLine *line) {
  static const char *const names[] = {"effective", "size"};
  int x = 0;
  for (MemoryMeasure measure = 0; measure < MEMORY_MEASURE_COUNT; measure++) {
    x = canvas_format(pane, x, 0, ROLE_MUTED, "%s%s ", x ? " · " : "", names[measure]);
    x = canvas_format(pane, x, 0, ROLE_TEXT, "%s → %s",
                      format_size(memory_line_side_size(tree, line, BEFORE, measure)).text,
                      format_size(memory_line_side_size(tree, line, NOW, measure)).text);
  }
  return 1;
}

static int draw_explanation(Canvas pane, const MemoryTree *tree, const MemoryLine *line) {
  Buffer text = {0};
  memory_add_explanation(tree, line, &text);
  int lines = draw_wrapped(pane, 0, ROLE_WARNING, buffer_text(&text));
  buffer_free(&text);
  return lines;
}

// The end of a path says most, so its start gives way.
static void add_shortened(Buffer *out, Text path, int width) {
  int excess = printable_width(path) - width;
  if (excess > 0) {
    path = text_skip(path, printable_prefix(path, excess + 1).length);
    buffer_add_string(out, "…");
  }
  buffer_add(out, path);
}

static void draw_link(Canvas row, const MemoryTree *tree, const MemoryLine *line, MemoryLink link) {
  Buffer text = {0};
  buffer_format(&text, " %s", format_size(link.size).text);
  if (link.importance) buffer_format(&text, ", importance %" PRId64, link.importance);
  if (link.ignored) buffer_add_string(&text, ", not counted");
  Canvas facts = canvas_take_right(&row, (int)text.length);
  canvas_text(facts, 0, 0, ROLE_MUTED, buffer_text(&text));
  buffer_truncate(&text, 0);
  memory_add_reference(tree->atlas, link.item, line->item, &text);
  int x = canvas_string(row, 0, 0, ROLE_ACCENT, link.is_owner ? "← owned by " : "→ owns ");
  Buffer name = {0};
  add_shortened(&name, buffer_text(&text), row.width - x);
  canvas_text(row, x, 0, ROLE_TEXT, buffer_text(&name));
  buffer_free(&name);
  buffer_free(&text);
}

static int draw_links(Canvas pane, const MemoryTree *tree, const MemoryLine *line) {
  size_t count = memory_link_count(tree, line), room = (size_t)pane.height;
  size_t shown = count <= room ? count : MAX(room, 2) - 1;
  for (size_t i = 0; i < shown; i++) {
    draw_link(canvas_row(pane, (int)i), tree, line, memory_link(tree, line, i));
  }
  if (shown < count) {
    canvas_format(pane, 0, (int)shown, ROLE_MUTED, "and %s more; Enter lists them",
                  format_count((int64_t)(count - shown)).text);
  }
  return (int)MIN(count, room);
}

// Flows "name value" over the pane's lines.
static void draw_entries(Canvas pane, const Store *store, NodeEntries entries) {
  int x = 0, y = 0;
  for (size_t i = 0; i < entries.count && y < pane.height; i++) {
    const NodeEntry *entry = &entries.items[i];
    if (!entry_has_value(entry)) continue;
    Label number = (entry->kind == ENTRY_BYTES ? format_size : format_count)(entry->value);
    Text name = memory_entry_name(store, entry->key), value = text_of(number.text);
    if (entry->kind == ENTRY_TEXT) value = store_text(store, (StringId)entry->value);
    if (x && x + printable_width(name) + 1 + printable_width(value) > pane.width) {
      if (++y == pane.height) canvas_string(pane, x - 1, y - 1, ROLE_MUTED, "…");
      x = 0;
    }
    x = canvas_text(pane, x, y, ROLE_MUTED, name) + 1;
    x = canvas_text(pane, x, y, ROLE_TEXT, value) + 2;
  }
}

static Canvas top_lines(Canvas pane, int lines) {
  return canvas_part(pane, 0, 0, pane.width, lines);
}

void draw_memory_details(const MemoryScreen *screen, Canvas *canvas) {
  const MemoryTree *tree = screen->tree;
  const MemoryLine *line = outline_selection(screen);
  Buffer title = {0};
  buffer_add_string(&title, memory_process_label(tree->atlas, line->item).text);
  if (line->parent != NO_ID) {
    buffer_add_string(&title, " · ");
    add_shortened(&title, memory_path(tree->atlas, tree->atlas->items.items[line->item].path),
                  canvas->width - RULE_MARGINS - printable_width(buffer_text(&title)));
  }
  int lines = screen->large_details ? canvas->height * 2 / 3 : MAX(USUAL_LINES, canvas->height / 8);
  Canvas pane = take_detail_pane(canvas, lines, buffer_string(&title));
  buffer_free(&title);

  if (memory_tree_is_difference(tree)) canvas_take_top(&pane, draw_change(pane, tree, line));
  int most = screen->large_details ? 2 * EXPLANATION_LINES : EXPLANATION_LINES;
  canvas_take_top(&pane, draw_explanation(top_lines(pane, most), tree, line));
  if (line->parent == NO_ID) return;
  MemorySide side = memory_line_side(line);
  NodeEntries entries = memory_node_entries(&tree->sides[side], line->places[side]);
  most = pane.height - (entries.count ? MAX(pane.height / 3, pane.height > 1) : 0);
  canvas_take_top(&pane, draw_links(top_lines(pane, most), tree, line));
  const View *view = &screen->view;
  if (!screen->large_details) pane = top_lines(pane, ENTRY_LINES);
  draw_entries(pane, side == BEFORE && view->base ? view->base->store : view->store, entries);
}
