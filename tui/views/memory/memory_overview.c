// Processes by allocator, and under them the allocators of the selected process.
#include "tui/term/printable.h"
#include "tui/views/memory/memory_screen.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"

enum { PROCESS, TOTAL, TREND, FIRST_ALLOCATOR };
enum { MOST_ALLOCATORS = SHEET_MOST_COLUMNS - FIRST_ALLOCATOR };

static const MemoryLine *process_at(const MemoryTree *tree, size_t row) {
  return &tree->lines.items[tree->processes.items[row]];
}

// NULL if the process has no such allocator.
static const MemoryLine *cell_at(const MemoryTree *tree, const MemoryLine *process, PathKey path) {
  Id item = memory_item_at(tree->atlas, process->item, path);
  Id line = item == NO_ID ? NO_ID : tree->line_of_item[item];
  return line == NO_ID ? NULL : &tree->lines.items[line];
}

const MemoryLine *overview_selection(const MemoryScreen *screen) {
  const MemoryLine *process = process_at(screen->tree, screen->overview.list.selected);
  const MemoryLine *cell = cell_at(screen->tree, process, screen->cursor.allocator);
  return cell ? cell : process;
}

// 0 is the total, and 1 the largest allocator.
static size_t selected_column(const MemoryScreen *screen) {
  for (size_t i = 0; screen->cursor.allocator && i < screen->tree->allocators.count; i++) {
    if (screen->tree->allocators.items[i].path == screen->cursor.allocator) return i + 1;
  }
  return 0;
}

static void select_cell(MemoryScreen *screen, size_t column) {
  const MemoryTree *tree = screen->tree;
  column = MIN(column, tree->allocators.count);
  screen->cursor.allocator = column ? tree->allocators.items[column - 1].path : NO_STRING;
  screen->cursor.item = process_at(tree, screen->overview.list.selected)->item;
}

bool overview_act(MemoryScreen *screen, Action action) {
  size_t column = selected_column(screen);
  if (action == ACTION_LEFT) {
    column -= column > 0;
  } else if (action == ACTION_RIGHT) {
    column++;
  } else if (!list_act(&screen->overview.list, action)) {
    return false;
  }
  select_cell(screen, column);
  return true;
}

void overview_click(MemoryScreen *screen, int x, int y) {
  if (!list_click(&screen->overview.list, y)) return;
  size_t column = 0;
  for (size_t i = 0; i < MOST_ALLOCATORS; i++) {
    int left = screen->overview.lefts[FIRST_ALLOCATOR + i];
    if (left && x >= left) column = screen->overview.first_allocator + i + 1;
  }
  select_cell(screen, column);
}

static size_t shown_allocators(const MemoryScreen *screen) {
  return MIN(screen->tree->allocators.count - screen->overview.first_allocator, MOST_ALLOCATORS);
}

// The pid stays, since several processes have one name.
static void draw_process(Canvas cell, const MemoryScreen *screen, Id item) {
  Name label = memory_process_label(screen->atlas, item);
  Text name = text_of(label.text);
  const char *pid = strrchr(label.text, '(');
  if (pid && printable_width(name) > cell.width) {
    canvas_string(canvas_take_right(&cell, (int)strlen(pid)), 0, 0, ROLE_TEXT, pid);
    name.length -= strlen(pid);
  }
  draw_name(cell, 0, ROLE_TEXT, name, screen->view.search);
}

static void draw_row(void *context, size_t row, const Canvas *cells) {
  const MemoryScreen *screen = context;
  const MemoryTree *tree = screen->tree;
  const MemoryLine *process = process_at(tree, row);
  const Canvas *chosen = &cells[TOTAL];
  draw_process(cells[PROCESS], screen, process->item);
  draw_memory_amount(cells[TOTAL], tree, memory_line_size(tree, process, tree->query.measure),
                     STYLE_BOLD);
  draw_memory_trend(cells[TREND], tree, process->item);
  for (size_t i = 0; i < shown_allocators(screen); i++) {
    PathKey path = tree->allocators.items[screen->overview.first_allocator + i].path;
    const MemoryLine *cell = cell_at(tree, process, path);
    if (path == screen->cursor.allocator) chosen = &cells[FIRST_ALLOCATOR + i];
    if (!cell) continue;
    draw_memory_amount(cells[FIRST_ALLOCATOR + i], tree,
                       memory_line_size(tree, cell, tree->query.measure), ROLE_TEXT);
  }
  if (row == screen->overview.list.selected) {
    canvas_restyle(*chosen, ROLE_ACCENT | STYLE_BOLD | STYLE_UNDERLINE);
  }
}

