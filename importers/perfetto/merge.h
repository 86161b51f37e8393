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
  const Queue *queue;  // NULL in a free slot.
  Entry entry;
  FtraceCursor ftrace;  // Unless the queue is of items.
  Wire log;
  size_t entries_left;
  Id rank;  // Of two streams with one time, the lower rank goes first.
} Source;

typedef struct {
  const Queues *queues;
  struct Reader *reader;  // Where damage is noted.
  bool every_column;
  SortItem *waiting;  // The streams, by their first times.
  size_t started;
  Id *first_ranks;  // By queue.
  Id *slot_of_rank;
  Source *sources;
  // A tournament: the winner is at 1, and the sources are from `slots` on. A key is a time from
  // `base`, then a rank; times too far ahead to fit all look alike until `base` moves up.
  uint64_t *tree;
  int64_t base;
  unsigned rank_bits;  // As few as will do, since moving `base` takes a pass over the sources.
  uint64_t far_ahead;
  uint64_t attention;  // The least winning key for which streams must start or `base` move.
  size_t slots;
  IdVec free_slots;
  Id current;
} Merge;

// Without `every_column`, compact wakings have only what `thread_state` needs.
void merge_init(Merge *merge, struct Reader *reader, bool every_column);
// NULL at the end. The source lasts until the next call.
Source *merge_next(Merge *merge);
void merge_free(Merge *merge);
