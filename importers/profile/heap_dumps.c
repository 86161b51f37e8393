// heapprofd's dumps. One may span several packets, and use callstacks that its later ones define.
#include "importers/profile/callstacks.h"
#include "importers/profile/heap_totals.h"
#include "importers/profile/profile.h"
#include "importers/trackers/process.h"

enum { CLIENT_ERROR_HIT_TIMEOUT = 1 };

// One sequence of ProfilePackets.
typedef struct {
  HeapTotals *totals;
  const Generation *generation;  // Of the last packet.
  uint64_t next_index;
  DumpStacks *earlier_stacks;  // Of the last dump that was finished.
  // The dump that is still open.
  DumpStacks *stacks;  // NULL if none is.
  Map open_rows;       // pair_key(upid, heap name) to its latest row of heap_profile.
  VEC(HeapSample) samples;
} Profiler;

typedef struct {
  VEC(Profiler) profilers;
  Map indexes;    // By pair_key(machine, sequence id).
  Map heaps;      // pair_key(upid, heap name) to an index in `rows`.
  VEC(Map) rows;  // By time, the rows of heap_profile.
} HeapDumps;

static void free_heap_dumps(void *state) {
  HeapDumps *dumps = state;
  VEC_EACH (profiler, &dumps->profilers) {
    heap_totals_free(profiler->totals);
    dump_stacks_free(profiler->earlier_stacks);
    dump_stacks_free(profiler->stacks);
    map_free(&profiler->open_rows);
    vec_free(&profiler->samples);
  }
  VEC_EACH (rows, &dumps->rows) map_free(rows);
  vec_free(&dumps->profilers);
  map_free(&dumps->indexes);
  map_free(&dumps->heaps);
  vec_free(&dumps->rows);
}

static HeapDumps *heap_dumps(Importer *importer) {
  static const StateSpec spec = {sizeof(HeapDumps), free_heap_dumps};
  return states_get(&importer->states, &spec);
}

static Profiler *find_profiler(HeapDumps *dumps, const Sequence *sequence) {
  size_t index =
      *map_slot(&dumps->indexes, pair_key(sequence->machine, sequence->id), dumps->profilers.count);
  if (index == dumps->profilers.count)
    vec_push(&dumps->profilers, (Profiler){.totals = heap_totals_new()});
  return &dumps->profilers.items[index];
}

static uint64_t heap_of(const Store *store, Id row) {
  return pair_key(heap_profile_upid(store, row), heap_profile_heap_name(store, row));
}

static void add_row(Importer *importer, const Profile__ProcessHeapSamples *entry, Id upid,
                    StringId heap, int64_t end) {
  Store *store = importer->store;
  int64_t start = entry->has_start_timestamp ? entry->start_timestamp : entry->timestamp;
  importer_trace_time(importer, TRACE_CLOCK_MONOTONIC_COARSE, start, &start);
  Id row = heap_profile_add(store);
  heap_profile_set_ts(store, row, CLAMP(start, -INT64_MAX, end));
  heap_profile_set_ts_end(store, row, end);
  heap_profile_set_dur(store, row, subtract_clamped(end, heap_profile_ts(store, row)));
  heap_profile_set_upid(store, row, upid);
  heap_profile_set_heap_name(store, row, heap);
  heap_profile_set_at_max(store, row, false);
  heap_profile_set_incomplete(store, row, false);
}

// The row of heap_profile, which every packet of a dump describes again.
static Id find_row(Importer *importer, const Profile__ProcessHeapSamples *entry) {
  Store *store = importer->store;
  HeapDumps *dumps = heap_dumps(importer);
  Id upid = processes_lookup(importer->trackers, (uint32_t)entry->pid);
  StringId heap =
      entry->heap_name.len ? store_intern(store, text_of_binary(entry->heap_name)) : NO_STRING;
  int64_t end = entry->timestamp;
  bool converted = importer_trace_time(importer, TRACE_CLOCK_MONOTONIC_COARSE, end, &end);
  end = MAX(end, -INT64_MAX);

  size_t index = *map_slot(&dumps->heaps, pair_key(upid, heap), dumps->rows.count);
  if (index == dumps->rows.count) vec_push(&dumps->rows, (Map){0});
  Id row = (Id)*map_slot(&dumps->rows.items[index], (uint64_t)end, heap_profile_rows(store));
  if (row == heap_profile_rows(store)) {
    add_row(importer, entry, upid, heap, end);
    if (!converted) stat_count(store, STAT_heapprofd_unconverted_timestamp);
  }
  if (entry->sampling_interval_bytes > 0) {
    heap_profile_set_sampling_interval(store, row, entry->sampling_interval_bytes);
  }
  return row;
}

