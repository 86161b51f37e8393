#include "importers/trackers/counter.h"

#include "importers/trackers/process.h"
#include "importers/trackers/track.h"

// A sample whose thread had no known process when it was taken.
typedef struct {
  Id row, utid;
  MemoryCounter counter;
} Unplaced;

typedef struct CounterTracker {
  IdVec cpu_tracks, process_tracks;  // By owner and counter: one more than the track, or 0.
  VEC(Unplaced) unplaced;
} CounterTracker;

static const char *const memory_names[MEMORY_COUNTER_COUNT] = {
    [MEMORY_VIRT] = "mem.virt",
    [MEMORY_RSS] = "mem.rss",
    [MEMORY_RSS_ANON] = "mem.rss.anon",
    [MEMORY_RSS_FILE] = "mem.rss.file",
    [MEMORY_RSS_SHMEM] = "mem.rss.shmem",
    [MEMORY_SWAP] = "mem.swap",
    [MEMORY_LOCKED] = "mem.locked",
    [MEMORY_RSS_WATERMARK] = "mem.rss.watermark",
    [MEMORY_DMABUF_RSS] = "mem.dmabuf_rss",
    [MEMORY_UNRECLAIMABLE] = "mem.unreclaimable",
    [MEMORY_UNKNOWN] = "mem.unknown",
    [MEMORY_OOM_SCORE_ADJ] = "oom_score_adj",
};

CounterTracker *counter_tracker_new(void) { return NEW(CounterTracker); }

void counter_tracker_free(CounterTracker *tracker) {
  vec_free(&tracker->cpu_tracks);
  vec_free(&tracker->process_tracks);
  vec_free(&tracker->unplaced);
  free(tracker);
}

static Id add_cpu_track(Trackers *trackers, CpuCounter counter, uint32_t cpu) {
  bool idle = counter == CPU_IDLE;
  TrackSpec spec = {.type = idle ? "cpu_idle" : "cpu_frequency",
                    .name = store_intern_string(trackers->store, idle ? "cpuidle" : "cpufreq"),
                    .scope = TRACK_CPU,
                    .owner = cpu,
                    .is_counter = true};
  return tracks_lookup(trackers, &spec);
}

Id counters_cpu_track(Trackers *trackers, CpuCounter counter, uint32_t cpu) {
  if (cpu >= MAX_CPUS) return add_cpu_track(trackers, counter, cpu);
  IdVec *tracks = &trackers->counters->cpu_tracks;
  size_t index = (size_t)unique_cpu(trackers->machine, cpu) * CPU_COUNTER_COUNT + counter;
  if (index >= tracks->count) vec_resize(tracks, index + 1);
  if (!tracks->items[index]) tracks->items[index] = add_cpu_track(trackers, counter, cpu) + 1;
  return tracks->items[index] - 1;
}

static Id memory_track(Trackers *trackers, MemoryCounter counter, TrackScope scope, Id owner) {
  static const char *const types[2][2] = {{"process_memory", "process_memory_thread_fallback"},
                                          {"oom_score_adj", "oom_score_adj_thread_fallback"}};
  TrackSpec spec = {.type = types[counter == MEMORY_OOM_SCORE_ADJ][scope == TRACK_THREAD],
                    .name = store_intern_string(trackers->store, memory_names[counter]),
                    .scope = scope,
                    .owner = owner,
                    .is_counter = true};
  return tracks_lookup(trackers, &spec);
}

Id counters_process_track(Trackers *trackers, MemoryCounter counter, Id upid) {
  IdVec *tracks = &trackers->counters->process_tracks;
  size_t index = (size_t)upid * MEMORY_COUNTER_COUNT + counter;
  if (index >= tracks->count) vec_resize(tracks, index + 1);
  if (!tracks->items[index]) {
    tracks->items[index] = memory_track(trackers, counter, TRACK_PROCESS, upid) + 1;
  }
  return tracks->items[index] - 1;
}

void counters_push_for_thread(Trackers *trackers, int64_t ts, MemoryCounter counter, Id utid,
                              double value) {
  Id upid = threads_process(trackers, utid);
  Id track = upid == NO_ID ? NO_ID : counters_process_track(trackers, counter, upid);
  Id row = counters_push(trackers, ts, track, value);
  if (track == NO_ID) vec_push(&trackers->counters->unplaced, (Unplaced){row, utid, counter});
}

void counter_tracker_finish(Trackers *trackers) {
  Map tracks = {0};
  VEC_EACH (sample, &trackers->counters->unplaced) {
    uint64_t *track = map_slot(&tracks, pair_key(sample->counter, sample->utid), NO_ID);
    if (*track == NO_ID) {
      Id upid = threads_process(trackers, sample->utid);
      trackers->machine = thread_machine_id(trackers->store, sample->utid);
      *track = upid == NO_ID ? memory_track(trackers, sample->counter, TRACK_THREAD, sample->utid)
                             : counters_process_track(trackers, sample->counter, upid);
    }
    counter_set_track_id(trackers->store, sample->row, (Id)*track);
  }
  map_free(&tracks);
}
