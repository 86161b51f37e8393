#include "tui/views/slices/thread_cell.h"

#include "model/names.h"
#include "tui/term/printable.h"
#include "tui/widgets/panes.h"

void draw_thread(Store *store, Canvas cell, Id utid, Pattern *search) {
  Name label = thread_brief_label(store, utid);
  Text text = text_of(label.text);
  if (printable_width(text) > cell.width && thread_name(store, utid)) {
    text = store_text(store, thread_name(store, utid));
  }
  draw_name(cell, 0, ROLE_MUTED, text, search);
}
