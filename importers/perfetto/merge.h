// Walks everything that was queued, in time order. Only the streams that overlap the present time
// take part, so the cost of an event follows the number of CPUs and writers, not the trace's size.
#pragma once

#include "importers/ftrace/cursor.h"
#include "importers/perfetto/queues.h"
#include "sql/base/sort.h"
#include "sql/store/store.h"

// A stream, at its next item or kernel event.
typedef struct {
  int64_t ts;
  const Queue *queue;
  Entry entry;
  FtraceCursor ftrace;  // Unless the queue is of items.
  Wire log;
  size_t entries_left;
} Source;

typedef struct {
  uint64_t ts;
  uint32_t rank, slot;
} Contender;

typedef struct {
  const Queues *queues;
  Store *store;  // Where damage is counted.
  bool every_column;
  SortItem *waiting;  // The streams, by their first times.
  size_t started;
  uint64_t next_start;
  Id *first_ranks;  // By queue.
  Source *sources;
  Contender *tree;  // A tournament: the winner is at 1, and the sources are from `slots` on.
  size_t slots;
  IdVec free_slots;
  uint32_t current;
} Merge;

// Without `every_column`, compact wakings have only what `thread_state` needs.
void merge_init(Merge *merge, const Queues *queues, Store *store, bool every_column);
// NULL at the end. The source lasts until the next call.
Source *merge_next(Merge *merge);
void merge_free(Merge *merge);
