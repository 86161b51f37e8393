// Gives the records to the trackers, in time order.
#include "importers/json/importer.h"
#include "importers/track_event/phases.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"

// An event on its way into the tables.
typedef struct {
  JsonImport *json;
  Trackers *trackers;
  const JsonEvent *record;
  Id index;  // Of the record.
  int64_t ts;
  JsonThread *thread;
} Step;

static inline Id thread_track(const Step *step) {
  JsonThread *thread = step->thread;
  if (thread->track == NO_ID) thread->track = tracks_of_thread(step->trackers, thread->utid);
  return thread->track;
}

// `continued` is the slice whose arrays they add to, or NO_ID.
static const ArgVec *flatten_args(const Step *step, Id continued) {
  JsonImport *json = step->json;
  JsonValue args = json_kept_args(json, step->record);
  arg_list_clear(&json->args, continued);
  if (args.token) arg_list_put_json(&json->args, arg_path(json->args_key), args);
  return &json->args.args;
}

static inline void start_slice(const Step *step, Id track, Id slice) {
  const JsonEvent *record = step->record;
  flows_slice_begun(step->json->flows, track, slice);
  if (record->flags & HAS_BIND_ID) {
    flows_bind(step->json->flows, record->bind_id, slice, record->flow_direction);
  }
}

static inline void set_thread_times(const Step *step, Id slice) {
  if (slice == NO_ID || step->record->thread_ts == NO_INT) return;
  slice_set_thread_ts(step->json->store, slice, step->record->thread_ts);
  slice_set_thread_dur(step->json->store, slice, step->record->thread_dur);
}

// This and the next two give the slice, or NO_ID.
static inline Id complete(const Step *step, Id track, int64_t dur) {
  const JsonEvent *record = step->record;
  SliceEvent event = {step->ts, track, record->category,
                      .name = record->name ? record->name : step->json->no_name};
  Id slice = slices_complete(step->trackers, &event, dur);
  if (slice == NO_ID) return NO_ID;
  slice_set_arg_set_id(step->json->store, slice, record->args);
  start_slice(step, track, slice);
  return slice;
}

static Id begin(const Step *step, Id track) {
  const JsonEvent *record = step->record;
  const ArgVec *args = flatten_args(step, NO_ID);
  SliceEvent event = {step->ts,         track,
                      record->category, record->name ? record->name : step->json->no_name,
                      args->items,      args->count};
  Id slice = slices_begin(step->trackers, &event);
  if (slice == NO_ID) return NO_ID;
  arg_list_keep_arrays(&step->json->args, slice);
  start_slice(step, track, slice);
  return slice;
}

// An E with a name that no open slice has still ends the innermost: the format asks for no name.
static Id end(const Step *step, Id track) {
  SliceEvent event = {step->ts, track, step->record->category, .name = step->record->name};
  Id slice = slices_annotate(step->trackers, &event);
  if (slice == NO_ID && step->record->phase == 'E') {
    event.category = event.name = NO_STRING;
    slice = slices_annotate(step->trackers, &event);
  }
  const ArgVec *args = flatten_args(step, slice);
  event.args = args->items;
  event.arg_count = args->count;
  return slices_end(step->trackers, &event);
}

static inline void apply_complete(const Step *step) {
  int64_t dur = MIN(step->record->dur, INT64_MAX - MAX(step->ts, 0));
  Id track =
      phases_fitting_track(step->trackers, thread_track(step), step->thread->utid, step->ts, dur);
  set_thread_times(step, complete(step, track, dur));
}

static void apply_begin(const Step *step) {
  Id track = thread_track(step), lane = track;
  int64_t dur = step->record->dur;
  if (dur && dur < INT64_MAX) {
    lane = phases_fitting_track(step->trackers, track, step->thread->utid, step->ts, dur);
  }
  if (lane != track) map_put(&step->json->lane_of_begin, step->index, lane);
  set_thread_times(step, begin(step, lane));
}

static void apply_end(const Step *step) {
  Store *store = step->json->store;
  Id track = (Id)map_get(&step->json->lane_of_begin, step->record->begin, thread_track(step));
  Id slice = end(step, track);
  if (slice == NO_ID || step->record->thread_ts == NO_INT) return;
  int64_t start = slice_thread_ts(store, slice);
  if (start != NO_INT) {
    slice_set_thread_dur(store, slice, subtract_clamped(step->record->thread_ts, start));
  }
}

static void apply_instant(const Step *step) {
  uint8_t flags = step->record->flags;
  if (flags & (IS_GLOBAL_INSTANT | IS_PROCESS_INSTANT)) {
    Id owner = flags & IS_GLOBAL_INSTANT ? NO_ID : step->thread->upid;
    complete(step, phases_instant_track(step->trackers, owner), 0);
  } else {
    set_thread_times(step, complete(step, thread_track(step), 0));
  }
}

static void apply_async(const Step *step) {
  const JsonEvent *record = step->record;
  AsyncId id = {record->id, async_nests(record->phase) ? record->category : record->name,
                record->flags & HAS_LOCAL_ID ? step->thread->upid : NO_ID};
  LaneUse use = async_use(record->phase);
  Id track = phases_async_track(step->trackers, id, record->name, use);
  if (use == LANE_BEGIN) step->thread->async_slice = begin(step, track);
  if (use == LANE_END) end(step, track);
  if (use == LANE_INSTANT) step->thread->async_slice = complete(step, track, 0);
}

