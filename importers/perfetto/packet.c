// One TracePacket: what it does to its sequence, what its time is, and who takes its payload.
#include "importers/perfetto/packet_shape.h"
#include "importers/perfetto/reader.h"

enum {
  TRUSTED_UID = 3,
  TIMESTAMP = 8,
  SEQUENCE_ID = 10,
  INTERNED_DATA = 12,
  SEQUENCE_FLAGS = 13,
  SYNC_MARKER = 36,
  STATE_CLEARED = 41,
  PREVIOUS_DROPPED = 42,
  CLOCK_ID = 58,
  DEFAULTS = 59,
  TRUSTED_PID = 79,
  FIRST_ON_SEQUENCE = 87,
  MACHINE_ID = 98,
};

enum { FLAG_CLEARED = 1, FLAG_NEEDS_STATE = 2 };

// Interned data above this size is read where it lies. The rest is copied, or each look-up would
// bring back pages that were let go.
enum { LARGEST_COPIED = 16 << 10, MAX_PAYLOADS = 4 };

typedef struct {
  uint64_t timestamp;
  Text interned, defaults;
  uint32_t sequence, flags, clock, machine;
  uint32_t payload_count;
  bool has_timestamp, dropped;
} Header;

// A packet should have one payload, but some writers put a descriptor beside an event.
static bool split_packet(Text bytes, Header *header, Field payloads[MAX_PAYLOADS]) {
  Wire wire = wire_of(bytes);
  for (Field field; wire_next(&wire, &field);) {
    switch (field.number) {
      case TIMESTAMP:
        header->timestamp = field.value;
        header->has_timestamp = true;
        break;
      case SEQUENCE_ID: header->sequence = (uint32_t)field.value; break;
      case SEQUENCE_FLAGS: header->flags |= (uint32_t)field.value; break;
      case STATE_CLEARED: header->flags |= field.value ? FLAG_CLEARED : 0; break;
      case PREVIOUS_DROPPED: header->dropped = field.value; break;
      case CLOCK_ID: header->clock = (uint32_t)field.value; break;
      case MACHINE_ID: header->machine = (uint32_t)field.value; break;
      case INTERNED_DATA: header->interned = field.bytes; break;
      case DEFAULTS: header->defaults = field.bytes; break;
      case PACKET_DEFLATED:
      case PACKET_ZSTD:
        if (field.bytes.length) return false;  // Compressed packets inside compressed packets.
        break;
      case TRUSTED_UID:
      case TRUSTED_PID:
      case FIRST_ON_SEQUENCE:
      case SYNC_MARKER: break;
      default:
        if (header->payload_count == MAX_PAYLOADS) return false;
        payloads[header->payload_count++] = field;
    }
  }
  return wire_done(wire);
}

static bool select_machine(Reader *reader, uint32_t id) {
  Trackers *trackers = reader->importer.trackers;
  Id machine = id ? map_get_id(&reader->machine_of_id, id) : 0;
  if (machine == NO_ID) {
    if (reader->machines.count == MAX_MACHINES) return false;
    machine = trackers_add_machine(trackers);
    map_put(&reader->machine_of_id, id, machine);
    vec_push(&reader->machines, (Machine){0});
  }
  trackers->machine = machine;
  return true;
}

static void read_interned_data(Reader *reader, Sequence *sequence, Text bytes) {
  Store *store = reader->importer.store;
  if (!sequence->valid) {
    stat_count(store, STAT_interned_data_skipped_incremental_state_invalid);
    return;
  }
  if (bytes.length <= LARGEST_COPIED) bytes.data = arena_copy(&reader->sequences.arena, bytes);
  if (!sequence_intern(sequence, bytes)) stat_count(store, STAT_interned_data_tokenizer_errors);
}

static Sequence *update_sequence(Reader *reader, const Header *header) {
  Sequences *sequences = &reader->sequences;
  Id machine = reader->importer.trackers->machine;
  Sequence *sequence = sequences_find(sequences, machine, header->sequence);
  if (!sequence) sequence = sequences_add(sequences, machine, header->sequence);
  sequence->losses += header->dropped && sequence->started;
  sequence->started = true;
  if (header->flags & FLAG_CLEARED) {
    sequence_clear(sequences, sequence);
  } else if (header->dropped) {
    sequence_lose_packets(sequence);
  }
  if (header->defaults.data) sequence_set_defaults(sequences, sequence, header->defaults);
  if (header->interned.data) read_interned_data(reader, sequence, header->interned);
  return sequence;
}

