// What reading leaves to be applied: a few bytes for each item and for each bundle of kernel
// events, which point into the trace. Nothing is sorted here. A queue is only cut into streams
// wherever time goes backwards, and merge.h interleaves the streams.
#pragma once

#include "importers/input/spill.h"
#include "importers/wire/wire.h"
#include "sql/base/buffer.h"
#include "sql/base/vec.h"

typedef enum { QUEUE_OF_SWITCHES, QUEUE_OF_WAKINGS, QUEUE_OF_EVENTS, QUEUE_OF_ITEMS } QueueKind;

// An item, or a run of kernel events in time order.
typedef struct {
  int64_t ts;  // Of its first event; not negative.
  Text payload;
  Text note;
  Id state;      // The index of its SequenceState.
  uint32_t tag;  // An item's field number, or how many events there are.
} Entry;

typedef struct {
  QueueKind kind;
  uint16_t machine, cpu;
  Buffer log;
  Entry previous;   // The log holds differences from it.
  int64_t last_ts;  // Of its latest event.
  Id stream;        // The one it is adding to.
  Id stream_count;
  Id first_stream;                // The first whose entries are in `log`.
  int64_t least_ts, greatest_ts;  // Of those entries.
} Queue;

typedef struct {
  int64_t first_ts;
  Text log;      // That of its queue, once that has been spilled.
  size_t start;  // In the log.
  size_t entry_count;
  Id queue;
  Id ordinal;  // Among its queue's streams.
} Stream;

// A zeroed Queues is empty. An earlier queue wins a tie with a later one.
typedef struct {
  VEC(Queue) queues;
  VEC(Stream) streams;
  uint64_t event_count, log_bytes;
  Spill spill;
} Queues;

Id queues_add(Queues *queues, QueueKind kind, Id machine, uint32_t cpu);
// `last_ts` is the time of the entry's last event. Once the logs are large they move to a file, a
// piece at a time. This gives that piece, which is needed from the queue's `least_ts` to its
// `greatest_ts`, or none.
Text queues_push(Queues *queues, Id queue_id, const Entry *entry, int64_t last_ts);
void queues_free(Queues *queues);

// Replaces `entry`, which is zeroed before a stream's first, with the next in the log.
void entry_read(Wire *log, Entry *entry);
