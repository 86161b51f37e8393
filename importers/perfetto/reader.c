#include "importers/perfetto/reader.h"

#include "importers/perfetto/packet_shape.h"

#define HANDLER(name) extern const PacketHandler name;
#include <handler_list.inc>
#undef HANDLER

static const PacketHandler *const handlers[] = {
#define HANDLER(name) &(name),
#include <handler_list.inc>  // NOLINT(readability-duplicate-include): a list, expanded twice.
#undef HANDLER
};

static void register_handler(Reader *reader, const PacketHandler *handler) {
  for (size_t i = 0; i < COUNT_OF(handler->fields) && handler->fields[i]; i++) {
    uint32_t field = handler->fields[i];
    if (field >= PACKET_FIELD_LIMIT || reader->handlers[field])
      die("a packet handler is misplaced");
    reader->handlers[field] = handler;
  }
}

Reader *reader_new(Store *store, Progress *progress, const PacketHandler *only) {
  Reader *reader = NEW(Reader);
  reader->importer = (Importer){store, trackers_new(store), progress, .reader = reader};
  reader->clocks = clocks_new();
  for (size_t i = 0; i < COUNT_OF(handlers); i++) {
    if (!only || handlers[i] == only) register_handler(reader, handlers[i]);
  }
  for (size_t i = 0; i < ITEM_QUEUE_COUNT; i++) queues_add(&reader->queues, QUEUE_OF_ITEMS, 0, 0);
  vec_push(&reader->machines, (Machine){0});
  return reader;
}

void reader_place_damage(Reader *reader, Stat stat, const void *at) {
  enum { MOST_SEARCHES = 1024 };  // Only the first place is shown, and each search is linear.
  if (reader->searches++ >= MOST_SEARCHES) return;
  for (size_t i = reader->places.count; i--;) {
    const Piece *place = &reader->places.items[i];
    uintptr_t within = (uintptr_t)at - (uintptr_t)place->bytes.data;
    if (within >= place->bytes.length) continue;
    damage_place(reader->importer.store, stat, place->offset + (place->is_run ? 0 : within));
    return;
  }
}

void reader_note_damage(Reader *reader, Stat stat, const void *at) {
  stat_count(reader->importer.store, stat);
  reader_place_damage(reader, stat, at);
}

static size_t add_chunk(Reader *reader, Text bytes) {
  vec_push(&reader->chunks, (Chunk){bytes, INT64_MAX, -1});
  return reader->chunk = reader->chunks.count - 1;
}

static void read_run(Reader *reader, Piece piece) {
  Text run = piece.bytes = parcels_unpack(reader->parcels, piece);
  vec_push(&reader->places, piece);
  size_t outer = reader->chunk;
  add_chunk(reader, run);
  Wire wire = wire_of(run);
  for (Field field; wire_next(&wire, &field);) {
    if (field.number == TRACE_PACKET) read_packet(reader, field.bytes);
  }
  if (!wire_done(wire)) damage_note(reader->importer.store, STAT_malformed_packet, piece.offset);
  trace_file_release(run);
  reader->chunk = outer;
}

static void read_parcel(Reader *reader, const Parcel *parcel) {
  add_chunk(reader, parcel->window);
  vec_push(&reader->places, (Piece){parcel->window, .offset = parcel->offset});
  VEC_EACH (piece, &parcel->pieces) {
    if (piece->is_run) {
      read_run(reader, *piece);
    } else {
      read_packet(reader, piece->bytes);
    }
  }
  trace_file_release(parcel->window);
}

static int compare_chunks(const void *a, const void *b) {
  return COMPARE(((const Chunk *)a)->needed_from, ((const Chunk *)b)->needed_from);
}

bool reader_check(Reader *reader, Error *error) {
  return parcels_check(reader->parcels, error) &&
         (!progress_cancelled(reader->importer.progress) || FAIL(error, "cancelled"));
}

bool reader_read(Reader *reader, const Input *input, Error *error) {
  Progress *progress = reader->importer.progress;
  reader->parcels = parcels_open(input, reader->importer.store, error);
  if (!reader->parcels) return false;
  for (const Parcel *parcel;
       !progress_cancelled(progress) && (parcel = parcels_next(reader->parcels));) {
    read_parcel(reader, parcel);
    progress_report(progress, (uint64_t)parcel->position * READ_PERMILLE,
                    (uint64_t)input->file.size * 1000);
  }
  if (!reader_check(reader, error)) return false;
  if (!reader->packet_count) {
    return FAIL(error, "not a Perfetto trace, or one that is damaged or cut short at its start");
  }
  read_deferred_packets(reader);
  vec_sort(&reader->chunks, compare_chunks);
  return true;
}

