#include "model/processes/growers.h"

static const int64_t BEFORE_KILL_NS = 10000000000;

static int most_first(const void *left, const void *right) {
  const Grower *a = left, *b = right;
  int order = COMPARE(b->footprint.growth, a->footprint.growth);
  return order ? order : COMPARE(a->upid, b->upid);
}

static Growers find_growers(Store *store, const Scope *scope, int64_t alive_at) {
  Growers growers = {0};
  for (Id upid = 0; upid < process_rows(store); upid++) {
    if (!scope_has_process(scope, upid) || process_life(store, upid).end < alive_at) continue;
    Level footprint = process_level(store, upid, GAUGE_FOOTPRINT, scope);
    if (footprint.growth > 0) vec_push(&growers, (Grower){upid, footprint});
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
