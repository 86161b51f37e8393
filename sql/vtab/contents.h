// A table, with what queries have learnt about it and the indexes they have earned.
#pragma once

#include "sql/base/buffer.h"
#include "sql/vtab/keys.h"
#include "sql/vtab/table_builder.h"

// How a column's keys run from row to row. Each implies those before it.
typedef enum { RUN_UNKNOWN, RUN_UNSORTED, RUN_SORTED, RUN_UNIQUE, RUN_CONSECUTIVE } Run;

typedef struct {
  Run run;
  bool spelling_known, spells_plainly;
  bool matches_known;
  double matches;
  struct Index *index;  // On this column alone, once it is built.
} ColumnFacts;

enum { INDEX_COLUMNS = 4, SAMPLE_ROWS = 512 };

typedef struct {
  int columns[INDEX_COLUMNS];  // Zeroed past the count, so that keys compare as bytes.
  unsigned count;
} IndexKey;

typedef struct Index {
  IndexKey key;
  uint64_t effort;  // Rows examined so far for want of it.
  Id *rows;         // In the order of the key's columns, then of row. NULL until it is built.
  // Where each key of the first column lies in `rows`: in an array if they are dense, else a map.
  bool has_directory;
  uint64_t least, key_count;
  Id *starts;
  Map places;
} Index;

typedef struct {
  unsigned references;
  const Table *table;
  TableBuilder *builder;  // Owns the table, if that is not borrowed.
  StringPool *strings;    // The table's own, if any.
  Buffer signature;       // For a function's result, its arguments.
  uint64_t *rowids;       // For a span join's result, once they are asked for.
  ColumnFacts *facts;
  VEC(Index *) indexes;
} Contents;

// Both start with one reference.
Contents *contents_borrow(const Table *table);
Contents *contents_own(TableBuilder *builder);
Contents *contents_share(Contents *contents);
// Accepts NULL.
void contents_release(Contents *contents);
// To be called when the rows have changed.
void contents_forget(Contents *contents);

// Strings count as unsorted.
Run contents_run(Contents *contents, int column);
// An estimate of how many rows share a value of the column.
double contents_matches(Contents *contents, int column);
// Whether each string of the column that might be read as a number is an integer as SQLite would
// print it: not 3.0 or 03. Then only its own spelling can equal an integer.
bool contents_spells_plainly(Contents *contents, int column);
// Writes up to SAMPLE_ROWS rows, spread over the table, and returns how many.
Id contents_sample(const Contents *contents, Id *rows);

// The index with this key. It is built once going without has cost about as much as building.
Index *contents_index(Contents *contents, const IndexKey *key);
// The rows of a built index whose first column has this key.
Span index_find(Index *index, const Table *table, uint64_t key);