static void apply_flow(const Step *step) {
  const JsonEvent *record = step->record;
  uint64_t process = record->flags & HAS_LOCAL_ID ? (uint64_t)step->thread->upid << 40 : 0;
  FlowMark mark = {record->phase,
                   record->flags & BINDS_TO_ENCLOSING,
                   step->ts,
                   thread_track(step),
                   record->id ^ process,
                   record->category,
                   record->name,
                   step->thread->async_slice};
  flows_mark(step->json->flows, &mark);
}

static void apply_counter(const Step *step) {
  CounterEvent event = {step->ts, "json_counter", step->record->name, step->thread->upid,
                        step->json->args_key};
  phases_push_counters(step->trackers, &event, flatten_args(step, NO_ID));
}

static void apply_metadata(const Step *step) {
  JsonImport *json = step->json;
  Text kind = store_text(json->store, step->record->name);
  StringId name = json_intern(json, json_member(json_kept_args(json, step->record), TEXT("name")));
  if (text_equal(kind, TEXT("thread_name"))) {
    threads_name(step->trackers, step->thread->utid, name, THREAD_NAME_OTHER);
  } else if (text_equal(kind, TEXT("process_name"))) {
    processes_name(step->trackers, step->thread->upid, name, PROCESS_NAME_DESCRIPTOR);
  } else {
    stat_count(json->store, STAT_json_phase_skipped);
  }
}

static void add_run(const Step *step, Id state, Id cpu) {
  Store *store = step->json->store;
  thread_state_set_cpu(store, state, cpu);
  Id row = sched_add(store);
  sched_set_ts(store, row, step->ts);
  sched_set_dur(store, row, thread_state_dur(store, state));
  sched_set_cpu(store, row, cpu);
  sched_set_utid(store, row, step->thread->utid);
}

// The event's name is the state.
static void apply_thread_state(const Step *step) {
  JsonImport *json = step->json;
  Store *store = json->store;
  JsonValue args = json_kept_args(json, step->record), io_wait = json_member(args, TEXT("io_wait"));
  int64_t dur = MIN(step->record->dur, INT64_MAX - MAX(step->ts, 0));
  Id row = thread_state_add(store);
  thread_state_set_ts(store, row, step->ts);
  thread_state_set_dur(store, row, dur);
  thread_state_set_utid(store, row, step->thread->utid);
  thread_state_set_state(store, row, step->record->name ? step->record->name : json->no_name);
  if (io_wait.token) {
    thread_state_set_io_wait(store, row,
                             json_is_word(io_wait, TEXT("true")) || json_integer(io_wait, 0));
  }
  thread_state_set_blocked_function(store, row,
                                    json_intern(json, json_member(args, TEXT("blocked_function"))));
  trackers_cover(step->trackers, step->ts);
  trackers_cover(step->trackers, step->ts + dur);
  int64_t cpu = json_integer(json_member(args, TEXT("cpu")), -1);
  bool runs = text_equal(store_text(store, step->record->name), TEXT("Running"));
  if (runs && cpu >= 0 && cpu < MAX_CPUS) add_run(step, row, (Id)cpu);
}

static inline void apply(JsonImport *json, SortItem item) {
  const JsonEvent *record = &json->events.items[item.id];
  int64_t ts = json->trackers->now = json_time_of(json, item);
  Step step = {json, json->trackers, record, item.id, ts, json_bind_thread(json, record->thread)};
  switch (record->phase) {
    case 'X': apply_complete(&step); break;
    case 'B': apply_begin(&step); break;
    case 'E': apply_end(&step); break;
    case 'i': apply_instant(&step); break;
    case 's':
    case 't':
    case 'f': apply_flow(&step); break;
    case 'C': apply_counter(&step); break;
    case 'M': apply_metadata(&step); break;
    case 'T': apply_thread_state(&step); break;
    case 'P': json_apply_profile(json, record, subtract_clamped(ts, json->shift)); break;
    case 'v': vec_push(&json->dumps, item); break;
    default: apply_async(&step);
  }
}

bool json_apply(JsonImport *json) {
  enum { REPORT_EVERY = 1 << 14, FETCH_AHEAD = 16 };
  json_sort(json);
  const SortItem *order = json->order.items;
  size_t count = json->order.count;
  int64_t next_kernel_event = INT64_MIN;
  for (size_t i = 0; i < count; i++) {
    if (i % REPORT_EVERY == 0) {
      if (progress_cancelled(json->progress)) return false;
      progress_report(json->progress, READING_SHARE * count + i, (READING_SHARE + 1) * count);
    }
    __builtin_prefetch(&json->events.items[order[MIN(i + FETCH_AHEAD, count - 1)].id]);
    if (json_time_of(json, order[i]) >= next_kernel_event) {
      next_kernel_event = kernel_text_apply(json->kernel_text, json_time_of(json, order[i]));
    }
    apply(json, order[i]);
  }
  kernel_text_apply(json->kernel_text, INT64_MAX);
  json_write_samples(json);
  json_write_dumps(json);
  return !progress_cancelled(json->progress);
}
