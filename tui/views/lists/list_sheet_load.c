// The job that selects, groups, compares and sorts a view's rows.
#include "tui/app/job.h"
#include "tui/term/printable.h"
#include "tui/views/lists/list_sheet.h"

enum { MEASURED_ROWS = 500 };

typedef struct {
  Store *store, *base;
  ListSettings settings;
  Scope scope;
  char *filter;
  const ListTab *tabs;
  const ListTab *uncounted;  // The tabs, unless their counts still hold.
  const Listing *members;    // What the source made for the shown result, if that still holds.
  Id slice, member;  // What to select: the row of a slice, or the one that holds a source's row.
  char *key;         // Or the row with this name.
  Pattern *search;   // If set, the selection then moves to its next match in `direction`.
  int direction;
  bool found, key_is_missing;
  ListResult result;
  size_t selected;
  int text_widths[MOST_LIST_COLUMNS];
  bool is_shown[MOST_LIST_COLUMNS];
  size_t measure_count;
  int64_t tab_counts[MOST_LISTS];
} Load;

// A list that has to be made is counted from the result, if that is of it.
static void count_tabs(Load *load) {
  const ListTab *tabs = load->uncounted;
  for (size_t i = 0; tabs && tabs[i].source; i++) {
    ListFilter filter = {load->scope, .live_at = NO_INT};
    if (load->result.made && tabs[i].source == load->settings.source) {
      IdVec rows = listing_select(load->result.made, &filter, NULL);
      load->tab_counts[i] = (int64_t)rows.count;
      vec_free(&rows);
    } else {
      load->tab_counts[i] = list_overview(tabs[i].source, load->store, &load->scope).count;
    }
  }
  load->uncounted = NULL;
}

static void choose_source(Load *load) {
  const ListTab *tabs = load->tabs;
  count_tabs(load);
  size_t at = 0;
  while (tabs[at].source && !load->tab_counts[at]) at++;
  load->settings.source = tabs[tabs[at].source ? at : 0].source;
}

static void choose_columns(Load *load) {
  const Listing *listing = load->result.listing, *members = load->result.members;
  for (size_t column = 0; column < listing->kind->column_count; column++) {
    load->is_shown[column] = listing_shows(listing, column, load->result.measure);
  }
  for (const char *const *measure = members->kind->measures; measure && *measure; measure++) {
    load->measure_count += listing_has_values(members, list_column(members->kind, *measure));
  }
}

static void measure_texts(Load *load) {
  const Listing *listing = load->result.listing;
  for (size_t column = 0; column < listing->kind->column_count; column++) {
    if (listing->kind->columns[column].unit != LIST_TEXT || !load->is_shown[column]) continue;
    size_t count = load->result.rows.count, step = count / MEASURED_ROWS + 1;
    for (size_t i = 0; i < count; i += i < MEASURED_ROWS ? 1 : step) {
      Value cell = listing_value(listing, column, load->result.rows.items[i]);
      int width = cell.type == VALUE_TEXT ? printable_width(cell.text) : 0;
      load->text_widths[column] = MAX(load->text_widths[column], width);
    }
  }
}

static size_t find_selection(const Load *load) {
  const Listing *source = load->result.members;
  const ListGrouping *grouping = load->settings.grouping;
  size_t key = grouping ? list_column(source->kind, grouping->key) : 0;
  if (load->key) return list_result_find_key(&load->result, grouping, load->key);
  if (load->slice == NO_ID && load->member == NO_ID) return 0;
  for (size_t i = 0; i < load->result.rows.count; i++) {
    Id member = list_result_member(&load->result, load->result.rows.items[i]);
    if (member == NO_ID) continue;
    bool found = load->slice != NO_ID ? source->items.items[member].slice == load->slice
                 : grouping           ? table_cell(&source->cells, key, member) ==
                                  table_cell(&source->cells, key, load->member)
                            : member == load->member;
    if (found) return i;
  }
  return 0;
}

typedef struct {
  const IdVec *rows;
  ListSearch search;
} Finder;

static bool row_is_found(void *context, size_t index) {
  Finder *finder = context;
  return list_search_shows(&finder->search, finder->rows->items[index]);
}

static void find_match(Load *load) {
  Finder finder = {&load->result.rows, list_search_new(load->result.listing, load->search)};
  List list = {.count = load->result.rows.count, .selected = load->selected};
  load->found = list_search(&list, load->direction, row_is_found, &finder);
  load->selected = list.selected;
  list_search_free(&finder.search);
}

