// Events kept between reading and applying. They are added in any order and come back in time
// order, ties as they were added. A zeroed log is empty.
#pragma once

#include "importers/ftrace/event.h"
#include "importers/input/spill.h"
#include "sql/base/sort.h"

enum { LOG_BLOCK_WORDS = 1 << 15 };

typedef struct {
  uint64_t *words;
  size_t length;
  bool is_spilled;
} LogBlock;

typedef struct {
  bool spills;  // Whether full blocks go to a temporary file, for the owner to set.
  Spill spill;
  VEC(LogBlock) blocks;
  size_t count;
  int64_t latest_ts;
  bool out_of_order;
  VEC(SortItem) order;  // Only if they are out of order. An id is a place among all the words.
  size_t block, word, taken;
} EventLog;

void event_log_grow(EventLog *log);

// Room for an event of any size, which counts once it is committed.
static inline Event *event_log_reserve(EventLog *log) {
  if (!log->blocks.count || vec_last(&log->blocks).length > LOG_BLOCK_WORDS - LARGEST_EVENT_WORDS) {
    event_log_grow(log);
  }
  return (Event *)(vec_last(&log->blocks).words + vec_last(&log->blocks).length);
}

static inline void event_log_commit(EventLog *log, const Event *event) {
  LogBlock *block = &vec_last(&log->blocks);
  block->length = (size_t)(event->values + event->count - block->words);
  log->out_of_order |= event->ts < log->latest_ts;
  log->latest_ts = event->ts;
  log->count++;
}

// Ends the adding.
void event_log_close(EventLog *log);
// The earliest event that has not been taken; NULL after the last.
const Event *event_log_peek(EventLog *log);
// Takes the event that was peeked. Its memory may be released.
void event_log_take(EventLog *log, const Event *event);
void event_log_free(EventLog *log);
