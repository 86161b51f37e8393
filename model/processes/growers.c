#include "model/processes/growers.h"

static const int64_t BEFORE_KILL_NS = 10000000000;

static int most_first(const void *left, const void *right) {
  const Grower *a = left, *b = right;
  int order = COMPARE(b->footprint.growth, a->footprint.growth);
  return order ? order : COMPARE(a->upid, b->upid);
}

// A process whose footprint changes. Most do so only briefly, if at all, and there may be many
// kills.
typedef struct {
  int64_t first_change, last_change, end;
  const Series *footprint;
  Id upid;
} Changer;

typedef VEC(Changer) Changers;

static void *find_changers(Store *store) {
  Changers *changers = NEW(Changers);
  for (Id upid = 0; upid < process_rows(store); upid++) {
    const Series *footprint = process_gauge(store, upid, GAUGE_FOOTPRINT);
    if (footprint->points.count < 2) continue;
    vec_push(changers, (Changer){footprint->points.items[1].ts, vec_last(&footprint->points).ts,
                                 process_life(store, upid).end, footprint, upid});
  }
  return changers;
}

static Growers find_growers(Store *store, const Scope *scope, int64_t alive_at) {
  static const Derivation derivation = {find_changers, vec_delete};
  const Changers *changers = store_derive(store, &derivation);
  int64_t from = scope_start(scope, store), to = scope_end(scope, store);
  Growers growers = {0};
  VEC_EACH (process, changers) {
    if (process->end < alive_at || process->first_change > to || process->last_change < from ||
        !scope_has_process(scope, process->upid))
      continue;
    Level footprint = series_level(process->footprint, from, to);
    if (footprint.growth > 0) vec_push(&growers, (Grower){process->upid, footprint});
  }
  vec_sort(&growers, most_first);
  return growers;
}

Growers process_growers(Store *store, const Scope *scope) {
  return find_growers(store, scope, INT64_MIN);
}

Scope time_before_kill(const Store *store, const Kill *kill) {
  return (Scope){MAX(subtract_clamped(kill->ts, BEFORE_KILL_NS), store->start_ts), kill->ts, NULL};
}

Growers growers_before_kill(Store *store, const Kill *kill) {
  Scope scope = time_before_kill(store, kill);
  int64_t end = kill->upid == NO_ID ? kill->ts : process_life(store, kill->upid).end;
  return find_growers(store, &scope, MIN(kill->ts, end));
}
