// The rows that a table function gave, kept for a join that calls it again with the same arguments.
#pragma once

#include "sql/base/arena.h"
#include "sql/vtab/values.h"

// A zeroed one has no columns and no rows.
typedef struct {
  size_t columns;
  Id rows;
  VEC(Value) values;
  Arena texts;
  // An index on one column, made when it is first searched.
  size_t indexed;
  unsigned types;  // A bit for each ValueType in it; 0 until then.
  StringPool words;
  Map firsts;   // By integer, or by the id of a word.
  IdVec nexts;  // By row: the next with the same value.
} Replay;

// Appends the statement's present row.
void replay_add(Replay *replay, sqlite3_stmt *statement);
// Sets `first` to the first of a chain in `nexts` that has every row whose `column` equals `key`.
// False unless the key is an integer or text, and the column holds only its like and NULLs.
bool replay_find(Replay *replay, size_t column, Value key, Id *first);
// Leaves it zeroed.
void replay_free(Replay *replay);
