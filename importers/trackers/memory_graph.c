// Gathers a snapshot as it is declared.
#include "importers/trackers/memory_graph_state.h"
#include "importers/trackers/process.h"

static void free_graph(void *state) {
  MemoryGraph *graph = state;
  vec_free(&graph->paths);
  vec_free(&graph->path_of_string);
  strings_free(&graph->name_pool);
  vec_free(&graph->names);
  vec_free(&graph->parts);
  vec_free(&graph->declarations);
  vec_free(&graph->entries);
  vec_free(&graph->claims);
  vec_free(&graph->roots);
  vec_free(&graph->nodes);
  vec_free(&graph->edges);
}

MemoryGraph *memory_graph_of(Trackers *trackers) {
  static const StateSpec SPEC = {sizeof(MemoryGraph), free_graph};
  MemoryGraph *graph = states_get(&trackers->states, &SPEC);
  if (!graph->trackers) {
    graph->trackers = trackers;
    graph->store = trackers->store;
    strings_init(&graph->name_pool);
  }
  return graph;
}

static Id add_path(MemoryGraph *graph, StringId text, Id parent) {
  MemoryPath path = {.text = text, .parent = parent, .remainder = NO_ID, .depth = 1};
  if (parent != NO_ID) {
    path.depth += graph->paths.items[parent].depth;
    path.shared = graph->paths.items[parent].shared;
  } else {
    path.shared = text_equal(store_text(graph->store, text), TEXT("global"));
  }
  vec_push(&graph->paths, path);
  return (Id)graph->paths.count - 1;
}

// Only a trace with snapshots pays for these.
static void prepare_first_snapshot(MemoryGraph *graph) {
  graph->bytes_unit = store_intern(graph->store, TEXT("bytes"));
  graph->objects_unit = store_intern(graph->store, TEXT("objects"));
}

// Finds where the last name starts: after a slash, or at 0. False if a name is empty.
static bool find_last_name(Text path, size_t *offset) {
  *offset = 0;
  for (int depth = 1; *offset < path.length && path.data[*offset] != '/'; depth++) {
    const char *slash = memchr(path.data + *offset, '/', path.length - *offset);
    if (!slash || depth == DEEPEST_MEMORY_PATH) return true;
    *offset = (size_t)(slash - path.data) + 1;
  }
  return false;
}

static Id find_path(MemoryGraph *graph, Text text);

// NOLINTBEGIN(misc-no-recursion): it goes no deeper than DEEPEST_MEMORY_PATH.
static Id find_without_empty_parts(MemoryGraph *graph, Text text) {
  Buffer tidy = {0};
  while (text.length) {
    Text part = text_cut(&text, '/');
    if (part.length && tidy.length) buffer_add_byte(&tidy, '/');
    buffer_add(&tidy, part);
  }
  Id path = find_path(graph, buffer_text(&tidy));
  buffer_free(&tidy);
  return path;
}

static Id new_path(MemoryGraph *graph, StringId id, Text text) {
  size_t offset;
  if (!find_last_name(text, &offset)) return find_without_empty_parts(graph, text);
  if (!offset) return add_path(graph, id, NO_ID);
  Id parent = find_path(graph, (Text){text.data, offset - 1});
  Id path = add_path(graph, id, parent);
  if (text_equal(text_skip(text, offset), TEXT(REMAINDER_NAME))) {
    graph->paths.items[parent].remainder = path;
  }
  return path;
}

// NO_ID for a path with no names.
static Id find_path(MemoryGraph *graph, Text text) {
  if (!text.length) return NO_ID;
  StringId id = store_intern(graph->store, text);
  if (id >= graph->path_of_string.count) vec_resize(&graph->path_of_string, id + 1);
  if (!graph->path_of_string.items[id]) {
    Id path = new_path(graph, id, text);
    graph->path_of_string.items[id] = path + 1;
  }
  return graph->path_of_string.items[id] - 1;
}
// NOLINTEND(misc-no-recursion)

