// Writing rows about threads, for the SQL tables and the lists of the Android analyses.
#pragma once

#include "sql/analysis/slice_search.h"

// For tables whose modules document their columns.
// clang-format off
#define INT_COLUMN(name) {#name, COLUMN_INT, ""}
#define ID_COLUMN(name) {#name, COLUMN_ID, ""}
#define TEXT_COLUMN(name) {#name, COLUMN_STRING, ""}
// clang-format on

// Appends a row, a cell for each column in turn. Unlike values, cells need no interning.
typedef struct {
  Table *table;
  Id row;
  size_t column;
} RowWriter;

static inline RowWriter row_begin(Table *table) {
  return (RowWriter){table, table_add_row(table), 0};
}

static inline void row_put(RowWriter *writer, uint64_t cell) {
  table_set_cell(writer->table, writer->column++, writer->row, cell);
}

static inline void row_int(RowWriter *writer, int64_t value) {
  row_put(writer, int_to_cell(value));
}
static inline void row_id(RowWriter *writer, Id id) { row_put(writer, id_to_cell(id)); }
static inline void row_string(RowWriter *writer, StringId id) {
  row_put(writer, string_to_cell(id));
}
static inline void row_text(RowWriter *writer, Text text) {
  row_string(writer, strings_intern(writer->table->strings, text));
}

// What a thread and its process are called. A thread of NO_ID has nothing.
typedef struct {
  Id utid, upid;
  int64_t tid, pid, is_main;
  StringId thread, process;
} ThreadFacts;

static inline ThreadFacts thread_facts(const Store *store, Id utid) {
  ThreadFacts facts = {utid,     process_of_thread(store, utid), NO_INT, NO_INT, NO_INT, NO_STRING,
                       NO_STRING};
  if (utid == NO_ID) return facts;
  facts.tid = thread_tid(store, utid);
  facts.is_main = thread_is_main_thread(store, utid);
  facts.thread = thread_name(store, utid);
  if (facts.upid == NO_ID) return facts;
  facts.pid = process_pid(store, facts.upid);
  facts.process = process_name(store, facts.upid);
  return facts;
}
