// The Timeline view's operations, and its search.
#include "tui/views/timeline/timeline_view.h"

#include "model/recording.h"
#include "tui/app/job.h"
#include "tui/widgets/panes.h"

static const char notes[] =
    "▏name\ta slice, or a run on a CPU; ‹ and › go on off screen\n"
    "▏▍▊ ◆\tslices narrower than a column; instants or search matches\n"
    "! ~\ta late or dropped frame; one delayed by buffer stuffing\n"
    "█ ▒ ▞\trunning, runnable, preempted\n"
    "▓ ╬ ╌ ·\tI/O, blocked, sleeping, other\n"
    "▁▂▄\tthe share of a column that a thread is awake, or a load\n"
    "+3 deeper\tdepths too narrow to see: zoom in, or press *\n"
    "┊ ║\tthe cursor; the ends of the marked range\n";

typedef struct {
  const Timeline *timeline;
  char *typed;
  Search *search;
} SearchJob;

static bool run_search(void *context, Progress *progress, Error *error) {
  (void)error;
  SearchJob *job = context;
  job->search = search_new(job->timeline, job->typed, progress);
  return true;
}

static void finish_search(View *view, void *context) {
  TimelineView *self = (TimelineView *)view;
  SearchJob *job = context;
  self->search = job->search;
  job->search = NULL;
  search_start(self->search, &self->cursor);
  if (!search_count(self->search)) view_notice(view, "No match");
}

static void free_search(void *context) {
  SearchJob *job = context;
  search_free(job->search);
  free(job->typed);
  free(job);
}

static bool search(View *view, int direction) {
  static const JobClass searching = {"Searching", run_search, finish_search, NULL, free_search};
  TimelineView *self = (TimelineView *)view;
  if (!self->timeline) return false;
  if (direction && self->search) {
    search_step(self->search, &self->cursor, direction > 0);
    return search_count(self->search);
  }
  search_free(self->search);
  self->search = NULL;
  SearchJob *job = NEW(SearchJob);
  *job = (SearchJob){self->timeline, xstrdup(view->search_text), NULL};
  view_start_job(view, &searching, job);
  return true;
}

static void refilter(View *view) {
  TimelineView *self = (TimelineView *)view;
  if (!self->timeline) return;
  if (!outline_filter(&self->cursor.outline, view->filter))
    view_notice(view, "No lane has such a name");
  cursor_select(&self->cursor, self->cursor.outline.selected);
}

static void rescope(View *view) {
  TimelineView *self = (TimelineView *)view;
  if (self->timeline && !self->wish && view->scope.processes) timeline_show_scope(self);
}

static void draw(View *view, Canvas canvas) {
  TimelineView *self = (TimelineView *)view;
  if (self->timeline) {
    timeline_draw(self, canvas);
    return;
  }
  draw_nothing(canvas, "This trace has no scheduling, slices or counters to lay out in time.",
               SLICE_CONFIG);
}

static void close_view(View *view) {
  TimelineView *self = (TimelineView *)view;
  timeline_free_wish(self->wish);
  search_free(self->search);
  cursor_free(&self->cursor);
  paint_cache_free(&self->painted);
}

static bool has_content(const Store *store) {
  return slice_rows(store) || thread_state_rows(store) || counter_rows(store);
}

static const char *command(const Request *request) {
  if (request_has(request, "slice")) return "why";
  return request_has(request, "tid") ? "processes" : NULL;
}

static const Meaning meanings[] = {
    {ACTION_PREVIOUS, "go to the previous frame"}, {ACTION_NEXT, "go to the next frame"}, {0}};

const ViewClass timeline_view = {.name = "timeline",
                                 .title = "Timeline",
                                 .key = '2',
                                 .size = sizeof(TimelineView),
                                 .options = timeline_options,
                                 .command = command,
                                 .hints = timeline_hints,
                                 .meanings = meanings,
                                 .notes = notes,
                                 .crosses_processes = true,
                                 .crosses_time = true,
                                 .has_content = has_content,
                                 .reads = DATA_SCHEDULING | DATA_SLICES | DATA_COUNTERS,
                                 .open = timeline_open,
                                 .close = close_view,
                                 .draw = draw,
                                 .act = timeline_act,
                                 .mouse = timeline_mouse,
                                 .search = search,
                                 .refilter = refilter,
                                 .rescope = rescope,
                                 .describe = timeline_describe};
