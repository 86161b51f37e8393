#include "tui/widgets/thread_cell.h"

#include <inttypes.h>

#include "model/thread_names.h"
#include "tui/term/printable.h"
#include "tui/widgets/panes.h"

void draw_name_with_tid(Canvas cell, Style style, Text name, int64_t tid, Pattern *search) {
  char *number = xformat(" %" PRId64, tid);
  Canvas room = canvas_part(cell, 0, 0, cell.width - (int)strlen(number), 1);
  canvas_string(cell, draw_name(room, 0, style, name, search), 0, ROLE_MUTED, number);
  free(number);
}

void draw_thread(Store *store, Canvas cell, Id utid, Pattern *search) {
  enum { TID_WIDTH = 6 };
  Name label = thread_brief_label(store, utid);
  Text text = text_of(label.text);
  bool needs_tid = thread_has_namesake(store, utid) && thread_is_main_thread(store, utid) != 1;
  int room = cell.width - (needs_tid ? TID_WIDTH : 0);
  if (printable_width(text) > room && thread_name(store, utid) &&
      thread_is_main_thread(store, utid) != 1) {
    text = store_text(store, thread_name(store, utid));
  }
  if (needs_tid) {
    draw_name_with_tid(cell, ROLE_MUTED, text, thread_tid(store, utid), search);
  } else {
    draw_name(cell, 0, ROLE_MUTED, text, search);
  }
}
