// Chrome's memory snapshots. They are most of a trace that has them, so they take the cursor.
#include "importers/perfetto/handler.h"
#include "importers/trackers/memory_graph.h"
#include "importers/wire/fields.h"

enum { MEMORY_TRACKER_SNAPSHOT = 73 };
enum { SNAPSHOT_LEVEL = 2, SNAPSHOT_PROCESS };
enum { PROCESS_PID = 1, PROCESS_NODE, PROCESS_EDGE };
enum { NODE_ID = 1, NODE_PATH, NODE_WEAK, NODE_SIZE, NODE_ENTRY };
enum { ENTRY_NAME = 1, ENTRY_UNITS, ENTRY_NUMBER, ENTRY_STRING };
enum { EDGE_SOURCE = 1, EDGE_TARGET, EDGE_IMPORTANCE };
enum { UNITS_BYTES = 1 };

// Each of these gives false at damage, and keeps what is whole.

static bool read_entry(Store *store, MemoryGraph *graph, Text bytes) {
  Fields entry;
  if (!fields_decode(&entry, bytes)) return false;
  Text name = fields_text(&entry, ENTRY_NAME);
  if (fields_has(&entry, ENTRY_NUMBER)) {
    memory_graph_number(graph, name, fields_uint(&entry, ENTRY_NUMBER),
                        fields_uint(&entry, ENTRY_UNITS) == UNITS_BYTES);
  } else if (fields_has(&entry, ENTRY_STRING)) {
    memory_graph_string(graph, name, fields_text(&entry, ENTRY_STRING));
  } else {
    stat_count(store, STAT_memory_snapshot_parser_failure);
  }
  return true;
}

static bool read_node(Store *store, MemoryGraph *graph, Text bytes) {
  Fields node;
  if (!fields_decode(&node, bytes)) return false;
  memory_graph_node(graph, fields_uint(&node, NODE_ID), fields_text(&node, NODE_PATH),
                    fields_uint(&node, NODE_WEAK));
  if (fields_has(&node, NODE_SIZE)) {
    memory_graph_number(graph, TEXT("size"), fields_uint(&node, NODE_SIZE), true);
  }
  bool whole = true;
  Text entry;
  for (Repeated entries = fields_each(&node, NODE_ENTRY); repeated_next_text(&entries, &entry);) {
    whole &= read_entry(store, graph, entry);
  }
  return whole;
}

static bool read_edge(MemoryGraph *graph, Text bytes) {
  Fields edge;
  if (!fields_decode(&edge, bytes)) return false;
  memory_graph_edge(graph, fields_uint(&edge, EDGE_SOURCE), fields_uint(&edge, EDGE_TARGET),
                    (uint32_t)fields_uint(&edge, EDGE_IMPORTANCE));
  return true;
}

static bool read_process(Store *store, MemoryGraph *graph, Text bytes) {
  Field field;
  memory_graph_process(graph, wire_find(bytes, PROCESS_PID, &field) ? (int32_t)field.value : 0);
  bool whole = true;
  Wire wire = wire_of(bytes);
  while (wire_next(&wire, &field)) {
    if (field.number == PROCESS_NODE) whole &= read_node(store, graph, field.bytes);
    if (field.number == PROCESS_EDGE) whole &= read_edge(graph, field.bytes);
  }
  return whole && wire_done(wire);
}

static void apply_snapshot(Importer *importer, const Item *item) {
  MemoryGraph *graph = memory_graph_of(importer->trackers);
  Fields snapshot;
  bool whole = fields_decode(&snapshot, item->payload);
  uint64_t level = fields_uint(&snapshot, SNAPSHOT_LEVEL);
  memory_graph_begin(graph, item->ts,
                     level <= MEMORY_BACKGROUND ? (MemoryLevel)level : MEMORY_DETAILED);
  Text process;
  for (Repeated processes = fields_each(&snapshot, SNAPSHOT_PROCESS);
       repeated_next_text(&processes, &process);) {
    whole &= read_process(importer->store, graph, process);
  }
  if (!whole) importer_note_malformed(importer, item->payload);
}

static void end_last_snapshot(Importer *importer) {
  memory_graph_end(memory_graph_of(importer->trackers));
}

const PacketHandler memory_snapshot_handler = {
    .fields = {MEMORY_TRACKER_SNAPSHOT}, .apply = apply_snapshot, .finish = end_last_snapshot};
