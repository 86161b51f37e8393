// A tree as a flame graph: a row for each level, and in it a bar for each node wide enough to see.
#pragma once

#include "model/callstacks/tree.h"

typedef struct {
  Id node;
  uint32_t level;  // 0 for the zoomed node.
  int x, width;    // In columns.
} FlameBar;

typedef VEC(FlameBar) FlameBars;

// Replaces `bars` with those of `levels` levels from `first_level` on, by level and then from the
// left, where `zoom` fills `width` columns. Widths follow magnitudes.
void flame_layout(StackTree *tree, Id zoom, int width, uint32_t first_level, uint32_t levels,
                  FlameBars *bars);
// The node's level under `zoom`.
uint32_t flame_level(const StackTree *tree, Id zoom, Id node);
// The zoom nearest to `zoom` under which the node has a bar.
Id flame_zoom_to_show(const StackTree *tree, Id zoom, Id node, int width);
