// The head's chart of memory, from the broadest measure that the trace has.
#include "model/callstacks/dumps.h"
#include "model/processes/gauges.h"
#include "model/summary/usage.h"
#include "sql/analysis/dmabuf.h"

typedef struct {
  Store *store;
  const Scope *scope;
  int64_t from, to;
  int64_t *values;  // CHART_POINTS of them.
  int64_t first, last;
  size_t most_points;  // Of any part.
} MemorySum;

// A part counts with its first value until that is sampled, but not outside its life.
static void add_series(MemorySum *sum, const Series *series, ProcessLife life) {
  // A dump or a snapshot may lie outside the trace's bounds.
  Level level = series_level(series, sum->scope->from, sum->scope->to);
  if (level.last == NO_INT || life.end < sum->from || life.start > sum->to) return;
  int64_t values[CHART_POINTS];
  series_sample(series, sum->from, sum->to, values, CHART_POINTS);
  for (size_t i = 0; i < CHART_POINTS; i++) {
    int64_t ts = time_of_part(sum->from, sum->to, i, CHART_POINTS);
    if (ts < life.start || ts > life.end) continue;
    sum->values[i] = add_clamped(sum->values[i], values[i] == NO_INT ? level.first : values[i]);
  }
  if (life.start <= sum->from) sum->first = add_clamped(sum->first, level.first);
  if (life.end >= sum->to) sum->last = add_clamped(sum->last, level.last);
  sum->most_points = MAX(sum->most_points, series->points.count);
}

static void add_whole_series(MemorySum *sum, const Series *series) {
  add_series(sum, series, (ProcessLife){INT64_MIN, INT64_MAX, NO_ID});
}

static const char *add_system(MemorySum *sum) {
  const Series *available = system_gauge(sum->store, "MemAvailable");
  int64_t total = series_at(system_gauge(sum->store, "MemTotal"), INT64_MAX);
  if (sum->scope->processes) return NULL;
  if (total == NO_INT) {
    add_whole_series(sum, available);
    return "available";
  }
  Series used = {0};
  VEC_EACH (point, &available->points)
    series_push(&used, point->ts, subtract_clamped(total, point->value));
  add_whole_series(sum, &used);
  series_free(&used);
  return "in use";
}

static const char *add_heaps(MemorySum *sum) {
  VEC_EACH (heap, &heaps_of(sum->store)->all) {
    if (!heap_records_frees(heap) || !scope_has_process(sum->scope, heap->upid)) continue;
    Series live = {0};
    VEC_EACH (dump, &heap->dumps) series_push(&live, dump->ts, dump->live);
    // A heap that is dumped later than others was not there before.
    int64_t first = heap->dumps.items[0].ts;
    bool is_late = first > time_of_part(sum->from, sum->to, 1, 4) && heap->dumps.count > 1;
    add_series(sum, &live, (ProcessLife){is_late ? first : INT64_MIN, INT64_MAX, NO_ID});
    series_free(&live);
  }
  return "unreleased";
}

static const char *add_processes(MemorySum *sum) {
  for (Id upid = 0; upid < process_rows(sum->store); upid++) {
    if (!scope_has_process(sum->scope, upid)) continue;
    add_series(sum, process_gauge(sum->store, upid, GAUGE_RSS), process_life(sum->store, upid));
  }
  return "RSS";
}

// By row of process_memory_snapshot, the effective size of all its allocators. To free().
static int64_t *snapshot_totals(const Store *store) {
  int64_t *totals = NEW_ARRAY(int64_t, process_memory_snapshot_rows(store));
  for (Id node = 0; node < memory_snapshot_node_rows(store); node++) {
    if (memory_snapshot_node_parent_node_id(store, node) != NO_ID) continue;
    int64_t *total = &totals[memory_snapshot_node_process_snapshot_id(store, node)];
    *total = add_clamped(*total, MAX(memory_snapshot_node_effective_size(store, node), 0));
  }
  return totals;
}

static const char *add_allocators(MemorySum *sum) {
  Store *store = sum->store;
  if (store->start_ts == store->end_ts && memory_snapshot_rows(store)) {  // They are all it has.
    sum->from = memory_snapshot_timestamp(store, 0);
    sum->to = memory_snapshot_timestamp(store, memory_snapshot_rows(store) - 1);
  }
  int64_t *totals = snapshot_totals(store);
  Series *by_process = NEW_ARRAY(Series, process_rows(store));
  for (Id part = 0; part < process_memory_snapshot_rows(store); part++) {
    Id upid = process_memory_snapshot_upid(store, part);
    int64_t ts = memory_snapshot_timestamp(store, process_memory_snapshot_snapshot_id(store, part));
    if (totals[part] && process_pid(store, upid) && scope_has_process(sum->scope, upid))
      series_push(&by_process[upid], ts, totals[part]);
  }
  for (Id upid = 0; upid < process_rows(store); upid++) {
    add_whole_series(sum, &by_process[upid]);
    series_free(&by_process[upid]);
  }
  free(by_process);
  free(totals);
  return "in allocators";
}

static const char *add_dmabufs(MemorySum *sum) {
  if (sum->scope->processes) return NULL;
  Series total = {0};
  VEC_EACH (event, &dmabufs(sum->store)->events) series_push(&total, event->ts, event->total);
  add_whole_series(sum, &total);
  series_free(&total);
  return "in DMA-BUFs";
}

// Memory seldom moves by much of its size, so the chart starts near its least value; but a change
// of a twentieth or less does not fill it.
static void set_scale(Fact *fact) {
  int64_t low = INT64_MAX, high = 0;
  for (size_t i = 0; i < fact->chart.count; i++) {
    low = MIN(low, MAX(fact->chart.values[i], 0));
    high = MAX(high, fact->chart.values[i]);
  }
  fact->floor = MAX(low - MAX((high - low) / 7, high / 160), 0);
  fact->ceiling = MAX(high, add_clamped(fact->floor, high / 20));
}

static const char *describe_sum(Arena *arena, const MemorySum *sum, const char *what) {
  int64_t change = subtract_clamped(sum->last, sum->first);
  const char *text = arena_format(arena, "%s %s", format_size(sum->last).text, what);
  if (!change) return text;
  return arena_format(arena, "%s, %s %s", text, change > 0 ? "up" : "down",
                      format_size(llabs(change)).text);
}

// A measure that was read only once makes way for one that shows a change.
void add_memory_fact(Head *head, Store *store, const Scope *scope) {
  static const struct {
    const char *(*add)(MemorySum *sum);  // Gives what the figures are.
    const char *view;
  } measures[] = {{add_system, "processes"},
                  {add_heaps, "heap"},
                  {add_processes, "processes"},
                  {add_allocators, "memory"},
                  {add_dmabufs, "dmabuf"}};
  Fact *fact = &head->facts[FACT_MEMORY];
  for (size_t i = 0; i < COUNT_OF(measures) && !fact->chart.count; i++) {
    MemorySum sum = {store, scope, scope_start(scope, store), scope_end(scope, store),
                     .values = arena_zeroed(&head->arena, CHART_POINTS * sizeof(int64_t))};
    const char *what = measures[i].add(&sum);
    if (!sum.most_points || (sum.most_points == 1 && fact->text)) continue;
    *fact = (Fact){describe_sum(&head->arena, &sum, what),
                   {measures[i].view, ""},
                   sum.last,
                   NO_INT,
                   SIZE_BYTES,
                   .chart = {sum.values, sum.most_points > 1 ? CHART_POINTS : 0}};
    if (fact->chart.count) set_scale(fact);
  }
}
