// Writes a measured snapshot to the four tables.
#include "importers/trackers/memory_graph_state.h"
#include "importers/trackers/process.h"
#include "importers/trackers/track.h"

typedef struct {
  StringId path;
  Id node;
} Child;

typedef struct {
  MemoryGraph *graph;
  Child *children;
  Id *starts;  // The children of node k are children[starts[k]] up to children[starts[k + 1]].
  Id *rows;    // By node.
  ArgVec args;
} RowWriter;

static bool is_written(const MemoryNode *node) { return node->parent != NO_ID && !node->discarded; }

static void group_children(RowWriter *writer) {
  const MemoryGraph *graph = writer->graph;
  Id *starts = writer->starts = NEW_ARRAY(Id, graph->nodes.count + 2);
  writer->children = NEW_ARRAY(Child, graph->nodes.count);
  VEC_EACH (node, &graph->nodes) {
    if (is_written(node)) starts[node->parent + 2]++;
  }
  for (size_t i = 2; i < graph->nodes.count + 2; i++) starts[i] += starts[i - 1];
  for (Id id = 0; id < graph->nodes.count; id++) {
    const MemoryNode *node = &graph->nodes.items[id];
    if (!is_written(node)) continue;
    writer->children[starts[node->parent + 1]++] = (Child){graph->paths.items[node->path].text, id};
  }
}

static int compare_paths(const void *left, const void *right, void *store) {
  return text_compare(store_text(store, ((const Child *)left)->path),
                      store_text(store, ((const Child *)right)->path));
}

// Chrome gives its nodes in order, so only a remainder, which comes last, is usually out of place.
static void sort_children(Store *store, Child *children, size_t count) {
  size_t sorted = 1;
  while (sorted < count && compare_paths(&children[sorted - 1], &children[sorted], store) <= 0) {
    sorted++;
  }
  if (sorted + 1 < count) {
    qsort_r(children, count, sizeof *children, compare_paths, store);
  } else if (sorted < count) {
    for (; sorted && compare_paths(&children[sorted - 1], &children[sorted], store) > 0; sorted--) {
      SWAP(children[sorted - 1], children[sorted]);
    }
  }
}

static void add_entry(RowWriter *writer, const MemoryEntry *entry, Id row) {
  MemoryEntryName *name = &writer->graph->names.items[entry->name];
  if (name->last_row == row) return;
  name->last_row = row;
  if (entry->unit) {
    vec_push(&writer->args, arg_of(name->value_key, ARG_INT, (int64_t)entry->value));
    vec_push(&writer->args, arg_of_string(name->unit_key, entry->unit));
  } else {
    vec_push(&writer->args, arg_of_string(name->value_key, (StringId)entry->value));
  }
}

static Id write_entries(RowWriter *writer, const MemoryNode *node, Id row) {
  MemoryGraph *graph = writer->graph;
  writer->args.count = 0;
  for (Id at = node->first_declaration; at != NO_ID; at = graph->declarations.items[at].next) {
    const MemoryDeclaration *declaration = &graph->declarations.items[at];
    for (Id entry = declaration->first_entry; entry < declaration->entry_end; entry++) {
      add_entry(writer, &graph->entries.items[entry], row);
    }
  }
  return arg_sets_add(&graph->store->args, writer->args.items, writer->args.count);
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than DEEPEST_MEMORY_PATH.
static void write_children(RowWriter *writer, Id part, Id parent, Id parent_row) {
  Store *store = writer->graph->store;
  Child *children = writer->children + writer->starts[parent];
  size_t count = writer->starts[parent + 1] - writer->starts[parent];
  sort_children(store, children, count);
  for (const Child *child = children; child < children + count; child++) {
    const MemoryNode *node = &writer->graph->nodes.items[child->node];
    Id row = writer->rows[child->node] = memory_snapshot_node_add(store);
    memory_snapshot_node_set_process_snapshot_id(store, row, part);
    memory_snapshot_node_set_parent_node_id(store, row, parent_row);
    memory_snapshot_node_set_path(store, row, child->path);
    memory_snapshot_node_set_size(store, row, node->size);
    memory_snapshot_node_set_effective_size(store, row, node->effective_size);
    memory_snapshot_node_set_arg_set_id(store, row, write_entries(writer, node, row));
    if (node->has_children) write_children(writer, part, child->node, row);
  }
}

static void write_tree(RowWriter *writer, Id snapshot, MemoryRoot root) {
  Store *store = writer->graph->store;
  Id part = process_memory_snapshot_add(store);
  process_memory_snapshot_set_snapshot_id(store, part, snapshot);
  process_memory_snapshot_set_upid(store, part, root.upid);
  write_children(writer, part, root.root, NO_ID);
}

static void write_edges(const RowWriter *writer) {
  const MemoryGraph *graph = writer->graph;
  Store *store = graph->store;
  for (size_t i = graph->edges.count; i-- > 0;) {
    const MemoryEdge *edge = &graph->edges.items[i];
    Id row = memory_snapshot_edge_add(store);
    memory_snapshot_edge_set_source_node_id(store, row, writer->rows[edge->source]);
    memory_snapshot_edge_set_target_node_id(store, row, writer->rows[edge->target]);
    memory_snapshot_edge_set_importance(store, row, edge->importance);
    memory_snapshot_edge_set_ignored(store, row, graph->nodes.items[edge->source].owns != i);
  }
}

static Id write_snapshot(const MemoryGraph *graph) {
  static const char *const LEVELS[] = {"detailed", "light", "background"};
  Store *store = graph->store;
  TrackSpec track = {.type = "legacy_chrome_global_instants"};
  Id row = memory_snapshot_add(store);
  memory_snapshot_set_timestamp(store, row, graph->ts);
  memory_snapshot_set_track_id(store, row, tracks_lookup(graph->trackers, &track));
  memory_snapshot_set_detail_level(store, row, store_intern_string(store, LEVELS[graph->level]));
  return row;
}

void memory_graph_write(MemoryGraph *graph) {
  RowWriter writer = {.graph = graph, .rows = NEW_ARRAY(Id, graph->nodes.count)};
  group_children(&writer);
  Id snapshot = write_snapshot(graph);
  VEC_EACH (root, &graph->roots) write_tree(&writer, snapshot, *root);
  write_tree(&writer, snapshot, (MemoryRoot){processes_lookup(graph->trackers, 0), SHARED_ROOT});
  write_edges(&writer);
  free(writer.children);
  free(writer.starts);
  free(writer.rows);
  vec_free(&writer.args);
}