static void record_flags(Store *store, const Profile__ProcessHeapSamples *entry, int64_t ts) {
  int64_t pid = (uint32_t)entry->pid;
  const struct {
    Stat stat;
    bool raised;
  } flags[] = {
      {STAT_heapprofd_buffer_overran,
       entry->buffer_overran || entry->client_error == CLIENT_ERROR_HIT_TIMEOUT},
      {STAT_heapprofd_buffer_corrupted, entry->buffer_corrupted},
      {STAT_heapprofd_client_disconnected, entry->disconnected},
      {STAT_heapprofd_rejected_concurrent, entry->rejected_concurrent},
      {STAT_heapprofd_hit_guardrail, entry->hit_guardrail},
  };
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    if (flags[i].raised) stat_add_at(store, flags[i].stat, pid, 1);
  }
  if (entry->client_error)
    stat_set_at(store, STAT_heapprofd_client_error, pid, entry->client_error);
  if (entry->orig_sampling_interval_bytes) {
    stat_set_at(
        store, STAT_heapprofd_sampling_interval_adjusted, pid,
        subtract_clamped(entry->sampling_interval_bytes, entry->orig_sampling_interval_bytes));
  }
  stat_set_at(store, STAT_heapprofd_last_profile_timestamp, pid, ts);
  if (!entry->stats) return;
  // These are totals since profiling began.
  stat_set_at(store, STAT_heapprofd_unwind_samples, pid, entry->stats->heap_samples);
  stat_set_at(store, STAT_heapprofd_unwind_time_us, pid, entry->stats->total_unwinding_time_us);
  stat_set_at(store, STAT_heapprofd_client_spinlock_blocked, pid,
              entry->stats->client_spinlock_blocked_us);
}

// False if the message is damaged.
static bool decode_sample(Text message, bool counts_at_max, HeapSample *sample) {
  enum { CALLSTACK = 1, ALLOCATED, FREED, ALLOC_COUNT = 5, FREE_COUNT, MAX_SIZE = 8, MAX_COUNT };
  int64_t values[MAX_COUNT + 1] = {0};
  Wire wire = wire_of(message);
  for (Field field; wire_next(&wire, &field);) {
    if (field.number < COUNT_OF(values)) values[field.number] = (int64_t)field.value;
    sample->at_max |= field.number == MAX_SIZE;
  }
  sample->callstack_id = (uint64_t)values[CALLSTACK];
  if (sample->at_max) {
    sample->allocated = (Amount){counts_at_max ? values[MAX_COUNT] : 0, values[MAX_SIZE]};
  } else {
    sample->allocated = (Amount){values[ALLOC_COUNT], values[ALLOCATED]};
    sample->freed = (Amount){values[FREE_COUNT], values[FREED]};
  }
  return wire_done(wire);
}

static void hold_samples(Profiler *profiler, Store *store, const Profile__ProcessHeapSamples *entry,
                         Id row, Generation *generation) {
  // Producers from before this field got the count at the maximum wrong.
  bool counts_at_max = entry->orig_sampling_interval_bytes > 0;
  for (size_t i = 0; i < entry->n_samples; i++) {
    HeapSample sample = {.generation = generation, .dump = row};
    if (!decode_sample(text_of_binary(entry->samples[i]), counts_at_max, &sample)) {
      stat_count(store, STAT_malformed_packet);
      continue;
    }
    if (sample.at_max) heap_profile_set_at_max(store, row, true);
    vec_push(&profiler->samples, sample);
  }
}

