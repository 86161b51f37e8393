// The frame, and the tree as rows.
#include <ctype.h>

#include "model/memory/ownership.h"
#include "model/recording.h"
#include "tui/term/printable.h"
#include "tui/views/memory/memory_screen.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"

enum { EFFECTIVE, BAR, SIZE, TREND, NAME, FIRST_ENTRY };
enum { MOST_ENTRIES = SHEET_MOST_COLUMNS - FIRST_ENTRY, WIDEST_TREND = 12 };

Label memory_amount(const MemoryTree *tree, int64_t value, bool is_bytes) {
  Label label = is_bytes ? format_size(value) : format_count(value);
  return memory_tree_is_difference(tree) ? with_sign(label, value) : label;
}

Style memory_amount_style(const MemoryTree *tree, int64_t value, Style otherwise) {
  return memory_tree_is_difference(tree) ? change_style(value) : otherwise;
}

void draw_memory_amount(Canvas cell, const MemoryTree *tree, int64_t bytes, Style style) {
  draw_amount(cell, memory_amount_style(tree, bytes, style), bytes,
              memory_amount(tree, bytes, true));
}

void draw_memory_trend(Canvas cell, const MemoryTree *tree, Id item) {
  int64_t sizes[WIDEST_TREND], greatest = 1;
  size_t count = memory_trend(tree, item, sizes, (size_t)MIN(cell.width, WIDEST_TREND));
  for (size_t x = 0; x < count; x++) greatest = MAX(greatest, sizes[x]);
  for (size_t x = 0; x < count; x++) {
    draw_row_column(cell, (int)x, (double)sizes[x] / (double)greatest);
  }
}

SheetColumn memory_trend_column(const MemoryTree *tree, int optional) {
  return (SheetColumn){tree->dumps.count > 1 ? "TREND" : NULL, 5, 1,
                       (int)CLAMP(tree->dumps.count, 5, WIDEST_TREND), .optional = optional};
}

typedef struct {
  const MemoryScreen *screen;
  NodeEntries entries;  // From the first that is shown.
  int64_t whole;        // What a full bar stands for.
} Rowset;

static void draw_entry(Canvas cell, const MemoryTree *tree, const MemoryLine *line, StringId key) {
  if (!cell.width) return;
  LineEntry entry = memory_line_entry(tree, line, key);
  if (entry.value.type == VALUE_TEXT) {
    canvas_text(cell, 0, 0, ROLE_TEXT, entry.value.text);
  } else if (entry.value.type == VALUE_INT) {
    int64_t value = entry.value.integer;
    draw_amount(cell, memory_amount_style(tree, value, entry.summed ? ROLE_MUTED : ROLE_TEXT),
                value, memory_amount(tree, value, entry.is_bytes));
  }
}

// What follows a name: whether the node owns or is owned, and whether it came or went.
static void add_marks(const MemoryTree *tree, const MemoryLine *line, Buffer *marks) {
  size_t links = memory_link_count(tree, line);
  if (links && !memory_link(tree, line, 0).is_owner) buffer_add_string(marks, " →");
  if (links && memory_link(tree, line, links - 1).is_owner) buffer_add_string(marks, " ←");
  if (line->places[NOW] == NO_ID) buffer_add_string(marks, " gone");
  if (line->places[BEFORE] == NO_ID && memory_tree_is_difference(tree)) {
    buffer_add_string(marks, " new");
  }
}

static void draw_node_name(Canvas cell, const MemoryScreen *screen, Id at) {
  const MemoryTree *tree = screen->tree;
  const MemoryLine *line = &tree->lines.items[at];
  Branch branch = line->end == at + 1                ? BRANCH_LEAF
                  : screen->outline.open[line->item] ? BRANCH_UNFOLDED
                                                     : BRANCH_FOLDED;
  int x = draw_branch(cell, memory_line_depth(tree, line), screen->outline.shift, branch);
  Buffer marks = {0};
  add_marks(tree, line, &marks);
  Canvas room = canvas_part(cell, 0, 0, cell.width - printable_width(buffer_text(&marks)), 1);
  if (line->parent == NO_ID) {
    x = draw_name(room, x, STYLE_BOLD, text_of(memory_process_label(tree->atlas, line->item).text),
                  screen->view.search);
  } else {
    x = draw_name(room, x, ROLE_TEXT, memory_item_name(tree->atlas, line->item),
                  screen->view.search);
  }
  canvas_text(cell, x, 0, ROLE_ACCENT, buffer_text(&marks));
  buffer_free(&marks);
}

