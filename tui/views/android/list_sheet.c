#include "tui/views/android/list_sheet.h"

#include <inttypes.h>
#include <stdio.h>

#include "tui/app/job.h"
#include "tui/cli/list_options.h"
#include "tui/term/printable.h"

enum { MEASURED_ROWS = 500 };

typedef struct {
  Store *store;
  ListSettings settings;
  Scope scope;
  char *filter;
  const ListSource *const *siblings;
  Id slice, member;  // What to select: the row of a slice, or the one that holds a source's row.
  Pattern *search;   // If set, the selection then moves to its next match in `direction`.
  int direction;
  bool found;
  ListResult result;
  size_t selected;
  int text_widths[MOST_LIST_COLUMNS];
  int64_t sibling_counts[MOST_LISTS];
} Load;

static void count_siblings(Load *load) {
  for (size_t i = 0; load->siblings && load->siblings[i]; i++) {
    load->sibling_counts[i] = list_overview(load->siblings[i], load->store, &load->scope).count;
    if (!load->settings.source && load->sibling_counts[i])
      load->settings.source = load->siblings[i];
  }
  if (!load->settings.source && load->siblings) load->settings.source = load->siblings[0];
}

static void measure_texts(Load *load) {
  const Listing *listing = load->result.listing;
  for (size_t column = 0; column < listing->kind->column_count; column++) {
    if (listing->kind->columns[column].unit != LIST_TEXT) continue;
    size_t count = load->result.rows.count, step = count / MEASURED_ROWS + 1;
    for (size_t i = 0; i < count; i += i < MEASURED_ROWS ? 1 : step) {
      Value cell = listing_value(listing, column, load->result.rows.items[i]);
      int width = cell.type == VALUE_TEXT ? printable_width(cell.text) : 0;
      load->text_widths[column] = MAX(load->text_widths[column], width);
    }
  }
}

