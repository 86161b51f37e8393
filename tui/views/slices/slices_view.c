// Slices, longest first, with their thread states: opening and keys.
#include "tui/views/slices/slices_view.h"

#include "tui/cli/slice_options.h"

// clang-format off
#define HINTS(enter, group) {                       \
  {ACTION_ENTER, enter, 0},                         \
  {ACTION_LEFT, "fold", ACTION_RIGHT},              \
  {ACTION_UNFOLD_HEAVIEST, "heaviest", 0},          \
  {ACTION_GROUP, group, 0},                         \
  {ACTION_SORT_BY_IO, "I/O", 0},                    \
  {ACTION_FILTER, "filter", 0},                     \
  {ACTION_DETAILS, "details", 0},                   \
  {ACTION_SORT_PREVIOUS, "sort", ACTION_SORT_NEXT}, \
  {ACTION_MEASURE, "self", 0},                      \
  {ACTION_PICK_PROCESS, "process", 0},              \
  {ACTION_PICK_THREAD, "thread", 0},                \
  {ACTION_SHOW_IN_TIMELINE, "timeline", 0},         \
  {ACTION_SEARCH, "search", 0},                     \
  {ACTION_NESTED_SLICES, "nested", 0},              \
  {ACTION_ASYNC_SLICES, "async", 0},                \
  {ACTION_SLICE_DETAILS, NULL, ACTION_WHY},         \
  {ACTION_TOGGLE, NULL, ACTION_UNFOLD_ALL},         \
  {ACTION_FOLD_ALL, NULL, ACTION_REVERSE},          \
  {ACTION_SHOW_LOGS, NULL, 0},                      \
  {0}}
// clang-format on

static const Hint hints[] = HINTS("why", "by name");
static const Hint group_hints[] = HINTS("open", "ungroup");
static const Hint member_hints[] = HINTS("why", "ungroup");

static const char notes[] =
    "█ ▒ ▞\trunning; waiting for a CPU once woken, or once preempted\n"
    "░ ▓ ╬\tsleeping; waiting for I/O; otherwise blocked in the kernel\n"
    "1.20 s+\ta slice that never ended, measured to the end of the trace\n"
    "SELF\tthe time outside a slice's children\n"
    "HISTOGRAM\ta group's durations, on a logarithmic scale\n";

static void requery(SlicesView *view, RebuildKind kind) {
  view->is_stale = true;
  rebuild_rows(view, (Rebuild){.kind = kind});
}

// For a new order: whoever has not moved from the first row wants to see the new first.
static void reorder(SlicesView *view) {
  requery(view, view->list.selected ? REBUILD_FOLLOW : REBUILD_TO_TOP);
}

static void set_thread(SlicesView *view, Id utid) {
  free(view->query.threads);
  view->query.threads = utid == NO_ID ? NULL : NEW_ARRAY(bool, thread_rows(view->view.store));
  if (utid != NO_ID) view->query.threads[utid] = true;
}

static bool has_thread_slices(const Store *store) {
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    if (thread_of_slice(store, slice) != NO_ID) return true;
  }
  return false;
}

// Unlike the command, the view starts with the outermost slices of threads, as it can unfold them.
static void follow_flags(SlicesView *view, const Request *request) {
  SliceQuery *query = &view->query;
  if (check_slice_options(request, &view->problem)) {
    request_slice_query(request, view->view.store, query, &view->problem);
  }
  view->grouped = request_listing(request) == LIST_NAMES;
  if (!request_has(request, "nesting")) query->outermost = !view->grouped && !query->self;
  if (!request_has(request, "tracks") && query->within == NO_ID) {
    query->threads_only = has_thread_slices(view->view.store);
  }
  if (request_listing(request) > LIST_NAMES) {
    view_notice(&view->view, "CPUs and blocked functions are in the pane below");
  }
  view_set_filter(&view->view, query->search);
  free(query->search);
  query->search = NULL;
}

// A slice is shown among those of its thread, even if the marked range would hide it.
static void follow_target(SlicesView *view, Target target) {
  View *base = &view->view;
  Store *store = base->store;
  Id utid = target.slice == NO_ID ? target.utid : thread_of_slice(store, target.slice);
  if (utid != NO_ID) {
    set_thread(view, utid);
  } else if (target.slice == NO_ID && target.upid != NO_ID) {
    scope_set_upid(&base->scope, store, target.upid);
  }
  if (target.slice != NO_ID) {
    view->query.threads_only &= utid != NO_ID;
    view->has_own_range = !scope_overlaps(&base->scope, slice_ts(store, target.slice),
                                          end_of_slice(store, target.slice));
  } else if (target.ts != NO_INT) {
    view->has_own_range = true;
    view->query.scope.from = target.ts;
    view->query.scope.to = store_span_end(store, target.ts, target.dur == NO_INT ? 0 : target.dur);
  }
  if (target.text) view_set_filter(base, target.text);
}

