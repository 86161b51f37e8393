// Graphics buffers with their lifetimes and owners, under a chart of the kernel's total. A cursor
// on the chart narrows the list to the buffers that were live then.
#include "model/android/android_lists.h"
#include "model/android/dmabuf_total.h"
#include "model/problems.h"
#include "tui/cli/list_options.h"
#include "tui/views/lists/list_sheet.h"
#include "tui/widgets/bars.h"

enum { LABEL_WIDTH = 10, NARROWEST_WINDOW = 1000, PAN_STEPS = 4 };

// clang-format off
#define HINTS(enter, other_list) {                  \
  {ACTION_ENTER, enter, 0},                         \
  {ACTION_LEFT, "live at", ACTION_RIGHT},           \
  {ACTION_GO_TO_PEAK, "peak", 0},                   \
  {ACTION_GROUP, "group", 0},                       \
  {ACTION_ONLY_NOTABLE, "never freed", 0},          \
  {ACTION_SHOW_EVENTS, other_list, 0},              \
  {ACTION_SORT_PREVIOUS, "sort", ACTION_SORT_NEXT}, \
  {ACTION_ZOOM_IN, "zoom", ACTION_ZOOM_OUT},        \
  {ACTION_PAN_LEFT, "pan", ACTION_PAN_RIGHT},       \
  {ACTION_PREVIOUS, "event", ACTION_NEXT},          \
  {ACTION_REVERSE, NULL, ACTION_DETAILS},           \
  {ACTION_SHOW_IN_TIMELINE, NULL, 0},               \
  {ACTION_SHOW_SLICES, NULL, ACTION_SHOW_LOGS},     \
  {0}}
// clang-format on

static const Hint buffer_hints[] = HINTS("timeline", "events");
static const Hint event_hints[] = HINTS("timeline", "buffers");
static const Hint group_hints[] = HINTS("open", NULL);

typedef struct {
  ListView buffers;
  int64_t from, to;  // The time that the chart and the lifetime bars span.
  int chart_width, chart_height;
} DmabufView;

static int64_t window_length(const DmabufView *view) {
  return MAX(subtract_clamped(view->to, view->from), 1);
}

// The cell of a line this wide that holds `ts`: -1 before the window, `width` after it.
static int cell_of(const DmabufView *view, int64_t ts, int width) {
  if (ts < view->from || ts > view->to) return ts < view->from ? -1 : width;
  double share = (double)subtract_clamped(ts, view->from) / (double)window_length(view);
  return MIN((int)(share * width), width - 1);
}

// When cell `x` of the chart begins.
static int64_t time_of(const DmabufView *view, int x) {
  return time_of_part(view->from, view->to, (size_t)x, (size_t)view->chart_width);
}

// Shows as much of [from, from + length] as the scope allows.
static void set_window(DmabufView *view, int64_t from, int64_t length) {
  const View *base = &view->buffers.view;
  int64_t first = scope_start(&base->scope, base->store),
          last = scope_end(&base->scope, base->store);
  length = MIN(MAX(length, NARROWEST_WINDOW), subtract_clamped(last, first));
  view->from = CLAMP(from, first, last - length);
  view->to = view->from + length;
}

static void draw_lifetime(const ListView *list, Id row, Canvas cell) {
  const DmabufView *view = (const DmabufView *)list;
  const ListItem *item = &list->result.listing->items.items[row];
  int first = cell_of(view, item->start, cell.width), last = cell_of(view, item->end, cell.width);
  Style style = item->is_notable ? ROLE_WARNING : ROLE_BAR;
  canvas_repeat(cell, MAX(first, 0), 0, style, "━", MIN(last, cell.width - 1) - MAX(first, 0) + 1);
  if (first < 0) canvas_string(cell, 0, 0, last < 0 ? ROLE_MUTED : style, "◀");
  if (last == cell.width)
    canvas_string(cell, cell.width - 1, 0, first == last ? ROLE_MUTED : style, "▶");
}

