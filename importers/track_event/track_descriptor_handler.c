// Track, process and thread descriptors. Tracks are recorded as the file is read, so one may follow
// its events; processes and threads are named when the descriptor's time comes.
#include <inttypes.h>
#include <track_descriptor.pb-c.h>

#include "importers/perfetto/handler.h"
#include "importers/track_event/chrome_names.h"
#include "importers/track_event/descriptors.h"
#include "importers/track_event/running.h"
#include "importers/trackers/process.h"

enum { PROCESS_DESCRIPTOR = 43, THREAD_DESCRIPTOR = 44, TRACK_DESCRIPTOR = 60 };

// What is left to do for a descriptor once it has been read.
typedef struct {
  const Descriptor *track;  // NULL for a process or thread descriptor on its own.
  int64_t pid, tid, start_ts;
  StringId name;
  int32_t chrome_type;
} Naming;

static StringId intern_unless_empty(Store *store, Text text) {
  return text.length ? store_intern(store, text) : NO_STRING;
}

static Naming process_naming(Store *store, const Descriptors__Process *process) {
  stat_add(store, STAT_process_labels_skipped, (int64_t)process->n_process_labels);
  return (Naming){.pid = (uint32_t)process->pid,
                  .tid = NO_INT,
                  .start_ts = process->start_timestamp_ns,
                  .name = intern_unless_empty(store, BYTES_FIELD(process, process_name)),
                  .chrome_type = process->chrome_process_type};
}

// Also makes it the thread of the packet's sequence.
static Naming thread_naming(Store *store, const Packet *packet, const Descriptors__Thread *thread,
                            bool sandboxed) {
  Naming naming = {.pid = (uint32_t)thread->pid,
                   .tid = sandboxed ? qualified_tid(thread->tid, thread->pid) : thread->tid,
                   .name = intern_unless_empty(store, BYTES_FIELD(thread, thread_name)),
                   .chrome_type = thread->chrome_thread_type};
  naming.tid = MAX(naming.tid, -INT64_MAX);
  Sequence *sequence = packet->state->sequence;
  if (!sequence->valid) return naming;
  Generation *generation = packet->state->generation;
  generation->has_thread = true;
  generation->pid = naming.pid;
  generation->tid = naming.tid;
  sequence->running_ts = microseconds_to_ns(thread->reference_timestamp_us);
  RunningTotals *totals = running_totals(sequence);
  totals->thread_time = microseconds_to_ns(thread->reference_thread_time_us);
  totals->instructions = thread->reference_thread_instruction_count;
  return naming;
}

static void describe_counter(Store *store, const Descriptors__Counter *counter, Descriptor *track) {
  static const char *const UNITS[] = {NULL, "ns", "count", "bytes"};
  static const char *const BUILTIN_NAMES[] = {NULL, "thread_time", "thread_instruction_count"};
  size_t type = (size_t)counter->type, unit = (size_t)counter->unit;
  if (type && type < COUNT_OF(BUILTIN_NAMES)) {
    unit = type;
    if (!track->name) track->name = store_intern_string(store, BUILTIN_NAMES[type]);
  }
  track->kind = DESCRIBES_COUNTER;
  track->unit = unit && unit < COUNT_OF(UNITS)
                    ? store_intern_string(store, UNITS[unit])
                    : store_intern(store, BYTES_FIELD(counter, unit_name));
  track->multiplier = counter->unit_multiplier;
  track->is_incremental = counter->is_incremental;
}

static void describe_merging(Importer *importer, const Descriptors__Track *message,
                             Descriptor *track) {
  enum { BEHAVIOR_NONE = 2, BEHAVIOR_BY_KEY = 3 };
  if (message->sibling_merge_behavior == BEHAVIOR_NONE) track->merge = MERGE_NEVER;
  if (message->sibling_merge_behavior != BEHAVIOR_BY_KEY) return;
  Text key = BYTES_FIELD(message, sibling_merge_key);
  if (!key.data && message->has_sibling_merge_key_int) {
    key = text_of(arena_format(&importer->scratch, "\1%" PRIu64, message->sibling_merge_key_int));
  }
  track->merge = MERGE_BY_KEY;
  track->merge_key = store_intern(importer->store, key);
}

static Descriptor describe_track(Importer *importer, const Descriptors__Track *message) {
  Store *store = importer->store;
  Descriptor track = descriptor_blank(message->uuid);
  Text name = BYTES_FIELD(message, name);
  if (!name.data) name = BYTES_FIELD(message, static_name);
  if (!name.data) name = BYTES_FIELD(message, atrace_name);
  track.name = store_intern(store, name);
  track.description = store_intern(store, BYTES_FIELD(message, description));
  track.parent_uuid = message->parent_uuid;
  track.apart = message->disallow_merging_with_system_tracks;
  track.child_ordering = message->child_ordering;
  if (message->has_sibling_order_rank) track.sibling_rank = message->sibling_order_rank;
  describe_merging(importer, message, &track);
  if (message->thread || message->process) return track;
  if (message->has_state) track.kind = DESCRIBES_STATE;
  if (message->counter) describe_counter(store, message->counter, &track);
  return track;
}

