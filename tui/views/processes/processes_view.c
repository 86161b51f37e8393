// Processes with their CPU time and memory, the kills, and /proc/meminfo.
#include "model/problems.h"
#include "model/processes/process_lists.h"
#include "tui/cli/list_options.h"
#include "tui/views/lists/list_tabs.h"
#include "tui/views/processes/process_details.h"
#include "tui/widgets/panes.h"

enum { SUBJECT_LINES = 3, MOST_SYSTEM_CHART = 40 };

static const ListTab tabs[] = {{&process_list, "processes", "Processes"},
                               {&kill_list, "kills", "Kills"},
                               {&meminfo_list, "system", "System"},
                               {0}};

#define HINTS(enter, measure, killed)                                                   \
  {                                                                                     \
    {.action = ACTION_PREVIOUS, .label = "list", .partner = ACTION_NEXT},               \
        {.action = ACTION_ENTER, .label = (enter)},                                     \
        {.action = ACTION_MEASURE, .label = (measure)},                                 \
        {.action = ACTION_SORT_PREVIOUS, .label = "sort", .partner = ACTION_SORT_NEXT}, \
        {.action = ACTION_FILTER, .label = "filter"},                                   \
        {.action = ACTION_ONLY_NOTABLE, .label = (killed)},                             \
        {.action = ACTION_SHOW_LOGS, .label = "logs"}, {.action = ACTION_DETAILS},      \
        {.action = ACTION_SHOW_IN_TIMELINE}, {.action = ACTION_REVERSE}, {              \
      0                                                                                 \
    }                                                                                   \
  }

static const Hint process_hints[] = HINTS("timeline", "measure", "killed");
static const Hint victim_hints[] = HINTS("who grew", "measure", "killed");
static const Hint kill_hints[] = HINTS("who grew", NULL, NULL);
static const Hint other_hints[] = HINTS("timeline", NULL, NULL);

static void draw_trend(const ListView *view, Id row, Canvas cell) {
  list_view_draw_sparkline(view, row, view->result.measure, cell);
}

static const BarColumn *bar_column(const ListView *view) {
  static const BarColumn trend = {"trend", .draw = draw_trend};
  return view->shown.source->chart && !view->result.comparison ? &trend : NULL;
}

static void draw_system(const View *base, Canvas line) {
  Buffer text = {0};
  const Series *spare = describe_system_memory(base->store, &base->scope, &text);
  int x = canvas_text(line, 1, 0, ROLE_TEXT, buffer_text(&text)) + 2;
  buffer_free(&text);
  int64_t heights[MOST_SYSTEM_CHART];
  size_t width = (size_t)CLAMP(line.width - x - 1, 0, MOST_SYSTEM_CHART);
  series_sample(spare, scope_start(&base->scope, base->store), scope_end(&base->scope, base->store),
                heights, width);
  scale_sparkline(heights, width, false);
  draw_heights(canvas_part(line, x, 0, (int)width, 1), heights);
}

static void draw_kill(const ListView *view, Canvas *canvas) {
  Buffer text = {0};
  describe_victim(view->view.store, &kills(view->view.store)->items[view->shown.subject], &text);
  Text lines = buffer_text(&text);
  canvas_text(canvas_take_top(canvas, 1), 1, 0, ROLE_BAD | STYLE_BOLD, text_cut(&lines, '\n'));
  Canvas prose = canvas_part(*canvas, 1, 0, canvas->width - 2, SUBJECT_LINES);
  canvas_take_top(canvas, MIN(draw_wrapped(prose, 0, ROLE_TEXT, text_trim(lines)), SUBJECT_LINES));
  const Listing *growers = view->result.members;
  char *title = xformat("Who grew in the %s before",
                        format_duration(subtract_clamped(growers->to, growers->from)).text);
  draw_rule(canvas_take_top(canvas, 1), title);
  free(title);
  buffer_free(&text);
}

static bool has_system_line(const View *base) {
  return system_gauge(base->store, "MemAvailable")->points.count ||
         system_gauge(base->store, "MemFree")->points.count;
}

static void draw(View *base, Canvas canvas) {
  ListView *view = (ListView *)base;
  const ListSource *source = view->shown.source;
  int height = canvas.height;
  bool is_victim = list_view_item(view) && list_view_item(view)->is_notable;
  base->hints = source == &process_list ? (is_victim ? victim_hints : process_hints)
                : source == &kill_list  ? kill_hints
                                        : other_hints;
  view->draw_details = source == &process_list ? draw_process_details : NULL;
  list_tabs_draw(view, canvas_take_top(&canvas, 1));
  if (source->subjects) {
    draw_kill(view, &canvas);
  } else if (has_system_line(base)) {
    draw_system(base, canvas_take_top(&canvas, 1));
  }
  list_view_draw_header(view, canvas_take_top(&canvas, 1));
  list_view_draw(view, canvas, height - canvas.height, bar_column(view));
}

