// The tracks that a trace describes, by uuid, and the rows they get once they are used.
#pragma once

#include "importers/trackers/track.h"

typedef enum { DESCRIBES_SLICES, DESCRIBES_COUNTER, DESCRIBES_STATE } DescribedKind;
typedef enum { MERGE_BY_NAME, MERGE_NEVER, MERGE_BY_KEY } MergeBehaviour;

typedef struct Descriptor {
  uint64_t uuid, parent_uuid;
  Id index;          // In Descriptors.all.
  int64_t pid, tid;  // NO_INT unless it describes a process or a thread.
  DescribedKind kind;
  StringId name, description;
  bool apart;  // A thread's track that does not share the stack of its atrace slices.
  MergeBehaviour merge;
  StringId merge_key;
  int32_t child_ordering;
  int64_t sibling_rank;  // Or NO_INT.

  StringId unit;
  int64_t multiplier;
  bool is_incremental;

  // Set by descriptor_resolve().
  bool resolved;
  struct Descriptor *parent;
  Id utid, upid;  // Whose it is; both are NO_ID if it is global.

  Id track, lanes;  // Once it is used, it has one or the other.
} Descriptor;

typedef struct {
  Map by_uuid;  // Indexes into `all`.
  VEC(Descriptor *) all;
  Arena arena;
  Map described_threads, described_processes;
  Map parent_keys;
  Map lanes_by_key;
} Descriptors;

extern const StateSpec DESCRIPTORS;

// A descriptor with every field at its default.
Descriptor descriptor_blank(uint64_t uuid);
// Records a descriptor or checks a repeat of one. Gives the one that stands.
Descriptor *descriptors_add(Trackers *trackers, const Descriptor *descriptor);

// NULL if the uuid has not been described.
Descriptor *descriptors_find(Trackers *trackers, uint64_t uuid);
// The descriptor, with its owner known. One never described is a global track. NULL if its
// ancestors are missing, too many, or in a loop.
Descriptor *descriptor_resolve(Trackers *trackers, uint64_t uuid);

typedef enum { LANE_BEGIN, LANE_END, LANE_INSTANT } LaneUse;

// The lane of `group` for an event with this cookie.
Id lane_for(Trackers *trackers, Id group, uint64_t cookie, LaneUse use);
Id descriptor_choose_track(Trackers *trackers, Descriptor *descriptor, StringId event_name,
                           LaneUse use);

// The track for an event of a resolved descriptor. An unnamed one takes its first event's name.
static inline Id descriptor_track(Trackers *trackers, Descriptor *descriptor, StringId event_name,
                                  LaneUse use) {
  if (descriptor->track != NO_ID) return descriptor->track;
  return descriptor_choose_track(trackers, descriptor, event_name, use);
}
