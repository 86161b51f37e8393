#include "model/names.h"
#include "model/processes/cpu_times.h"
#include "model/processes/gauges.h"
#include "model/summary/apps.h"
#include "model/summary/usage.h"

// One pass over sched, which is quicker than the index of thread states that the findings wait for.
typedef struct {
  int64_t from, to;
  int64_t bounds[CHART_POINTS + 1], busy[CHART_POINTS];
  size_t part;       // The one in which the last run began.
  bool *counts;      // By utid: whether it is in scope, and not idle.
  int64_t *running;  // By utid.
} CpuTally;

static inline void tally_run(CpuTally *tally, Id utid, int64_t start, int64_t end) {
  start = MAX(start, tally->from);
  end = MIN(end, tally->to);
  if (start >= end || !tally->counts[utid]) return;
  tally->running[utid] = add_clamped(tally->running[utid], subtract_clamped(end, start));
  if (start < tally->bounds[tally->part]) tally->part = 0;
  while (start >= tally->bounds[tally->part + 1]) tally->part++;
  for (size_t part = tally->part; start < end; part++) {
    int64_t until = MIN(end, tally->bounds[part + 1]);
    tally->busy[part] = add_clamped(tally->busy[part], until - start);
    start = until;
  }
}

// Gives the number of CPUs. Each has a last run, which never ends.
static int64_t tally_runs(CpuTally *tally, const Store *store) {
  const Column *columns = store->tables[TABLE_sched].columns;
  uint64_t starts[BLOCK_ROWS], durs[BLOCK_ROWS], utids[BLOCK_ROWS];
  Map last_runs = {0};
  for (Id first = 0; first < sched_rows(store); first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, sched_rows(store) - first);
    column_read(&columns[COLUMN_sched_ts], first, count, starts);
    column_read(&columns[COLUMN_sched_dur], first, count, durs);
    column_read(&columns[COLUMN_sched_utid], first, count, utids);
    for (Id i = 0; i < count; i++) {
      int64_t ts = int_from_cell(starts[i]), dur = int_from_cell(durs[i]);
      if (dur < 0) map_put(&last_runs, sched_ucpu(store, first + i), first + i);
      if (dur > 0) tally_run(tally, id_from_cell(utids[i]), ts, add_clamped(ts, dur));
    }
  }
  int64_t cpus = 0;
  MAP_EACH (last, &last_runs) {
    Id run = (Id)last->value;
    tally_run(tally, sched_utid(store, run), sched_ts(store, run), store->end_ts);
    cpus++;
  }
  map_free(&last_runs);
  return MAX(cpus, 1);
}

static void add_cpu_chart(Head *head, const CpuTally *tally, int64_t cpus) {
  enum { WHOLE = 10000 };
  int64_t *loads = arena_alloc(&head->arena, CHART_POINTS * sizeof *loads), total = 0, peak = 0;
  for (size_t i = 0; i < CHART_POINTS; i++) {
    double room = (double)(tally->bounds[i + 1] - tally->bounds[i]) * (double)cpus;
    loads[i] = room > 0 ? (int64_t)MIN((double)tally->busy[i] / room * WHOLE, WHOLE) : NO_INT;
    total = add_clamped(total, tally->busy[i]);
    peak = MAX(peak, loads[i]);
  }
  const char *text = arena_format(
      &head->arena, "%s of %s CPU%s, peak %s", format_percent(total / cpus, head->duration).text,
      format_count(cpus).text, cpus == 1 ? "" : "s", format_percent(peak, WHOLE).text);
  head->facts[FACT_CPU] = (Fact){text,    {"timeline", ""},      total,          NO_INT,
                                 SIZE_NS, {loads, CHART_POINTS}, .ceiling = peak};
}

// A process that has no name goes by its busiest thread's, if that is known.
static const char *busy_name(Head *head, Store *store, Id upid, Id utid) {
  const char *name = process_short_name(store, upid);
  if (!name && utid != NO_ID) name = store_string(store, thread_name(store, utid));
  if (name) return name;
  return arena_copy(
      &head->arena,
      text_of((upid == NO_ID ? thread_label(store, utid) : process_label(store, upid)).text));
}

