// Splits the text of an atrace marker, such as `S|1234|launching|7`.
#pragma once

#include "sql/base/text.h"

typedef struct {
  char phase;
  uint32_t tgid;
  Text name, track_name;  // Their data is NULL if the phase has none.
  union {
    uint64_t cookie;
    double value;
  };
} MarkerText;

// The phase is PHASE_MALFORMED or PHASE_IGNORED if there is nothing to apply.
MarkerText marker_parse(Text line);
