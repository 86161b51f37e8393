// What the recorder writes about itself: clock snapshots, milestones and loss counts. These take
// effect as they are read.
#include <system.pb-c.h>

#include "importers/perfetto/reader.h"

enum { CLOCK_SNAPSHOT = 6, TRACE_STATS = 35, SERVICE_EVENT = 69, REMOTE_CLOCK_SYNC = 107 };

bool is_service_field(uint32_t field) {
  return field == CLOCK_SNAPSHOT || field == TRACE_STATS || field == SERVICE_EVENT ||
         field == REMOTE_CLOCK_SYNC;
}

// NO_INT if the snapshot lacks the clock.
static int64_t reading_in(const System__ClockSnapshot *snapshot, uint32_t id) {
  for (size_t i = 0; snapshot && i < snapshot->n_clocks; i++) {
    if (snapshot->clocks[i]->clock_id == id) return (int64_t)snapshot->clocks[i]->timestamp;
  }
  return NO_INT;
}

static void add_snapshot_rows(Reader *reader, const System__ClockSnapshot *snapshot,
                              const ClockReading *readings) {
  static const char *const names[] = {NULL,        "REALTIME",         "REALTIME_COARSE",
                                      "MONOTONIC", "MONOTONIC_COARSE", "MONOTONIC_RAW",
                                      "BOOTTIME"};
  Store *store = reader->importer.store;
  Id snapshot_id = reader->snapshot_count++;
  int64_t trace_reading = reading_in(snapshot, clocks_trace_clock(reader->clocks));
  for (size_t i = 0; i < snapshot->n_clocks; i++) {
    uint32_t id = snapshot->clocks[i]->clock_id;
    int64_t value = (int64_t)(readings[i].value * MAX(readings[i].multiplier, 1)), ts;
    // A clock that went backwards no longer converts, but the snapshot may say when it was.
    if (!clocks_convert(reader->clocks, readings[i].clock, value, &ts)) ts = trace_reading;
    if (ts == NO_INT) continue;
    Id row = clock_snapshot_add(store);
    clock_snapshot_set_ts(store, row, ts);
    clock_snapshot_set_clock_id(store, row, id);
    clock_snapshot_set_clock_name(
        store, row, store_intern_string(store, id < COUNT_OF(names) ? names[id] : NULL));
    clock_snapshot_set_clock_value(store, row, value);
    clock_snapshot_set_snapshot_id(store, row, snapshot_id);
    clock_snapshot_set_machine_id(store, row, reader->importer.trackers->machine);
  }
}

static void read_snapshot(Reader *reader, const Sequence *sequence, Text bytes) {
  Importer *importer = &reader->importer;
  const System__ClockSnapshot *snapshot =
      importer_unpack(importer, &system__clock_snapshot__descriptor, bytes);
  if (!snapshot) return;
  uint32_t primary = snapshot->primary_trace_clock;
  if (!primary && reading_in(snapshot, TRACE_CLOCK_BOOTTIME) != NO_INT)
    primary = TRACE_CLOCK_BOOTTIME;
  if (primary) {
    reader_machine(reader)->primary_clock = primary;
    if (!sequence->machine) clocks_set_trace_clock(reader->clocks, primary);
  }
  ClockReading *readings = arena_alloc(&importer->scratch, snapshot->n_clocks * sizeof *readings);
  for (size_t i = 0; i < snapshot->n_clocks; i++) {
    const System__ClockSnapshot__Clock *clock = snapshot->clocks[i];
    readings[i] = (ClockReading){reader_clock(reader, sequence, clock->clock_id), clock->timestamp,
                                 clock->unit_multiplier_ns, clock->is_incremental};
  }
  if (clocks_add_snapshot(reader->clocks, readings, snapshot->n_clocks)) {
    add_snapshot_rows(reader, snapshot, readings);
  } else {
    stat_count(importer->store, STAT_invalid_clock_snapshots);
  }
}

// The other machine reads its clock, the host reads its own, and so on in turn. Each reading of the
// host's is taken to lie midway between two of the other's.
static void read_remote_sync(Reader *reader, Id machine, Text bytes) {
  const System__RemoteClockSync *sync =
      importer_unpack(&reader->importer, &system__remote_clock_sync__descriptor, bytes);
  uint32_t id = clocks_trace_clock(reader->clocks);
  int64_t total = 0, rounds = 0;
  for (size_t i = 1; sync && i < sync->n_synced_clocks; i++) {
    int64_t before = reading_in(sync->synced_clocks[i - 1]->client_clocks, id);
    int64_t host = reading_in(sync->synced_clocks[i - 1]->host_clocks, id);
    int64_t after = reading_in(sync->synced_clocks[i]->client_clocks, id);
    if (before < 0 || host < 0 || after < before) continue;
    total = add_clamped(total, before + (after - before) / 2 - host);
    rounds++;
  }
  if (rounds && machine) clocks_set_lead(reader->clocks, machine, total / rounds);
}

