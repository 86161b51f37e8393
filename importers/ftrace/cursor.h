// Steps through the events of one FtraceEventBundle where they lie: its full events, or the
// parallel arrays of its compact switches or wakings.
#pragma once

#include <stddef.h>

#include "importers/perfetto/queues.h"

enum { SWITCH_DELTA, SWITCH_STATE, SWITCH_PID, SWITCH_PRIO, SWITCH_COMM, SWITCH_COLUMNS };
enum { WAKING_DELTA, WAKING_PID, WAKING_FLAGS, WAKING_CPU, WAKING_PRIO, WAKING_COMM, MAX_COLUMNS };

// Where the arrays resume, for an entry that starts in mid-bundle. It is the entry's note.
typedef struct {
  uint32_t offsets[MAX_COLUMNS];
} ColumnOffsets;

typedef struct {
  Text text;
  uint32_t token;  // 0 at first; for the decoder.
} Comm;

typedef struct {
  uint32_t left;  // Events after the present one.
  bool every_column;
  uint64_t raw_ts, offset;
  Wire rest;                     // Of the bundle, or the whole of its compact part.
  Wire body;                     // The present full event's fields.
  uint64_t values[MAX_COLUMNS];  // The present compact event's.
  Wire columns[MAX_COLUMNS];
  VEC(Comm) comms;
} FtraceCursor;

// Finds the event's timestamp, which may then be left out of `body`.
WIRE_INLINE bool ftrace_event_time(Text event, uint64_t *ts, Wire *body) {
  enum { TIMESTAMP = 1, TIMESTAMP_TAG = TIMESTAMP << 3 | WIRE_VARINT };
  if (!event.data || !event.length) return false;
  *body = wire_of(event);
  if (*body->at == TIMESTAMP_TAG) {
    body->at++;
    return wire_varint(body, ts);
  }
  Field field;
  if (!wire_find(event, TIMESTAMP, &field) || field.type != WIRE_VARINT) return false;
  *ts = field.value;
  return true;
}

// Takes an event of the usual shape off a bundle in a few steps: a length of one byte or padded to
// four, and first a timestamp of up to eight. Gives the timestamp's bytes, which order as the times
// do and which wire_gather() decodes. For anything else, gives 0 and moves nothing.
WIRE_INLINE uint64_t ftrace_usual_event(Wire *bundle, Wire *body) {
  enum { LONGEST_HEAD = 14 };
  if (bundle->end - bundle->at < LONGEST_HEAD) return 0;
  uint64_t head = wire_word(bundle->at);
  const uint8_t *event = bundle->at + 2;
  if ((head & 0xFF80FF) != 0x080012) {
    if ((head & 0xFFFFFFFF80FF) != 0x080080808012) return 0;
    event += 3;
  }
  uint64_t word = wire_word(event + 1), stops = ~word & 0x8080808080808080;
  size_t length = head >> 8 & 0x7F;
  if (!stops || length > (size_t)(bundle->end - event)) return 0;
  size_t ts_length = (size_t)__builtin_ctzll(stops) / 8 + 2;
  word &= stops ^ (stops - 1);
  if (ts_length > length || !event[ts_length - 1]) return 0;
  *body = (Wire){event + ts_length, event + length};
  bundle->at = event + length;
  return word;
}

// Moves to the bundle's next full event that has a timestamp, whatever its shape.
bool ftrace_cursor_find_event(FtraceCursor *cursor);

typedef struct {
  uint32_t tid;
  bool has_tid;
  uint32_t number;  // The field of FtraceEvent, which says what the event is; 0 if there is none.
  Text payload;
} FullEvent;

// The usual shape, in two loads: a pid, then a payload with a short tag and length, and nothing
// else. The loads may reach past the event, up to `limit`.
WIRE_INLINE bool ftrace_usual_body(Wire body, const uint8_t *limit, FullEvent *event) {
  enum { PID_TAG = 0x10, LONGEST_PID = 4 };
  if (limit - body.at < 1 + LONGEST_PID + 8) return false;
  uint64_t word = wire_word(body.at), stops = ~word & 0x8080808000;
  if ((uint8_t)word != PID_TAG || !stops) return false;
  uint32_t tid = (uint32_t)((word & (stops ^ (stops - 1))) >> 8);
  tid = (tid & 0x007F007F) | (tid & 0x7F007F00) >> 1;
  event->tid = (tid & 0x3FFF) | (tid & 0x3FFF0000) >> 2;

  const uint8_t *at = body.at + __builtin_ctzll(stops) / 8 + 1;
  word = wire_word(at);
  uint32_t long_tag = word >> 7 & 1, second = (uint32_t)(word >> 8 & 0xFF) & -long_tag;
  if ((word & 7) != WIRE_BYTES || second >= 0x80) return false;
  event->number = (uint32_t)(word >> 3 & 0xF) | second << 4;
  word >>= 8 + 8 * long_tag;
  at += 2 + long_tag;
  if (word & 0x80) {
    if ((uint32_t)word >> 8 != 0x008080) return false;
    at += 3;
  }
  event->payload = (Text){(const char *)at, word & 0x7F};
  return event->has_tid = body.end - at == (ptrdiff_t)event->payload.length;
}