Id memory_remainder_path(MemoryGraph *graph, Id path) {
  if (graph->paths.items[path].remainder == NO_ID) {
    Buffer text = {0};
    buffer_add(&text, store_text(graph->store, graph->paths.items[path].text));
    buffer_add(&text, TEXT("/" REMAINDER_NAME));
    find_path(graph, buffer_text(&text));
    buffer_free(&text);
  }
  return graph->paths.items[path].remainder;
}

void memory_graph_begin(MemoryGraph *graph, int64_t ts, MemoryLevel level) {
  if (!graph->bytes_unit) prepare_first_snapshot(graph);
  if (ts != graph->ts || graph->trackers->machine != graph->machine) memory_graph_end(graph);
  graph->ts = ts;
  graph->machine = graph->trackers->machine;
  graph->level = level;
}

void memory_graph_process(MemoryGraph *graph, int64_t pid) {
  Id declarations = (Id)graph->declarations.count, claims = (Id)graph->claims.count;
  vec_push(&graph->parts, (MemoryPart){pid, processes_lookup(graph->trackers, pid), declarations,
                                       declarations, claims, claims});
}

void memory_graph_node(MemoryGraph *graph, uint64_t id, Text path, bool weak) {
  Id entries = (Id)graph->entries.count;
  vec_push(&graph->declarations,
           (MemoryDeclaration){id, NO_INT, find_path(graph, path), entries, entries, NO_ID, weak});
  vec_last(&graph->parts).declaration_end++;
}

static StringId entry_key(MemoryGraph *graph, Text name, Text suffix) {
  Buffer key = {0};
  buffer_add(&key, name);
  buffer_add(&key, suffix);
  StringId id = store_intern(graph->store, buffer_text(&key));
  buffer_free(&key);
  return id;
}

static void add_entry(MemoryGraph *graph, Text name, StringId unit, uint64_t value) {
  if (!name.data) name = TEXT("");
  Id id = strings_intern(&graph->name_pool, name);
  if (id >= graph->names.count) {
    vec_resize(&graph->names, id + 1);
    graph->names.items[id] = (MemoryEntryName){entry_key(graph, name, TEXT(".value")),
                                               entry_key(graph, name, TEXT(".unit")), NO_ID};
  }
  vec_push(&graph->entries, (MemoryEntry){id, unit, value});
  vec_last(&graph->declarations).entry_end++;
}

void memory_graph_number(MemoryGraph *graph, Text name, uint64_t value, bool is_bytes) {
  MemoryDeclaration *node = &vec_last(&graph->declarations);
  value = MIN(value, (uint64_t)INT64_MAX);
  if (text_equal(name, TEXT("size"))) {
    if (node->size == NO_INT) node->size = (int64_t)value;
  } else if (!text_equal(name, TEXT("effective_size"))) {
    add_entry(graph, name, is_bytes ? graph->bytes_unit : graph->objects_unit, value);
  }
}

void memory_graph_string(MemoryGraph *graph, Text name, Text value) {
  add_entry(graph, name, NO_STRING, store_intern(graph->store, value.data ? value : TEXT("")));
}

void memory_graph_edge(MemoryGraph *graph, uint64_t source_id, uint64_t target_id,
                       uint32_t importance) {
  vec_push(&graph->claims, (MemoryClaim){source_id, target_id, importance});
  vec_last(&graph->parts).claim_end++;
}

void memory_graph_end(MemoryGraph *graph) {
  if (!graph->parts.count) return;
  SWAP(graph->trackers->machine, graph->machine);
  memory_graph_resolve(graph);
  memory_graph_measure(graph);
  memory_graph_write(graph);
  SWAP(graph->trackers->machine, graph->machine);
  graph->parts.count = graph->declarations.count = graph->entries.count = graph->claims.count = 0;
  graph->roots.count = graph->nodes.count = graph->edges.count = 0;
}
