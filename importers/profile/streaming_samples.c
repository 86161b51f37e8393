// Samples that a process takes of its own threads, as Chrome does. A packet holds many, each timed
// from the one before.
#include "importers/profile/callstacks.h"
#include "importers/profile/profile.h"
#include "importers/trackers/process.h"

typedef struct {
  uint64_t callstack_iid;
  int64_t pid, tid, priority;
} Sample;

static int64_t from_microseconds(int64_t us) {
  return CLAMP(us, -INT64_MAX / 1000, INT64_MAX / 1000) * 1000;
}

void streaming_samples_read(Importer *importer, const Packet *packet) {
  const Profile__StreamingProfilePacket *samples =
      importer_unpack(importer, &profile__streaming_profile_packet__descriptor, packet->payload);
  if (!samples) return;
  const Generation *generation = packet->state->generation;
  int64_t *running = &packet->state->sequence->running_ts;
  // With no running time, the packet's own is the nearest there is.
  int64_t ts = *running == NO_INT ? packet->ts : *running;
  if (*running != NO_INT) importer_trace_time(importer, TRACE_CLOCK_MONOTONIC, ts, &ts);

  size_t queued = 0;
  for (size_t i = 0; i < samples->n_timestamp_delta_us; i++) {
    int64_t delta = from_microseconds(samples->timestamp_delta_us[i]);
    if (*running != NO_INT) *running = add_clamped(*running, delta);
    ts = add_clamped(ts, delta);
    if (i >= samples->n_callstack_iid || ts == INT64_MAX) continue;
    Sample sample = {samples->callstack_iid[i], generation->pid, generation->tid,
                     samples->process_priority};
    importer_queue(importer, packet, QUEUE_SAMPLES, ts, (Text){0},
                   (Text){(const char *)&sample, sizeof sample});
    queued++;
  }
  stat_add(importer->store, STAT_stackprofile_parser_error,
           (int64_t)(samples->n_callstack_iid - queued));
}

void streaming_sample_apply(Importer *importer, const Item *item) {
  Store *store = importer->store;
  Sample sample;
  memcpy(&sample, item->note.data, sizeof sample);
  Id utid = threads_bind(importer->trackers, sample.tid, sample.pid);
  InternedStacks *stacks = interned_stacks(item->state->generation, thread_upid(store, utid));
  Id callsite = interned_callsite(importer, stacks, sample.callstack_iid);
  if (callsite == NO_ID) return;
  Id row = cpu_profile_stack_sample_add(store);
  cpu_profile_stack_sample_set_ts(store, row, item->ts);
  cpu_profile_stack_sample_set_callsite_id(store, row, callsite);
  cpu_profile_stack_sample_set_utid(store, row, utid);
  cpu_profile_stack_sample_set_process_priority(store, row, sample.priority);
}
