// The lanes and slices whose names match what the user typed.
#pragma once

#include "model/timeline/cursor.h"

typedef struct {
  IdVec lanes;
  Strip slices;
  VEC(Strip) parts;  // The slices again, split by the strip that they are on.
  Map part_indexes;  // By that strip's address.
  size_t position;   // Of the match last gone to, from 1, lanes first; 0 before any.
} Search;

// Only reads the timeline, so it may run on any thread. Incomplete if cancelled.
Search *search_new(const Timeline *timeline, const char *typed, Progress *progress);
void search_free(Search *search);

static inline size_t search_count(const Search *search) {
  return search->lanes.count + search->slices.rows.count;
}

bool search_has_slice(const Search *search, Id slice);
// The matches among those of a lane's strips; NULL if there are none.
const Strip *search_matches_on(const Search *search, const Strip *strip);

// Goes to the first match: a lane, else the first slice from the window's start on, in the selected
// process if it has one. Both do nothing if there is no match.
void search_start(Search *search, Cursor *cursor);
// Goes to the next match or the previous, around the ends.
void search_step(Search *search, Cursor *cursor, bool forward);