void reader_finish(Reader *reader) {
  Importer *importer = &reader->importer;
  for (size_t i = 0; i < COUNT_OF(handlers); i++) {
    importer->trackers->machine = 0;
    if (handlers[i]->finish) handlers[i]->finish(importer);
    arena_reset(&importer->scratch);
  }
  trackers_finish(importer->trackers);
}

void reader_free(Reader *reader) {
  sequences_free(&reader->sequences);
  states_free(&reader->importer.states);
  trackers_free(reader->importer.trackers);
  arena_free(&reader->importer.scratch);
  clocks_free(reader->clocks);
  queues_free(&reader->queues);
  parcels_close(reader->parcels);
  VEC_EACH (machine, &reader->machines) {
    for (size_t i = 0; i < COUNT_OF(machine->cpu_queues); i++) vec_free(&machine->cpu_queues[i]);
  }
  vec_free(&reader->places);
  vec_free(&reader->chunks);
  vec_free(&reader->machines);
  vec_free(&reader->deferred);
  map_free(&reader->machine_of_id);
  free(reader);
}

// Where writers flush late, as Chrome's idle threads do, a few packets keep most chunks needed. So
// once many are, all are let go now and then, and what is still read comes back.
static void release_chunks(Reader *reader, int64_t ts, uint64_t done) {
  enum { FEW_BYTES = 8 << 20, EVENTS_BETWEEN_TRIMS = 1 << 15, EVENTS_FOR_EACH_CHUNK = 16 };
  Chunk *chunks = reader->chunks.items;
  while (reader->begun_chunks < reader->chunks.count &&
         chunks[reader->begun_chunks].needed_from <= ts) {
    chunks[reader->live_chunks++] = chunks[reader->begun_chunks++];
  }
  size_t live = 0, bytes = 0;
  for (size_t i = 0; i < reader->live_chunks; i++) {
    if (chunks[i].needed_until < ts) {
      trace_file_release(chunks[i].bytes);
    } else {
      bytes += chunks[i].bytes.length;
      chunks[live++] = chunks[i];
    }
  }
  reader->live_chunks = live;
  reader->next_look = done + live * EVENTS_FOR_EACH_CHUNK;
  if (bytes <= FEW_BYTES || done < reader->next_trim) return;
  for (size_t i = 0; i < live; i++) trace_file_release(chunks[i].bytes);
  reader->next_trim = done + EVENTS_BETWEEN_TRIMS;
}

void reader_passed(Reader *reader, int64_t ts, uint64_t done) {
  if (done >= reader->next_look) release_chunks(reader, ts, done);
  uint64_t total = reader->queues.event_count;
  progress_report(reader->importer.progress, total * READ_PERMILLE + done * (1000 - READ_PERMILLE),
                  total * 1000);
}

void reader_queue(Reader *reader, Id queue, const Entry *entry, int64_t last_ts) {
  Text spilled = queues_push(&reader->queues, queue, entry, last_ts);
  if (spilled.length) {
    const Queue *source = &reader->queues.queues.items[queue];
    vec_push(&reader->chunks, (Chunk){spilled, source->least_ts, source->greatest_ts});
  }
  reader->latest_ts = MAX(reader->latest_ts, last_ts);
  Chunk *chunk = &reader->chunks.items[reader->chunk];
  if (!entry->payload.length) return;
  chunk->needed_from = MIN(chunk->needed_from, entry->ts);
  chunk->needed_until = MAX(chunk->needed_until, last_ts);
}

void importer_queue(Importer *importer, const Packet *packet, ItemQueue queue, int64_t ts,
                    Text payload, Text note) {
  if (ts < 0) {
    stat_count(importer->store, STAT_trace_sorter_negative_timestamp_dropped);
    return;
  }
  Entry entry = {ts, payload, note, packet->state->index, packet->field};
  reader_queue(importer->reader, queue, &entry, ts);
}

void importer_note_malformed(Importer *importer, Text payload) {
  reader_note_damage(importer->reader, STAT_malformed_packet, payload.data);
}

void *importer_unpack(Importer *importer, const ProtobufCMessageDescriptor *descriptor,
                      Text bytes) {
  void *message = unpack_message(&importer->scratch, descriptor, bytes);
  if (!message) importer_note_malformed(importer, bytes);
  return message;
}

bool importer_trace_time(Importer *importer, BuiltinClock clock, int64_t reading, int64_t *ts) {
  Clocks *clocks = importer->reader->clocks;
  return clocks_convert(clocks, clocks_get(clocks, importer->trackers->machine, 0, clock), reading,
                        ts);
}
