#include "model/memory/snapshot.h"

#define VALUE_SUFFIX ".value"

typedef struct {
  MemorySnapshot *snapshot;
  const Store *store;
  StringId bytes_unit;
  Id *positions;  // By key: one more than where in `entries` it was last put.
  IdVec orphans;  // Rows whose parent is yet to come, the latest last.
} Summer;

static void add_own_entries(Summer *summer, Id row) {
  MemorySnapshot *snapshot = summer->snapshot;
  ArgCursor args = store_args(summer->store, memory_snapshot_node_arg_set_id(summer->store, row));
  for (Arg arg, unit; arg_next(&args, &arg);) {
    NodeEntry entry = {.value = arg.string, arg.key, ENTRY_TEXT, .own = true, .nodes = 1};
    if (arg.type == ARG_INT && arg_next(&args, &unit)) {
      entry.value = arg.integer;
      entry.kind = unit.string == summer->bytes_unit ? ENTRY_BYTES : ENTRY_COUNT;
    }
    vec_push(&snapshot->entries, entry);
    summer->positions[arg.key] = (Id)snapshot->entries.count;
  }
}

// `first` is where the entries of the parent start.
static void add_to_parent(Summer *summer, size_t first, NodeEntry below) {
  MemorySnapshot *snapshot = summer->snapshot;
  Id *position = &summer->positions[below.key];
  if (*position <= first) {
    below.own = false;
    vec_push(&snapshot->entries, below);
    *position = (Id)snapshot->entries.count;
    return;
  }
  NodeEntry *sum = &snapshot->entries.items[*position - 1];
  sum->nodes += below.nodes;
  if (!sum->own && sum->kind != ENTRY_TEXT && below.kind != ENTRY_TEXT) {
    sum->value = add_clamped(sum->value, below.value);
  }
}

static int64_t uncounted(const Store *store, Id row) {
  return memory_snapshot_node_size(store, row) - memory_snapshot_node_effective_size(store, row);
}

static void add_children(Summer *summer, Id row, size_t first) {
  MemorySnapshot *snapshot = summer->snapshot;
  Id *least_counted = &snapshot->least_counted[row - snapshot->first_row];
  int64_t greatest = 0;
  *least_counted = NO_ID;
  while (summer->orphans.count &&
         memory_snapshot_node_parent_node_id(summer->store, vec_last(&summer->orphans)) == row) {
    Id child = vec_pop(&summer->orphans);
    const Id *end = &snapshot->entry_ends[child - snapshot->first_row];
    for (Id at = end[1]; at < end[0]; at++)
      add_to_parent(summer, first, snapshot->entries.items[at]);
    int64_t gap = uncounted(summer->store, child);
    if (gap > greatest) *least_counted = child;
    greatest = MAX(greatest, gap);
  }
}

static int commonest_first(const void *left, const void *right) {
  const NodeEntry *a = left, *b = right;
  return a->nodes != b->nodes ? COMPARE(b->nodes, a->nodes) : COMPARE(a->key, b->key);
}

static void sum_row(Summer *summer, Id row) {
  MemorySnapshot *snapshot = summer->snapshot;
  size_t first = snapshot->entries.count;
  add_own_entries(summer, row);
  add_children(summer, row, first);
  snapshot->entry_ends[row - snapshot->first_row] = (Id)snapshot->entries.count;
  if (memory_snapshot_node_parent_node_id(summer->store, row) != NO_ID) {
    vec_push(&summer->orphans, row);
  } else if (snapshot->entries.count > first + 1) {
    qsort(snapshot->entries.items + first, snapshot->entries.count - first, sizeof(NodeEntry),
          commonest_first);
  }
}

MemorySnapshot memory_snapshot_read(const MemoryTrace *trace, Id id) {
  MemorySnapshot snapshot = {
      .trace = trace, id, trace->first_parts[id], trace->first_parts[id + 1]};
  snapshot.first_row = trace->first_rows[snapshot.first_part];
  snapshot.row_end = trace->first_rows[snapshot.part_end];
  size_t count = snapshot.row_end - snapshot.first_row;
  snapshot.entry_ends = NEW_ARRAY(Id, count + 1);
  snapshot.least_counted = NEW_ARRAY(Id, count);
  vec_reserve(&snapshot.entries, count);
  Summer summer = {.snapshot = &snapshot,
                   .store = trace->store,
                   .bytes_unit = store_find_string(trace->store, "bytes"),
                   .positions = NEW_ARRAY(Id, strings_count(&trace->store->strings))};
  for (Id row = snapshot.row_end; row-- > snapshot.first_row;) sum_row(&summer, row);
  free(summer.positions);
  vec_free(&summer.orphans);
  return snapshot;
}

void memory_snapshot_free(MemorySnapshot *snapshot) {
  vec_free(&snapshot->entries);
  free(snapshot->entry_ends);
  free(snapshot->least_counted);
}

NodeEntries memory_node_entries(const MemorySnapshot *snapshot, Id row) {
  if (row == NO_ID) return (NodeEntries){0};
  const Id *end = &snapshot->entry_ends[row - snapshot->first_row];
  return (NodeEntries){snapshot->entries.items + end[1], end[0] - end[1]};
}

const NodeEntry *memory_node_entry(const MemorySnapshot *snapshot, Id row, StringId key) {
  NodeEntries entries = memory_node_entries(snapshot, row);
  for (size_t i = 0; i < entries.count; i++) {
    if (entries.items[i].key != key) continue;
    return entry_has_value(&entries.items[i]) ? &entries.items[i] : NULL;
  }
  return NULL;
}

Text memory_entry_name(const Store *store, StringId key) {
  Text name = store_text(store, key);
  name.length -= strlen(VALUE_SUFFIX);
  return name;
}

StringId memory_entry_key(Store *store, const char *name) {
  char *key = xformat("%s" VALUE_SUFFIX, name);
  StringId id = store_find_string(store, key);
  free(key);
  return id;
}