static void draw_row(void *context, size_t row, const Canvas *cells) {
  const Rowset *rows = context;
  const MemoryTree *tree = rows->screen->tree;
  Id at = rows->screen->outline.visible.items[row];
  const MemoryLine *line = &tree->lines.items[at];
  int64_t effective = memory_line_size(tree, line, MEMORY_EFFECTIVE);
  int64_t size = memory_line_size(tree, line, MEMORY_SIZE);
  int64_t measured = tree->query.measure == MEMORY_SIZE ? size : effective;
  draw_memory_amount(cells[EFFECTIVE], tree, effective, ROLE_TEXT);
  draw_bar(cells[BAR], memory_amount_style(tree, measured, ROLE_BAR),
           (double)llabs(measured) / (double)rows->whole);
  draw_memory_amount(cells[SIZE], tree, size, size == effective ? ROLE_MUTED : ROLE_TEXT);
  draw_memory_trend(cells[TREND], tree, line->item);
  draw_node_name(cells[NAME], rows->screen, at);
  for (size_t i = 0; i < MIN(rows->entries.count, MOST_ENTRIES); i++) {
    draw_entry(cells[FIRST_ENTRY + i], tree, line, rows->entries.items[i].key);
  }
}

// The name in capitals, with at most `letters` of each word.
static void spell_title(Buffer *title, Text name, int letters) {
  buffer_truncate(title, 0);
  while (name.length) {
    buffer_add(title, printable_prefix(text_cut(&name, '_'), letters));
    if (name.length) buffer_add_byte(title, '_');
  }
  for (size_t i = 0; i < title->length; i++)
    title->data[i] = (char)toupper((uint8_t)title->data[i]);
}

// Names differ at their ends as much as at their starts, so each word gives way: ALLO_OBJE_SIZE.
static SheetColumn entry_column(const Store *store, const NodeEntry *entry, int width,
                                Arena *arena) {
  enum { FEWEST_LETTERS = 3, NUMBER_WIDTH = 9, TEXT_WIDTH = 16 };
  int widest = CLAMP(width / 9, 14, 24), letters = widest;
  Text name = printable_prefix(memory_entry_name(store, entry->key), 64);
  Buffer text = {0};
  do {
    spell_title(&text, name, letters);
  } while (printable_width(buffer_text(&text)) > widest && --letters >= FEWEST_LETTERS);
  int room = CLAMP(printable_width(buffer_text(&text)), NUMBER_WIDTH, widest) + 1;
  const char *title = arena_copy(arena, buffer_text(&text));
  buffer_free(&text);
  if (entry->kind == ENTRY_TEXT) return (SheetColumn){title, MAX(room, TEXT_WIDTH), 2, .most = 60};
  return (SheetColumn){title, room, .right = true};
}

static size_t choose_columns(const Rowset *rows, int width, SheetColumn *columns, Arena *arena) {
  const MemoryTree *tree = rows->screen->tree;
  columns[EFFECTIVE] = (SheetColumn){"EFFECTIVE", 9, .right = true};
  columns[BAR] = (SheetColumn){width >= 100 ? "" : NULL, .width = 6};
  columns[SIZE] = (SheetColumn){"SIZE", 8 + memory_tree_is_difference(tree), .right = true};
  columns[TREND] = memory_trend_column(tree, 1);
  // These columns keep their places, whatever entries the selection brings.
  columns[TREND].stretch = 0;
  if (width >= 100) columns[TREND].width = columns[TREND].most;
  columns[NAME] =
      (SheetColumn){"NODE", CLAMP(width * 3 / 10, 30, 56), 4, .most = rows->entries.count ? 72 : 0};
  size_t count = MIN(rows->entries.count, MOST_ENTRIES);
  for (size_t i = 0; i < count; i++) {
    columns[FIRST_ENTRY + i] =
        entry_column(rows->screen->view.store, &rows->entries.items[i], width, arena);
    columns[FIRST_ENTRY + i].optional = 2 + (int)i;
  }
  return FIRST_ENTRY + count;
}

