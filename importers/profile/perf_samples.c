// Samples of the linux.perf data source, and the counters read with them.
#include <inttypes.h>

#include "importers/profile/callstacks.h"
#include "importers/profile/profile.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/track.h"
#include "importers/wire/fields.h"

// The fields of PerfSample.
enum { CPU = 1, PID, TID, CALLSTACK_IID, CPU_MODE, TIMEBASE_COUNT, FOLLOWER_COUNTS };
enum { UNWIND_ERROR = 16, RECORDS_LOST, SKIP_REASON, PRODUCER_EVENT };
enum { SKIP_READ_STAGE = 1, SKIP_UNWIND_STAGE, SKIP_UNWIND_ENQUEUE };
enum { STOP_REASON = 1, STOP_GUARDRAIL = 1 };

// Each list is indexed by its enum, whose value 0 is unknown.
static const char *const cpu_modes[] = {"unknown",    "kernel",       "user",
                                        "hypervisor", "guest_kernel", "guest_user"};

static const char *const unwind_errors[] = {
    "unknown",     "none",        "memory_invalid",      "unwind_info",
    "unsupported", "invalid_map", "max_frames_exceeded", "repeated_frame",
    "invalid_elf", "system_call", "thread_timeout",      "thread_does_not_exist",
    "bad_arch",    "maps_parse",  "invalid_parameter",   "ptrace_call"};

static const char *const counter_names[] = {"unknown",
                                            "cpu-clock",
                                            "page-faults",
                                            "task-clock",
                                            "context-switches",
                                            "cpu-migrations",
                                            "minor-faults",
                                            "major-faults",
                                            "alignment-faults",
                                            "emulation-faults",
                                            "cpu-cycles",
                                            "instructions",
                                            "cache-references",
                                            "cache-misses",
                                            "branch-instructions",
                                            "branch-misses",
                                            "bus-cycles",
                                            "stalled-cycles-frontend",
                                            "stalled-cycles-backend",
                                            "ref-cycles",
                                            "dummy"};

#define ENUM_NAME(names, value) ((names)[(value) < COUNT_OF(names) ? (value) : 0])

// As the perf tool spells the event: "cpu-cycles", "instructions:u".
static StringId event_name(Store *store, const Profile__FollowerEvent *event) {
  const Profile__RawEvent *raw = event->raw_event;
  Buffer name = {0};
  if (event->name.len) {
    buffer_add(&name, text_of_binary(event->name));
  } else if (event->tracepoint) {
    buffer_add(&name, text_of_binary(event->tracepoint->name));
  } else if (raw) {
    buffer_format(&name, "raw.0x%" PRIx32 ".0x%" PRIx64 ".0x%" PRIx64 ".0x%" PRIx64, raw->type,
                  raw->config, raw->config1, raw->config2);
  } else {
    buffer_add_string(&name, ENUM_NAME(counter_names, event->counter));
  }
  size_t bare_length = name.length;
  for (size_t i = 0; i < event->n_modifiers; i++) {
    if (event->modifiers[i] < 1 || event->modifiers[i] > 3) continue;
    if (name.length == bare_length) buffer_add_byte(&name, ':');
    buffer_add_byte(&name, "ukh"[event->modifiers[i] - 1]);
  }
  StringId id = store_intern(store, buffer_text(&name));
  buffer_free(&name);
  return id;
}

static StringId timebase_name(Store *store, const Profile__Timebase *timebase) {
  if (!timebase) return store_intern(store, TEXT("cpu-clock"));
  return event_name(store, &(Profile__FollowerEvent){.counter = timebase->counter,
                                                     .tracepoint = timebase->tracepoint,
                                                     .raw_event = timebase->raw_event,
                                                     .name = timebase->name,
                                                     .n_modifiers = timebase->n_modifiers,
                                                     .modifiers = timebase->modifiers});
}

// One sequence of samples.
typedef struct {
  Id id;
  IdVec counters;                       // Their names: the timebase, then its followers.
  Map tracks;                           // By pair_key(cpu, index in `counters`).
  StringId modes[COUNT_OF(cpu_modes)];  // Interned on first use.
} Session;

static void free_session(void *state) {
  Session *session = state;
  vec_free(&session->counters);
  map_free(&session->tracks);
}

static Session *find_session(Importer *importer, const SequenceState *state) {
  static const StateSpec spec = {sizeof(Session), free_session}, count_spec = {sizeof(Id), NULL};
  Session *session = states_get(&state->sequence->states, &spec);
  if (session->counters.count) return session;
  Id *sessions = states_get(&importer->states, &count_spec);
  session->id = (*sessions)++;
  const Profile__TracePacketDefaults *all =
      importer_unpack(importer, &profile__trace_packet_defaults__descriptor, state->defaults);
  const Profile__PerfSampleDefaults *defaults = all ? all->perf_sample_defaults : NULL;
  vec_push(&session->counters,
           timebase_name(importer->store, defaults ? defaults->timebase : NULL));
  for (size_t i = 0; defaults && i < defaults->n_followers; i++) {
    vec_push(&session->counters, event_name(importer->store, defaults->followers[i]));
  }
  return session;
}

