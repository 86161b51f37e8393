// Lanes as they are made, in any order, and how they become a timeline's ordered tree.
#pragma once

#include "model/timeline/contents.h"

// The order of the lanes within one parent.
typedef enum {
  SECTION_CPUS,
  SECTION_GLOBAL,
  SECTION_MAIN_THREAD,
  SECTION_FRAMES,
  SECTION_BUSY,  // Processes and threads.
  SECTION_TRACKS,
  SECTION_COUNTERS,
  SECTION_KERNEL,
  SECTION_IDLE,
} Section;

typedef struct {
  Lane lane;  // Its parent is a draft.
  Section section;
  double weight;      // The heavier come first in a section; equals go by name.
  double slice_time;  // Of a thread, or of a process's threads.
  Strips outermost;   // Its tracks' slices at depth 0 or, for a process, its threads'.
} Draft;

typedef VEC(Draft) Drafts;

// Moves the drafts into the timeline's lanes, and renumbers the timeline's look-up tables from
// drafts to lanes.
void drafts_arrange(Drafts *drafts, Timeline *timeline);
