#include "sql/store/numbering.h"

#include "sql/base/search.h"

Id numbering_search(const Numbering *numbering, Id id) {
  return find_sorted_id(&numbering->old, id);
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
