// Start-ups, frames, binder calls and lock waits: four lists that lead to why and to the timeline.
#include "model/android/android_lists.h"
#include "model/problems.h"
#include "sql/analysis/slice_search.h"
#include "tui/cli/list_options.h"
#include "tui/views/lists/list_tabs.h"
#include "tui/widgets/bars.h"

// Their names are those of their commands.
static const ListTab tabs[] = {{&startup_list, "startups", "Start-ups"},
                               {&frame_list, "frames", "Frames"},
                               {&binder_list, "binder", "Binder"},
                               {&lock_list, "locks", "Locks"},
                               {0}};

#define HINTS(enter, notable)                                                           \
  {                                                                                     \
    {.action = ACTION_PREVIOUS, .label = "list", .partner = ACTION_NEXT},               \
        {.action = ACTION_ENTER, .label = (enter)},                                     \
        {.action = ACTION_SHOW_IN_TIMELINE, .label = "timeline"},                       \
        {.action = ACTION_GROUP, .label = "group"},                                     \
        {.action = ACTION_ONLY_NOTABLE, .label = (notable)},                            \
        {.action = ACTION_SHOW_SLICES, .label = "slices"},                              \
        {.action = ACTION_SORT_PREVIOUS, .label = "sort", .partner = ACTION_SORT_NEXT}, \
        {.action = ACTION_REVERSE}, {.action = ACTION_SHOW_LOGS, .label = "logs"},      \
        {.action = ACTION_DETAILS}, {                                                   \
      0                                                                                 \
    }                                                                                   \
  }

enum { HINT_COUNT = 11 };

static const Hint tab_hints[MOST_LISTS][HINT_COUNT] = {
    HINTS("slices", "cold"), HINTS("why", "janky"), HINTS("why", "on main"),
    HINTS("why", "on main")};
static const Hint group_hints[] = HINTS("open", NULL);

static void draw_states(const ListView *view, Id row, Canvas cell) {
  StateTimes times = list_result_states(&view->result, row);
  double share = (double)list_view_weight(view, row) / (double)view->scale.full;
  draw_state_bar(cell, MAX((int)(share * cell.width + 0.5), 1), &times);
}

static BarColumn bar_column(const ListView *view) {
  return (BarColumn){"states", view->shown.grouping ? "total" : "dur", NULL, draw_states};
}

static const char *command(const Request *request) {
  if (request_has(request, "list")) return request_text(request, "list");
  return request_has(request, "janky")     ? "frames"
         : request_has(request, "on-main") ? "binder"
                                           : "startups";
}

// With no flag that needs a certain list, it opens the first that has rows.
static bool needs_list(const Request *request) {
  static const char *const flags[] = {"list", "cold", "janky", "on-main", "by", "sort", "reverse"};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    if (request_has(request, flags[i])) return true;
  }
  return false;
}

static void open_view(View *base, const Opening *opening) {
  ListView *view = (ListView *)base;
  view->tabs = tabs;
  const char *name = opening->target.text;
  if (!name && needs_list(opening->request)) name = command(opening->request);
  const ListTab *tab = list_tab_named(view, name);
  if (opening->target.upid != NO_ID)
    scope_set_upid(&base->scope, base->store, opening->target.upid);
  list_view_configure(view, tab ? tab->source : NULL, opening->request);
  list_view_load(view, opening->target.slice);
}

static void draw(View *base, Canvas canvas) {
  ListView *view = (ListView *)base;
  base->hints =
      view->shown.grouping ? group_hints : tab_hints[list_tab_of(view, view->shown.source) - tabs];
  list_tabs_draw(view, canvas_take_top(&canvas, 1));
  list_view_draw_header(view, canvas_take_top(&canvas, 1));
  BarColumn bar = bar_column(view);
  list_view_draw(view, canvas, 2, &bar);
}

static void explain(ListView *view) {
  const ListItem *item = list_view_item(view);
  if (item->work == NO_ID) {
    view_jump(&view->view, "timeline", list_view_target(view));
  } else {
    view_jump(&view->view, view->shown.source == &startup_list ? "slices" : "why",
              slice_target(item->work));
  }
}

static bool act(View *base, Action action) {
  ListView *view = (ListView *)base;
  BarColumn bar = bar_column(view);
  if (list_view_act(view, action, &bar) || list_tabs_act(view, action)) return true;
  if (action != ACTION_ENTER || !list_view_item(view)) return false;
  explain(view);
  return true;
}

static void describe(const View *base, Buffer *flags) {
  const ListView *view = (const ListView *)base;
  add_flag(flags, "list", list_tab_of(view, view->shown.source)->name);
  list_view_describe(base, flags);
}

// Only a search would find most rows, so it goes by whether the slices are likely to be Android's.
static bool has_content(const Store *store) {
  enum { FLOWS_TRIED = 64 };
  for (Id flow = 0; flow < MIN(flow_rows(store), FLOWS_TRIED); flow++) {
    if (text_starts_with(slice_name_text(store, flow_slice_in(store, flow)), TEXT("binder ")))
      return true;
  }
  StringPool *strings = (StringPool *)&store->strings;
  return timeline_frame_rows(store) ||
         (slice_rows(store) && (strings_find(strings, TEXT("system_server")) ||
                                strings_find(strings, TEXT("RenderThread")) ||
                                strings_find(strings, TEXT("android_build_fingerprint"))));
}

static const Meaning meanings[] = {
    {ACTION_PREVIOUS, "go to the previous list"},
    {ACTION_NEXT, "go to the next list"},
    {ACTION_ENTER, "open a group, or explain what took the time"},
    {ACTION_ONLY_NOTABLE, "only cold starts, janky frames or a main thread's waits"},
    {0}};

const ViewClass android_view = {
    .name = "android",
    .title = "Android",
    .key = '7',
    .size = sizeof(ListView),
    .options = android_view_options,
    .command = command,
    .hints = tab_hints[1],
    .meanings = meanings,
    .notes =
        "States\tof who did the work: the app, the server or the owner\n"
        "!\ta frame that was visibly late or dropped\n"
        "12 ms+\tit never ended",
    .reads = DATA_SLICES | DATA_FRAMES,
    .has_content = has_content,
    .open = open_view,
    .close = list_view_close,
    .draw = draw,
    .act = act,
    .mouse = list_tabs_mouse,
    .search = list_view_search,
    .refilter = list_view_reload,
    .rescope = list_view_reload,
    .describe = describe,
};
