#include "model/processes/gauges.h"

#include "sql/analysis/counter_values.h"
#include "sql/analysis/dmabuf.h"
#include "sql/analysis/kills.h"
#include "sql/analysis/slice_search.h"

typedef struct {
  Series gauges[GAUGE_COUNT];
  Id kill;
} Recorded;

typedef struct {
  VEC(Recorded) processes;  // By upid, then the unknown one.
  SystemGauges system;
} Gauges;

static const Series no_series;

static Recorded *recorded_for(const Gauges *all, Id upid) {
  return &all->processes.items[MIN(upid, all->processes.count - 1)];
}

static int64_t killed_at(Store *store, const Recorded *process) {
  return process->kill == NO_ID ? INT64_MAX : kills(store)->items[process->kill].ts;
}

static Gauge gauge_of_counter(Text name) {
  static const char *const counters[GAUGE_COUNT] = {[GAUGE_RSS] = "mem.rss",
                                                    [GAUGE_ANON] = "mem.rss.anon",
                                                    [GAUGE_FILE] = "mem.rss.file",
                                                    [GAUGE_SHMEM] = "mem.rss.shmem",
                                                    [GAUGE_SWAP] = "mem.swap",
                                                    [GAUGE_DMABUF_RSS] = "mem.dmabuf_rss",
                                                    [GAUGE_OOM_SCORE] = "oom_score_adj"};
  Gauge gauge = 0;
  while (gauge < GAUGE_COUNT && !(counters[gauge] && text_equal(name, text_of(counters[gauge]))))
    gauge++;
  return gauge;
}

static void read_track(Store *store, Id track, int64_t until, Series *series) {
  Rows samples = groups_get(counters_by_track(store), track);
  for (size_t i = 0; i < samples.count && counter_ts(store, samples.rows[i]) <= until; i++) {
    series_push(series, counter_ts(store, samples.rows[i]),
                counter_integer(store, samples.rows[i]));
  }
}

static void read_counters(Store *store, Gauges *all) {
  for (Id track = 0; track < track_rows(store); track++) {
    Text type = store_text(store, track_type(store, track));
    if (text_equal(type, TEXT("meminfo"))) {
      vec_push(&all->system, (SystemGauge){.name = track_name(store, track)});
      read_track(store, track, INT64_MAX, &vec_last(&all->system).series);
    } else if (text_equal(type, TEXT("process_memory")) ||
               text_equal(type, TEXT("oom_score_adj"))) {
      Recorded *process = recorded_for(all, track_upid(store, track));
      Gauge gauge = gauge_of_counter(store_text(store, track_name(store, track)));
      if (gauge < GAUGE_COUNT)
        read_track(store, track, killed_at(store, process), &process->gauges[gauge]);
    }
  }
}

static void read_ledger(Store *store, Gauges *all) {
  const Dmabufs *ledger = dmabufs(store);
  VEC_EACH (event, &ledger->events) {
    if (event->closed != NO_ID) {
      const Dmabuf *closed = &ledger->buffers.items[event->closed];
      Recorded *owner = recorded_for(all, process_of_thread(store, closed->owner));
      series_change(&owner->gauges[GAUGE_DMABUF], event->ts, -closed->size);
    }
    const Dmabuf *buffer = &ledger->buffers.items[event->buffer];
    if (event->change <= 0 || buffer->inode == NO_INT) continue;
    Recorded *owner = recorded_for(all, process_of_thread(store, buffer->owner));
    series_change(&owner->gauges[GAUGE_DMABUF], event->ts, buffer->size);
  }
}

// The kinds of RSS are sampled more often than the total, so their sum is the better total.
static void add_sums(Recorded *process, int64_t until) {
  Series *gauges = process->gauges;
  bool has_anon = gauges[GAUGE_ANON].points.count;
  if (!gauges[GAUGE_RSS].points.count || (has_anon && gauges[GAUGE_FILE].points.count)) {
    const Series *kinds[] = {&gauges[GAUGE_ANON], &gauges[GAUGE_FILE], &gauges[GAUGE_SHMEM]};
    series_free(&gauges[GAUGE_RSS]);
    gauges[GAUGE_RSS] = series_sum(kinds, COUNT_OF(kinds));
  }
  bool is_whole = !has_anon && !gauges[GAUGE_FILE].points.count;
  Series buffers = gauges[gauges[GAUGE_DMABUF_RSS].points.count ? GAUGE_DMABUF_RSS : GAUGE_DMABUF];
  while (buffers.points.count && vec_last(&buffers.points).ts > until) buffers.points.count--;
  const Series *parts[] = {&gauges[is_whole ? GAUGE_RSS : GAUGE_ANON],
                           is_whole ? &no_series : &gauges[GAUGE_SHMEM], &gauges[GAUGE_SWAP],
                           &buffers};
  gauges[GAUGE_FOOTPRINT] = series_sum(parts, COUNT_OF(parts));
}

static void *build_gauges(Store *store) {
  Gauges *all = NEW(Gauges);
  vec_resize(&all->processes, (size_t)process_rows(store) + 1);
  VEC_EACH (process, &all->processes) process->kill = NO_ID;
  const Kills *killed = kills(store);
  for (Id kill = 0; kill < killed->count; kill++) {
    if (killed->items[kill].upid != NO_ID) recorded_for(all, killed->items[kill].upid)->kill = kill;
  }
  read_counters(store, all);
  read_ledger(store, all);
  VEC_EACH (process, &all->processes) add_sums(process, killed_at(store, process));
  return all;
}

static void free_gauges(void *result) {
  Gauges *all = result;
  VEC_EACH (process, &all->processes) {
    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) series_free(&process->gauges[gauge]);
  }
  VEC_EACH (gauge, &all->system) series_free(&gauge->series);
  vec_free(&all->processes);
  vec_free(&all->system);
  free(all);
}

static const Gauges *all_gauges(Store *store) {
  static const Derivation derivation = {build_gauges, free_gauges};
  return store_derive(store, &derivation);
}

const Series *process_gauge(Store *store, Id upid, Gauge gauge) {
  return &recorded_for(all_gauges(store), upid)->gauges[gauge];
}

Level process_level(Store *store, Id upid, Gauge gauge, const Scope *scope) {
  return series_level(process_gauge(store, upid, gauge), scope_start(scope, store),
                      scope_end(scope, store));
}

ProcessLife process_life(Store *store, Id upid) {
  if (upid == NO_ID) return (ProcessLife){INT64_MIN, INT64_MAX, NO_ID};
  const Recorded *process = recorded_for(all_gauges(store), upid);
  int64_t end = process_end_ts(store, upid);
  return (ProcessLife){process_start_ts(store, upid),
                       end == NO_INT ? killed_at(store, process) : end, process->kill};
}

const SystemGauges *system_gauges(Store *store) { return &all_gauges(store)->system; }

const Series *system_gauge(Store *store, const char *name) {
  StringId wanted = store_find_string(store, name);
  VEC_EACH (gauge, system_gauges(store)) {
    if (gauge->name == wanted) return &gauge->series;
  }
  return &no_series;
}
