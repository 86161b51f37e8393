// What filling `ftrace_event` takes, whatever the trace's format.
#pragma once

#include "importers/input/input.h"
#include "importers/trackers/process.h"

// What loading keeps, so that the table can be filled later.
typedef struct {
  Input input;
  TidHistory history;
} KeptInput;

// `context` is an allocation that starts with a KeptInput.
static inline void kept_input_free(void *context) {
  KeptInput *kept = context;
  input_close(&kept->input);
  vec_free(&kept->history);
  free(kept);
}

// Which thread each tid stood for, as time goes on. All but the history starts zeroed.
typedef struct {
  const TidHistory *history;
  size_t replayed;
  Map utids;  // By task_key(). For the owner to free.
} TidReplay;

static inline void tid_replay_until(TidReplay *replay, int64_t ts) {
  for (; replay->replayed < replay->history->count; replay->replayed++) {
    const TidChange *change = &replay->history->items[replay->replayed];
    if (change->ts > ts) break;
    map_put(&replay->utids, change->key, change->utid);
  }
}

typedef struct {
  int64_t ts;
  StringId name;
  Id arg_set_id;
  uint16_t machine, cpu, flags;
} EventRow;

static inline Id event_row_add(Store *store, const EventRow *event, Id utid) {
  Id row = ftrace_event_add(store);
  ftrace_event_set_ts(store, row, event->ts);
  ftrace_event_set_name(store, row, event->name);
  ftrace_event_set_cpu(store, row, event->cpu);
  ftrace_event_set_ucpu(store, row, unique_cpu(event->machine, event->cpu));
  ftrace_event_set_utid(store, row, utid);
  ftrace_event_set_common_flags(store, row, event->flags);
  ftrace_event_set_arg_set_id(store, row, event->arg_set_id);
  return row;
}