static size_t choose_columns(const MemoryScreen *screen, int width, SheetColumn *columns) {
  const MemoryTree *tree = screen->tree;
  columns[PROCESS] = (SheetColumn){"PROCESS", CLAMP(width / 4, 12, 36), 1, .most = 48};
  columns[TOTAL] = (SheetColumn){"TOTAL", 9, .right = true};
  columns[TREND] = memory_trend_column(tree, 1);
  for (size_t i = 0; i < shown_allocators(screen); i++) {
    Text name =
        memory_path(tree->atlas, tree->allocators.items[screen->overview.first_allocator + i].path);
    int room = CLAMP(printable_width(printable_prefix(name, 20)), 9, width >= 100 ? 20 : 9);
    columns[FIRST_ALLOCATOR + i] = (SheetColumn){
        name.data, room, 1, MAX(room, MIN((int)name.length, 20)), true, i ? 2 + (int)i : 0};
  }
  return FIRST_ALLOCATOR + shown_allocators(screen);
}

// Scrolls sideways until the selected column has room.
static void lay_out(MemoryScreen *screen, Canvas line, Sheet *sheet, SheetColumn *columns) {
  size_t selected = MAX(selected_column(screen), 1) - 1, *first = &screen->overview.first_allocator;
  *first = CLAMP(*first, selected - MIN(selected, MOST_ALLOCATORS - 1), selected);
  Canvas cells[SHEET_MOST_COLUMNS];
  for (;; ++*first) {
    sheet->column_count = choose_columns(screen, line.width, columns);
    sheet_split(line, sheet, cells);
    if (*first == selected || cells[FIRST_ALLOCATOR + selected - *first].width) break;
  }
  for (size_t i = 0; i < SHEET_MOST_COLUMNS; i++) {
    bool drawn = i < sheet->column_count && cells[i].width;
    screen->overview.lefts[i] = drawn ? (int)(cells[i].cells - line.cells) : 0;
  }
}

static void draw_allocator(Canvas row, const MemoryScreen *screen, const MemoryLine *line,
                           int64_t largest) {
  const MemoryTree *tree = screen->tree;
  int64_t size = memory_line_size(tree, line, tree->query.measure);
  Style style = line == overview_selection(screen) ? ROLE_ACCENT | STYLE_BOLD : ROLE_TEXT;
  canvas_text(canvas_take_left(&row, 20), 0, 0, style, memory_item_name(tree->atlas, line->item));
  draw_memory_amount(canvas_take_left(&row, 9), tree, size, ROLE_TEXT);
  canvas_take_left(&row, 1);
  SheetColumn trend = memory_trend_column(tree, 0);
  if (trend.title) draw_memory_trend(canvas_take_left(&row, trend.most + 1), tree, line->item);
  draw_bar(canvas_part(row, 0, 0, 40, 1), memory_amount_style(tree, size, ROLE_BAR),
           (double)llabs(size) / (double)largest);
}

static void draw_allocators(Canvas pane, const MemoryScreen *screen, const MemoryLine *process) {
  const MemoryTree *tree = screen->tree;
  const MemoryLine *lines = tree->lines.items, *end = lines + process->end, *line = process + 1;
  int64_t largest = 1;
  for (int y = 0; y < pane.height && line < end; y++, line = lines + line->end) {
    int64_t size = llabs(memory_line_size(tree, line, tree->query.measure));
    largest = MAX(largest, size);
  }
  line = process + 1;
  for (int y = 0; y < pane.height && line < end; y++, line = lines + line->end) {
    draw_allocator(canvas_row(pane, y), screen, line, largest);
  }
}

static void draw_pane(const MemoryScreen *screen, Canvas *canvas) {
  const MemoryTree *tree = screen->tree;
  const MemoryLine *process = process_at(tree, screen->overview.list.selected);
  Buffer title = {0};
  buffer_add_string(&title, memory_process_label(tree->atlas, process->item).text);
  size_t column = selected_column(screen);
  if (column) {
    const MemoryAllocator *allocator = &tree->allocators.items[column - 1];
    buffer_format(&title, " · %.*s has %s in all",
                  TEXT_ARGS(memory_path(tree->atlas, allocator->path)),
                  memory_amount(tree, allocator->total, true).text);
  }
  int spare = canvas->height - 2 - (int)MIN(tree->processes.count, (size_t)canvas->height);
  draw_allocators(take_detail_pane(canvas, MAX(spare, canvas->height / 4), buffer_string(&title)),
                  screen, process);
  buffer_free(&title);
}

void overview_draw(MemoryScreen *screen, Canvas canvas) {
  const MemoryQuery *query = &screen->tree->query;
  draw_pane(screen, &canvas);
  SheetColumn columns[SHEET_MOST_COLUMNS];
  bool by_name = query->sort == SORT_BY_NAME;
  Sheet sheet = {.columns = columns,
                 .sorted = by_name ? PROCESS : TOTAL,
                 .ascending = query->reversed != by_name,
                 .draw_row = draw_row,
                 .context = screen};
  lay_out(screen, canvas_row(canvas, 0), &sheet, columns);
  sheet_draw(canvas, &sheet, &screen->overview.list);
  bool last_is_drawn =
      screen->overview.lefts[sheet.column_count - 1] &&
      screen->overview.first_allocator + shown_allocators(screen) == screen->tree->allocators.count;
  if (!last_is_drawn) canvas_right(canvas, 0, ROLE_ACCENT, "▸");
}
