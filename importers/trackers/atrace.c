#include "importers/trackers/atrace.h"

#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"

struct AtraceTracker {
  Trackers *trackers;
  StringId cookie, utid, end_utid, device_state, kill_one_process;
  Map counter_tracks, async_groups, track_groups;  // By pair_key(upid, name).
  IdVec writer_args;  // By utid: one more than the arguments that name it; 0 if there are none yet.
};

static void free_tracker(void *state) {
  AtraceTracker *atrace = state;
  map_free(&atrace->counter_tracks);
  map_free(&atrace->async_groups);
  map_free(&atrace->track_groups);
  vec_free(&atrace->writer_args);
}

AtraceTracker *atrace_tracker(Trackers *trackers) {
  static const StateSpec spec = {sizeof(AtraceTracker), free_tracker};
  AtraceTracker *atrace = states_get(&trackers->states, &spec);
  if (atrace->trackers) return atrace;
  Store *store = trackers->store;
  atrace->trackers = trackers;
  atrace->cookie = store_intern(store, TEXT("cookie"));
  atrace->utid = store_intern(store, TEXT("utid"));
  atrace->end_utid = store_intern(store, TEXT("end_utid"));
  atrace->device_state = store_intern(store, TEXT("DeviceStateChanged"));
  atrace->kill_one_process = store_intern(store, TEXT("kill_one_process"));
  return atrace;
}

static void mark_kill(Trackers *trackers, int64_t ts, Id upid) {
  TrackSpec spec = {"android_lmk", store_intern(trackers->store, TEXT("LMK")), TRACK_PROCESS,
                    .owner = upid};
  SliceEvent event = {ts, tracks_lookup(trackers, &spec),
                      .name = store_intern(trackers->store, TEXT("mem.lmk"))};
  slices_complete(trackers, &event, 0);
}

// Older versions of lmkd report a kill as a slice named `lmk,PID,REASON,ADJ,...`.
static void apply_kill_slice(Trackers *trackers, int64_t ts, Text name) {
  Text fields[4];
  for (size_t i = 0; i < COUNT_OF(fields); i++) fields[i] = text_cut(&name, ',');
  int64_t pid, adjustment;
  if (!text_to_int(fields[1], &pid) || !text_to_int(fields[3], &adjustment)) return;
  Id upid = processes_lookup(trackers, pid);
  Id track = counters_process_track(trackers, MEMORY_OOM_SCORE_ADJ, upid);
  counters_push(trackers, ts, track, (double)adjustment);
  mark_kill(trackers, ts, upid);
}

static void apply_on_thread(Trackers *trackers, int64_t ts, Id utid, const Marker *marker) {
  SliceEvent event = {.ts = ts, .track = tracks_of_thread(trackers, utid)};
  if (marker->phase == 'E') {
    slices_end(trackers, &event);
    return;
  }
  event.name = marker->name;
  if (marker->phase == 'I') {
    slices_complete(trackers, &event, 0);
    return;
  }
  slices_begin(trackers, &event);
  if (marker->phase == PHASE_KILL)
    apply_kill_slice(trackers, ts, store_text(trackers->store, marker->name));
}

static TrackSpec process_spec(Trackers *trackers, const char *type, uint32_t tgid, StringId name) {
  return (TrackSpec){type, name, TRACK_PROCESS, .owner = processes_lookup(trackers, tgid)};
}

static Id group_of(Trackers *trackers, Map *known, const TrackSpec *spec, LaneNesting nesting) {
  uint64_t *group = map_slot(known, pair_key(spec->owner, spec->name), NO_ID);
  if (*group == NO_ID) *group = lanes_lookup(trackers, spec, nesting);
  return (Id)*group;
}

static void apply_async(AtraceTracker *atrace, int64_t ts, const Marker *marker) {
  Trackers *trackers = atrace->trackers;
  TrackSpec spec = process_spec(trackers, "atrace_async_slice", marker->tgid, marker->name);
  Id group = group_of(trackers, &atrace->async_groups, &spec, LANES_FLAT);
  if (marker->phase == 'F') {
    slices_end(trackers, &(SliceEvent){ts, .track = lanes_end(trackers, group, marker->cookie)});
    return;
  }
  Arg cookie = arg_of(atrace->cookie, ARG_INT, (int64_t)marker->cookie);
  Id track = lanes_begin(trackers, group, marker->cookie);
  slices_begin(trackers, &(SliceEvent){ts, track, NO_STRING, marker->name, &cookie, 1});
}

