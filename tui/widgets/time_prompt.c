#include "tui/widgets/time_prompt.h"

#include "sql/base/units.h"

bool read_time(View *view, const char *text, int64_t *ts) {
  int64_t ns;
  if (!parse_duration(text, &ns)) {
    view_notice(view, "Give a time from the trace's start, such as 1.5s or 250ms");
    return false;
  }
  *ts = add_clamped(view->store->start_ts, ns);
  return true;
}
