#include "tui/views/console/browser.h"

#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum { DETAIL_LINES = 3 };

static bool *unfolded(const Browser *browser, const Entry *entry) {
  return &browser->unfolded[entry - browser->catalog->entries.items];
}

// The user's own come first, then what needs no module: tables, functions, the rest.
static int rank_of(const Entry *entry) {
  if (entry->by_user) return 0;
  if (entry->kind == ENTRY_MODULE) return 5;
  return (entry->kind == ENTRY_TABLE || entry->kind == ENTRY_VIEW ? 1 : 3) +
         (entry->module != NULL);
}

static void add_members(Browser *browser, const Entry *entry, const Member *members, size_t count,
                        bool all) {
  for (size_t i = 0; i < count; i++) {
    if (all || (browser->filter && pattern_matches(browser->filter, text_of(members[i].name)))) {
      vec_push(&browser->rows, (BrowserRow){entry, &members[i]});
    }
  }
}

static void add_entry(Browser *browser, const Entry *entry) {
  bool named = !browser->filter || pattern_matches(browser->filter, text_of(entry->name));
  vec_push(&browser->rows, (BrowserRow){entry, NULL});
  add_members(browser, entry, entry->parameters, entry->parameter_count, *unfolded(browser, entry));
  add_members(browser, entry, entry->columns, entry->column_count, *unfolded(browser, entry));
  if (!named && !vec_last(&browser->rows).member) browser->rows.count--;
}

// Selects the row of `wanted`, if it has one.
static void list_rows(Browser *browser, const Entry *wanted) {
  browser->rows.count = 0;
  size_t selected = 0;
  for (int rank = 0; rank <= 5; rank++) {
    VEC_EACH (entry, &browser->catalog->entries) {
      if (rank_of(entry) != rank || !entry_is_public(entry)) continue;
      if (entry == wanted) selected = browser->rows.count;
      add_entry(browser, entry);
    }
  }
  list_set(&browser->list, browser->rows.count, selected);
}

static const BrowserRow *selection(const Browser *browser) {
  return browser->rows.count ? &browser->rows.items[browser->list.selected] : NULL;
}

void browser_show(Browser *browser, Catalog *catalog) {
  const char *name = selection(browser) ? selection(browser)->entry->name : "slice";
  const Entry *wanted = NULL;
  VEC_EACH (entry, &catalog->entries) {
    if (strcmp(entry->name, name) == 0) wanted = entry;
  }
  if (browser->catalog) catalog_free(browser->catalog);
  free(browser->unfolded);
  browser->catalog = catalog;
  browser->unfolded = NEW_ARRAY(bool, catalog->entries.count);
  list_rows(browser, wanted);
}

void browser_filter(Browser *browser, const char *filter) {
  pattern_free(browser->filter);
  browser->filter = filter ? pattern_for_search(filter) : NULL;
  list_rows(browser, !filter && selection(browser) ? selection(browser)->entry : NULL);
}

void browser_free(Browser *browser) {
  if (browser->catalog) catalog_free(browser->catalog);
  pattern_free(browser->filter);
  vec_free(&browser->rows);
  free(browser->unfolded);
}

bool browser_act(Browser *browser, Action action) {
  if (action != ACTION_LEFT && action != ACTION_RIGHT && action != ACTION_TOGGLE)
    return list_act(&browser->list, action);
  if (!selection(browser)) return true;
  const Entry *entry = selection(browser)->entry;
  *unfolded(browser, entry) =
      action == ACTION_TOGGLE ? !*unfolded(browser, entry) : action == ACTION_RIGHT;
  list_rows(browser, entry);
  return true;
}

static const char *name_of(const BrowserRow *row) {
  return row->member ? row->member->name : row->entry->name;
}

static const char *description_of(const BrowserRow *row) {
  return row->member ? row->member->description : row->entry->description;
}

static bool row_matches(void *context, size_t row) {
  const Browser *browser = context;
  return pattern_matches(browser->search, text_of(name_of(&browser->rows.items[row])));
}

bool browser_search(Browser *browser, Pattern *search, int direction) {
  browser->search = search;
  return list_search(&browser->list, direction, row_matches, browser);
}

static void draw_row(void *context, size_t index, const Canvas *cells) {
  const Browser *browser = context;
  const BrowserRow *row = &browser->rows.items[index];
  const Entry *entry = row->entry;
  bool open = index + 1 < browser->rows.count && row[1].member;
  Branch branch = row->member || !(entry->column_count + entry->parameter_count) ? BRANCH_LEAF
                  : open                                                         ? BRANCH_UNFOLDED
                                                                                 : BRANCH_FOLDED;
  draw_name(cells[0], draw_branch(cells[0], row->member != NULL, 0, branch),
            row->member ? ROLE_TEXT : STYLE_BOLD, text_of(name_of(row)), browser->search);
  const char *kind = row->member ? row->member->type : entry_kind_name(entry->kind);
  canvas_text(cells[1], 0, 0, ROLE_ACCENT, (Text){kind, strcspn(kind, "(")});
  canvas_string(cells[2], 0, 0, ROLE_MUTED, description_of(row));
}

static bool needs_include(const Entry *entry) {
  return !entry->available && entry->kind != ENTRY_MODULE && entry->module;
}

static void draw_detail(const BrowserRow *row, Canvas *canvas) {
  Buffer title = {0};
  add_signature(&title, row->entry);
  if (row->member) buffer_format(&title, " · %s %s", row->member->name, row->member->type);
  if (!row->member && row->entry->module) buffer_format(&title, " · in %s", row->entry->module);
  draw_wrapped(take_detail_pane(canvas, DETAIL_LINES, buffer_string(&title)), 0, ROLE_TEXT,
               text_of(description_of(row)));
  buffer_free(&title);
}

void browser_draw(Browser *browser, Canvas canvas, bool focused, Pattern *search) {
  static const SheetColumn columns[] = {{"NAME", 26, .stretch = 1, .most = 48},
                                        {"TYPE", 9, .optional = 2},
                                        {"MEANING", 24, .stretch = 4, .optional = 1}};
  browser->list.unfocused = !focused;
  if (focused && selection(browser)) draw_detail(selection(browser), &canvas);
  browser->search = search;
  sheet_draw(canvas,
             &(Sheet){columns, COUNT_OF(columns), -1, .draw_row = draw_row, .context = browser},
             &browser->list);
}

void browser_add_sql(const Browser *browser, bool whole, Buffer *out) {
  const BrowserRow *row = selection(browser);
  if (!row) return;
  const Entry *entry = row->entry;
  if (!whole) {
    buffer_add_string(out, name_of(row));
    return;
  }
  if (entry->kind == ENTRY_MODULE || needs_include(entry)) {
    buffer_format(out, "INCLUDE PERFETTO MODULE %s;\n",
                  entry->kind == ENTRY_MODULE ? entry->name : entry->module);
  }
  if (entry->kind == ENTRY_MODULE) return;
  bool gives_rows = !entry->returns || strcmp(entry->returns, "TableOrSubquery") == 0;
  buffer_add_string(out, gives_rows ? "SELECT * FROM " : "SELECT ");
  add_signature(out, entry);
  buffer_add_byte(out, ';');
}
