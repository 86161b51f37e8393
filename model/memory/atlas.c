#include "model/memory/atlas.h"

#include "sql/base/sort.h"

#define IN_BASE (UINT32_C(1) << 31)
#define SHARED_NAME "Shared between processes"

// The first row with each key, in a table that is sorted by the ID `column`, and then the end.
static Id *first_rows_by(const Table *table, size_t column, Id key_count) {
  Id *firsts = NEW_ARRAY(Id, (size_t)key_count + 1);
  for (Id row = 0; row < table->rows; row++) firsts[table_cell(table, column, row)]++;
  for (Id key = 0; key < key_count; key++) firsts[key + 1] += firsts[key];
  return firsts;
}

static void sort_edges(const Store *store, Id *edges, size_t count) {
  SortItem *items = NEW_ARRAY(SortItem, count);
  for (size_t i = 0; i < count; i++) {
    Id source = memory_snapshot_edge_source_node_id(store, edges[i]);
    items[i] = (SortItem){~(uint64_t)memory_snapshot_node_size(store, source), edges[i]};
  }
  sort_items(items, count);
  for (size_t i = 0; i < count; i++) {
    items[i].key = pair_key((uint32_t)memory_snapshot_edge_ignored(store, items[i].id),
                            ~(uint32_t)memory_snapshot_edge_importance(store, items[i].id));
  }
  sort_items(items, count);
  for (size_t i = 0; i < count; i++) edges[i] = items[i].id;
  free(items);
}

static Groups *edges_by(const Store *store, size_t column) {
  Groups *groups = groups_new(&store->tables[TABLE_memory_snapshot_edge], column);
  for (Id row = 0; row < groups->count; row++) {
    size_t count = groups_get(groups, row).count;
    if (count > 1) sort_edges(store, groups->rows + groups->starts[row], count);
  }
  return groups;
}

static void open_trace(MemoryTrace *trace, Store *store) {
  Id parts = process_memory_snapshot_rows(store);
  *trace = (MemoryTrace){
      .store = store,
      .first_parts =
          first_rows_by(&store->tables[TABLE_process_memory_snapshot],
                        COLUMN_process_memory_snapshot_snapshot_id, memory_snapshot_rows(store)),
      .first_rows = first_rows_by(&store->tables[TABLE_memory_snapshot_node],
                                  COLUMN_memory_snapshot_node_process_snapshot_id, parts),
      .item_of_part = NEW_ARRAY(Id, parts),
      .item_of_row = NEW_ARRAY(Id, memory_snapshot_node_rows(store)),
      .part_sizes = xcalloc(parts, sizeof *trace->part_sizes),
      .owned = edges_by(store, COLUMN_memory_snapshot_edge_source_node_id),
      .owners = edges_by(store, COLUMN_memory_snapshot_edge_target_node_id)};
}

static void close_trace(MemoryTrace *trace) {
  if (!trace->store) return;
  free(trace->first_parts);
  free(trace->first_rows);
  free(trace->item_of_part);
  free(trace->item_of_row);
  free(trace->part_sizes);
  groups_free(trace->owned);
  groups_free(trace->owners);
}

typedef struct {
  Id upid;
  bool shared;
  StringId name;  // In the pool that both traces' candidates share.
  Id item;
} Candidate;

typedef VEC(Candidate) Candidates;

// The trace's processes, those of the last snapshot first. `item_of_part` gets their positions.
static Candidates list_processes(MemoryTrace *trace, StringPool *names) {
  Candidates list = {0};
  Map seen = {0};
  for (Id snapshot = memory_snapshot_rows(trace->store); snapshot-- > 0;) {
    for (Id part = trace->first_parts[snapshot]; part < trace->first_parts[snapshot + 1]; part++) {
      Id upid = process_memory_snapshot_upid(trace->store, part);
      bool shared = part + 1 == trace->first_parts[snapshot + 1];
      trace->item_of_part[part] = (Id)*map_slot(&seen, shared ? NO_ID : upid, list.count);
      if (trace->item_of_part[part] < list.count) continue;
      const char *name = shared ? SHARED_NAME : process_short_name(trace->store, upid);
      vec_push(&list, (Candidate){upid, shared, strings_intern(names, text_of(name)), NO_ID});
    }
  }
  map_free(&seen);
  return list;
}

static uint64_t match_key(const MemoryTrace *trace, const Candidate *candidate, bool by_pid) {
  return pair_key(candidate->name,
                  by_pid ? (uint32_t)process_pid(trace->store, candidate->upid) : 0);
}

