// One quick walk over an FtraceEventBundle, which reads little more than its events' times.
#pragma once

#include "importers/ftrace/cursor.h"

// The bundle's events of one kind. Times are on the bundle's clock.
typedef struct {
  Text payload;
  int64_t first, last;
  uint32_t count;
  bool in_order;
} Run;

typedef struct {
  Run runs[QUEUE_OF_ITEMS];                  // By QueueKind.
  int64_t ftrace_ts, boot_ts, previous_end;  // NO_INT if absent.
  uint32_t cpu;                              // UINT32_MAX if absent.
  uint32_t clock;
  bool lost_events, has_descriptors, has_wakings, damaged;
} Survey;

// Finding out whether a full event is a sched_waking takes longer, and is done only if asked for.
void survey_bundle(Text bundle, bool seek_wakings, Survey *survey);
