#include "model/callstacks/flame.h"

typedef struct {
  Id node;
  double start;  // In columns.
} Span;

typedef VEC(Span) Spans;

static double columns_of(const StackTree *tree, Id zoom, Id node, int width) {
  double whole = (double)stack_node(tree, zoom)->magnitude;
  if (node == zoom || whole <= 0) return node == zoom ? width : 0;
  return CLAMP((double)stack_node(tree, node)->magnitude / whole, 0, 1) * width;
}

void flame_layout(StackTree *tree, Id zoom, int width, uint32_t first_level, uint32_t levels,
                  FlameBars *bars) {
  Spans level_spans = {0}, next = {0};
  bars->count = 0;
  vec_push(&level_spans, (Span){zoom, 0});
  for (uint32_t level = 0; level < first_level + levels && level_spans.count; level++) {
    VEC_EACH (span, &level_spans) {
      int x = (int)(span->start + 0.5);
      int end = (int)(span->start + columns_of(tree, zoom, span->node, width) + 0.5);
      if (level >= first_level)
        vec_push(bars, (FlameBar){span->node, level, x, MIN(end, width) - x});
      if (level + 1 == first_level + levels) continue;
      Children children = stack_children(tree, span->node);
      double start = span->start;
      for (Id child = children.first; child < children.end && start < width; child++) {
        double columns = columns_of(tree, zoom, child, width);
        if (columns >= 1) vec_push(&next, (Span){child, start});
        start += columns;
      }
    }
    Spans spare = level_spans;
    level_spans = next;
    next = spare;
    next.count = 0;
  }
  vec_free(&level_spans);
  vec_free(&next);
}

static uint32_t levels_from_root(const StackTree *tree, Id node) {
  return node == TREE_ROOT ? 0 : stack_node(tree, node)->depth + 1;
}

uint32_t flame_level(const StackTree *tree, Id zoom, Id node) {
  return levels_from_root(tree, node) - levels_from_root(tree, zoom);
}

Id flame_zoom_to_show(const StackTree *tree, Id zoom, Id node, int width) {
  Id widest = node;  // The outermost zoom so far that shows it.
  for (Id above = node; above != zoom && above != TREE_ROOT;) {
    above = stack_node(tree, above)->parent;
    if (columns_of(tree, above, node, width) < 1) break;
    widest = above;
    if (levels_from_root(tree, above) <= levels_from_root(tree, zoom)) break;
  }
  return widest;
}
