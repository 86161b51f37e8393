// How a cell looks: a role, which the palette turns into a colour, and flags.
#pragma once

#include <stdint.h>

enum { HUE_COUNT = 8 };

typedef enum {
  ROLE_TEXT,
  ROLE_MUTED,   // Rules, units, things of little weight.
  ROLE_ACCENT,  // Keys, titles, what can be acted on.
  ROLE_BAR,     // Bars, charts and sparklines.
  ROLE_GOOD,
  ROLE_WARNING,
  ROLE_BAD,
  ROLE_RUNNING,  // One for each StateKind, in its order.
  ROLE_RUNNABLE,
  ROLE_PREEMPTED,
  ROLE_SLEEPING,
  ROLE_IO,
  ROLE_BLOCKED,
  ROLE_OTHER,
  ROLE_UNKNOWN,
  ROLE_HUE,  // The first of HUE_COUNT that only tell neighbours apart, as slices or libraries.
  ROLE_COUNT = ROLE_HUE + HUE_COUNT
} Role;

// A role, ORed with any of the flags.
typedef unsigned Style;

enum {
  STYLE_ROLE = 0xFF,
  STYLE_BOLD = 1 << 8,
  STYLE_UNDERLINE = 1 << 9,
  STYLE_FILLED = 1 << 10,    // The role's colour is the background; reverse video without colour.
  STYLE_SELECTED = 1 << 11,  // On the selection's background, whether filled or not.
  STYLE_HEADING = ROLE_MUTED | STYLE_BOLD,
  STYLE_MATCH = ROLE_WARNING | STYLE_FILLED,
};

static inline Style hue_of(uint32_t key) {
  return ROLE_HUE + (key * 2654435761u >> 16) % HUE_COUNT;
}