// The order follows the measure: by growth stays by growth.
static bool step_measure(ListView *view) {
  const Listing *listing = view->result.members;
  const char *const *measures = listing->kind->measures;
  if (view->wanted.source != view->shown.source || view->measure_count < 2) return false;
  const char *old = view->wanted.measure ? view->wanted.measure : view->result.measure;
  size_t at = 0;
  while (measures[at + 1] && strcmp(measures[at], old) != 0) at++;
  do {
    at = measures[at + 1] ? at + 1 : 0;
  } while (!listing_has_values(listing, list_column(listing->kind, measures[at])));
  const char *ending = strrchr(view->wanted.sort.text, '_');
  bool follows = ending && list_column_is_of(&(ListColumn){.name = view->wanted.sort.text}, old);
  char *sort = xformat("%s%s", measures[at], follows ? ending : "");
  bool exists = follows && list_column(listing->kind, sort) < listing->kind->column_count;
  list_view_set_sort(&view->wanted, exists ? sort : NULL, exists && view->wanted.reversed);
  free(sort);
  view->wanted.measure = measures[at];
  list_view_load(view, NO_ID);
  return true;
}

// The kill that the selection is, or that it died by; else NO_ID.
static Id selected_kill(const ListView *view) {
  const ListItem *item = list_view_item(view);
  if (view->shown.source == &kill_list) return list_view_row(view);
  return item->is_notable ? process_life(view->view.store, item->upid).kill : NO_ID;
}

// A process or a counter is shown where the measure peaked; one that grew, at the kill.
static Target selected_target(const ListView *view) {
  const View *base = &view->view;
  if (view->shown.source == &kill_list) return list_view_target(view);
  const Listing *listing = view->result.members;
  Id row = list_result_member(&view->result, list_view_row(view));
  Target target = NO_TARGET;
  if (row == NO_ID) return target;
  target.upid = listing->items.items[row].upid;
  const Series *chart = view->shown.source->chart(listing, row, view->result.measure);
  SeriesPoint peak = series_peak(chart, listing->from, listing->to);
  if (peak.value != NO_INT) target.ts = peak.ts;
  if (view->shown.source->subjects) target.ts = kills(base->store)->items[view->shown.subject].ts;
  return target;
}

static bool act_on_selection(ListView *view, Action action) {
  if (!list_view_item(view)) return false;
  if (action == ACTION_ENTER && selected_kill(view) != NO_ID) {
    list_view_enter(view, &grower_list, selected_kill(view));
  } else if (action == ACTION_ENTER || action == ACTION_SHOW_IN_TIMELINE ||
             action == ACTION_SHOW_LOGS) {
    view_jump(&view->view, action == ACTION_SHOW_LOGS ? "logs" : "timeline", selected_target(view));
  } else {
    return false;
  }
  return true;
}

static bool act(View *base, Action action) {
  ListView *view = (ListView *)base;
  if (action == ACTION_MEASURE) return step_measure(view);
  if (action == ACTION_SHOW_SLICES) return false;
  return act_on_selection(view, action) || list_view_act(view, action, bar_column(view)) ||
         list_tabs_act(view, action);
}

static void open_view(View *base, const Opening *opening) {
  ListView *view = (ListView *)base;
  view->tabs = tabs;
  const ListTab *tab = list_tab_named(view, opening->target.text);
  list_view_configure(view, tab ? tab->source : request_process_source(opening->request),
                      opening->request);
  if (opening->target.upid != NO_ID)
    scope_set_upid(&base->scope, base->store, opening->target.upid);
  list_view_load(view, opening->target.slice);
}

static void describe(const View *base, Buffer *flags) {
  const ListView *view = (const ListView *)base;
  const ListSource *source = view->shown.source;
  if (source == &kill_list || source == &meminfo_list)
    add_flag(flags, "list", list_tab_of(view, source)->name);
  list_view_describe(base, flags);
}

// Row 0 is the idle process.
static bool has_content(const Store *store) { return process_rows(store) > 1; }

static const Meaning meanings[] = {
    {ACTION_PREVIOUS, "go to the previous list"},
    {ACTION_NEXT, "go to the next list"},
    {ACTION_ENTER, "show who grew before a kill, or the peak in the timeline"},
    {ACTION_MEASURE, "measure RSS, footprint, swap, DMA-BUFs and so on"},
    {ACTION_ONLY_NOTABLE, "only the processes that were killed"},
    {0}};

const ViewClass processes_view = {
    .name = "processes",
    .title = "Processes",
    .key = '8',
    .short_title = "Procs",
    .size = sizeof(ListView),
    .options = process_options,
    .hints = process_hints,
    .meanings = meanings,
    .notes =
        "!\tkilled for memory; its figures are those that it died with\n"
        "Peak, growth\tof the measure in brackets, within the marked range\n"
        "Footprint\tanonymous and shared memory, swap and DMA-BUFs\n"
        "OOM\tits oom_score_adj: the highest is killed first",
    .reads = DATA_COUNTERS | DATA_SCHEDULING,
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