static bool has_needed_state(Reader *reader, Sequence *sequence, const Header *header) {
  if (!(header->flags & FLAG_NEEDS_STATE)) return true;
  sequence->needy_packets++;
  if (sequence->valid) return true;
  sequence->skipped_packets++;
  stat_count(reader->importer.store, STAT_packet_skipped_seq_needs_incremental_state_invalid);
  return false;
}

static void dispatch(Reader *reader, const Packet *packet) {
  Importer *importer = &reader->importer;
  const PacketHandler *handler =
      packet->field < PACKET_FIELD_LIMIT ? reader->handlers[packet->field] : NULL;
  if (!handler) {
    stat_add_at(importer->store, STAT_packet_type_not_imported, packet->field, 1);
  } else if (!packet->payload.data) {
    stat_count(importer->store, STAT_malformed_packet);
  } else if (handler->read) {
    handler->read(importer, packet);
    if (importer->scratch.chunk) arena_reset(&importer->scratch);
  } else {
    importer_queue(importer, packet, QUEUE_PACKETS, packet->ts, packet->payload, (Text){0});
  }
}

// NULL if the packet's timestamp needs no converting.
static Clock *clock_of(Reader *reader, const Header *header, SequenceState *state) {
  uint32_t id = header->clock ? header->clock : state->default_clock;
  if (!id) id = reader_machine(reader)->primary_clock;
  if (!id || !header->has_timestamp) return NULL;
  Sequence *sequence = state->sequence;
  if (sequence->clock_id != id) sequence->clock = reader_clock(reader, sequence, id);
  sequence->clock_id = id;
  return sequence->clock;
}

static void read_payloads(Reader *reader, const Header *header, const Field *payloads,
                          SequenceState *state) {
  int64_t ts = header->has_timestamp ? (int64_t)header->timestamp : reader->latest_ts;
  Clock *clock = clock_of(reader, header, state);
  int64_t reading = clock ? clock_take_reading(clock, header->timestamp) : 0;
  bool has_time = !clock || clocks_convert(reader->clocks, clock, reading, &ts);
  if (has_time) reader->latest_ts = MAX(reader->latest_ts, ts);
  for (size_t i = 0; i < header->payload_count; i++) {
    Packet packet = {payloads[i].number, payloads[i].bytes, ts, header->has_timestamp, state};
    if (has_time) {
      dispatch(reader, &packet);
    } else {
      vec_push(&reader->deferred, (DeferredPacket){packet, reader->chunk, clock, header->timestamp,
                                                   clock_is_described(clock) ? reading : NO_INT});
    }
  }
}

void read_packet(Reader *reader, Text bytes) {
  Header header = {0};
  Field payloads[MAX_PAYLOADS];
  if (!bytes.length) return;
  if (!split_packet(bytes, &header, payloads) || !select_machine(reader, header.machine)) {
    reader_note_damage(reader, STAT_malformed_packet, bytes.data);
    return;
  }
  reader->packet_count++;
  Sequence *sequence = update_sequence(reader, &header);

  uint32_t count = header.payload_count;
  header.payload_count = 0;
  for (size_t i = 0; i < count; i++) {
    if (is_service_field(payloads[i].number)) {
      int64_t timestamp = header.has_timestamp ? (int64_t)header.timestamp : NO_INT;
      read_service_field(reader, sequence, &payloads[i], header.clock, timestamp);
    } else {
      payloads[header.payload_count++] = payloads[i];
    }
  }
  if ((count && !header.payload_count) || !has_needed_state(reader, sequence, &header)) return;
  read_payloads(reader, &header, payloads, sequence->current);
}

void read_deferred_packets(Reader *reader) {
  VEC_EACH (deferred, &reader->deferred) {
    reader->chunk = deferred->chunk;
    reader->importer.trackers->machine = deferred->packet.state->sequence->machine;
    if (deferred->reading == NO_INT) {
      deferred->reading = clock_take_reading(deferred->clock, deferred->timestamp);
    }
    if (clocks_convert(reader->clocks, deferred->clock, deferred->reading, &deferred->packet.ts)) {
      dispatch(reader, &deferred->packet);
    } else {
      stat_count(reader->importer.store, STAT_clock_sync_failure);
    }
  }
  vec_free(&reader->deferred);
}
