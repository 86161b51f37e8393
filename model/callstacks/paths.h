// A query's stacks after its filters, merged from the root down. Every shape is read from this.
//
// Paths are in depth-first order, so those below one path are a range, and so are their tallies.
// Tallies are kept as running sums, which makes any subtree's total one subtraction.
#pragma once

#include "model/callstacks/weights.h"

// The empty path, which all others extend.
#define ROOT_PATH 0

typedef struct {
  Id parent;
  Id end;          // The first path that is not below it.
  Id line;         // Its last frame, as it is in the heaviest stack through it.
  Id first_tally;  // How many earlier paths are whole stacks.
} Path;

typedef struct {
  StackOrigin origin;
  Id path;
} PlacedStack;

typedef struct {
  Coverage coverage;
  Path *all;  // With one more after the last, for its first_tally.
  Id count;
  Id *keys;                 // By frame, the frame that it merges into.
  uint64_t *sums;           // A tally for each whole stack: the sums of those before it.
  Trends trends, ends;      // Of the whole stacks; see Weights.
  VEC(PlacedStack) stacks;  // The recorded stacks that passed the filters, heaviest first.
  atomic_uint *users;
} Paths;

// False if cancelled, or if the query has too many filters.
bool paths_build(Paths *paths, const StackSource *source, const StackQuery *query,
                 Progress *progress, Error *error);
// Paths never change, so trees on any threads may share them. Each copy is freed.
Paths paths_share(const Paths *paths);
void paths_free(Paths *paths);

static inline Id path_key(const Paths *paths, Id path) {
  return paths->keys[paths->all[path].line];
}

// One figure, summed over the paths from `first` up to `end`.
static inline int64_t paths_sum(const Paths *paths, Id first, Id end, size_t figure) {
  return (int64_t)(paths->sums[paths->all[end].first_tally * (size_t)TALLY_COUNT + figure] -
                   paths->sums[paths->all[first].first_tally * (size_t)TALLY_COUNT + figure]);
}

static inline int64_t path_own(const Paths *paths, Id path, size_t figure) {
  return paths_sum(paths, path, path + 1, figure);
}

static inline int64_t path_total(const Paths *paths, Id path, size_t figure) {
  return paths_sum(paths, path, paths->all[path].end, figure);
}

static inline bool path_is_stack(const Paths *paths, Id path) {
  return paths->all[path + 1].first_tally > paths->all[path].first_tally;
}

// Replaces `out` with the path and those above it, innermost first, without the root.
void path_ancestry(const Paths *paths, Id path, IdVec *out);
// The heaviest whole stack at or below `path`, which is the path itself if it has any weight.
Id path_heaviest_stack(const Paths *paths, Id path);
// The heaviest recorded stack of a path that is a whole stack.
StackOrigin path_origin(const Paths *paths, Id path);