static void read_service_event(Reader *reader, Text bytes, int64_t ts) {
  Trackers *trackers = reader->importer.trackers;
  const System__ServiceEvent *event =
      importer_unpack(&reader->importer, &system__service_event__descriptor, bytes);
  if (!event) return;
  // Of recordings that were joined, the earliest says which kernel events are stale.
  int64_t *started = &reader_machine(reader)->tracing_started;
  if (event->tracing_started && (!*started || ts < *started)) {
    *started = ts;
    metadata_set(trackers, "tracing_started_ns", value_int(ts));
  }
  if (event->all_data_sources_started) {
    metadata_set(trackers, "all_data_source_started_ns", value_int(ts));
  }
  if (event->all_data_sources_flushed) {
    metadata_append(trackers, "all_data_source_flushed_ns", value_int(ts));
  }
  if (event->tracing_disabled) metadata_set(trackers, "tracing_disabled_ns", value_int(ts));
}

static void set_buffer_stats(Store *store, int64_t index,
                             const System__TraceStats__Buffer *buffer) {
#define COPY(name) stat_set_at(store, STAT_traced_buf_##name, index, (int64_t)buffer->name)
  COPY(buffer_size);
  COPY(bytes_written);
  COPY(bytes_overwritten);
  COPY(bytes_read);
  COPY(padding_bytes_written);
  COPY(padding_bytes_cleared);
  COPY(chunks_written);
  COPY(chunks_rewritten);
  COPY(chunks_overwritten);
  COPY(chunks_discarded);
  COPY(chunks_read);
  COPY(chunks_committed_out_of_order);
  COPY(write_wrap_count);
  COPY(patches_succeeded);
  COPY(patches_failed);
  COPY(readaheads_succeeded);
  COPY(readaheads_failed);
  COPY(abi_violations);
  COPY(trace_writer_packet_loss);
#undef COPY
}

static void set_writer_stats(Reader *reader, const System__TraceStats *stats) {
  Store *store = reader->importer.store;
  for (size_t i = 0; i < stats->n_writer_stats; i++) {
    stat_set_at(store, STAT_traced_buf_sequence_packet_loss, stats->writer_stats[i]->buffer, 0);
    stat_set_at(store, STAT_traced_buf_incremental_sequences_dropped,
                stats->writer_stats[i]->buffer, 0);
  }
  for (size_t i = 0; i < stats->n_writer_stats; i++) {
    const System__TraceStats__Writer *writer = stats->writer_stats[i];
    const Sequence *sequence = sequences_find(
        &reader->sequences, reader->importer.trackers->machine, (uint32_t)writer->sequence_id);
    if (!sequence) continue;
    bool lost_all = sequence->needy_packets && sequence->skipped_packets == sequence->needy_packets;
    stat_add_at(store, STAT_traced_buf_sequence_packet_loss, writer->buffer, sequence->losses);
    stat_add_at(store, STAT_traced_buf_incremental_sequences_dropped, writer->buffer, lost_all);
  }
}

static void read_trace_stats(Reader *reader, Text bytes) {
  enum { FLUSH_SUCCEEDED = 1, FLUSH_FAILED = 2 };
  Store *store = reader->importer.store;
  const System__TraceStats *stats =
      importer_unpack(&reader->importer, &system__trace_stats__descriptor, bytes);
  if (!stats) return;
#define COPY(name) stat_set(store, STAT_traced_##name, (int64_t)stats->name)
  COPY(producers_connected);
  COPY(producers_seen);
  COPY(data_sources_registered);
  COPY(data_sources_seen);
  COPY(tracing_sessions);
  COPY(total_buffers);
  COPY(chunks_discarded);
  COPY(patches_discarded);
  COPY(flushes_requested);
  COPY(flushes_succeeded);
  COPY(flushes_failed);
#undef COPY
  stat_add(store, STAT_traced_final_flush_succeeded, stats->final_flush_outcome == FLUSH_SUCCEEDED);
  stat_add(store, STAT_traced_final_flush_failed, stats->final_flush_outcome == FLUSH_FAILED);
  for (size_t i = 0; i < stats->n_buffer_stats; i++) {
    set_buffer_stats(store, (int64_t)i, stats->buffer_stats[i]);
  }
  set_writer_stats(reader, stats);
}

void read_service_field(Reader *reader, Sequence *sequence, const Field *field, uint32_t clock_id,
                        int64_t timestamp) {
  if (field->number == CLOCK_SNAPSHOT) {
    read_snapshot(reader, sequence, field->bytes);
  } else if (field->number == TRACE_STATS) {
    read_trace_stats(reader, field->bytes);
  } else if (field->number == REMOTE_CLOCK_SYNC) {
    read_remote_sync(reader, sequence->machine, field->bytes);
  } else {
    int64_t ts = timestamp == NO_INT ? 0 : timestamp;
    Clock *clock = reader_clock(reader, sequence, clock_id ? clock_id : TRACE_CLOCK_BOOTTIME);
    clocks_convert(reader->clocks, clock, ts, &ts);
    read_service_event(reader, field->bytes, ts);
  }
  arena_reset(&reader->importer.scratch);
}
