// Which counter samples stay.
#include "model/narrowing/sweep.h"
#include "model/processes/growers.h"

// The ledger of buffers and the list of kills are read from the start, and the display's period is
// the median of all its gaps.
static bool is_needed_whole(const Store *store, Id track) {
  Text name = store_text(store, track_name(store, track));
  return text_starts_with(name, TEXT("mem.dma_heap")) || text_starts_with(name, TEXT("mem.ion")) ||
         text_equal(name, TEXT("kill_one_process")) ||
         (text_equal(name, TEXT("VSYNC-app")) && !timeline_frame_rows(store));
}

static bool measures_memory(const Store *store, Id track) {
  Text type = store_text(store, track_type(store, track));
  return text_equal(type, TEXT("process_memory")) || text_equal(type, TEXT("oom_score_adj")) ||
         text_equal(type, TEXT("meminfo"));
}

// A counter track, at the latest sample seen.
typedef struct {
  int64_t ts;
  Id row;
  bool is_ready, is_whole, is_memory;
  bool is_past;  // Whether the sample before was after the window too.
} Counter;

typedef struct {
  Sweep *sweep;
  VEC(Scope) run_ups;  // To the kills in the window, and to any that is yet to come.
  Map victims;         // By upid, when it was killed.
} Samples;

// A kill is explained by everyone's memory in the time before it, and its victim keeps its values.
static bool explains_kill(const Samples *samples, Id track, int64_t ts, int64_t until) {
  VEC_EACH (run_up, &samples->run_ups) {
    if (scope_overlaps(run_up, ts, until)) return true;
  }
  const uint64_t *kill = map_find(&samples->victims, track_upid(samples->sweep->store, track));
  return kill && ts <= (int64_t)*kill && until > (int64_t)*kill;
}

// The counter's sample holds until `until`. The first after the window says when the last one ends.
static void judge_sample(Samples *samples, Id track, const Counter *counter, int64_t until) {
  Sweep *sweep = samples->sweep;
  bool *kept = &sweep->kept[TABLE_counter][counter->row];
  bool is_inside = counter->ts <= sweep->to ? until > sweep->from || counter->ts >= sweep->from
                                            : sweep->has_context && !counter->is_past;
  *kept = *kept || counter->is_whole || sweep_is_recent(sweep, until) ||
          (counter->is_memory && explains_kill(samples, track, counter->ts, until)) ||
          (is_inside && sweep_wants_track(sweep, track));
}

static void add_sample(Samples *samples, Id row, Id track, Counter *counter) {
  Sweep *sweep = samples->sweep;
  int64_t ts = counter_ts(sweep->store, row);
  if (counter->is_ready) {
    judge_sample(samples, track, counter, ts);
    counter->is_past = counter->ts > sweep->to;
  } else if (sweep->has_context) {
    counter->is_whole = is_needed_whole(sweep->store, track);
    counter->is_memory = measures_memory(sweep->store, track);
    sweep->kept[TABLE_counter][row] |= counter->is_memory;
  }
  counter->is_ready = true;
  counter->ts = ts;
  counter->row = row;
}

static void note_kills(Samples *samples) {
  const Sweep *sweep = samples->sweep;
  if (!sweep_is_last(sweep)) {
    vec_push(&samples->run_ups, time_before_kill(sweep->store, &(Kill){.ts = sweep->recent}));
    vec_last(&samples->run_ups).to = INT64_MAX;
  }
  VEC_EACH (kill, kills(sweep->store)) {
    if (sweep_overlaps(sweep, kill->ts, kill->ts)) {
      vec_push(&samples->run_ups, time_before_kill(sweep->store, kill));
    }
    if (kill->upid != NO_ID) map_put(&samples->victims, kill->upid, (uint64_t)kill->ts);
  }
}

void mark_counters(Sweep *sweep) {
  const Store *store = sweep->store;
  Samples samples = {.sweep = sweep};
  if (sweep->has_context) note_kills(&samples);
  Counter *counters = NEW_ARRAY(Counter, track_rows(store));
  for (Id row = 0; row < counter_rows(store); row++) {
    Id track = counter_track_id(store, row);
    if (track == NO_ID) {
      sweep->kept[TABLE_counter][row] = true;  // It gets one at the end.
    } else {
      add_sample(&samples, row, track, &counters[track]);
    }
  }
  for (Id track = 0; track < track_rows(store); track++) {
    if (counters[track].is_ready) judge_sample(&samples, track, &counters[track], INT64_MAX);
  }
  vec_free(&samples.run_ups);
  map_free(&samples.victims);
  free(counters);
}