static Id find_callsite(Importer *importer, const Profiler *profiler, const HeapSample *sample) {
  const Store *store = importer->store;
  Id callsite = dump_callsite(profiler->stacks, sample->callstack_id);
  // A dump defines its stacks last, so they go with a lost packet. Live stacks keep their ids.
  if (callsite == NO_ID && profiler->earlier_stacks &&
      heap_profile_incomplete(store, sample->dump)) {
    callsite = dump_callsite(profiler->earlier_stacks, sample->callstack_id);
  }
  if (callsite != NO_ID || progress_cancelled(importer->progress)) return callsite;
  InternedStacks *stacks =
      interned_stacks(sample->generation, heap_profile_upid(store, sample->dump));
  return interned_callsite(importer, stacks, sample->callstack_id);
}

static void close_dump(Importer *importer, Profiler *profiler, bool finished) {
  dump_stacks_resolve(profiler->stacks, importer);
  VEC_EACH (sample, &profiler->samples)
    sample->callsite = find_callsite(importer, profiler, sample);
  heap_totals_apply(profiler->totals, importer->store, profiler->samples.items,
                    profiler->samples.count);
  profiler->samples.count = 0;
  map_free(&profiler->open_rows);
  dump_stacks_free(finished ? profiler->earlier_stacks : profiler->stacks);
  if (finished) profiler->earlier_stacks = profiler->stacks;
  profiler->stacks = NULL;
}

static void flag_open_rows(Store *store, const Profiler *profiler) {
  MAP_EACH (entry, &profiler->open_rows) heap_profile_set_incomplete(store, (Id)entry->value, true);
}

static void close_unfinished_dump(Importer *importer, Profiler *profiler) {
  stat_count(importer->store, STAT_heapprofd_non_finalized_profile);
  flag_open_rows(importer->store, profiler);
  close_dump(importer, profiler, false);
}

// Whether packets are missing before this one. The count may begin again at a clear.
static bool follows_gap(Profiler *profiler, const Profile__ProfilePacket *packet,
                        const Generation *generation) {
  bool restarted = !packet->index && generation != profiler->generation;
  bool gap = packet->has_index && packet->index != profiler->next_index && !restarted;
  profiler->next_index = packet->index + 1;
  profiler->generation = generation;
  return gap;
}

// A later dump of a heap shows that the open one will get no more packets.
static bool starts_new_dump(const Profiler *profiler, const Store *store, const Id *rows,
                            size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (map_get(&profiler->open_rows, heap_of(store, rows[i]), rows[i]) != rows[i]) return true;
  }
  return false;
}

void heap_packet_apply(Importer *importer, const Item *item) {
  Store *store = importer->store;
  const Profile__ProfilePacket *packet =
      importer_unpack(importer, &profile__profile_packet__descriptor, item->payload);
  if (!packet) return;
  Profiler *profiler = find_profiler(heap_dumps(importer), item->state->sequence);
  size_t count = packet->n_process_dumps;
  Id *rows = arena_alloc(&importer->scratch, count * sizeof *rows);
  for (size_t i = 0; i < count; i++) rows[i] = find_row(importer, packet->process_dumps[i]);

  if (follows_gap(profiler, packet, item->state->generation)) {
    stat_count(store, STAT_heapprofd_missing_packet);
    flag_open_rows(store, profiler);
    if (starts_new_dump(profiler, store, rows, count)) close_unfinished_dump(importer, profiler);
  }
  if (!profiler->stacks) profiler->stacks = dump_stacks_new();
  dump_stacks_add(profiler->stacks, store, packet);
  for (size_t i = 0; i < count; i++) {
    map_put(&profiler->open_rows, heap_of(store, rows[i]), rows[i]);
    record_flags(store, packet->process_dumps[i], heap_profile_ts_end(store, rows[i]));
    hold_samples(profiler, store, packet->process_dumps[i], rows[i], item->state->generation);
  }
  if (!packet->continued) close_dump(importer, profiler, true);
}

void heap_dumps_finish(Importer *importer) {
  VEC_EACH (profiler, &heap_dumps(importer)->profilers) {
    if (profiler->stacks) close_unfinished_dump(importer, profiler);
  }
}