static bool load_work(void *context, Progress *progress, Error *error) {
  Load *load = context;
  ListSettings *settings = &load->settings;
  if (!settings->source) choose_source(load);
  ListQuery query = {settings->source,
                     {load->scope, load->filter, settings->notable_only, settings->live_at,
                      settings->within, settings->member},
                     settings->grouping,
                     *settings->sort.text ? settings->sort.text : NULL,
                     settings->reversed,
                     settings->measure,
                     load->base,
                     settings->subject,
                     load->members};
  if (!list_query_resolve(&query, load->store, settings->group_name, settings->subject_key, error))
    return false;
  settings->member = query.filter.member;
  settings->subject = query.subject;
  load->result = list_run(load->store, &query, progress);
  if (progress_cancelled(progress)) return true;
  count_tabs(load);
  choose_columns(load);
  measure_texts(load);
  load->selected = find_selection(load);
  load->key_is_missing = settings->selected_key && load->selected == load->result.rows.count;
  if (load->selected == load->result.rows.count) load->selected = 0;
  settings->group_name = settings->subject_key = settings->selected_key = NULL;
  if (load->search) find_match(load);
  if (load->result.members->items.count) list_prepare_details(settings->source, load->store);
  return true;
}

static void load_finish(View *base, void *context) {
  ListView *view = (ListView *)base;
  Load *load = context;
  if (load->members) SWAP(load->result.made, view->result.made);
  SWAP(view->result_scope, load->scope);
  list_result_free(&view->result);
  view->result = load->result;
  load->result = (ListResult){0};
  view->wanted = view->shown = load->settings;
  memcpy(view->text_widths, load->text_widths, sizeof view->text_widths);
  memcpy(view->is_shown, load->is_shown, sizeof view->is_shown);
  memcpy(view->tab_counts, load->tab_counts, sizeof view->tab_counts);
  view->scale = (BarScale){0};
  view->measure_count = load->measure_count;
  list_set(&view->list, view->result.rows.count, load->selected);
  if (load->search && !load->found) view_notice(base, "No match");
  if (load->key_is_missing) view_notice(base, "No row here is called %s", load->key);
}

static void load_free(void *context) {
  Load *load = context;
  list_result_free(&load->result);
  scope_free(&load->scope);
  pattern_free(load->search);
  free(load->filter);
  free(load->key);
  free(load);
}

static Load *new_load(const ListView *view, Id member) {
  const View *base = &view->view;
  const ListSettings *wanted = &view->wanted, *shown = &view->shown;
  bool has_same_scope =
      shown->source && scope_equal(&base->scope, &view->result_scope, base->store);
  bool has_same_list = wanted->source == shown->source && wanted->subject == shown->subject;
  Load *load = NEW(Load);
  *load = (Load){.store = base->store,
                 .base = base->base ? base->base->store : NULL,
                 .settings = *wanted,
                 .scope = scope_copy(&base->scope, base->store),
                 .filter = base->filter ? xstrdup(base->filter) : NULL,
                 .tabs = view->tabs,
                 .uncounted = has_same_scope ? NULL : view->tabs,
                 .members = has_same_scope && has_same_list ? view->result.made : NULL,
                 .slice = NO_ID,
                 .member = member,
                 .key = wanted->selected_key ? xstrdup(wanted->selected_key) : NULL};
  memcpy(load->tab_counts, view->tab_counts, sizeof load->tab_counts);
  return load;
}

static void start_load(ListView *view, Load *load) {
  static const JobClass job = {"Listing", load_work, load_finish, .free = load_free};
  view_start_job(&view->view, &job, load);
}

// The rows of a comparison are made anew, so only their names last.
static Load *load_at_selection(const ListView *view) {
  Load *load = new_load(view, list_view_member(view));
  if (load->member == NO_ID && view->result.comparison && view->list.count) {
    Buffer key = {0};
    listing_add_key(view->result.listing, list_view_row(view), &key);
    load->key = buffer_take(&key);
  }
  return load;
}

// The first row stays selected, since it is there that a new order is read from.
void list_view_load(ListView *view, Id slice) {
  Load *load = view->list.selected ? load_at_selection(view) : new_load(view, NO_ID);
  load->slice = slice;
  start_load(view, load);
}

void list_view_load_at(ListView *view, Id member) { start_load(view, new_load(view, member)); }

bool list_view_search(View *base, int direction) {
  ListView *view = (ListView *)base;
  Load *load = load_at_selection(view);
  load->search = pattern_for_search(base->search_text);
  load->direction = direction;
  start_load(view, load);
  return true;
}