// What the group's buffers held over the chart's time, on a scale of its own.
static void draw_holdings(const ListView *list, Id row, Canvas cell) {
  const DmabufView *view = (const DmabufView *)list;
  int64_t *heights = NEW_ARRAY(int64_t, (size_t)cell.width + 1);
  series_sample(&list->result.listing->charts.items[row], view->from, view->to, heights,
                (size_t)cell.width);
  for (int x = 0; x < cell.width; x++) heights[x] = heights[x] ? heights[x] : NO_INT;
  scale_sparkline(heights, (size_t)cell.width, true);
  draw_heights(cell, heights);
  free(heights);
}

static const BarColumn *bar_column(const ListView *list) {
  static const BarColumn lifetime = {"lifetime", "inode", "lifetime", draw_lifetime};
  static const BarColumn moment = {"when", "inode", NULL, draw_lifetime};
  static const BarColumn held = {"held", "peak", NULL, draw_holdings};
  if (list->result.comparison) return NULL;
  return list->shown.grouping ? &held : list->shown.source == &dmabuf_list ? &lifetime : &moment;
}

// Each column is the greatest total in its time. A total that varies little is drawn from its
// least, or the changes would not show.
static void draw_totals(const DmabufView *view, Canvas labels, Canvas chart) {
  Store *store = view->buffers.view.store;
  int64_t *peaks = NEW_ARRAY(int64_t, (size_t)chart.width + 1), low = INT64_MAX, high = 0;
  for (int x = 0; x < chart.width; x++) {
    peaks[x] = MAX(dmabuf_peak(store, time_of(view, x), time_of(view, x + 1)).bytes, 0);
    low = MIN(low, peaks[x]);
    high = MAX(high, peaks[x]);
  }
  if (low < high / 2 || low >= high) low = 0;
  const ListItem *item = view->buffers.shown.grouping ? NULL : list_view_item(&view->buffers);
  int first = item ? cell_of(view, item->start, chart.width) : 0;
  int last = item ? cell_of(view, item->end, chart.width) : chart.width;
  for (int x = 0; x < chart.width; x++) {
    double height = ((double)(peaks[x] - low) + (low > 0)) / (double)MAX(high - low, 1);
    draw_column(chart, x, x >= first && x <= last ? ROLE_BAR : ROLE_MUTED, MIN(height, 1));
  }
  if (chart.height > 1) canvas_right(labels, chart.height - 1, ROLE_MUTED, format_size(low).text);
  canvas_right(labels, 0, ROLE_MUTED, format_size(high).text);
  free(peaks);
}

static Label axis_label(const DmabufView *view, int64_t ts) {
  return format_time(subtract_clamped(ts, view->buffers.view.store->start_ts),
                     window_length(view) / 100);
}

// It is in the middle, unless it must make way for the cursor.
static void draw_peak(const View *base, Canvas line, int cursor) {
  Buffer peak = {0};
  dmabuf_describe_peak(base->store, &base->scope, &peak);
  int width = (int)peak.length + 2, left = (line.width - width) / 2;
  if (cursor >= left && cursor < left + width)
    left = cursor < line.width / 2 ? cursor + 1 : cursor - width;
  if (line.width > width + 2 * LABEL_WIDTH)
    canvas_format(line, left, 0, ROLE_TEXT, " %s ", buffer_string(&peak));
  buffer_free(&peak);
}

static void draw_axis(const DmabufView *view, Canvas line) {
  int64_t cursor = view->buffers.wanted.live_at;
  int x = cursor == NO_INT ? -1 : cell_of(view, cursor, line.width);
  Label first = axis_label(view, view->from), last = axis_label(view, view->to);
  canvas_repeat(line, 0, 0, ROLE_MUTED, "─", line.width);
  if (x < 0 || x >= (int)strlen(first.text)) canvas_string(line, 0, 0, ROLE_MUTED, first.text);
  if (x >= line.width || x < line.width - (int)strlen(last.text))
    canvas_right(line, 0, ROLE_MUTED, last.text);
  draw_peak(&view->buffers.view, line, x);
  if (x >= 0 && x < line.width) canvas_string(line, x, 0, ROLE_ACCENT | STYLE_BOLD, "▲");
}