static size_t find_selection(const Load *load) {
  const Listing *source = load->settings.source->get(load->store);
  const ListGrouping *grouping = load->settings.grouping;
  size_t key = grouping ? list_column(source->kind, grouping->key) : 0;
  if (load->slice == NO_ID && load->member == NO_ID) return 0;
  for (size_t i = 0; i < load->result.rows.count; i++) {
    Id member = list_result_member(&load->result, load->result.rows.items[i]);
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
  count_siblings(load);
  ListSettings *settings = &load->settings;
  if (settings->group_name &&
      !listing_find_group(settings->source->get(load->store), settings->within,
                          settings->group_name, &settings->member, error))
    return false;
  settings->group_name = NULL;
  ListQuery query = {settings->source,
                     {load->scope, load->filter, settings->notable_only, settings->live_at,
                      settings->within, settings->member},
                     settings->grouping,
                     *settings->sort.text ? settings->sort.text : NULL,
                     settings->reversed};
  load->result = list_run(load->store, &query, progress);
  if (progress_cancelled(progress)) return true;
  measure_texts(load);
  load->selected = find_selection(load);
  if (load->search) find_match(load);
  if (load->result.rows.count) list_prepare_details(settings->source, load->store);
  return true;
}

static void load_finish(View *base, void *context) {
  ListView *view = (ListView *)base;
  Load *load = context;
  list_result_free(&view->result);
  view->result = load->result;
  load->result = (ListResult){0};
  view->wanted = view->shown = load->settings;
  memcpy(view->text_widths, load->text_widths, sizeof view->text_widths);
  memcpy(view->sibling_counts, load->sibling_counts, sizeof view->sibling_counts);
  list_set(&view->list, view->result.rows.count, load->selected);
  if (load->search && !load->found) view_notice(base, "No match");
}

static void load_free(void *context) {
  Load *load = context;
  list_result_free(&load->result);
  scope_free(&load->scope);
  pattern_free(load->search);
  free(load->filter);
  free(load);
}

static Load *new_load(const ListView *view, Id slice, Id member) {
  const View *base = &view->view;
  Load *load = NEW(Load);
  *load = (Load){base->store,
                 view->wanted,
                 scope_copy(&base->scope, base->store),
                 base->filter ? xstrdup(base->filter) : NULL,
                 view->siblings,
                 slice,
                 .member = member};
  return load;
}

static void start_load(ListView *view, Load *load) {
  static const JobClass job = {"Listing", load_work, load_finish, .free = load_free};
  view_start_job(&view->view, &job, load);
}

Id list_view_row(const ListView *view) {
  return view->list.count ? view->result.rows.items[view->list.selected] : NO_ID;
}

const ListItem *list_view_item(const ListView *view) {
  return view->list.count ? &view->result.listing->items.items[list_view_row(view)] : NULL;
}

static Id selected_member(const ListView *view) {
  if (!view->list.count || view->wanted.source != view->shown.source) return NO_ID;
  return list_result_member(&view->result, list_view_row(view));
}

// The first row stays selected, since it is there that a new order is read from.
void list_view_load(ListView *view, Id slice) {
  start_load(view, new_load(view, slice, view->list.selected ? selected_member(view) : NO_ID));
}

void list_view_reload(View *view) { list_view_load((ListView *)view, NO_ID); }

void list_view_switch(ListView *view, const ListSource *source) {
  view->wanted = (ListSettings){source, .live_at = NO_INT};
  start_load(view, new_load(view, NO_ID, NO_ID));
}

static void set_sort(ListSettings *settings, const char *column, bool reversed) {
  snprintf(settings->sort.text, sizeof settings->sort.text, "%s", column ? column : "");
  settings->reversed = reversed;
}

void list_view_configure(ListView *view, const ListSource *source, const Request *request) {
  view->wanted = (ListSettings){source, .live_at = NO_INT};
  view_set_filter(&view->view, request_text(request, "grep"));
  if (!source) return;
  Error error;
  if (!check_list_options(source, request, &error)) {
    view_notice(&view->view, "%s", error.message);
    return;
  }
  ListQuery query = request_list_query(source, request, view->view.store, &view->view.scope);
  view->wanted.grouping = query.grouping;
  view->outer.grouping = view->wanted.within = query.filter.within;
  view->wanted.group_name = request_text(request, "in");
  view->wanted.notable_only = query.filter.notable_only;
  view->wanted.live_at = query.filter.live_at;
  set_sort(&view->wanted, query.sort, query.reversed);
}

void list_view_close(View *view) { list_result_free(&((ListView *)view)->result); }

void list_view_describe(const View *base, Buffer *flags) {
  const ListSettings *settings = &((const ListView *)base)->shown;
  if (settings->grouping) buffer_format(flags, " --by %s", settings->grouping->name);
  if (settings->within) {
    Buffer name = {0};
    listing_add_group_name(settings->source->get(base->store), settings->within, settings->member,
                           &name);
    buffer_format(flags, " --by %s --in ", settings->within->name);
    buffer_add_shell_word(flags, buffer_string(&name));
    buffer_free(&name);
  }
  if (settings->notable_only)
    buffer_format(flags, " --%s", list_notable_label(settings->source->kind, '-').text);
  if (settings->live_at != NO_INT) {
    buffer_format(flags, " --at %" PRId64 "ns",
                  subtract_clamped(settings->live_at, base->store->start_ts));
  }
  if (*settings->sort.text) buffer_format(flags, " --sort %s", settings->sort.text);
  if (settings->reversed) buffer_add_string(flags, " --reverse");
  if (!base->filter) return;
  buffer_add_string(flags, " --grep ");
  buffer_add_shell_word(flags, base->filter);
}

static void step_sort(ListView *view, const BarColumn *bar, size_t direction) {
  const ListKind *kind = view->result.listing->kind;
  size_t columns[SHEET_MOST_COLUMNS], count = list_view_columns(view, bar, columns), at = 0;
  while (at + 1 < count && list_view_sort_key(view, bar, columns[at]) != view->result.sort_column)
    at++;
  do {
    at = (at + count + direction) % count;
  } while (list_view_sort_key(view, bar, columns[at]) >= kind->column_count);
  set_sort(&view->wanted, kind->columns[list_view_sort_key(view, bar, columns[at])].name, false);
}

// Groups do not nest, so this also leaves one that is open.
static bool step_grouping(ListSettings *settings) {
  const ListKind *kind = settings->source->kind;
  if (!kind->grouping_count) return false;
  const ListGrouping *last = settings->within ? settings->within : settings->grouping;
  size_t next = last ? (size_t)(last - kind->groupings) + 1 : 0;
  settings->grouping = next < kind->grouping_count ? &kind->groupings[next] : NULL;
  settings->within = NULL;
  set_sort(settings, NULL, false);
  return true;
}

static void enter_group(ListView *view) {
  view->outer = view->wanted = view->shown;
  view->wanted.within = view->shown.grouping;
  view->wanted.member = list_result_member(&view->result, list_view_row(view));
  view->wanted.grouping = NULL;
  set_sort(&view->wanted, NULL, false);
  start_load(view, new_load(view, NO_ID, NO_ID));
}

static void leave_group(ListView *view) {
  Id member = view->wanted.member;
  view->wanted.within = NULL;
  view->wanted.grouping = view->outer.grouping;
  set_sort(&view->wanted, view->outer.sort.text, view->outer.reversed);
  start_load(view, new_load(view, NO_ID, member));
}

Target list_view_target(const ListView *view) {
  const ListItem *item = list_view_item(view);
  const Store *store = view->view.store;
  Target target = slice_target(item->slice);
  target.utid = item->second == NO_ID ? item->first : item->second;
  target.upid = item->upid;
  target.ts = item->start == INT64_MIN ? MIN(item->end, store->end_ts) : item->start;
  target.dur = item->end == INT64_MAX ? 0 : subtract_clamped(item->end, target.ts);
  return target;
}

static bool act_on_selection(ListView *view, Action action) {
  const ListItem *item = list_view_item(view);
  if (!item) return false;
  if (action == ACTION_ENTER && view->shown.grouping) {
    enter_group(view);
  } else if (action == ACTION_SHOW_IN_TIMELINE || action == ACTION_SHOW_LOGS) {
    view_jump(&view->view, action == ACTION_SHOW_LOGS ? "logs" : "timeline",
              list_view_target(view));
  } else if (action == ACTION_SHOW_SLICES && item->work != NO_ID) {
    view_jump(&view->view, "slices", slice_target(item->work));
  } else if (action == ACTION_SHOW_SLICES) {
    view_notice(&view->view, "The trace has no slices for this %s",
                view->shown.source->kind->singular);
  } else {
    return false;
  }
  return true;
}

bool list_view_act(ListView *view, Action action, const BarColumn *bar) {
  ListSettings *wanted = &view->wanted;
  if (list_act(&view->list, action) || act_on_selection(view, action)) return true;
  switch (action) {
    case ACTION_SORT_NEXT: step_sort(view, bar, 1); break;
    case ACTION_SORT_PREVIOUS: step_sort(view, bar, SIZE_MAX); break;
    case ACTION_REVERSE: wanted->reversed = !wanted->reversed; break;
    case ACTION_ONLY_NOTABLE: wanted->notable_only = !wanted->notable_only; break;
    case ACTION_GROUP:
      if (!step_grouping(wanted)) return false;
      break;
    case ACTION_BACK:
      if (!wanted->within) return false;
      leave_group(view);
      return true;
    default: return false;
  }
  list_view_load(view, NO_ID);
  return true;
}

bool list_view_search(View *base, int direction) {
  ListView *view = (ListView *)base;
  Load *load = new_load(view, NO_ID, selected_member(view));
  load->search = pattern_for_search(base->search_text);
  load->direction = direction;
  start_load(view, load);
  return true;
}

bool list_view_mouse(View *base, Mouse mouse) {
  ListView *view = (ListView *)base;
  int y = mouse.y - view->first_row_y;
  return mouse.kind == MOUSE_CLICK && y >= 0 && y < view->list.height && list_click(&view->list, y);
}
