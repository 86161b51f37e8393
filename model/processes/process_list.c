// Each process's CPU time and memory over some time.
#include "model/android/cells.h"
#include "model/processes/process_lists.h"
#include "sql/analysis/dmabuf.h"

enum { CPU_PARTS = 64, POLL_ROWS = 1 << 16 };

// clang-format off
#define GAUGE_COLUMNS(name, unit, audience, merging)                         \
  {name, unit, (audience) | FOR_SCRIPTS | IF_MEASURED | IF_RECORDED | (merging)}, \
  {name "_peak", unit, FOR_SCRIPTS | IF_MEASURED | (merging)},               \
  {name "_growth", unit, FOR_SCRIPTS | IF_MEASURED | IS_CHANGE | (merging)}
// clang-format on
#define MEMORY_COLUMNS(name, rank) GAUGE_COLUMNS(name, LIST_BYTES, FOR_PEOPLE | (rank)*DROP_RANK, 0)

// The gauges are in the order of Gauge.
static const ListColumn columns[] = {
    PROCESS_COLUMNS("", "the_process", FOR_PEOPLE),
    {"cpu_time", LIST_DURATION, FOR_ALL | IF_MEASURED | IF_RECORDED | DROP_RANK},
    GAUGE_COLUMNS("footprint", LIST_BYTES, 0, 0),
    MEMORY_COLUMNS("rss", 3),
    MEMORY_COLUMNS("anon", 5),
    MEMORY_COLUMNS("file", 6),
    MEMORY_COLUMNS("shmem", 7),
    MEMORY_COLUMNS("swap", 4),
    MEMORY_COLUMNS("dmabuf", 4),
    MEMORY_COLUMNS("dmabuf_rss", 7),
    GAUGE_COLUMNS("oom_score", LIST_SCORE, FOR_PEOPLE | 2 * DROP_RANK, IS_GREATEST),
    {"start_ts", LIST_TIME, FOR_SCRIPTS},
    {"end_ts", LIST_TIME, FOR_SCRIPTS},
    {"killed", LIST_COUNT, FOR_SCRIPTS},
    {"killed_ts", LIST_TIME, FOR_SCRIPTS},
    {"killer", LIST_TEXT, FOR_SCRIPTS},
    {"kill_reason", LIST_TEXT, FOR_SCRIPTS},
};

static const char *const measures[] = {"rss",       "footprint", "anon",   "file",
                                       "shmem",     "swap",      "dmabuf", "dmabuf_rss",
                                       "oom_score", "cpu_time",  NULL};

static const ListKind kind = {"process",
                              "processes",
                              columns,
                              COUNT_OF(columns),
                              .key = "pid",
                              .measures = measures,
                              .notable = "killed",
                              .match = {.process = true}};

// By upid, then for the threads of no known process: the CPU time in each part of the list's time.
// NULL for one that did not run.
typedef int64_t *CpuParts;

static void add_run(int64_t *parts, const int64_t *bounds, size_t part, int64_t start,
                    int64_t end) {
  for (; part < CPU_PARTS && bounds[part] < end; part++) {
    int64_t length = subtract_clamped(MIN(end, bounds[part + 1]), MAX(start, bounds[part]));
    parts[part] = add_clamped(parts[part], MAX(length, 0));
  }
}

static CpuParts *measure_cpu(const Listing *listing, Progress *progress) {
  const Store *store = listing->store;
  CpuParts *all = NEW_ARRAY(CpuParts, (size_t)process_rows(store) + 1);
  Id *places = NEW_ARRAY(Id, (size_t)thread_rows(store) + 1);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    bool is_idle = thread_is_idle(store, utid) == 1;
    places[utid] = is_idle ? NO_ID : MIN(thread_upid(store, utid), process_rows(store));
  }
  int64_t bounds[CPU_PARTS + 1];
  for (size_t i = 0; i <= CPU_PARTS; i++)
    bounds[i] = time_of_part(listing->from, listing->to, i, CPU_PARTS);
  size_t part = 0;
  for (Id run = 0; run < sched_rows(store); run++) {
    if (run % POLL_ROWS == 0 && progress_cancelled(progress)) break;
    Id place = places[sched_utid(store, run)];
    if (place == NO_ID) continue;
    int64_t start = sched_ts(store, run), end = add_clamped(start, MAX(sched_dur(store, run), 0));
    if (start >= listing->to || end <= listing->from) continue;
    while (part && bounds[part] > start) part--;
    while (bounds[part + 1] <= start) part++;
    if (!all[place]) all[place] = NEW_ARRAY(int64_t, CPU_PARTS);
    add_run(all[place], bounds, part, start, end);
  }
  free(places);
  return all;
}

