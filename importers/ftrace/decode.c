#include "importers/ftrace/decode.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "importers/ftrace/marker.h"

enum { RECENT_NAMES = 1 << 14, RECENT_MARKERS = 1 << 12 };

// Two strings with one 64-bit hash are taken to be equal. One that is pushed out of this cache
// simply gets another token when it comes again.
typedef struct {
  uint64_t hash;
  uint32_t token;
} RecentName;

// Most markers are word for word one that came a moment before.
typedef struct {
  uint64_t hash;
  uint64_t values[MARKER_VALUES];
} RecentMarker;

struct Decoder {
  RecentMarker markers[RECENT_MARKERS];
  RecentName recent[RECENT_NAMES];
  uint32_t token_count;
  NewNames new_names;
};

Decoder *decoder_new(void) { return NEW(Decoder); }

void decoder_free(Decoder *decoder) {
  vec_free(&decoder->new_names);
  free(decoder);
}

void decoder_take_names(Decoder *decoder, NewNames *names) {
  NewNames spare = *names;
  *names = decoder->new_names;
  decoder->new_names = spare;
  decoder->new_names.count = 0;
}

static uint32_t token_of(Decoder *decoder, Text text, bool from_marker) {
  uint64_t hash = XXH3_64bits(text.data, text.length) ^ from_marker;
  RecentName *recent = &decoder->recent[hash % RECENT_NAMES];
  if (recent->hash == hash && recent->token) return recent->token;
  if (decoder->token_count == UINT32_MAX) die("more than 2^32 names in kernel events");
  vec_push(&decoder->new_names, (NewName){text, from_marker});
  *recent = (RecentName){hash, ++decoder->token_count};
  return recent->token;
}

static void parse_marker(Decoder *decoder, Text payload, uint64_t values[MARKER_VALUES]) {
  enum { BUF = 2 };
  Field line;
  MarkerText marker = marker_parse(wire_find(payload, BUF, &line) ? line.bytes : (Text){0});
  uint32_t name = marker.name.data ? token_of(decoder, marker.name, true) : 0;
  uint32_t track = marker.track_name.data ? token_of(decoder, marker.track_name, true) : 0;
  values[MARKER_TGID_PHASE] = pair_key(marker.tgid, (uint8_t)marker.phase);
  values[MARKER_TRACK_NAME] = pair_key(track, name);
  values[MARKER_NUMBER] = marker.cookie;
}

static void decode_marker(Decoder *decoder, Text payload, Event *event) {
  uint64_t hash = XXH3_64bits(payload.data, payload.length);
  RecentMarker *recent = &decoder->markers[hash % RECENT_MARKERS];
  if (recent->hash != hash) parse_marker(decoder, payload, recent->values);
  recent->hash = hash;
  event->count = MARKER_VALUES;
  memcpy(event->values, recent->values, sizeof recent->values);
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
        field.type == WIRE_BYTES ? token_of(decoder, field.bytes, false) : field.value;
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
    decode_marker(decoder, full.payload, event);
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
  if (comm && !comm->token) comm->token = token_of(decoder, comm->text, false);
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
