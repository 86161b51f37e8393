// Which processes took memory, over some time or just before a kill.
#pragma once

#include "model/processes/gauges.h"
#include "sql/analysis/kills.h"

typedef struct {
  Id upid;
  Level footprint;
} Grower;

typedef VEC(Grower) Growers;

// The processes in scope whose footprint grew in its time, most first. Free with vec_free.
Growers process_growers(Store *store, const Scope *scope);

// The ten seconds that lead to a kill, or as much of them as the trace has.
Scope time_before_kill(const Store *store, const Kill *kill);
// Those that grew in that time, but for any that had gone by the end of it.
Growers growers_before_kill(Store *store, const Kill *kill);
