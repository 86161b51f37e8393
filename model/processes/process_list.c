// Each process's CPU time and memory over some time.
#include "model/lists/cells.h"
#include "model/processes/cpu_times.h"
#include "model/processes/process_lists.h"
#include "model/recording.h"
#include "sql/analysis/dmabuf.h"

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

static void put_cpu(Filler *filler, const CpuTimes *cpu, Id upid) {
  const int64_t *parts = cpu_times_of(cpu, upid);
  Series chart = {0};
  int64_t total = cpu->is_recorded ? 0 : NO_INT;
  for (size_t i = 0; parts && i < CPU_PARTS; i++) {
    total = add_clamped(total, parts[i]);
    series_push(&chart, cpu->bounds[i], parts[i]);
  }
  vec_push(&filler->listing->charts, chart);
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

static void add_process(Filler *filler, Id upid, const CpuTimes *cpu, bool has_ledger) {
  Store *store = filler->store;
  ProcessLife life = process_life(store, upid);
  const Kill *kill = life.kill == NO_ID ? NULL : &kills(store)->items[life.kill];
  if (kill && (kill->ts < filler->listing->from || kill->ts > filler->listing->to)) kill = NULL;
  RowWriter *row = &filler->row;
  *row = row_begin(&filler->listing->cells);
  put_process(filler, upid);
  put_cpu(filler, cpu, upid);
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

static bool has_figures(Store *store, const CpuTimes *cpu, Id upid) {
  return cpu_times_of(cpu, upid) || process_gauge(store, upid, GAUGE_FOOTPRINT)->points.count;
}

static Listing *make(Store *store, const ListQuery *query, Progress *progress) {
  Filler filler = {.store = store, .listing = listing_new(&kind, store)};
  listing_cover(filler.listing, &query->filter.scope);
  CpuTimes cpu = cpu_times(store, filler.listing->from, filler.listing->to, progress);
  const Dmabufs *ledger = dmabufs(store);
  bool has_ledger = ledger->events.count && !ledger->has_unpaired;
  for (Id upid = 0; upid < process_rows(store); upid++) {
    // Pid 0 is the idle task, or else where a format without pids has its events.
    if (process_pid(store, upid) || process_name(store, upid) || has_figures(store, &cpu, upid))
      add_process(&filler, upid, &cpu, has_ledger);
  }
  if (has_figures(store, &cpu, NO_ID)) add_process(&filler, NO_ID, &cpu, has_ledger);
  cpu_times_free(&cpu);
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
