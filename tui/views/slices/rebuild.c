// The Slices view's jobs. They may read the list that is shown, which only a later job replaces.
#include "tui/app/job.h"
#include "tui/views/slices/slices_view.h"

typedef struct {
  Store *store;
  const Error *problem;
  Rebuild rebuild;
  SliceQuery query;
  bool grouped;
  Pattern *search;
  const SliceList *kept;  // NULL if a new one is to be made.
  SliceList *made;
  Folds folds;
  OutlineRows rows;
  OutlineRow row;  // The selection, before and then after.
  bool has_row, moves_selection;
} RowsJob;

static void search_rows(RowsJob *job, const Outline *outline) {
  OutlineRows rows = outline_rows(outline);
  size_t place = job->has_row ? outline_find(&rows, job->row) : SIZE_MAX;
  job->moves_selection = outline_search(outline, &rows, place == SIZE_MAX ? 0 : place,
                                        job->rebuild.direction, job->search, &job->row);
  vec_free(&rows);
}

static void change_folds(RowsJob *job, const Outline *outline) {
  RebuildKind kind = job->rebuild.kind;
  if (kind == REBUILD_SEARCH) {
    search_rows(job, outline);
  } else if (kind == REBUILD_REVEAL) {
    job->row = outline_reveal(outline, job->rebuild.slice);
    job->moves_selection = true;
  } else if (job->has_row && kind == REBUILD_HEAVIEST) {
    job->row = outline_unfold_heaviest(outline, job->row);
    job->moves_selection = true;
  } else if (job->has_row && (kind == REBUILD_UNFOLD_ALL || kind == REBUILD_FOLD_ALL)) {
    outline_set_all_unfolded(outline, job->row, kind == REBUILD_UNFOLD_ALL);
  }
}

static bool build_rows(void *context, Progress *progress, Error *error) {
  RowsJob *job = context;
  if (job->problem->message[0]) return FAIL(error, "%s", job->problem->message);
  slices_by_parent(job->store);  // Drawing needs it.
  if (!job->kept) job->made = slice_list_new(job->store, &job->query, job->grouped, progress);
  Outline outline = {job->kept ? job->kept : job->made, &job->folds, progress};
  change_folds(job, &outline);
  job->rows = outline_rows(&outline);
  return true;
}

static size_t find_group(const RowsJob *job, StringId name) {
  for (Id i = 0; i < job->made->groups.groups.count; i++) {
    if (job->made->groups.groups.items[i].name != name) continue;
    return outline_find(&job->rows, (OutlineRow){.id = i, .is_group = true});
  }
  return SIZE_MAX;
}

// Where the selection is among the job's rows.
static size_t follow_selection(const SlicesView *view, const RowsJob *job) {
  if (job->moves_selection) return outline_find(&job->rows, job->row);
  if (job->rebuild.kind == REBUILD_TO_GROUP) return find_group(job, job->rebuild.name);
  const OutlineRow *row = selected_row(view);
  if (!row || job->rebuild.kind == REBUILD_TO_TOP) return SIZE_MAX;
  if (!row->is_group || !job->made) return outline_find(&job->rows, *row);
  return find_group(job, view->shown->groups.groups.items[row->id].name);
}

static void show_rows(View *base, void *context) {
  SlicesView *view = (SlicesView *)base;
  RowsJob *job = context;
  size_t selected = follow_selection(view, job);
  if (job->made) SWAP(view->shown, job->made);
  SWAP(view->rows, job->rows);
  SWAP(view->folds, job->folds);
  list_set(&view->list, view->rows.count, selected == SIZE_MAX ? 0 : selected);
  view->is_stale = view->is_building = false;
  view->breakdown_row = SIZE_MAX;
  view->scale = (BarScale){0};
  if (job->search && !job->moves_selection) view_notice(base, "No slice here has such a name");
  refresh_breakdown(view);
}

static void stop_rows(View *base, void *context, const Error *error) {
  (void)context;
  SlicesView *view = (SlicesView *)base;
  view->is_building = false;
  view_notice(base, "%s; the list is as it was", error->message);
}

static void free_rows_job(void *context) {
  RowsJob *job = context;
  slice_query_free(&job->query);
  slice_list_free(job->made);
  folds_free(&job->folds);
  vec_free(&job->rows);
  if (job->search) pattern_free(job->search);
  free(job);
}

static SliceQuery wanted_query(const SlicesView *view) {
  SliceQuery query = view->query;
  query.scope.processes = view->view.scope.processes;
  if (!view->has_own_range) query.scope = view->view.scope;
  query.search = view->view.filter;
  return slice_query_copy(&query, view->view.store);
}

void rebuild_rows(SlicesView *view, Rebuild rebuild) {
  static const JobClass first = {"Listing slices", build_rows, show_rows, NULL, free_rows_job};
  static const JobClass later = {"Listing slices", build_rows, show_rows, stop_rows, free_rows_job};
  const OutlineRow *row = selected_row(view);
  RowsJob *job = NEW(RowsJob);
  *job = (RowsJob){
      .store = view->view.store,
      .problem = &view->problem,
      .rebuild = rebuild,
      .query = wanted_query(view),
      .grouped = view->grouped,
      .search = rebuild.kind == REBUILD_SEARCH ? pattern_for_search(view->view.search_text) : NULL,
      .kept = view->is_stale ? NULL : view->shown,
      .folds = folds_copy(&view->folds),
      .row = row ? *row : (OutlineRow){0},
      .has_row = row && !view->is_stale,
  };
  view->is_building = true;
  view_start_job(&view->view, view->shown ? &later : &first, job);
}

typedef struct {
  const SliceList *list;
  OutlineRow row;
  size_t place;
  Breakdown breakdown;
  SliceMeter meter;
} BreakdownJob;

static bool find_breakdown(void *context, Progress *progress, Error *error) {
  (void)error;
  BreakdownJob *job = context;
  job->meter = meter_new(job->list->store);
  job->breakdown = breakdown_of(job->list->store, outline_slices(job->list, &job->row),
                                job->list->query.self, progress);
  return true;
}

static void show_breakdown(View *base, void *context) {
  SlicesView *view = (SlicesView *)base;
  BreakdownJob *job = context;
  if (!view->meter.store) view->scale = (BarScale){0};
  SWAP(view->meter, job->meter);
  SWAP(view->breakdown, job->breakdown);
  view->breakdown_row = job->place;
}

static void free_breakdown_job(void *context) {
  BreakdownJob *job = context;
  breakdown_free(&job->breakdown);
  meter_free(&job->meter);
  free(job);
}

void refresh_breakdown(SlicesView *view) {
  static const JobClass class = {"Summing states", find_breakdown, show_breakdown, NULL,
                                 free_breakdown_job};
  const OutlineRow *row = selected_row(view);
  if (!row || view->is_building) return;
  if (view->breakdown_row == view->list.selected && !view_is_busy(&view->view)) return;
  BreakdownJob *job = NEW(BreakdownJob);
  *job = (BreakdownJob){.list = view->shown, .row = *row, .place = view->list.selected};
  view_start_job(&view->view, &class, job);
}
