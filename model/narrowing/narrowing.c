// While a trace loads, its start and the processes' names are only known so far. The sweeps go by
// that. If the end shows that they dropped something that is wanted, the trace is loaded again.
#include "model/narrowing/narrowing.h"

#include <sys/stat.h>

#include "importers/import.h"
#include "model/narrowing/sweep.h"
#include "model/scope.h"
#include "model/summary/apps.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/startups.h"
#include "sql/store/sieve.h"

enum { SWEEP_ROWS = 2 << 20 };
// What is kept on each side of the window for the analyses, and behind the latest row.
enum { MARGIN_NS = 1000000000, GRACE_NS = 1000000000 };
static const int64_t LONGEST_EXPLAINED_NS = 30000000000;

typedef VEC(bool) Flags;

typedef struct {
  int64_t from, to;
} Span;

typedef struct {
  ImportOptions options;
  // What an earlier load found out: the window with its margin, and who is wanted.
  bool is_known;
  Span window;
  Flags threads, processes;
  // Of the sweeps so far: the time that none dropped from, and whose rows they dropped.
  Span whole;
  Flags thread_lost, process_lost;
} Plan;

static int64_t edge_at(const Store *store, int64_t offset, int64_t margin) {
  bool is_open = offset == INT64_MIN || offset == INT64_MAX;
  return is_open ? offset : add_clamped(add_clamped(store->start_ts, offset), margin);
}

static Span asked_window(const Plan *plan, const Store *store, int64_t margin) {
  return (Span){edge_at(store, plan->options.from, -margin),
                edge_at(store, plan->options.to, margin)};
}

static void choose(Plan *plan, Store *store) {
  plan->window = asked_window(plan, store, plan->options.bare ? 0 : MARGIN_NS);
  if (!plan->options.process) return;
  Scope scope = WHOLE_TRACE;
  bool found = scope_set_process(&scope, store, plan->options.process, &(Error){{0}});
  vec_resize(&plan->threads, thread_rows(store));
  vec_resize(&plan->processes, process_rows(store));
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    plan->threads.items[utid] = found && scope_has_thread(&scope, store, utid);
  }
  for (Id upid = 0; upid < process_rows(store); upid++) {
    plan->processes.items[upid] = found && scope_has_process(&scope, upid);
  }
  scope_free(&scope);
}

// Analyses say that a source was not recorded if nothing in the store is from it.
static void mark_first_rows(Sweep *sweep) {
  static const TableId tables[] = {TABLE_slice, TABLE_thread_state, TABLE_sched, TABLE_counter};
  for (size_t i = 0; i < COUNT_OF(tables); i++) sweep->kept[tables[i]][0] = true;
  Id row = 0, count = thread_state_rows(sweep->store);
  while (row < count && thread_state_io_wait(sweep->store, row) == NO_INT) row++;
  if (row < count) sweep->kept[TABLE_thread_state][row] = true;
}

static void run_sweep(Plan *plan, Store *store, int64_t recent) {
  Sweep sweep = {
      store,
      plan->window.from,
      plan->window.to,
      recent,
      .has_context = !plan->options.bare,
      .asked_slice = plan->options.bare ? NO_ID : slice_from_public_id(store, plan->options.slice)};
  if (plan->options.process) {
    // A file that is still being written may have gained some since the plan was made.
    vec_resize(&plan->threads, MAX(plan->threads.count, thread_rows(store)));
    vec_resize(&plan->processes, MAX(plan->processes.count, process_rows(store)));
    vec_resize(&plan->thread_lost, thread_rows(store));
    vec_resize(&plan->process_lost, process_rows(store));
    sweep.threads = plan->threads.items;
    sweep.processes = plan->processes.items;
    sweep.thread_lost = plan->thread_lost.items;
    sweep.process_lost = plan->process_lost.items;
  }
  for (TableId id = 0; id < TABLE_COUNT; id++) {
    if (sieve_takes_from(id)) sweep.kept[id] = NEW_ARRAY(bool, store->tables[id].rows);
  }
  if (sweep.has_context) mark_first_rows(&sweep);
  mark_states(&sweep);
  mark_runs(&sweep);
  mark_counters(&sweep);
  mark_moments(&sweep);
  mark_slices(&sweep);
  record_left_out_times(&sweep);
  free(sweep.roots);
  free(sweep.frontiers);
  vec_free(&sweep.late_wakings);
  vec_free(&sweep.cuts);
  sieve_keep(store, sweep.kept);
  for (TableId id = 0; id < TABLE_COUNT; id++) free(sweep.kept[id]);
}