static void draw_chart(DmabufView *view, Canvas area) {
  const View *base = &view->buffers.view;
  int64_t cursor = view->buffers.wanted.live_at;
  Buffer summary = {0};
  dmabuf_describe_total(base->store, &base->scope, cursor, &summary);
  canvas_text(canvas_take_top(&area, 1), 1, 0, ROLE_TEXT, buffer_text(&summary));
  buffer_free(&summary);
  Canvas labels = canvas_take_left(&area, LABEL_WIDTH - 1);
  canvas_take_left(&area, 1);
  canvas_take_right(&area, 1);
  view->chart_width = area.width;
  draw_axis(view, canvas_take_bottom(&area, 1));
  draw_totals(view, labels, area);
}

static void draw(View *base, Canvas canvas) {
  DmabufView *view = (DmabufView *)base;
  const ListSettings *shown = &view->buffers.shown;
  base->hints = shown->grouping                 ? group_hints
                : shown->source == &dmabuf_list ? buffer_hints
                                                : event_hints;
  bool has_events = view->buffers.result.members->items.count;
  // With a line of figures and an axis, unless the list would be squeezed.
  view->chart_height = !has_events || canvas.height < 16 ? 0 : CLAMP(canvas.height / 7, 2, 6) + 2;
  if (view->chart_height) draw_chart(view, canvas_take_top(&canvas, view->chart_height));
  list_view_draw_header(&view->buffers, canvas_take_top(&canvas, 1));
  list_view_draw(&view->buffers, canvas, view->chart_height + 1, bar_column(&view->buffers));
}

// What zooming keeps in place, and where a new cursor starts.
static int64_t focus_time(const DmabufView *view) {
  int64_t ts = view->buffers.wanted.live_at;
  if (ts == NO_INT)
    ts = list_view_item(&view->buffers) ? list_view_target(&view->buffers).ts : view->from;
  return CLAMP(ts, view->from, view->to);
}

static void move_cursor(DmabufView *view, int64_t ts) {
  ListView *list = &view->buffers;
  Store *store = list->view.store;
  if (dmabuf_has_unpaired(store)) {
    view_notice(&list->view,
                "This kernel's ION events have no buffer id, so none of them counts as live");
  }
  if (list->wanted.source != &dmabuf_list) list->wanted = (ListSettings){.source = &dmabuf_list};
  list->wanted.live_at = CLAMP(ts, store->start_ts, store->end_ts);
  if (ts < view->from || ts > view->to) {
    set_window(view, subtract_clamped(ts, window_length(view) / 2), window_length(view));
  }
  list_view_load(list, NO_ID);
}

static void zoom(DmabufView *view, bool in) {
  int64_t focus = focus_time(view), before = focus - view->from, length = window_length(view);
  if (in && length / 2 < NARROWEST_WINDOW) return;
  set_window(view, subtract_clamped(focus, in ? before / 2 : add_clamped(before, before)),
             in ? length / 2 : add_clamped(length, length));
}

static bool act_on_chart(DmabufView *view, Action action) {
  Store *store = view->buffers.view.store;
  int64_t length = window_length(view), focus = focus_time(view);
  // A new cursor appears at the selection before it moves.
  int64_t cell =
      view->buffers.wanted.live_at == NO_INT ? 0 : length / MAX(view->chart_width, 1) + 1;
  switch (action) {
    case ACTION_LEFT: move_cursor(view, subtract_clamped(focus, cell)); break;
    case ACTION_RIGHT: move_cursor(view, add_clamped(focus, cell)); break;
    case ACTION_PREVIOUS: move_cursor(view, dmabuf_event_beside(store, focus, false)); break;
    case ACTION_NEXT: move_cursor(view, dmabuf_event_beside(store, focus, true)); break;
    case ACTION_GO_TO_PEAK: move_cursor(view, dmabuf_peak(store, view->from, view->to).ts); break;
    case ACTION_ZOOM_IN: zoom(view, true); break;
    case ACTION_ZOOM_OUT: zoom(view, false); break;
    case ACTION_PAN_LEFT:
      set_window(view, subtract_clamped(view->from, length / PAN_STEPS), length);
      break;
    case ACTION_PAN_RIGHT:
      set_window(view, add_clamped(view->from, length / PAN_STEPS), length);
      break;
    default: return false;
  }
  return true;
}