static void put_cpu(Filler *filler, const int64_t *parts) {
  Listing *listing = filler->listing;
  Series chart = {0};
  int64_t total = sched_rows(filler->store) ? 0 : NO_INT;
  for (size_t i = 0; parts && i < CPU_PARTS; i++) {
    total = add_clamped(total, parts[i]);
    series_push(&chart, time_of_part(listing->from, listing->to, i, CPU_PARTS), parts[i]);
  }
  vec_push(&listing->charts, chart);
  row_int(&filler->row, total);
}

static void put_gauges(Filler *filler, Id upid, bool has_ledger) {
  for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
    Level level = series_level(process_gauge(filler->store, upid, gauge), filler->listing->from,
                               filler->listing->to);
    if (gauge == GAUGE_DMABUF && has_ledger && level.last == NO_INT) level = (Level){0};
    row_int(&filler->row, level.last);
    row_int(&filler->row, level.peak);
    row_int(&filler->row, level.growth);
  }
}

static void add_process(Filler *filler, Id upid, const int64_t *cpu, bool has_ledger) {
  Store *store = filler->store;
  ProcessLife life = process_life(store, upid);
  const Kill *kill = life.kill == NO_ID ? NULL : &kills(store)->items[life.kill];
  if (kill && (kill->ts < filler->listing->from || kill->ts > filler->listing->to)) kill = NULL;
  RowWriter *row = &filler->row;
  *row = row_begin(&filler->listing->cells);
  put_process(filler, upid);
  put_cpu(filler, cpu);
  put_gauges(filler, upid, has_ledger);
  row_int(row, life.start);
  row_int(row, upid == NO_ID ? NO_INT : process_end_ts(store, upid));
  row_int(row, kill != NULL);
  row_int(row, kill ? kill->ts : NO_INT);
  row_text(row, text_of(kill ? killer_name(kill->killer) : NULL));
  row_text(row, text_of(kill ? kill_reason_words(kill) : NULL));
  ListItem item = item_of_process(upid, life.start, kill ? MAX(life.end, kill->ts) : life.end);
  item.is_notable = kill;
  vec_push(&filler->listing->items, item);
}

// Pid 0 is the idle task, or else where a format without pids has its events.
static bool is_idle(Store *store, Id upid, const int64_t *cpu) {
  return process_pid(store, upid) == 0 && !process_name(store, upid) && !cpu &&
         !process_gauge(store, upid, GAUGE_FOOTPRINT)->points.count;
}

static Listing *make(Store *store, const ListQuery *query, Progress *progress) {
  Filler filler = {.store = store, .listing = listing_new(&kind, store)};
  listing_cover(filler.listing, &query->filter.scope);
  CpuParts *cpu = measure_cpu(filler.listing, progress);
  const Dmabufs *ledger = dmabufs(store);
  bool has_ledger = ledger->events.count && !ledger->has_unpaired;
  Id count = process_rows(store);
  for (Id upid = 0; upid < count; upid++) {
    if (!is_idle(store, upid, cpu[upid])) add_process(&filler, upid, cpu[upid], has_ledger);
  }
  if (cpu[count] || process_gauge(store, NO_ID, GAUGE_DMABUF)->points.count)
    add_process(&filler, NO_ID, cpu[count], has_ledger);
  for (Id upid = 0; upid <= count; upid++) free(cpu[upid]);
  free((void *)cpu);
  return filler_finish(&filler);
}

static const Series *chart(const Listing *listing, Id row, const char *measure) {
  enum { COLUMNS_EACH = 3 };
  size_t column = list_column(&kind, measure), first = list_column(&kind, "footprint");
  if (column < first) return &listing->charts.items[row];
  return process_gauge(listing->store, listing->items.items[row].upid,
                       (Gauge)((column - first) / COLUMNS_EACH));
}

const ListSource process_list = {
    &kind, .needs = "Their names and memory need the data source linux.process_stats.",
    .config = PROCESS_STATS_CONFIG, .make = make, .chart = chart};