static void apply_on_named_track(AtraceTracker *atrace, int64_t ts, Id utid, const Marker *marker) {
  Trackers *trackers = atrace->trackers;
  if (marker->phase == 'N' && marker->track_name == atrace->device_state) {
    TrackSpec spec = {"android_device_state", .name = marker->track_name};
    SliceEvent event = {ts, tracks_lookup(trackers, &spec), .name = marker->name};
    slices_complete(trackers, &event, 0);
    return;
  }
  TrackSpec spec =
      process_spec(trackers, "atrace_async_slice_for_track", marker->tgid, marker->track_name);
  Arg writer = arg_of(marker->phase == 'H' ? atrace->end_utid : atrace->utid, ARG_UINT, utid);
  SliceEvent event = {.ts = ts, .name = marker->name, .args = &writer, .arg_count = 1};
  if (marker->phase == 'N') {
    event.track = tracks_lookup(trackers, &spec);
    slices_complete(trackers, &event, 0);
    return;
  }
  Id group = group_of(trackers, &atrace->track_groups, &spec, LANES_NEST);
  if (marker->phase == 'G') {
    event.track = lanes_begin(trackers, group, marker->cookie);
    slices_begin(trackers, &event);
  } else {
    event.track = lanes_end(trackers, group, marker->cookie);
    slices_end(trackers, &event);
  }
}

// A few counters are about the device, whichever process writes them.
static Id counter_track(Trackers *trackers, Id upid, StringId name) {
  Text text = store_text(trackers->store, name);
  TrackSpec spec = {.name = name, .is_counter = true};
  if (text_equal(text, TEXT("ScreenState"))) {
    spec.type = "screen_state";
  } else if (text_starts_with(text, TEXT("battery_stats."))) {
    spec.type = "battery_stats";
  } else {
    spec = (TrackSpec){"atrace_counter", name, TRACK_PROCESS, upid, .is_counter = true};
  }
  return tracks_lookup(trackers, &spec);
}

static Id writer_args(AtraceTracker *atrace, Id utid) {
  if (utid >= atrace->writer_args.count) vec_resize(&atrace->writer_args, (size_t)utid + 1);
  Id *args = &atrace->writer_args.items[utid];
  if (!*args) {
    Arg writer = arg_of(atrace->utid, ARG_UINT, utid);
    *args = arg_sets_add(&atrace->trackers->store->args, &writer, 1) + 1;
  }
  return *args - 1;
}

static void apply_counter(AtraceTracker *atrace, int64_t ts, Id utid, const Marker *marker) {
  Trackers *trackers = atrace->trackers;
  if (marker->name == atrace->kill_one_process && marker->value >= 1 &&
      marker->value <= INT32_MAX) {
    mark_kill(trackers, ts, processes_lookup(trackers, (int64_t)marker->value));
  }
  Id upid = threads_in_process(trackers, utid, marker->tgid)
                ? threads_process(trackers, utid)
                : processes_lookup(trackers, marker->tgid);
  Id track = map_get_id(&atrace->counter_tracks, pair_key(upid, marker->name));
  if (track == NO_ID) {
    track = counter_track(trackers, upid, marker->name);
    map_put(&atrace->counter_tracks, pair_key(upid, marker->name), track);
  }
  Id row = counters_push(trackers, ts, track, marker->value);
  counter_set_arg_set_id(trackers->store, row, writer_args(atrace, utid));
}

void atrace_apply(AtraceTracker *atrace, int64_t ts, Id utid, uint32_t tid, const Marker *marker) {
  Trackers *trackers = atrace->trackers;
  switch (marker->phase) {
    case 'C': apply_counter(atrace, ts, utid, marker); break;
    case 'S':
    case 'F': apply_async(atrace, ts, marker); break;
    case 'G':
    case 'H':
    case 'N': apply_on_named_track(atrace, ts, utid, marker); break;
    default:
      if (marker->tgid && !threads_in_process(trackers, utid, marker->tgid)) {
        utid = threads_bind(trackers, tid, marker->tgid);
      }
      apply_on_thread(trackers, ts, utid, marker);
  }
}
