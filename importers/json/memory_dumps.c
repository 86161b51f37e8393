// `v` events: each holds part of what one process said in one of Chrome's memory dumps.
#include "importers/json/importer.h"
#include "importers/trackers/memory_graph.h"

static uint64_t hexadecimal_member(JsonValue object, Text name) {
  uint64_t number;
  return json_hexadecimal(json_member(object, name), &number) ? number : 0;
}

static void add_entry(JsonImport *json, MemoryGraph *graph, Text name, JsonValue entry) {
  JsonValue value = json_member(entry, TEXT("value"));
  uint64_t number;
  if (text_equal(json_raw(json_member(entry, TEXT("type"))), TEXT("string"))) {
    memory_graph_string(graph, name, json_string(value, &json->args.text));
  } else if (json_hexadecimal(value, &number)) {
    bool is_bytes = text_equal(json_raw(json_member(entry, TEXT("units"))), TEXT("bytes"));
    memory_graph_number(graph, name, number, is_bytes);
  } else {
    stat_count(json->store, STAT_json_parser_failure);
  }
}

static void add_nodes(JsonImport *json, MemoryGraph *graph, JsonValue allocators) {
  enum { WEAK = 1 };
  JsonValue path, node, name, entry;
  for (JsonCursor nodes = json_members(allocators); json_next_member(&nodes, &path, &node);) {
    memory_graph_node(graph, hexadecimal_member(node, TEXT("guid")),
                      json_string(path, &json->scratch),
                      json_integer(json_member(node, TEXT("flags")), 0) & WEAK);
    JsonCursor entries = json_members(json_member(node, TEXT("attrs")));
    while (json_next_member(&entries, &name, &entry)) {
      add_entry(json, graph, json_string(name, &json->scratch), entry);
    }
  }
}

static void add_edges(MemoryGraph *graph, JsonValue list) {
  JsonValue edge;
  for (JsonCursor edges = json_elements(list); json_next_element(&edges, &edge);) {
    if (text_equal(json_raw(json_member(edge, TEXT("type"))), TEXT("retention"))) continue;
    memory_graph_edge(graph, hexadecimal_member(edge, TEXT("source")),
                      hexadecimal_member(edge, TEXT("target")),
                      (uint32_t)json_integer(json_member(edge, TEXT("importance")), 0));
  }
}

static MemoryLevel level_of(JsonValue dumps, MemoryLevel fallback) {
  Text level = json_raw(json_member(dumps, TEXT("level_of_detail")));
  return text_equal(level, TEXT("detailed"))     ? MEMORY_DETAILED
         : text_equal(level, TEXT("light"))      ? MEMORY_LIGHT
         : text_equal(level, TEXT("background")) ? MEMORY_BACKGROUND
                                                 : fallback;
}

// Makes the key of each event the place of the first with its id, and sorts by that. The processes
// answer one request at different times.
static void group_by_dump(JsonImport *json, IntVec *times) {
  Map first_of_id = {0};
  vec_reserve(times, json->dumps.count);
  VEC_EACH (item, &json->dumps) {
    const JsonEvent *event = &json->events.items[item->id];
    vec_push(times, json_time_of(json, *item));
    item->key =
        *map_slot(&first_of_id, event->flags & HAS_ID ? event->id : item->key, times->count - 1);
  }
  sort_items(json->dumps.items, json->dumps.count);
  map_free(&first_of_id);
}

void json_write_dumps(JsonImport *json) {
  if (!json->dumps.count) return;
  MemoryGraph *graph = memory_graph_of(json->trackers);
  MemoryLevel level = MEMORY_DETAILED;
  IntVec times = {0};
  group_by_dump(json, &times);
  VEC_EACH (item, &json->dumps) {
    if (progress_cancelled(json->progress)) break;
    const JsonEvent *event = &json->events.items[item->id];
    JsonValue dumps = json_member(json_kept_args(json, event), TEXT("dumps"));
    JsonValue allocators = json_member(dumps, TEXT("allocators"));
    level = level_of(dumps, level);
    if (!allocators.token) continue;
    memory_graph_begin(graph, times.items[item->key], level);
    memory_graph_process(graph, json_pid(json, event->thread));
    add_nodes(json, graph, allocators);
    add_edges(graph, json_member(dumps, TEXT("allocators_graph")));
  }
  memory_graph_end(graph);
  vec_free(&times);
}
