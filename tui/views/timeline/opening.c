// Where the timeline opens: on the flags of --view, on a jump's target, or on the busiest process.
#include <inttypes.h>

#include "tui/app/job.h"
#include "tui/cli/slice_options.h"
#include "tui/views/timeline/timeline_view.h"

// Until the first frame tells the real size.
enum { ASSUMED_COLUMNS = 58, ASSUMED_HEIGHT = 16 };
// How much time is shown around a target that has no length of its own.
enum { AROUND_AN_INSTANT = 10000000 };

const Option timeline_options[] = {{"slice", OPTION_NUMBER, "ID", "select this slice"},
                                   {"tid", OPTION_NUMBER, "TID", "select this thread"},
                                   {"at", OPTION_TIME, "TIME", "put the cursor at this time"},
                                   {"start", OPTION_TIME, "TIME", "show the time from here"},
                                   {"end", OPTION_TIME, "TIME", "show the time up to here"},
                                   {0}};

struct Wish {
  Store *store;
  Target target;
  int64_t tid;     // NO_INT if none was asked for.
  TimeSpan shown;  // NO_INT for an end that was not asked for.
  IdVec pins;
  Window window;  // To keep, unless it has no columns.
};

// Of the threads that had this id, the last to start by `ts`.
static Id find_thread(const Store *store, int64_t tid, int64_t ts) {
  Id found = NO_ID;
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (thread_tid(store, utid) != tid) continue;
    if (found == NO_ID || ts == NO_INT || thread_start_ts(store, utid) <= ts) found = utid;
  }
  return found;
}

static bool build(void *context, Progress *progress, Error *error) {
  Wish *wish = context;
  if (!store_timeline(wish->store, progress)) return true;
  flows_by_slice_out(wish->store);
  flows_by_slice_in(wish->store);
  if (wish->target.slice != NO_ID && wish->target.slice >= slice_rows(wish->store)) {
    return FAIL(error, "This trace has no slice with that id.");
  }
  if (wish->tid == NO_INT) return true;
  wish->target.utid = find_thread(wish->store, wish->tid, wish->target.ts);
  return wish->target.utid != NO_ID ||
         FAIL(error, "This trace has no thread %" PRId64 ".", wish->tid);
}

void timeline_show_scope(TimelineView *self) {
  View *view = &self->view;
  Id found = self->timeline->busiest;
  for (Id at = (Id)self->timeline->lanes.count; view->scope.processes && at-- > 0;) {
    const Lane *lane = timeline_lane(self->timeline, at);
    if (lane->kind == LANE_PROCESS && scope_has_process(&view->scope, lane->id)) found = at;
  }
  if (!scope_has_process(&view->scope, timeline_lane(self->timeline, found)->upid)) {
    view_notice(view, "That process has nothing on the timeline");
  }
  // Choosing a process goes to it and hides no other, so the choice is not kept.
  scope_set_upid(&view->scope, view->store, NO_ID);
  cursor_show_lane(&self->cursor, found);
}

static void zoom_to(Cursor *cursor, TimeSpan span) {
  int64_t margin = span.end > span.start ? 0 : AROUND_AN_INSTANT / 2;
  cursor_fit(cursor,
             (TimeSpan){subtract_clamped(span.start, margin), add_clamped(span.end, margin)});
}

static void show_target(TimelineView *self, Target target, bool zooms) {
  Cursor *cursor = &self->cursor;
  View *view = &self->view;
  if (target.slice != NO_ID && cursor_show_slice(cursor, target.slice)) {
    if (zooms) zoom_to(cursor, cursor->item.span);
    cursor_show_slice(cursor, target.slice);
    return;
  }
  if (zooms && target.ts != NO_INT)
    zoom_to(cursor, (TimeSpan){target.ts, add_clamped(target.ts, MAX(target.dur, 0))});
  if (target.utid != NO_ID && cursor_show_thread(cursor, target.utid, target.ts)) return;
  if (target.upid == NO_ID && target.utid != NO_ID)
    target.upid = thread_upid(view->store, target.utid);
  if (target.upid != NO_ID) scope_set_upid(&view->scope, view->store, target.upid);
  timeline_show_scope(self);
  if (target.ts != NO_INT) cursor_show_time(cursor, target.ts);
}

