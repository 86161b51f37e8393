// The strip operations for STRIP_STATES. Time in an unknown state is empty.
#pragma once

#include "model/timeline/strip.h"

Item state_strip_step(const Strip *strip, Item item, int64_t ts, bool forward);
void state_strip_paint(const Strip *strip, Window window, Bin *bins);
Item state_strip_item_in(const Strip *strip, Window window, int column);

typedef struct {
  int64_t ts;
  Id waker;  // NO_ID if it is not known, or was an interrupt.
  bool from_interrupt;
} Waking;

// The wake-up that ended this wait, or began this runnable state.
Waking state_waking(const Strip *strip, Item item);
