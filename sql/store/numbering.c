#include "sql/store/numbering.h"

static int compare_ids(const void *a, const void *b) {
  return COMPARE(*(const Id *)a, *(const Id *)b);
}

Id numbering_search(const Numbering *numbering, Id id) {
  const IdVec *old = &numbering->old;
  const Id *found =
      old->count ? bsearch(&id, old->items, old->count, sizeof id, compare_ids) : NULL;
  return found ? (Id)(found - old->items) : NO_ID;
}

void numbering_keep(Numbering *numbering, const bool *kept, Id count) {
  Numbering after = {.next_old = numbering_id(numbering, count)};
  for (Id place = 0; place < count; place++) {
    if (kept[place]) vec_push(&after.old, numbering_id(numbering, place));
  }
  numbering_free(numbering);
  *numbering = after;
}

void numbering_free(Numbering *numbering) {
  vec_free(&numbering->old);
  numbering->next_old = 0;
}