// With a base trace, the names are first shown as what has changed.
static void compare_names(SlicesView *view, const char *selected) {
  View *base = &view->view;
  if (!base->base || !view->grouped) return;
  Buffer flags = {0};
  describe_slice_query(&view->query, base->store, true, base->filter, &flags);
  view_describe_scope(base, &flags);
  add_flag(&flags, "select", selected);
  view_open(base, "changes", buffer_string(&flags));
  buffer_free(&flags);
}

static void open_slices(View *base, const Opening *opening) {
  SlicesView *view = (SlicesView *)base;
  view->query = ALL_SLICES;
  view->folds = folds_new(base->store);
  view->is_stale = true;
  follow_flags(view, opening->request);
  follow_target(view, opening->target);
  Id slice = opening->target.slice;
  const char *key = request_text(opening->request, "select");
  if (key) slice = request_selected_slice(opening->request, base->store);
  Rebuild rebuild = {.kind = slice == NO_ID ? REBUILD_TO_TOP : REBUILD_REVEAL, .slice = slice};
  if (key && slice == NO_ID)
    rebuild = (Rebuild){.kind = REBUILD_TO_GROUP, .name = store_find_string(base->store, key)};
  rebuild_rows(view, rebuild);
  compare_names(view, key);
}

static void close_slices(View *base) {
  SlicesView *view = (SlicesView *)base;
  slice_query_free(&view->query);
  folds_free(&view->folds);
  slice_list_free(view->shown);
  vec_free(&view->rows);
  meter_free(&view->meter);
  breakdown_free(&view->breakdown);
}

static void step_order(SlicesView *view, int direction) {
  static const int states[] = {STATE_RUNNING, STATE_RUNNABLE, STATE_PREEMPTED, STATE_SLEEPING,
                               STATE_IO,      STATE_BLOCKED,  STATE_OTHER,     STATE_UNKNOWN};
  static const int of_groups[] = {SLICE_BY_MEDIAN, SLICE_BY_P95, SLICE_BY_MAX};
  VEC(int) keys = {0};
  vec_push(&keys, SLICE_BY_DURATION);
  vec_push(&keys, SLICE_BY_SELF);
  for (size_t i = 0; view->grouped && i < COUNT_OF(of_groups); i++) vec_push(&keys, of_groups[i]);
  for (size_t i = 0; i < COUNT_OF(states); i++) vec_push(&keys, states[i]);
  vec_push(&keys, SLICE_BY_NAME);
  vec_push(&keys, view->grouped ? SLICE_BY_COUNT : SLICE_BY_START);
  size_t at = 0;
  while (at + 1 < keys.count && keys.items[at] != view->query.key) at++;
  view->query.key = keys.items[(at + (direction > 0 ? 1 : keys.count - 1)) % keys.count];
  view->query.reverse = false;
  vec_free(&keys);
  reorder(view);
}

static bool change_query(SlicesView *view, Action action) {
  SliceQuery *query = &view->query;
  switch (action) {
    case ACTION_SORT_PREVIOUS: step_order(view, -1); return true;
    case ACTION_SORT_NEXT: step_order(view, 1); return true;
    case ACTION_REVERSE:
      query->reverse ^= true;
      reorder(view);
      return true;
    case ACTION_NESTED_SLICES:
      query->outermost ^= true;
      reorder(view);
      return true;
    case ACTION_ASYNC_SLICES:
      query->threads_only ^= true;
      reorder(view);
      return true;
    case ACTION_SORT_BY_IO:
      query->key = query->key == STATE_IO ? slice_usual_order(query) : STATE_IO;
      query->reverse = false;
      break;
    case ACTION_MEASURE:
      query->self ^= true;
      if (query->key == SLICE_BY_SELF || query->key == SLICE_BY_DURATION)
        query->key = slice_usual_order(query);
      query->outermost = !view->grouped && !query->self;
      break;
    case ACTION_GROUP:
      view->grouped ^= true;
      if (query->key > SLICE_BY_SELF) query->key = slice_usual_order(query);
      query->outermost = !view->grouped && !query->self;
      compare_names(view, NULL);
      break;
    default: return false;
  }
  requery(view, REBUILD_TO_TOP);
  return true;
}

static void set_unfolded(SlicesView *view, OutlineRow row, bool unfolded) {
  outline_set_unfolded(&(Outline){view->shown, &view->folds, NULL}, row, unfolded);
  rebuild_rows(view, (Rebuild){.kind = REBUILD_FOLLOW});
}

static bool fold(SlicesView *view, OutlineRow row, Action action) {
  switch (action) {
    case ACTION_TOGGLE: set_unfolded(view, row, !row.is_unfolded); break;
    case ACTION_UNFOLD_ALL: rebuild_rows(view, (Rebuild){.kind = REBUILD_UNFOLD_ALL}); break;
    case ACTION_FOLD_ALL: rebuild_rows(view, (Rebuild){.kind = REBUILD_FOLD_ALL}); break;
    case ACTION_UNFOLD_HEAVIEST: rebuild_rows(view, (Rebuild){.kind = REBUILD_HEAVIEST}); break;
    case ACTION_RIGHT:
      if (row.is_unfolded) return list_act(&view->list, ACTION_DOWN);
      set_unfolded(view, row, true);
      break;
    case ACTION_LEFT:
      if (row.is_unfolded) {
        set_unfolded(view, row, false);
      } else {
        list_set(&view->list, view->rows.count, outline_parent(&view->rows, view->list.selected));
      }
      break;
    default: return false;
  }
  return true;
}