static void add_busiest(Head *head, Store *store, const int64_t *running) {
  Fact *fact = &head->facts[FACT_BUSIEST];
  struct {
    int64_t total, most;
    Id busiest;
  } *processes = xcalloc(process_rows(store), sizeof *processes);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    Id upid = thread_upid(store, utid);
    if (!running[utid]) continue;
    if (upid == NO_ID) {
      vec_push(&fact->shares, (Share){busy_name(head, store, upid, utid), running[utid]});
      continue;
    }
    processes[upid].total = add_clamped(processes[upid].total, running[utid]);
    if (running[utid] > processes[upid].most) processes[upid].busiest = utid;
    processes[upid].most = MAX(processes[upid].most, running[utid]);
  }
  for (Id upid = 0; upid < process_rows(store); upid++) {
    if (!processes[upid].total) continue;
    vec_push(&fact->shares,
             (Share){busy_name(head, store, upid, processes[upid].busiest), processes[upid].total});
  }
  fact->link = (Link){"processes", ""};
  free(processes);
}

static void add_cpu_facts(Head *head, Store *store, const Scope *scope) {
  CpuTally tally = {scope_start(scope, store), scope_end(scope, store),
                    .counts = NEW_ARRAY(bool, thread_rows(store)),
                    .running = NEW_ARRAY(int64_t, thread_rows(store))};
  for (size_t i = 0; i < CHART_POINTS; i++)
    tally.bounds[i] = time_of_part(tally.from, tally.to, i, CHART_POINTS);
  tally.bounds[CHART_POINTS] = tally.to;
  for (Id utid = 0; utid < thread_rows(store); utid++)
    tally.counts[utid] = thread_is_idle(store, utid) != 1 && scope_has_thread(scope, store, utid);
  add_cpu_chart(head, &tally, tally_runs(&tally, store));
  add_busiest(head, store, tally.running);
  free(tally.counts);
  free(tally.running);
}

// The self time of finished slices by name. Async slices overlap and mostly wait, so they count
// only where no thread has any.
static void tally_slices(Store *store, const Scope *scope, bool on_threads, int64_t *by_name) {
  Id *owners = NEW_ARRAY(Id, track_rows(store));
  for (Id track = 0; track < track_rows(store); track++)
    owners[track] = thread_of_own_track(store, track);
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    int64_t dur = slice_dur(store, slice), ts = slice_ts(store, slice);
    Id track = slice_track_id(store, slice), utid = owners[track];
    Id upid = track_utid(store, track) == NO_ID ? track_upid(store, track)
                                                : thread_upid(store, track_utid(store, track));
    if (dur <= 0 || (utid != NO_ID) != on_threads || !scope_has_process(scope, upid)) continue;
    dur = subtract_clamped(MIN(add_clamped(ts, dur), scope->to), MAX(ts, scope->from));
    if (dur <= 0) continue;
    Id parent = slice_parent_id(store, slice);
    int64_t *own = &by_name[slice_name(store, slice)];
    *own = add_clamped(*own, dur);
    if (parent != NO_ID && slice_dur(store, parent) > 0) {
      int64_t *outer = &by_name[slice_name(store, parent)];
      *outer = subtract_clamped(*outer, dur);
    }
  }
  free(owners);
}

static void add_slice_facts(Head *head, Store *store, const Scope *scope) {
  Fact *fact = &head->facts[FACT_SLICES];
  StringId names = strings_count(&store->strings);
  int64_t *by_name = NEW_ARRAY(int64_t, names);
  for (int on_threads = 1; on_threads >= 0 && !fact->shares.count; on_threads--) {
    tally_slices(store, scope, on_threads, by_name);
    for (StringId name = 0; name < names; name++) {
      if (by_name[name] > 0)
        vec_push(&fact->shares, (Share){store_string_or(store, name, "(no name)"), by_name[name]});
    }
    fact->link =
        (Link){"slices", on_threads ? " --by name --measure self --finished --tracks threads"
                                    : " --by name --measure self --finished"};
  }
  free(by_name);
}

static void add_busiest_by_clocks(Head *head, Store *store, const Scope *scope) {
  Fact *fact = &head->facts[FACT_BUSIEST];
  CpuTimes times = cpu_times(store, scope_start(scope, store), scope_end(scope, store), NULL);
  for (Id upid = 0; upid < process_rows(store); upid++) {
    const int64_t *parts = cpu_times_of(&times, upid);
    if (!parts || !scope_has_process(scope, upid)) continue;
    Share share = {busy_name(head, store, upid, NO_ID), 0};
    for (size_t i = 0; i < CPU_PARTS; i++) share.size = add_clamped(share.size, parts[i]);
    vec_push(&fact->shares, share);
  }
  fact->link = (Link){"processes", ""};
  cpu_times_free(&times);
}

void add_time_facts(Head *head, Store *store, const Scope *scope) {
  if (sched_rows(store) && head->duration) {
    add_cpu_facts(head, store, scope);
  } else {
    add_slice_facts(head, store, scope);
    add_busiest_by_clocks(head, store, scope);
  }
}
