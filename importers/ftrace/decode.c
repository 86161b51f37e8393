#include "importers/ftrace/decode.h"

#include "importers/ftrace/tokens.h"

struct Decoder {
  Tokens tokens;
};

Decoder *decoder_new(void) { return NEW(Decoder); }

void decoder_free(Decoder *decoder) {
  vec_free(&decoder->tokens.new_names);
  free(decoder);
}

void decoder_take_names(Decoder *decoder, NewNames *names) {
  NewNames spare = *names;
  *names = decoder->tokens.new_names;
  decoder->tokens.new_names = spare;
  decoder->tokens.new_names.count = 0;
}

static Text marker_line(Text payload) {
  enum { BUF = 2 };
  Field line;
  return wire_find(payload, BUF, &line) ? line.bytes : (Text){0};
}

// Takes a varint field of up to eight bytes with one load, which may reach past the message up to
// `limit`. False for any other field.
static inline bool next_short_varint(Wire *wire, const uint8_t *limit, Field *field) {
  if (limit - wire->at < 8) return false;
  uint64_t word = wire_word(wire->at), stops = ~word & 0x8080808080808000;
  if (word & 0x87 || !stops) return false;
  *field = (Field){(uint8_t)word >> 3, WIRE_VARINT,
                   .value = wire_gather((word & (stops ^ (stops - 1))) >> 8)};
  wire->at += __builtin_ctzll(stops) / 8 + 1;
  return true;
}

static void decode_fields(Decoder *decoder, Text payload, const uint8_t *limit, uint32_t count,
                          Event *event) {
  memset(event->values, 0, MAX_VALUES * sizeof *event->values);
  unsigned present = 0;
  Wire wire = wire_of(payload);
  Field field;
  while (wire.at < wire.end &&
         (next_short_varint(&wire, limit, &field) || wire_next(&wire, &field))) {
    uint32_t index = field.number - 1;
    if (index >= count) continue;
    present |= 1u << index;
    event->values[index] =
        field.type == WIRE_BYTES ? token_of(&decoder->tokens, field.bytes, false) : field.value;
  }
  event->count = (uint8_t)count;
  event->present = (uint8_t)present;
  if (!wire_done(wire)) event->type = EVENT_DAMAGED;
}

static void decode_full(Decoder *decoder, const FtraceCursor *cursor, Event *event) {
  static const uint8_t value_counts[EVENT_FIRST_UNKNOWN] = {
#define COUNT(name, count) [EVENT_##name] = (count),
      APPLIED_EVENTS(COUNT)};
  FullEvent full = ftrace_event_split(cursor->body, cursor->rest.end);
  event->tid = full.tid;
  event->type = (uint16_t)full.number;
  event->count = 0;
  if (!event_is_whole(full.number, full.has_tid)) {
    event->type = EVENT_DAMAGED;
  } else if (full.number == EVENT_print) {
    tokens_set_marker(&decoder->tokens, full.payload, marker_line, event);
  } else if (full.number >= FIRST_DESCRIBED_FIELD) {
    event->type = EVENT_DESCRIBED;
    event->count = DESCRIBED_VALUES;
    event->values[DESCRIBED_FIELD] = full.number;
    event_set_text(event, DESCRIBED_PAYLOAD, full.payload);
  } else if (full.number >= EVENT_FIRST_UNKNOWN) {
    event->type = EVENT_UNKNOWN;
  } else if (value_counts[full.number]) {
    decode_fields(decoder, full.payload, cursor->rest.end, value_counts[full.number], event);
  }
}

static void decode_switch(Decoder *decoder, const FtraceCursor *cursor, Event *event) {
  const uint64_t *values = cursor->values;
  Comm *comm = ftrace_cursor_comm(cursor, SWITCH_COMM);
  if (comm && !comm->token) comm->token = token_of(&decoder->tokens, comm->text, false);
  event->type = comm ? EVENT_COMPACT_SWITCH : EVENT_DAMAGED;
  event->count = COMPACT_SWITCH_VALUES;
  event->values[COMPACT_PID_PRIO] =
      pair_key((uint32_t)values[SWITCH_PID], (uint32_t)values[SWITCH_PRIO]);
  event->values[COMPACT_COMM_STATE] =
      pair_key(comm ? comm->token : 0, (uint32_t)values[SWITCH_STATE]);
}

void decode_event(Decoder *decoder, QueueKind kind, const FtraceCursor *cursor, Event *event) {
  if (kind == QUEUE_OF_EVENTS) {
    decode_full(decoder, cursor, event);
  } else if (kind == QUEUE_OF_SWITCHES) {
    decode_switch(decoder, cursor, event);
  } else {
    event->type = EVENT_COMPACT_WAKING;
    event->count = COMPACT_WAKING_VALUES;
    event->values[COMPACT_PID_FLAGS] =
        pair_key((uint32_t)cursor->values[WAKING_PID], (uint32_t)cursor->values[WAKING_FLAGS]);
  }
}