void timeline_settle(TimelineView *self) {
  Wish *wish = self->wish;
  Cursor *cursor = &self->cursor;
  TimeSpan bounds = self->timeline->bounds, range;
  self->wish = NULL;
  VEC_EACH (pin, &wish->pins) outline_toggle_pin(&cursor->outline, *pin);
  if (timeline_range(self, &range)) cursor_fit(cursor, range);
  if (wish->window.columns) {
    cursor_set_window(cursor, window_resize(wish->window, cursor->outline.window.columns, bounds));
  }
  show_target(self, wish->target, !wish->window.columns);
  if (wish->shown.start != NO_INT || wish->shown.end != NO_INT) {
    int64_t start = CLAMP(wish->shown.start, bounds.start, bounds.end);
    int64_t end =
        wish->shown.end == NO_INT ? bounds.end : CLAMP(wish->shown.end, start, bounds.end);
    cursor_set_window(cursor, window_over((TimeSpan){start, end}, cursor->outline.window.columns));
  }
  timeline_free_wish(wish);
}

void timeline_free_wish(Wish *wish) {
  if (wish) vec_free(&wish->pins);
  free(wish);
}

static void finish(View *view, void *context) {
  (void)context;
  TimelineView *self = (TimelineView *)view;
  const Timeline *timeline = store_timeline(view->store, NULL);
  if (!timeline->lanes.count) return;
  self->timeline = timeline;
  cursor_init(&self->cursor, timeline, ASSUMED_COLUMNS, ASSUMED_HEIGHT);
}

void timeline_open(View *view, const Opening *opening) {
  static const JobClass job = {"Laying out the timeline", build, finish, NULL, NULL};
  const Request *request = opening->request;
  const Store *store = view->store;
  Wish *wish = ((TimelineView *)view)->wish = NEW(Wish);
  *wish = (Wish){view->store, opening->target, request_number(request, "tid", NO_INT),
                 .shown = {request_time(request, "start", store, NO_INT),
                           request_time(request, "end", store, NO_INT)}};
  if (request_has(request, "slice")) {
    Id slice = slice_from_public_id(store, request_number(request, "slice", 0));
    wish->target.slice = slice == NO_ID ? slice_rows(store) : slice;
  } else if (request_has(request, "select")) {
    wish->target.slice = request_selected_slice(request, store);
  }
  wish->target.ts = request_time(request, "at", store, wish->target.ts);
  const TimelineView *sibling = (const TimelineView *)opening->sibling;
  if (sibling) {
    VEC_EACH (pin, &sibling->cursor.outline.pins) vec_push(&wish->pins, *pin);
    if (text_equal(text_of(wish->target.text), TEXT(KEEP_THE_ZOOM)))
      wish->window = sibling->cursor.outline.window;
  }
  view_start_job(view, &job, wish);
}

void timeline_describe(const View *view, Buffer *flags) {
  const TimelineView *self = (const TimelineView *)view;
  if (!self->timeline) return;
  const Cursor *cursor = &self->cursor;
  const Lane *lane = cursor_lane(cursor);
  int64_t origin = self->timeline->bounds.start;
  if (cursor_slice(cursor) != NO_ID) {
    buffer_format(flags, " --slice %" PRIu32, slice_public_id(view->store, cursor_slice(cursor)));
  } else {
    if (lane->kind == LANE_THREAD) {
      buffer_format(flags, " --tid %" PRId64, thread_tid(view->store, lane->id));
    } else if (lane->upid != NO_ID) {
      buffer_format(flags, " --process %" PRId64, process_pid(view->store, lane->upid));
    }
    buffer_format(flags, " --at %" PRId64 "ns", subtract_clamped(cursor->ts, origin));
  }
  Window window = cursor->outline.window;
  buffer_format(flags, " --start %" PRId64 "ns --end %" PRId64 "ns",
                subtract_clamped(window.from, origin),
                subtract_clamped(window_end(window) - 1, origin));
}
