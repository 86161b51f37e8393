// A Table as SQL sees it: the one read-only virtual table behind the trace's tables, PERFETTO
// TABLEs, extensions' tables and functions, and loans.
#pragma once

#include "sql/engine/extension.h"
#include "sql/vtab/fold.h"

typedef struct {
  const char *name, *description;
  ColumnType type;
  int source;                                    // A column of the table, or ROW_NUMBER.
  Value (*compute)(const Table *table, Id row);  // If set, it takes the place of `source`.
  bool hidden;                                   // Left out of `*`.
  bool untyped;  // Its type is whatever the table's turns out to be.
  FoldKind fold;
  size_t figure;  // Its place in the relation's figures, if it is one.
} RelationColumn;

typedef struct {
  Engine *engine;
  const char *name, *description;
  VEC(RelationColumn) columns;
  // The rows. With `lazy` they are NULL until first read, and with `function`, its last result.
  Contents *contents;
  LazyTable lazy;
  const TableFunction *function;
  bool changes;  // The rows are not known when a statement is planned.
  // Its scans are folded; and the planner found that they would give nearly every row even so.
  bool folds, folds_badly;
  VEC(FoldColumn) figures;
  VEC(const Plan *) plans;
  Arena arena;
} Relation;

// The name is copied.
Relation *relation_new(Engine *engine, const char *name);
// Shows the spec's columns from `first` up to `end`. The spec must outlive the relation.
void relation_add_columns(Relation *relation, const TableSpec *spec, size_t first, size_t end);
void relation_add_row_number(Relation *relation, const char *name, const char *description);
void relation_free(void *pointer);

// Makes the rows of a lazy relation, unless that is done.
bool relation_require(Relation *relation, Error *error);
// Replaces `*result`, NULL or a reference of the caller's, with the function's rows for these
// arguments.
bool relation_call(Relation *relation, sqlite3_value **arguments, uint64_t unread,
                   Contents **result, Error *error);

// Answers xBestIndex. `idxNum` is the plan's place in `plans`.
void relation_plan(Relation *relation, sqlite3_index_info *info);

// Its client data is a Relation. It is both eponymous and open to CREATE VIRTUAL TABLE.
extern const sqlite3_module relation_module;
