// Start-ups, frames, binder calls and lock waits: four lists that lead to why and to the timeline.
#include "tui/cli/list_options.h"
#include "tui/views/android/list_sheet.h"
#include "tui/widgets/bars.h"

static const ListSource *const sources[] = {&startup_list, &frame_list, &binder_list, &lock_list,
                                            NULL};

#define HINTS(enter, notable)                                                           \
  {                                                                                     \
    {.action = ACTION_PREVIOUS, .label = "list", .partner = ACTION_NEXT},               \
        {.action = ACTION_ENTER, .label = (enter)},                                     \
        {.action = ACTION_SHOW_IN_TIMELINE, .label = "timeline"},                       \
        {.action = ACTION_GROUP, .label = "group"},                                     \
        {.action = ACTION_ONLY_NOTABLE, .label = (notable)},                            \
        {.action = ACTION_SHOW_SLICES, .label = "slices"},                              \
        {.action = ACTION_SORT_PREVIOUS, .label = "sort", .partner = ACTION_SORT_NEXT}, \
        {.action = ACTION_REVERSE}, {.action = ACTION_SHOW_LOGS}, {                     \
      0                                                                                 \
    }                                                                                   \
  }

enum { HINT_COUNT = 10 };

static const struct {
  const char *name, *title;
  Hint hints[HINT_COUNT];
} lists[MOST_LISTS] = {
    {"startups", "Start-ups", HINTS("slices", "cold")},
    {"frames", "Frames", HINTS("why", "janky")},
    {"binder", "Binder", HINTS("why", "main thread")},
    {"locks", "Locks", HINTS("why", "main thread")},
};

static const Hint group_hints[] = HINTS("open", NULL);

typedef struct {
  ListView lists;
  int title_ends[MOST_LISTS];  // On the first line, for clicks.
} AndroidView;

static size_t position_of(const ListSource *source) {
  size_t at = 0;
  while (at + 1 < MOST_LISTS && sources[at] != source) at++;
  return at;
}

static void draw_states(const ListView *view, Id row, Canvas cell) {
  StateTimes times = list_result_states(&view->result, row);
  double share = (double)list_view_weight(view, row) / (double)view->heaviest_shown;
  draw_state_bar(cell, MAX((int)(share * cell.width + 0.5), 1), &times);
}

static BarColumn bar_column(const ListView *view) {
  return (BarColumn){"states", view->shown.grouping ? "total" : "dur", NULL, draw_states};
}

static void open_view(View *base, const Opening *opening) {
  ListView *view = (ListView *)base;
  const char *name =
      opening->target.text ? opening->target.text : request_text(opening->request, "list");
  const ListSource *source = NULL;
  for (size_t i = 0; name && i < MOST_LISTS; i++) {
    if (strcmp(name, lists[i].name) == 0) source = sources[i];
  }
  if (!source && request_has(opening->request, "cold")) source = &startup_list;
  if (!source && request_has(opening->request, "janky")) source = &frame_list;
  if (!source && (request_has(opening->request, "by") || request_has(opening->request, "sort") ||
                  request_has(opening->request, "in") || request_has(opening->request, "on-main") ||
                  request_has(opening->request, "reverse"))) {
    view_notice(base, "Name the list with --list to group, sort or narrow it");
  }
  if (opening->target.upid != NO_ID)
    scope_set_upid(&base->scope, base->store, opening->target.upid);
  view->siblings = sources;
  list_view_configure(view, source, opening->request);
  list_view_load(view, opening->target.slice);
}

static void draw_titles(AndroidView *view, Canvas line) {
  int x = 0;
  for (size_t i = 0; i < MOST_LISTS; i++) {
    int64_t count = view->lists.sibling_counts[i];
    bool is_shown = sources[i] == view->lists.shown.source;
    Style style = is_shown ? ROLE_ACCENT | STYLE_BOLD : count ? ROLE_TEXT : ROLE_MUTED;
    x = canvas_format(line, x + 1, 0, style, "%s%s %s ", is_shown ? "▸" : " ", lists[i].title,
                      format_count(count).text);
    view->title_ends[i] = x;
  }
}

static void draw(View *base, Canvas canvas) {
  ListView *view = (ListView *)base;
  base->hints = view->shown.grouping ? group_hints : lists[position_of(view->shown.source)].hints;
  draw_titles((AndroidView *)view, canvas_take_top(&canvas, 1));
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
  size_t at = position_of(view->wanted.source);
  if (list_view_act(view, action, &bar)) return true;
  if (action == ACTION_NEXT || action == ACTION_RIGHT) {
    list_view_switch(view, sources[(at + 1) % MOST_LISTS]);
  } else if (action == ACTION_PREVIOUS || action == ACTION_LEFT) {
    list_view_switch(view, sources[(at + MOST_LISTS - 1) % MOST_LISTS]);
  } else if (action == ACTION_ENTER && list_view_item(view)) {
    explain(view);
  } else {
    return false;
  }
  return true;
}

static bool click(View *base, Mouse mouse) {
  AndroidView *view = (AndroidView *)base;
  for (size_t i = 0; mouse.kind == MOUSE_CLICK && mouse.y == 0 && i < MOST_LISTS; i++) {
    if (mouse.x > view->title_ends[i]) continue;
    list_view_switch(&view->lists, sources[i]);
    return true;
  }
  return list_view_mouse(base, mouse);
}

static void describe(const View *base, Buffer *flags) {
  buffer_format(flags, " --list %s",
                lists[position_of(((const ListView *)base)->shown.source)].name);
  list_view_describe(base, flags);
}

const ViewClass android_view = {
    .name = "android",
    .title = "Android",
    .key = '7',
    .size = sizeof(AndroidView),
    .options = android_view_options,
    .hints = lists[1].hints,
    .notes =
        "States\tof whoever did the work: the app, the binder server or the lock's owner\n"
        "!\ta frame that was visibly late or dropped\n"
        "12 ms+\tit never ended",
    .open = open_view,
    .close = list_view_close,
    .draw = draw,
    .act = act,
    .mouse = click,
    .search = list_view_search,
    .refilter = list_view_reload,
    .rescope = list_view_reload,
    .describe = describe,
};
