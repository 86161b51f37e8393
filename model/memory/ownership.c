#include "model/memory/ownership.h"

#include "sql/base/units.h"

// An explanation follows a chain of ownership this far.
enum { LONGEST_CHAIN = 32 };

size_t memory_link_count(const MemoryTree *tree, const MemoryLine *line) {
  if (line->parent == NO_ID) return 0;
  MemorySide side = memory_line_side(line);
  const MemoryTrace *trace = tree->sides[side].trace;
  return groups_get(trace->owned, line->places[side]).count +
         groups_get(trace->owners, line->places[side]).count;
}

MemoryLink memory_link(const MemoryTree *tree, const MemoryLine *line, size_t index) {
  MemorySide side = memory_line_side(line);
  const MemoryTrace *trace = tree->sides[side].trace;
  const Store *store = trace->store;
  Rows owned = groups_get(trace->owned, line->places[side]);
  bool is_owner = index >= owned.count;
  Id edge = is_owner ? groups_get(trace->owners, line->places[side]).rows[index - owned.count]
                     : owned.rows[index];
  Id row = is_owner ? memory_snapshot_edge_source_node_id(store, edge)
                    : memory_snapshot_edge_target_node_id(store, edge);
  return (MemoryLink){trace->item_of_row[row], is_owner, memory_snapshot_edge_ignored(store, edge),
                      memory_snapshot_edge_importance(store, edge),
                      memory_snapshot_node_size(store, row)};
}

void memory_add_reference(const MemoryAtlas *atlas, Id item, Id from, Buffer *out) {
  const MemoryItem *node = &atlas->items.items[item];
  buffer_add(out, memory_path(atlas, node->path));
  if (node->process == atlas->items.items[from].process) return;
  if (atlas->processes.items[node->process].shared) return;
  buffer_format(out, " in %s", memory_process_label(atlas, item).text);
}

typedef struct {
  const MemoryAtlas *atlas;
  const MemoryTrace *trace;
  const Store *store;
  Id item;  // What is being explained.
  Buffer *out;
} Explainer;

static void add_node(const Explainer *explainer, Id row) {
  Id item = explainer->trace->item_of_row[row];
  if (item == explainer->item) {
    buffer_add_string(explainer->out, "it");
  } else {
    memory_add_reference(explainer->atlas, item, explainer->item, explainer->out);
  }
}

// The edge at `index` of a node's edges, if there is one and it counts; else NO_ID.
static Id counted_edge(const Explainer *explainer, const Groups *edges, Id row, size_t index) {
  Rows group = groups_get(edges, row);
  if (index >= group.count) return NO_ID;
  return memory_snapshot_edge_ignored(explainer->store, group.rows[index]) ? NO_ID
                                                                           : group.rows[index];
}

static bool explain_by_owners(const Explainer *explainer, Id row) {
  Id edge = counted_edge(explainer, explainer->trace->owners, row, 0);
  if (edge == NO_ID) return false;
  size_t others = groups_get(explainer->trace->owners, row).count - 1;
  Id owner = memory_snapshot_edge_source_node_id(explainer->store, edge);
  if (!others && !memory_snapshot_node_size(explainer->store, owner)) return false;
  add_node(explainer, row);
  buffer_add_string(explainer->out, " is owned by ");
  add_node(explainer, owner);
  if (others) buffer_format(explainer->out, " and %s more", format_count((int64_t)others).text);
  return true;
}

// The edge by which the node, or else its nearest ancestor that has one, owns another.
static Id inherited_edge(const Explainer *explainer, Id row) {
  for (; row != NO_ID; row = memory_snapshot_node_parent_node_id(explainer->store, row)) {
    Id edge = counted_edge(explainer, explainer->trace->owned, row, 0);
    if (edge != NO_ID) return edge;
  }
  return NO_ID;
}

static void add_rivalry(const Explainer *explainer, Id edge, Id rival) {
  const Store *store = explainer->store;
  bool is_equal =
      memory_snapshot_edge_importance(store, rival) == memory_snapshot_edge_importance(store, edge);
  add_node(explainer, memory_snapshot_edge_source_node_id(store, edge));
  buffer_add_string(explainer->out, is_equal ? " splits what it owns with an equal owner, "
                                             : " yields what it owns to a more important owner, ");
  add_node(explainer, memory_snapshot_edge_source_node_id(store, rival));
}

// An owner loses bytes to the other owners of its target, or of what that owns in turn.
static bool explain_by_rivals(const Explainer *explainer, Id row) {
  const Store *store = explainer->store;
  Id edge;
  for (int hops = 0; hops < LONGEST_CHAIN && (edge = inherited_edge(explainer, row)) != NO_ID;
       hops++) {
    row = memory_snapshot_edge_target_node_id(store, edge);
    Id rival = counted_edge(explainer, explainer->trace->owners, row, 0);
    if (rival == edge) rival = counted_edge(explainer, explainer->trace->owners, row, 1);
    if (rival == NO_ID || memory_snapshot_edge_importance(store, rival) <
                              memory_snapshot_edge_importance(store, edge)) {
      continue;
    }
    add_rivalry(explainer, edge, rival);
    return true;
  }
  return false;
}

static bool explain_from_above(const Explainer *explainer, Id row) {
  if (explain_by_owners(explainer, row) || explain_by_rivals(explainer, row)) return true;
  while ((row = memory_snapshot_node_parent_node_id(explainer->store, row)) != NO_ID) {
    if (explain_by_owners(explainer, row)) return true;
  }
  return false;
}

// Goes down to where most is missing, until a node has a reason of its own.
static bool explain_from_below(const Explainer *explainer, const MemorySnapshot *snapshot, Id row) {
  size_t start = explainer->out->length;
  buffer_add_string(explainer->out, "others count parts of it; for one, ");
  for (; row != NO_ID; row = snapshot->least_counted[row - snapshot->first_row]) {
    if (explain_by_owners(explainer, row) || explain_by_rivals(explainer, row)) return true;
  }
  buffer_truncate(explainer->out, start);
  return false;
}

void memory_add_explanation(const MemoryTree *tree, const MemoryLine *line, Buffer *out) {
  MemorySide side = memory_line_side(line);
  int64_t missing = memory_line_side_size(tree, line, side, MEMORY_SIZE) -
                    memory_line_side_size(tree, line, side, MEMORY_EFFECTIVE);
  if (missing <= 0) return;
  const MemorySnapshot *snapshot = &tree->sides[side];
  Explainer explainer = {tree->atlas, snapshot->trace, snapshot->trace->store, line->item, out};
  Id row = line->places[side];
  buffer_format(out, "%s is counted elsewhere: ", format_size(missing).text);
  if (line->parent == NO_ID) {
    buffer_add_string(out, "its size repeats what several allocators or processes describe");
  } else if (!explain_from_above(&explainer, row) &&
             !explain_from_below(&explainer, snapshot, row)) {
    buffer_add_string(out, "it is shared through a long chain of owners");
  }
}
