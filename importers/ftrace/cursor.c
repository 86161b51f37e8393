#include "importers/ftrace/cursor.h"

enum { INTERN_TABLE = 5, LAST_COMPACT_FIELD = 12, CACHE_LINE = 64 };

void ftrace_cursor_bind(FtraceCursor *cursor, QueueKind kind, Text compact, bool every_column) {
  // One more than the column that each field of CompactSched is.
  static const uint8_t column_of_field[][LAST_COMPACT_FIELD + 1] = {
      [QUEUE_OF_SWITCHES] = {[1] = 1 + SWITCH_DELTA,
                             [2] = 1 + SWITCH_STATE,
                             [3] = 1 + SWITCH_PID,
                             [4] = 1 + SWITCH_PRIO,
                             [6] = 1 + SWITCH_COMM},
      [QUEUE_OF_WAKINGS] = {[7] = 1 + WAKING_DELTA,
                            [8] = 1 + WAKING_PID,
                            [9] = 1 + WAKING_CPU,
                            [10] = 1 + WAKING_PRIO,
                            [11] = 1 + WAKING_COMM,
                            [12] = 1 + WAKING_FLAGS}};
  bool switches = kind == QUEUE_OF_SWITCHES;
  cursor->every_column = every_column;
  cursor->rest = wire_of(compact);
  cursor->raw_ts = 0;
  cursor->comms.count = 0;
  for (size_t i = 0; i < MAX_COLUMNS; i++) cursor->columns[i] = wire_of((Text){compact.data, 0});
  Field field;
  for (Wire wire = cursor->rest; wire_next(&wire, &field);) {
    if (field.type != WIRE_BYTES || field.number > LAST_COMPACT_FIELD) continue;
    size_t column = column_of_field[kind][field.number];
    if (column) {
      cursor->columns[column - 1] = wire_of(field.bytes);
    } else if (field.number == INTERN_TABLE && (switches || every_column)) {
      vec_push(&cursor->comms, (Comm){.text = field.bytes});
    }
  }
}

bool ftrace_cursor_find_event(FtraceCursor *cursor) {
  enum { EVENT = 2 };
  for (Field field; wire_next(&cursor->rest, &field);) {
    if (field.number == EVENT && ftrace_event_time(field.bytes, &cursor->raw_ts, &cursor->body))
      return true;
  }
  return false;
}

bool ftrace_cursor_open(FtraceCursor *cursor, QueueKind kind, const Entry *entry,
                        bool every_column) {
  // The bytes come from main memory, and each length must be read to find the next.
  size_t wanted =
      MIN(entry->payload.length, (size_t)PREFETCH_AHEAD * (kind == QUEUE_OF_EVENTS ? 1 : 8));
  for (size_t i = 0; i < wanted; i += CACHE_LINE) __builtin_prefetch(entry->payload.data + i);
  if (kind == QUEUE_OF_EVENTS) {
    cursor->rest = wire_of(entry->payload);
  } else {
    ftrace_cursor_bind(cursor, kind, entry->payload, every_column);
  }
  if (entry->note.length) {
    ColumnOffsets resume;
    memcpy(&resume, entry->note.data, sizeof resume);
    for (size_t i = 0; i < MAX_COLUMNS; i++)
      cursor->columns[i].at = cursor->rest.at + resume.offsets[i];
  }
  cursor->left = entry->tag;
  if (!ftrace_cursor_next(cursor, kind)) return false;
  cursor->offset = (uint64_t)entry->ts - cursor->raw_ts;
  return true;
}