static bool is_complete(const Descriptors__Track *message) {
  if (!message->has_uuid || (!message->uuid && message->parent_uuid)) return false;
  if (message->thread) return message->thread->has_pid && message->thread->has_tid;
  return !message->process || message->process->has_pid;
}

static bool read_track(Importer *importer, const Packet *packet, Naming *naming) {
  const Descriptors__Track *message =
      importer_unpack(importer, &descriptors__track__descriptor, packet->payload);
  if (!message) return false;
  if (!is_complete(message)) {
    stat_count(importer->store, STAT_track_descriptor_incomplete);
    return false;
  }
  if (message->thread) {
    const Descriptors__ChromeThread *chrome = message->chrome_thread;
    *naming =
        thread_naming(importer->store, packet, message->thread, chrome && chrome->is_sandboxed_tid);
    if (chrome && chrome->thread_type) naming->chrome_type = chrome->thread_type;
  } else if (message->process) {
    const Descriptors__ChromeProcess *chrome = message->chrome_process;
    *naming = process_naming(importer->store, message->process);
    if (chrome && chrome->process_type) naming->chrome_type = chrome->process_type;
  }
  Descriptor track = describe_track(importer, message);
  track.pid = naming->pid;
  track.tid = naming->tid;
  naming->track = descriptors_add(importer->trackers, &track);
  return naming->pid != NO_INT;
}

static bool read_process(Importer *importer, const Packet *packet, Naming *naming) {
  const Descriptors__Process *process =
      importer_unpack(importer, &descriptors__process__descriptor, packet->payload);
  if (process) *naming = process_naming(importer->store, process);
  return process;
}

static bool read_thread(Importer *importer, const Packet *packet, Naming *naming) {
  const Descriptors__Thread *thread =
      importer_unpack(importer, &descriptors__thread__descriptor, packet->payload);
  if (thread) *naming = thread_naming(importer->store, packet, thread, false);
  return thread;
}

static void read_descriptor(Importer *importer, const Packet *packet) {
  Naming naming = {.pid = NO_INT, .tid = NO_INT};
  bool names = packet->field == TRACK_DESCRIPTOR     ? read_track(importer, packet, &naming)
               : packet->field == PROCESS_DESCRIPTOR ? read_process(importer, packet, &naming)
                                                     : read_thread(importer, packet, &naming);
  if (!names) return;
  importer_queue(importer, packet, QUEUE_PACKETS, packet->ts, (Text){0},
                 (Text){(const char *)&naming, sizeof naming});
}

static void name_thread(Trackers *trackers, const Naming *naming, Id utid) {
  if (utid == NO_ID) utid = threads_bind(trackers, naming->tid, naming->pid);
  StringId type = store_intern_string(trackers->store, chrome_thread_name(naming->chrome_type));
  threads_name(trackers, utid, type, THREAD_NAME_LEGACY_EVENT);
  threads_name(trackers, utid, naming->name, THREAD_NAME_DESCRIPTOR);
}

static void name_process(Trackers *trackers, const Naming *naming, Id upid) {
  Store *store = trackers->store;
  if (upid == NO_ID) upid = processes_lookup(trackers, naming->pid);
  processes_name(trackers, upid, naming->name, PROCESS_NAME_DESCRIPTOR);
  processes_name(trackers, upid,
                 store_intern_string(store, chrome_process_name(naming->chrome_type)),
                 chrome_process_is_renderer(naming->chrome_type) ? PROCESS_NAME_CHROME_RENDERER
                                                                 : PROCESS_NAME_CHROME_TYPE);
  if (naming->start_ts > 0 && process_start_ts(store, upid) == NO_INT) {
    process_set_start_ts(store, upid, naming->start_ts);
  }
}

static void apply_descriptor(Importer *importer, const Item *item) {
  Naming naming;
  memcpy(&naming, item->note.data, sizeof naming);
  const Descriptor *track = naming.track;
  if (track && !descriptor_resolve(importer->trackers, track->uuid)) {
    stat_count(importer->store, STAT_track_event_invalid_track_hierarchy);
  }
  bool stands = track && track->pid == naming.pid && track->tid == naming.tid;
  if (naming.tid != NO_INT) {
    name_thread(importer->trackers, &naming, stands ? track->utid : NO_ID);
  } else {
    name_process(importer->trackers, &naming, stands ? track->upid : NO_ID);
  }
}

const PacketHandler track_descriptor_handler = {
    .fields = {TRACK_DESCRIPTOR, PROCESS_DESCRIPTOR, THREAD_DESCRIPTOR},
    .read = read_descriptor,
    .apply = apply_descriptor,
};