// How far the import has got, by the latest row.
static int64_t present_time(const Store *store) {
  static const struct {
    TableId table;
    size_t ts;
  } timed[] = {{TABLE_slice, COLUMN_slice_ts},
               {TABLE_thread_state, COLUMN_thread_state_ts},
               {TABLE_counter, COLUMN_counter_ts},
               {TABLE_android_logs, COLUMN_android_logs_ts}};
  int64_t now = NO_INT;
  for (size_t i = 0; i < COUNT_OF(timed); i++) {
    const Table *table = &store->tables[timed[i].table];
    if (table->rows) now = MAX(now, int_from_cell(table_cell(table, timed[i].ts, table->rows - 1)));
  }
  return now;
}

static void sweep_so_far(void *context, Store *store) {
  Plan *plan = context;
  if (!plan->is_known) choose(plan, store);
  plan->whole =
      (Span){MAX(plan->whole.from, plan->window.from), MIN(plan->whole.to, plan->window.to)};
  run_sweep(plan, store, subtract_clamped(present_time(store), GRACE_NS));
}

static void widen_over(Plan *plan, Span asked, int64_t ts, int64_t dur) {
  if (dur < 0 || ts > asked.to || add_clamped(ts, dur) < asked.from) return;
  plan->window = (Span){MIN(plan->window.from, ts), MAX(plan->window.to, add_clamped(ts, dur))};
}

static void widen_over_main_threads(Plan *plan, Span asked, Store *store) {
  const ThreadRole *roles = thread_roles(store);
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    Id utid = thread_of_slice(store, slice);
    int64_t dur = slice_dur(store, slice);
    if (utid == NO_ID || roles[utid] == THREAD_BACKGROUND || dur > LONGEST_EXPLAINED_NS) continue;
    widen_over(plan, asked, slice_ts(store, slice), dur);
  }
}

// A start-up is described by all that happened in it. So is a wait for a lock, by `why`, which
// names a slice.
static void widen_for_analyses(Plan *plan, Store *store) {
  Span asked = asked_window(plan, store, 0);
  VEC_EACH (startup, startups(store)) widen_over(plan, asked, startup->ts, startup->dur);
  if (plan->options.explains) widen_over_main_threads(plan, asked, store);
  if (plan->options.slice < 0) return;
  VEC_EACH (wait, contention_slices(store)) {
    widen_over(plan, asked, slice_ts(store, *wait), slice_dur(store, *wait));
  }
}

static bool lost_any(const Flags *lost, const Flags *wanted) {
  for (size_t i = 0; i < MIN(lost->count, wanted->count); i++) {
    if (lost->items[i] && wanted->items[i]) return true;
  }
  return false;
}

// Settles the plan, and says whether the sweeps so far agree with it.
static bool settle(Plan *plan, Store *store) {
  if (plan->is_known) return true;
  choose(plan, store);
  if (!plan->options.bare) widen_for_analyses(plan, store);
  plan->is_known = true;
  return plan->whole.from <= plan->window.from && plan->whole.to >= plan->window.to &&
         !lost_any(&plan->thread_lost, &plan->threads) &&
         !lost_any(&plan->process_lost, &plan->processes);
}

static void finish(Plan *plan, Store *store) {
  run_sweep(plan, store, INT64_MAX);
  sieve_renumber_args(store);
  Span asked = asked_window(plan, store, 0);
  store->narrowing->from = asked.from;
  store->narrowing->to = asked.to;
  store->narrowing->processes = plan->processes.items;
  plan->processes = (Flags){0};
}

// What comes from a pipe cannot be loaded again, so it is swept only at the end.
static bool can_be_read_again(const char *path) {
  struct stat status;
  return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static Store *load(const char *path, Plan *plan, Id sweep_rows, Progress *progress, Error *error) {
  Store *store = store_new();
  if (sweep_rows) {
    store->narrowing = NEW(Narrowing);
    if (can_be_read_again(path)) sieve_start(store, (SieveSpec){sweep_so_far, plan, sweep_rows});
  }
  if (import_file(store, path, plan->options, progress, error)) return store;
  store_free(store);
  return NULL;
}

Store *import_narrowed_in_steps(const char *path, ImportOptions options, Id sweep_rows,
                                Progress *progress, Error *error) {
  Plan plan = {options, .whole = {INT64_MIN, INT64_MAX}};
  if (options.from == INT64_MIN && options.to == INT64_MAX && !options.process) {
    return load(path, &plan, 0, progress, error);
  }
  Store *store;
  while ((store = load(path, &plan, sweep_rows, progress, error)) && !settle(&plan, store)) {
    store_free(store);
  }
  if (store) finish(&plan, store);
  vec_free(&plan.threads);
  vec_free(&plan.processes);
  vec_free(&plan.thread_lost);
  vec_free(&plan.process_lost);
  return store;
}

Store *import_narrowed(const char *path, ImportOptions options, Progress *progress, Error *error) {
  return import_narrowed_in_steps(path, options, SWEEP_ROWS, progress, error);
}
