// The ids of a growing list from which items are taken away: each item keeps the id that it was
// given, while the places close up. A zeroed Numbering has lost nothing.
#pragma once

#include "sql/base/vec.h"

typedef struct {
  IdVec old;    // The ids at the first places, ascending.
  Id next_old;  // The id at the place after them. The rest count on from it.
} Numbering;

static inline Id numbering_id(const Numbering *numbering, Id place) {
  Id old_count = (Id)numbering->old.count;
  return place < old_count ? numbering->old.items[place] : place - old_count + numbering->next_old;
}

Id numbering_search(const Numbering *numbering, Id id);

// NO_ID for NO_ID, and for an item that was taken away.
static inline Id numbering_place(const Numbering *numbering, Id id) {
  if (id < numbering->next_old) return numbering_search(numbering, id);
  return id == NO_ID ? id : id - numbering->next_old + (Id)numbering->old.count;
}

// Of the `count` items, leaves those whose place is set in `kept`.
void numbering_keep(Numbering *numbering, const bool *kept, Id count);
void numbering_free(Numbering *numbering);
