// A span join of two tables or views, as rows. span_join_extension.c makes it a virtual table.
#pragma once

#include "sql/engine/extension.h"

typedef struct {
  const char *table;      // As SQL names it.
  const char *partition;  // A column's name, or NULL.
  bool has_dur;
  size_t first_column, end_column;  // Its own, among the join's.
} JoinSide;

enum { JOIN_TS, JOIN_DUR, JOIN_PARTITION };

typedef struct {
  JoinSide sides[2];
  bool kept[2];               // The side's spans appear also where the other has none.
  VEC(const char *) columns;  // ts, dur, the partition if there is one, then each side's own.
  Arena arena;
} SpanJoin;

// Fills a join of which only `kept` is set, from the arguments of CREATE VIRTUAL TABLE.
bool span_join_define(SpanJoin *join, const Call *call, const char *const *arguments, size_t count);
void span_join_free(SpanJoin *join);

// Whether a test on this column gives the same rows if it is applied to the side before joining.
bool span_join_may_filter(const SpanJoin *join, int side, size_t column);

typedef struct Joining Joining;

// Reads the sides. `filters` are conditions on each, in SQL. A column that is not in `used`, a mask
// as SQLite's colUsed, is left NULL. NULL on failure.
Joining *joining_start(const SpanJoin *join, const Call *call, const Text filters[2],
                       uint64_t used);
// The rows of the next partitions, as many as make `enough`; none at the end. NULL if cancelled.
TableBuilder *joining_next(Joining *joining, const Call *call, Id enough);
// Accepts NULL.
void joining_free(Joining *joining);