// Pairs, in order, the processes with one key that have no partner yet.
static void match_processes(MemoryAtlas *atlas, const Candidates *own, Candidates *others,
                            bool by_pid) {
  Map firsts = {0};
  Id *next = NEW_ARRAY(Id, own->count);
  for (Id item = (Id)own->count; item-- > 0;) {
    if (atlas->processes.items[item].base_upid != NO_ID) continue;
    uint64_t *first = map_slot(&firsts, match_key(&atlas->trace, &own->items[item], by_pid), NO_ID);
    next[item] = (Id)*first;
    *first = item;
  }
  VEC_EACH (other, others) {
    uint64_t *first = map_find(&firsts, match_key(&atlas->base, other, by_pid));
    if (other->item != NO_ID || !first || *first == NO_ID) continue;
    other->item = (Id)*first;
    *first = next[other->item];
    atlas->processes.items[other->item].base_upid = other->upid;
  }
  free(next);
  map_free(&firsts);
}

static Id add_process(MemoryAtlas *atlas, MemoryProcess process) {
  Id item = (Id)atlas->items.count;
  vec_push(&atlas->processes, process);
  vec_push(&atlas->items, (MemoryItem){NO_ID, item, NO_STRING});
  return item;
}

static void add_base_processes(MemoryAtlas *atlas, const Candidates *own, StringPool *names) {
  MemoryTrace *base = &atlas->base;
  Candidates others = list_processes(base, names);
  match_processes(atlas, own, &others, true);
  match_processes(atlas, own, &others, false);
  VEC_EACH (other, &others) {
    if (other->item != NO_ID) continue;
    other->item = add_process(atlas, (MemoryProcess){NO_ID, other->upid, other->shared});
  }
  for (Id part = 0; others.items && part < process_memory_snapshot_rows(base->store); part++) {
    base->item_of_part[part] = others.items[base->item_of_part[part]].item;
  }
  vec_free(&others);
}

static void add_processes(MemoryAtlas *atlas) {
  StringPool names;
  strings_init(&names);
  Candidates own = list_processes(&atlas->trace, &names);
  VEC_EACH (process, &own)
    add_process(atlas, (MemoryProcess){process->upid, NO_ID, process->shared});
  if (atlas->base.store) add_base_processes(atlas, &own, &names);
  vec_free(&own);
  strings_free(&names);
}

static PathKey path_key(const MemoryAtlas *atlas, const MemoryTrace *trace, Id row) {
  StringId path = memory_snapshot_node_path(trace->store, row);
  if (trace == &atlas->trace) return path;
  StringId own = strings_find(&atlas->trace.store->strings, store_text(trace->store, path));
  return own ? own : path | IN_BASE;
}

static void add_nodes(MemoryAtlas *atlas, MemoryTrace *trace, Id part) {
  Id process = trace->item_of_part[part];
  for (Id row = trace->first_rows[part]; row < trace->first_rows[part + 1]; row++) {
    Id parent = memory_snapshot_node_parent_node_id(trace->store, row);
    PathKey path = path_key(atlas, trace, row);
    Id item = (Id)*map_slot(&atlas->item_of_path, pair_key(process, path), atlas->items.count);
    trace->item_of_row[row] = item;
    if (item == atlas->items.count) {
      vec_push(&atlas->items,
               (MemoryItem){parent == NO_ID ? process : trace->item_of_row[parent], process, path});
    }
    for (MemoryMeasure measure = 0; parent == NO_ID && measure < MEMORY_MEASURE_COUNT; measure++) {
      int64_t *total = &trace->part_sizes[part][measure];
      *total = add_clamped(*total, memory_place_size(atlas, trace, item, row, measure));
    }
  }
}

static void add_all_nodes(MemoryAtlas *atlas, MemoryTrace *trace) {
  Id snapshots = memory_snapshot_rows(trace->store);
  map_reserve(&atlas->item_of_path, memory_snapshot_node_rows(trace->store) / MAX(snapshots, 1));
  for (Id part = 0; part < trace->first_parts[snapshots]; part++) add_nodes(atlas, trace, part);
}

static void group_places(MemoryAtlas *atlas) {
  const MemoryTrace *trace = &atlas->trace;
  Id parts = process_memory_snapshot_rows(trace->store);
  Id rows = memory_snapshot_node_rows(trace->store);
  Id *starts = NEW_ARRAY(Id, atlas->items.count + 2), *places = NEW_ARRAY(Id, (size_t)parts + rows);
  for (Id part = 0; part < parts; part++) starts[trace->item_of_part[part] + 2]++;
  for (Id row = 0; row < rows; row++) starts[trace->item_of_row[row] + 2]++;
  for (size_t i = 2; i < atlas->items.count + 2; i++) starts[i] += starts[i - 1];
  for (Id part = 0; part < parts; part++) places[starts[trace->item_of_part[part] + 1]++] = part;
  for (Id row = 0; row < rows; row++) places[starts[trace->item_of_row[row] + 1]++] = row;
  atlas->places = (Groups){places, starts, (Id)atlas->items.count};
}

