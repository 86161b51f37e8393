// A second thread that works ahead, filling a ring of slots for the calling thread to empty.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Relay Relay;

typedef struct {
  size_t slot_count, slot_size;
  // A slot is zeroed at first, and later as it was left. False if this was the last to fill.
  bool (*fill)(void *context, void *slot);
  void (*free_slot)(void *slot);  // Is given every slot, whether or not it was filled or emptied.
  void (*idle)(void *context);    // For when every slot is full. May be NULL.
} RelaySpec;

Relay *relay_start(const RelaySpec *spec, void *context);
// Hands back the slot given before, and waits for the next. NULL after the last.
void *relay_next(Relay *relay);
// May come before the last slot.
void relay_stop(Relay *relay);
