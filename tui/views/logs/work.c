// The Logs view's job.
#include "tui/app/job.h"
#include "tui/views/logs/logs_view.h"

typedef struct {
  Store *store;
  LogFilter filter;
  char *tag, *text, *search;
  bool filters;
  IdVec rows;  // Borrowed from the view unless it filters.
  LogTags tags;
  Id wanted;
  int64_t wanted_ts;
  int direction;
  List list;
  bool found;
  Pattern *pattern;
  Progress *progress;
} Work;

static bool row_matches(void *context, size_t row) {
  const Work *work = context;
  return progress_cancelled(work->progress) ||
         log_matches(work->store, work->rows.items[row], work->pattern);
}

static bool do_work(void *context, Progress *progress, Error *error) {
  (void)error;
  Work *work = context;
  if (work->filters) {
    LogFilter any_tag = work->filter;
    any_tag.tag = NULL;
    work->rows = logs_select(work->store, &any_tag, progress);
    work->tags = logs_tags(work->store, &work->rows);
    if (work->filter.tag) {
      vec_free(&work->rows);
      work->rows = logs_select(work->store, &work->filter, progress);
    }
  }
  list_set(&work->list, work->rows.count,
           logs_position(work->store, &work->rows, work->wanted, work->wanted_ts));
  if (!work->search) return true;
  work->progress = progress;
  work->pattern = pattern_for_search(work->search);
  work->found = list_search(&work->list, work->direction, row_matches, work);
  return true;
}

static void finish_work(View *view, void *context) {
  LogsView *self = (LogsView *)view;
  Work *work = context;
  if (work->filters) {
    vec_free(&self->rows);
    vec_free(&self->tags);
    self->rows = work->rows;
    self->tags = work->tags;
    self->stale = work->filters = false;
  }
  list_set(&self->list, self->rows.count, work->list.selected);
  if (work->found) note_selection(self);
  if (work->search && !work->found) view_notice(view, "No match");
}

static void free_work(void *context) {
  Work *work = context;
  if (work->filters) {
    vec_free(&work->rows);
    vec_free(&work->tags);
  }
  scope_free(&work->filter.scope);
  pattern_free(work->pattern);
  free(work->tag);
  free(work->text);
  free(work->search);
  free(work);
}

void start_log_work(LogsView *self, const char *search, int direction) {
  static const JobClass job = {"Reading the log", do_work, finish_work, NULL, free_work};
  View *view = &self->view;
  Work *work = NEW(Work);
  *work = (Work){.store = view->store,
                 .tag = copy_of(self->tag),
                 .text = copy_of(view->filter),
                 .search = copy_of(search),
                 .filters = self->stale,
                 .rows = self->stale ? (IdVec){0} : self->rows,
                 .wanted = self->wanted,
                 .wanted_ts = self->wanted_ts,
                 .direction = direction};
  work->filter = (LogFilter){scope_copy(&view->scope, view->store), self->level, work->tag,
                             work->text, self->tid};
  view_start_job(view, &job, work);
}