// A group stands for its longest slice.
static bool jump(SlicesView *view, OutlineRow row, Action action) {
  if (action == ACTION_ENTER && row.is_group) return fold(view, row, ACTION_TOGGLE);
  const char *name = action == ACTION_ENTER || action == ACTION_WHY ? "why"
                     : action == ACTION_SHOW_IN_TIMELINE            ? "timeline"
                     : action == ACTION_SHOW_LOGS                   ? "logs"
                                                                    : NULL;
  if (!name) return false;
  Rows slices = outline_slices(view->shown, &row);
  Target target = slice_target(slices.rows[slices.count - 1]);
  target.utid = thread_of_slice(view->view.store, target.slice);
  target.ts = slice_ts(view->view.store, target.slice);
  target.dur = slice_length(view->view.store, target.slice);
  view_jump(&view->view, name, target);
  return true;
}

static void accept_thread(View *base, int64_t utid) {
  set_thread((SlicesView *)base, (Id)utid);
  requery((SlicesView *)base, REBUILD_TO_TOP);
}

static bool act(View *base, Action action) {
  SlicesView *view = (SlicesView *)base;
  if (action == ACTION_PICK_THREAD) {
    view_pick_thread(base, slice_query_only_thread(&view->query, base->store), accept_thread);
    return true;
  }
  if (action == ACTION_CLEAR_RANGE && view->has_own_range) {
    view->has_own_range = false;
    requery(view, REBUILD_FOLLOW);
    return true;
  }
  if (action == ACTION_DETAILS) {
    view->has_large_details ^= true;
    return true;
  }
  if (change_query(view, action)) return true;
  const OutlineRow *row = selected_row(view);
  if (!row) return false;
  if (action == ACTION_SLICE_DETAILS) {
    list_slice_details(view);
    return true;
  }
  if (!list_act(&view->list, action) && !fold(view, *row, action)) return jump(view, *row, action);
  refresh_breakdown(view);
  return true;
}

static bool click(View *base, Mouse mouse) {
  SlicesView *view = (SlicesView *)base;
  if (mouse.kind != MOUSE_CLICK || !list_click(&view->list, mouse.y - view->list_top - 1)) {
    return false;
  }
  refresh_breakdown(view);
  return true;
}

static bool search(View *base, int direction) {
  rebuild_rows((SlicesView *)base, (Rebuild){.kind = REBUILD_SEARCH, .direction = direction});
  return true;
}

static void refilter(View *base) { requery((SlicesView *)base, REBUILD_TO_TOP); }

static void rescope(View *base) {
  SlicesView *view = (SlicesView *)base;
  Id utid = slice_query_only_thread(&view->query, base->store);
  if (utid != NO_ID && !scope_has_thread(&base->scope, base->store, utid)) set_thread(view, NO_ID);
  view->has_own_range = false;
  requery(view, REBUILD_TO_TOP);
}

static void describe(const View *base, Buffer *flags) {
  const SlicesView *view = (const SlicesView *)base;
  describe_slice_query(&view->query, base->store, view->grouped, base->filter, flags);
  const OutlineRow *row = selected_row(view);
  if (row && row->is_group) {
    add_flag(flags, "select",
             store_string(base->store, view->shown->groups.groups.items[row->id].name));
  } else if (row) {
    buffer_format(flags, " --select %u", slice_public_id(base->store, row->id));
  }
}

static void draw(View *base, Canvas canvas) {
  SlicesView *view = (SlicesView *)base;
  const OutlineRow *row = selected_row(view);
  base->hints = !view->grouped ? hints : row && row->is_group ? group_hints : member_hints;
  draw_slices(base, canvas);
}

static bool has_content(const Store *store) { return slice_rows(store); }

static const Meaning meanings[] = {
    {ACTION_ENTER, "explain why the slice took so long, or unfold a group"},
    {ACTION_GROUP, "group the slices by name, or list them again"},
    {ACTION_MEASURE, "switch between duration and self time"},
    {ACTION_PICK_THREAD, "choose a thread"},
    {0}};

const ViewClass slices_view = {
    .name = "slices",
    .title = "Slices",
    .key = '3',
    .size = sizeof(SlicesView),
    .options = slice_options,
    .hints = hints,
    .meanings = meanings,
    .notes = notes,
    .has_content = has_content,
    .reads = DATA_SCHEDULING | DATA_SLICES,
    .open = open_slices,
    .close = close_slices,
    .draw = draw,
    .act = act,
    .mouse = click,
    .search = search,
    .refilter = refilter,
    .rescope = rescope,
    .describe = describe,
};
