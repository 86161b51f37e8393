#include "tui/term/sparkline.h"

#include <math.h>

#include "sql/base/numbers.h"

void sparkline_add(Buffer *out, const int64_t *values, size_t count) {
  enum { LOWEST_BAR = 0x2581, STEPS = 7 };
  double low = 0, high = 0;
  for (size_t i = 0; i < count; i++) {
    low = MIN(low, (double)values[i]);
    high = MAX(high, (double)values[i]);
  }
  for (size_t i = 0; i < count; i++) {
    double share = high > low ? ((double)values[i] - low) / (high - low) : 0;
    uint32_t step = share > 0 ? (uint32_t)MAX(lround(share * STEPS), 1) : 0;
    buffer_add_character(out, MB_CUR_MAX > 1 ? LOWEST_BAR + step : (uint32_t) "_.,-=+*#"[step]);
  }
}
