// Paths while they are being merged, in the order in which they were first seen.
#pragma once

#include "model/callstacks/paths.h"

typedef struct {
  Id parent, line;
  Id first_child;  // 0 for none. Most paths have one child, and so need no hashing.
} DraftPath;

typedef struct {
  VEC(DraftPath) all;
  Map later_children;  // By parent and key.
  const Id *keys;
} Draft;

// Starts with the root alone.
void draft_init(Draft *draft, const Id *keys, size_t expected_paths);
void draft_free(Draft *draft);

static inline Id draft_key(const Draft *draft, Id path) {
  return draft->keys[draft->all.items[path].line];
}

// The child of `parent` that `line` merges into, which is added if it is new.
static inline Id draft_child(Draft *draft, Id parent, Id line) {
  Id first = draft->all.items[parent].first_child, child = (Id)draft->all.count;
  Id key = draft->keys[line];
  if (!first) {
    draft->all.items[parent].first_child = child;
  } else {
    if (draft_key(draft, first) == key) return first;
    child = (Id)*map_slot(&draft->later_children, pair_key(parent, key), child);
  }
  if (child == draft->all.count) vec_push(&draft->all, (DraftPath){parent, line, 0});
  return child;
}

// Replaces `paths->all` with the draft's paths that lead to one of `paths->stacks`, and renumbers
// those stacks' paths to match. The draft is then fit only to be freed.
void draft_finish(Draft *draft, Paths *paths);

// Makes a call to a function that is already on the stack return to that earlier frame.
void paths_fold_recursion(Paths *paths, size_t frame_count);