MemoryAtlas *memory_atlas_new(Store *store, Store *base) {
  MemoryAtlas *atlas = NEW(MemoryAtlas);
  open_trace(&atlas->trace, store);
  if (base) open_trace(&atlas->base, base);
  add_processes(atlas);
  add_all_nodes(atlas, &atlas->trace);
  if (base) add_all_nodes(atlas, &atlas->base);
  group_places(atlas);
  return atlas;
}

void memory_atlas_free(MemoryAtlas *atlas) {
  if (!atlas) return;
  close_trace(&atlas->trace);
  close_trace(&atlas->base);
  vec_free(&atlas->processes);
  vec_free(&atlas->items);
  map_free(&atlas->item_of_path);
  free(atlas->places.rows);
  free(atlas->places.starts);
  free(atlas);
}

Text memory_path(const MemoryAtlas *atlas, PathKey path) {
  return store_text(path & IN_BASE ? atlas->base.store : atlas->trace.store, path & ~IN_BASE);
}

Text memory_item_name(const MemoryAtlas *atlas, Id item) {
  const MemoryItem *node = &atlas->items.items[item];
  Text path = memory_path(atlas, node->path);
  if (memory_is_process(atlas, node->parent)) return path;
  return text_skip(path, memory_path(atlas, atlas->items.items[node->parent].path).length + 1);
}

typedef struct {
  Store *store;
  Id upid;
  bool shared;
} Whose;

static Whose whose(const MemoryAtlas *atlas, Id item) {
  const MemoryProcess *process = &atlas->processes.items[atlas->items.items[item].process];
  if (process->upid == NO_ID && atlas->base.store)
    return (Whose){atlas->base.store, process->base_upid, process->shared};
  return (Whose){atlas->trace.store, process->upid, process->shared};
}

int64_t memory_item_pid(const MemoryAtlas *atlas, Id item) {
  Whose process = whose(atlas, item);
  return process_pid(process.store, process.upid);
}

const char *memory_process_name(const MemoryAtlas *atlas, Id item) {
  Whose process = whose(atlas, item);
  return process.shared ? SHARED_NAME : process_short_name(process.store, process.upid);
}

Name memory_process_label(const MemoryAtlas *atlas, Id item) {
  Whose process = whose(atlas, item);
  return process.shared ? (Name){SHARED_NAME} : process_label(process.store, process.upid);
}

void memory_item_add_key(const MemoryAtlas *atlas, Id item, Buffer *out) {
  buffer_add_int(out, memory_item_pid(atlas, item));
  if (memory_is_process(atlas, item)) return;
  buffer_add_byte(out, ':');
  buffer_add(out, memory_path(atlas, atlas->items.items[item].path));
}

static PathKey find_path(const MemoryAtlas *atlas, Text path) {
  StringId own = strings_find(&atlas->trace.store->strings, path);
  return own || !atlas->base.store ? own
                                   : strings_find(&atlas->base.store->strings, path) | IN_BASE;
}

Id memory_item_of_key(const MemoryAtlas *atlas, const char *key) {
  Text path = text_of(key);
  int64_t pid;
  if (!text_to_int(text_cut(&path, ':'), &pid)) return NO_ID;
  for (Id process = 0; process < atlas->processes.count; process++) {
    if (memory_item_pid(atlas, process) != pid) continue;
    Id item = path.length ? memory_item_at(atlas, process, find_path(atlas, path)) : process;
    if (item != NO_ID) return item;
  }
  return NO_ID;
}

int64_t memory_place_size(const MemoryAtlas *atlas, const MemoryTrace *trace, Id item, Id place,
                          MemoryMeasure measure) {
  if (place == NO_ID) return 0;
  if (memory_is_process(atlas, item)) return trace->part_sizes[place][measure];
  return measure == MEMORY_SIZE ? memory_snapshot_node_size(trace->store, place)
                                : memory_snapshot_node_effective_size(trace->store, place);
}

typedef struct {
  Id first, end;
} PlaceRange;

static int compare_with_range(const void *range, const void *place) {
  const PlaceRange *wanted = range;
  return (*(const Id *)place < wanted->first) - (*(const Id *)place >= wanted->end);
}

Id memory_place_in(const MemoryAtlas *atlas, Id item, Id snapshot) {
  const MemoryTrace *trace = &atlas->trace;
  PlaceRange range = {trace->first_parts[snapshot], trace->first_parts[snapshot + 1]};
  if (!memory_is_process(atlas, item)) {
    range = (PlaceRange){trace->first_rows[range.first], trace->first_rows[range.end]};
  }
  Rows places = groups_get(&atlas->places, item);
  const Id *place = bsearch(&range, places.rows, places.count, sizeof(Id), compare_with_range);
  return place ? *place : NO_ID;
}