static int sorted_column(const Rowset *rows) {
  static const int columns[] = {EFFECTIVE, SIZE, NAME};
  const MemoryQuery *query = &rows->screen->tree->query;
  if (query->sort != SORT_BY_ENTRY) return columns[query->sort];
  for (size_t i = 0; i < MIN(rows->entries.count, MOST_ENTRIES); i++) {
    if (rows->entries.items[i].key == query->sort_entry) return FIRST_ENTRY + (int)i;
  }
  return -1;
}

static NodeEntries scrolled_entries(MemoryScreen *screen) {
  NodeEntries entries = outline_columns(screen);
  if (!entries.count) return entries;
  if (entries.items[0].key != screen->outline.leading_entry) screen->outline.first_entry = 0;
  screen->outline.leading_entry = entries.items[0].key;
  size_t first = screen->outline.first_entry = MIN(screen->outline.first_entry, entries.count - 1);
  return (NodeEntries){entries.items + first, entries.count - first};
}

static int64_t largest_process(const MemoryTree *tree) {
  int64_t largest = 1;
  VEC_EACH (process, &tree->processes) {
    int64_t size = llabs(memory_line_size(tree, &tree->lines.items[*process], tree->query.measure));
    largest = MAX(largest, size);
  }
  return largest;
}

static void outline_draw(MemoryScreen *screen, Canvas canvas) {
  const MemoryTree *tree = screen->tree;
  draw_memory_details(screen, &canvas);
  Rowset rows = {screen, scrolled_entries(screen), largest_process(tree)};
  SheetColumn columns[SHEET_MOST_COLUMNS];
  Arena titles = {0};
  Sheet sheet = {.columns = columns,
                 .column_count = choose_columns(&rows, canvas.width, columns, &titles),
                 .sorted = sorted_column(&rows),
                 .draw_row = draw_row,
                 .context = &rows};
  bool by_text = sheet.sorted >= NAME && !columns[sheet.sorted].right;
  sheet.ascending = tree->query.reversed != by_text;
  Canvas cells[SHEET_MOST_COLUMNS];
  sheet_split(canvas_row(canvas, 0), &sheet, cells);
  screen->outline.shift = tree_shift(
      screen->outline.shift, memory_line_depth(tree, outline_selection(screen)), cells[NAME].width);
  sheet_draw(canvas, &sheet, &screen->outline.list);
  if (rows.entries.count > MOST_ENTRIES || !cells[sheet.column_count - 1].width) {
    canvas_right(canvas, 0, ROLE_ACCENT, "▸");
  }
  arena_free(&titles);
}

static void draw_heading(const MemoryScreen *screen, Canvas line) {
  const MemoryTree *tree = screen->tree;
  const View *view = &screen->view;
  Buffer text = {0};
  if (tree->sides[NOW].trace) {
    buffer_format(&text, "%s %s · ", memory_amount(tree, tree->total, true).text,
                  tree->query.measure == MEMORY_SIZE ? "size" : "effective");
    memory_tree_add_heading(tree, view->base ? path_basename(view->base->path) : NULL, &text);
  }
  draw_header(view, line, "%s", buffer_string(&text));
  buffer_free(&text);
}

void memory_draw(View *view, Canvas canvas) {
  MemoryScreen *screen = (MemoryScreen *)view;
  if (!memory_snapshot_rows(view->store)) {
    draw_nothing(canvas,
                 "This trace has no snapshots of Chrome's memory. They come from the data source "
                 "org.chromium.memory_instrumentation.",
                 CHROME_MEMORY_CONFIG);
    return;
  }
  draw_heading(screen, canvas_take_top(&canvas, 1));
  if (screen->tree->lines.count) {
    (screen->cursor.in_tree ? outline_draw : overview_draw)(screen, canvas);
  } else {
    draw_no_match(view, canvas, screen->tree->query.filter ? "path" : "snapshot", "");
  }
}