static void push_count(Trackers *trackers, Session *session, int64_t ts, uint32_t cpu, Id counter,
                       uint64_t count) {
  uint64_t *track = map_slot(&session->tracks, pair_key(cpu, counter), NO_ID);
  if (*track == NO_ID) {
    *track = tracks_lookup(trackers, &(TrackSpec){.type = "perf_cpu_counter",
                                                  .name = session->counters.items[counter],
                                                  .scope = TRACK_CPU,
                                                  .owner = cpu,
                                                  .key = session->id,
                                                  .is_counter = true});
  }
  counters_push(trackers, ts, (Id)*track, (double)count);
}

static void push_counts(Trackers *trackers, Session *session, int64_t ts, const Fields *sample) {
  uint32_t cpu = (uint32_t)fields_uint(sample, CPU);
  if (fields_has(sample, TIMEBASE_COUNT)) {
    push_count(trackers, session, ts, cpu, 0, fields_uint(sample, TIMEBASE_COUNT));
  }
  Repeated followers = fields_each(sample, FOLLOWER_COUNTS);
  uint64_t count;
  for (Id i = 1; i < session->counters.count && repeated_next(&followers, WIRE_VARINT, &count);
       i++) {
    push_count(trackers, session, ts, cpu, i, count);
  }
}

static void count_skipped(Store *store, uint64_t reason) {
  if (reason == SKIP_READ_STAGE || reason == SKIP_UNWIND_STAGE)
    stat_count(store, STAT_perf_samples_skipped);
  if (reason == SKIP_UNWIND_ENQUEUE) stat_count(store, STAT_perf_samples_skipped_dataloss);
}

static StringId mode_name(Store *store, Session *session, uint64_t mode) {
  if (mode >= COUNT_OF(cpu_modes)) mode = 0;
  if (!session->modes[mode]) session->modes[mode] = store_intern_string(store, cpu_modes[mode]);
  return session->modes[mode];
}

static void add_sample(Importer *importer, const Item *item, const Fields *sample,
                       Session *session) {
  Store *store = importer->store;
  Id utid = threads_bind(importer->trackers, (uint32_t)fields_uint(sample, TID),
                         (uint32_t)fields_uint(sample, PID));
  Id row = perf_sample_add(store);
  perf_sample_set_ts(store, row, item->ts);
  perf_sample_set_utid(store, row, utid);
  perf_sample_set_cpu(store, row, fields_has(sample, CPU) ? (Id)fields_uint(sample, CPU) : NO_ID);
  perf_sample_set_cpu_mode(store, row, mode_name(store, session, fields_uint(sample, CPU_MODE)));
  perf_sample_set_perf_session_id(store, row, session->id);
  if (fields_has(sample, UNWIND_ERROR)) {
    uint64_t error = fields_uint(sample, UNWIND_ERROR);
    perf_sample_set_unwind_error(store, row,
                                 store_intern_string(store, ENUM_NAME(unwind_errors, error)));
  }
  if (fields_has(sample, CALLSTACK_IID)) {
    InternedStacks *stacks = interned_stacks(item->state->generation, thread_upid(store, utid));
    perf_sample_set_callsite_id(
        store, row, interned_callsite(importer, stacks, fields_uint(sample, CALLSTACK_IID)));
  }
}

void perf_sample_apply(Importer *importer, const Item *item) {
  Store *store = importer->store;
  Fields sample;
  if (!fields_decode(&sample, item->payload)) {
    importer_note_malformed(importer, item->payload);
    return;
  }
  Session *session = find_session(importer, item->state);
  int64_t lost = fields_int(&sample, RECORDS_LOST);
  Field reason;
  if (lost > 0) {
    stat_add_at(store, STAT_perf_cpu_lost_records, (uint32_t)fields_uint(&sample, CPU), lost);
  } else if (!fields_has(&sample, PRODUCER_EVENT)) {
    count_skipped(store, fields_uint(&sample, SKIP_REASON));
    push_counts(importer->trackers, session, item->ts, &sample);
    add_sample(importer, item, &sample, session);
  } else if (wire_find(fields_text(&sample, PRODUCER_EVENT), STOP_REASON, &reason) &&
             reason.value == STOP_GUARDRAIL) {
    stat_set_at(store, STAT_perf_guardrail_stop_ts, session->id, item->ts);
  }
}
