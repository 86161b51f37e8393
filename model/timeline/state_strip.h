// The strip operations for STRIP_STATES. Time in an unknown state is empty.
#pragma once

#include "model/timeline/strip.h"
#include "sql/analysis/wakeups.h"

Item state_strip_step(const Strip *strip, Item item, int64_t ts, bool forward);
void state_strip_paint(const Strip *strip, Window window, Bin *bins);
Item state_strip_item_in(const Strip *strip, Window window, int column);

// The wake-up that ended this wait, or began this runnable state.
Wakeup state_wakeup(const Strip *strip, Item item);