// `limit` is the end of the bundle.
WIRE_INLINE FullEvent ftrace_event_split(Wire body, const uint8_t *limit) {
  enum { PID = 2 };
  FullEvent usual;
  if (ftrace_usual_body(body, limit, &usual)) return usual;
  FullEvent event = {0};
  for (Field field; wire_next(&body, &field);) {
    if (field.type == WIRE_BYTES) {
      event.number = field.number;
      event.payload = field.bytes;
    } else if (field.number == PID) {
      event.tid = (uint32_t)field.value;
      event.has_tid = true;
    }
  }
  return event;
}

// Stands before the first event of a CompactSched.
void ftrace_cursor_bind(FtraceCursor *cursor, QueueKind kind, Text compact, bool every_column);
// Moves to the entry's first event. This and ftrace_cursor_next give false if an array ends too
// soon.
bool ftrace_cursor_open(FtraceCursor *cursor, QueueKind kind, const Entry *entry,
                        bool every_column);

enum { PREFETCH_AHEAD = 512 };

WIRE_INLINE bool ftrace_cursor_step(FtraceCursor *cursor, size_t index) {
  Wire *column = &cursor->columns[index];
  // Reading on into the next array, and checking afterwards, keeps short arrays on the fast path.
  Wire wire = {column->at, cursor->rest.end};
  if (!wire_varint(&wire, &cursor->values[index]) || wire.at > column->end) return false;
  column->at = wire.at;
  return true;
}

// The same, for an array of numbers that are usually below 128.
WIRE_INLINE bool ftrace_cursor_small_step(FtraceCursor *cursor, size_t index) {
  return wire_small_varint(&cursor->columns[index], &cursor->values[index]);
}

WIRE_INLINE bool ftrace_cursor_next(FtraceCursor *cursor, QueueKind kind) {
  cursor->left--;
  if (kind == QUEUE_OF_EVENTS) {
    Wire rest = cursor->rest;
    if (rest.end - rest.at > PREFETCH_AHEAD) __builtin_prefetch(rest.at + PREFETCH_AHEAD);
    uint64_t ts = ftrace_usual_event(&rest, &cursor->body);
    if (!ts) return ftrace_cursor_find_event(cursor);
    cursor->raw_ts = wire_gather(ts);
    cursor->rest.at = rest.at;
    return true;
  }
  if (!ftrace_cursor_step(cursor, 0)) return false;
  cursor->raw_ts += cursor->values[0];
  if (kind == QUEUE_OF_SWITCHES) {
    return ftrace_cursor_step(cursor, SWITCH_STATE) && ftrace_cursor_step(cursor, SWITCH_PID) &&
           ftrace_cursor_small_step(cursor, SWITCH_PRIO) &&
           ftrace_cursor_small_step(cursor, SWITCH_COMM);
  }
  // Older recorders have no flags.
  if (!ftrace_cursor_small_step(cursor, WAKING_FLAGS)) cursor->values[WAKING_FLAGS] = 0;
  return ftrace_cursor_step(cursor, WAKING_PID) &&
         (!cursor->every_column ||
          (ftrace_cursor_step(cursor, WAKING_CPU) && ftrace_cursor_step(cursor, WAKING_PRIO) &&
           ftrace_cursor_step(cursor, WAKING_COMM)));
}

static inline int64_t ftrace_cursor_time(const FtraceCursor *cursor) {
  return (int64_t)(cursor->raw_ts + cursor->offset);
}

// NULL if the bundle's table has no such name.
static inline Comm *ftrace_cursor_comm(const FtraceCursor *cursor, size_t column) {
  uint64_t index = cursor->values[column];
  return index < cursor->comms.count ? &cursor->comms.items[index] : NULL;
}