static bool act(View *base, Action action) {
  DmabufView *view = (DmabufView *)base;
  ListView *list = &view->buffers;
  if (!list->result.members->items.count && !list->result.comparison) return false;
  if (list_view_act(list, action, bar_column(list)) || act_on_chart(view, action)) return true;
  if (action == ACTION_ENTER && list_view_item(list)) {
    view_jump(base, "timeline", list_view_target(list));
  } else if (action == ACTION_SHOW_EVENTS) {
    list_view_switch(list, list->wanted.source == &dmabuf_list ? &dmabuf_event_list : &dmabuf_list);
  } else if (action == ACTION_BACK && list->wanted.live_at != NO_INT) {
    list->wanted.live_at = NO_INT;
    list_view_load(list, NO_ID);
  } else {
    return false;
  }
  return true;
}

static bool click(View *base, Mouse mouse) {
  DmabufView *view = (DmabufView *)base;
  int x = mouse.x - LABEL_WIDTH;
  bool on_chart = mouse.y > 0 && mouse.y < view->chart_height && x >= 0 && x < view->chart_width;
  if (!on_chart || mouse.kind != MOUSE_CLICK) return list_view_mouse(base, mouse);
  move_cursor(view, dmabuf_peak(base->store, time_of(view, x), time_of(view, x + 1)).ts);
  return true;
}

static void rescope(View *base) {
  set_window((DmabufView *)base, INT64_MIN, INT64_MAX);
  list_view_reload(base);
}

static void open_view(View *base, const Opening *opening) {
  ListView *list = (ListView *)base;
  const Target *target = &opening->target;
  list_view_configure(list, request_dmabuf_source(opening->request), opening->request);
  if (list->wanted.source != &dmabuf_list) list->wanted.live_at = NO_INT;
  if (target->text && strcmp(target->text, "live") == 0) list->wanted.notable_only = true;
  if (target->ts != NO_INT) list->wanted.live_at = target->ts;
  if (target->upid != NO_ID) scope_set_upid(&base->scope, base->store, target->upid);
  rescope(base);
}

static void describe(const View *base, Buffer *flags) {
  if (((const ListView *)base)->shown.source != &dmabuf_list) buffer_add_string(flags, " --events");
  list_view_describe(base, flags);
}

// These are the types of the tracks that the events make.
static bool has_content(const Store *store) {
  StringPool *strings = (StringPool *)&store->strings;
  return strings_find(strings, TEXT("android_dma_heap_change")) ||
         strings_find(strings, TEXT("ion_change"));
}

static const Meaning meanings[] = {
    {ACTION_ENTER, "open a group, or show the allocation in the timeline"},
    {ACTION_LEFT, "move the time cursor back"},
    {ACTION_RIGHT, "move the time cursor forward"},
    {ACTION_PREVIOUS, "move the cursor to the previous allocation or free"},
    {ACTION_NEXT, "move the cursor to the next allocation or free"},
    {ACTION_GROUP, "group by process, size, thread or attribution"},
    {ACTION_ONLY_NOTABLE, "only the buffers that were never freed"},
    {0}};

const ViewClass dmabuf_view = {
    .name = "dmabuf",
    .title = "DMA-BUF",
    .key = '6',
    .size = sizeof(DmabufView),
    .options = dmabuf_options,
    .hints = buffer_hints,
    .meanings = meanings,
    .notes =
        "◀ ▶\tthe buffer is live beyond that edge\n"
        "▲\tthe cursor: only buffers live then show; Esc removes it\n"
        "Held\twhat a group held over time, on a scale of its own\n"
        "gralloc\tcharged to the thread that called the allocator",
    .reads = DATA_DMABUF,
    .has_content = has_content,
    .open = open_view,
    .close = list_view_close,
    .draw = draw,
    .act = act,
    .mouse = click,
    .search = list_view_search,
    .refilter = list_view_reload,
    .rescope = rescope,
    .describe = describe,
};
