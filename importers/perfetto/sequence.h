// What a writer's packets share: interned data and defaults. Packets are applied after sorting, so
// each keeps the SequenceState of its own place in the file. All of it lasts to the import's end.
#pragma once

#include "importers/trackers/state.h"
#include "sql/store/store.h"

// One trusted_packet_sequence_id of one machine. Its fields are those of the latest packet read.
typedef struct Sequence {
  uint32_t id;  // 0 gathers the packets that have none.
  Id machine;
  bool valid;       // Cleared, and nothing lost since.
  uint32_t breaks;  // Clears and losses so far: running totals restart when this changes.
  // The legacy running time that track events and streaming samples advance, in MONOTONIC ns. A
  // thread descriptor sets it; it is NO_INT at first and after a clear or a loss.
  int64_t running_ts;
  States states;
  struct SequenceState *current;
  struct Clock *clock;  // The last that one of its packets used.
  uint32_t clock_id;
  bool started;
  uint32_t losses, needy_packets, skipped_packets;
} Sequence;

// A sequence from one clear to the next.
typedef struct Generation {
  bool has_thread;  // A thread descriptor sets these three, and they survive a clear.
  int64_t pid, tid;
  States states;
  VEC(struct InternTable) tables;
} Generation;

typedef struct SequenceState {
  Sequence *sequence;
  Generation *generation;
  Text defaults;  // A TracePacketDefaults; empty if there is none.
  uint32_t default_clock;
  States states;  // For what a handler decodes from `defaults`.
  Id index;
} SequenceState;

// The fields of InternedData.
enum {
  INTERNED_EVENT_CATEGORIES = 1,
  INTERNED_EVENT_NAMES = 2,
  INTERNED_ANNOTATION_NAMES = 3,
  INTERNED_SOURCE_LOCATIONS = 4,
  INTERNED_FUNCTION_NAMES = 5,
  INTERNED_FRAMES = 6,
  INTERNED_CALLSTACKS = 7,
  INTERNED_BUILD_IDS = 16,
  INTERNED_MAPPING_PATHS = 17,
  INTERNED_SOURCE_PATHS = 18,
  INTERNED_MAPPINGS = 19,
  INTERNED_LOG_BODIES = 20,
  INTERNED_KERNEL_SYMBOLS = 26,
  INTERNED_ANNOTATION_STRINGS = 29,
};

typedef struct {
  const char *data;  // The entry's message.
  uint32_t length;
  uint32_t memo;  // 0 at first. The handler's, unless it calls interned_string on the entry.
} Interned;

static inline Text interned_bytes(const Interned *entry) {
  return (Text){entry->data, entry->length};
}

// NULL if the iid is not defined. The pointer lasts until another packet is read.
Interned *interned_find(const Generation *generation, uint32_t field, uint64_t iid);
// The string in field 2 of the entry, interned once; NO_STRING if the iid is not defined.
StringId interned_string(Store *store, const Generation *generation, uint32_t field, uint64_t iid);

// Every sequence of a trace. A zeroed Sequences is empty.
typedef struct {
  Arena arena;
  VEC(Sequence *) sequences;
  VEC(Generation *) generations;
  VEC(SequenceState *) states;
  Map index_of_id;
} Sequences;

// NULL if it has had no packet.
Sequence *sequences_find(const Sequences *sequences, Id machine, uint32_t id);
Sequence *sequences_add(Sequences *sequences, Id machine, uint32_t id);
void sequences_free(Sequences *sequences);

void sequence_clear(Sequences *sequences, Sequence *sequence);
void sequence_lose_packets(Sequence *sequence);
// `defaults` is copied.
void sequence_set_defaults(Sequences *sequences, Sequence *sequence, Text defaults);
// Adds the entries of an InternedData, whose bytes must last. False if it is malformed.
bool sequence_intern(Sequence *sequence, Text interned_data);
