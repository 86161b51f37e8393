// One WHERE test on one column, in terms of its keys.
#pragma once

#include "sql/vtab/contents.h"
#include "sql/vtab/values.h"

// The shape of a test, as SQLite's planner describes it.
typedef struct {
  int column;
  unsigned char op;  // An SQLITE_INDEX_CONSTRAINT.
  bool literal;      // Its operand is the same at every use.
  bool list;         // IN.
  bool numeric;      // The column has numeric affinity, so text that spells a number is one.
} Term;

typedef enum {
  CONDITION_ANY,     // Only SQLite can decide, and it will.
  CONDITION_RANGE,   // Keys in [low, high], of which there are none if low > high.
  CONDITION_EXCEPT,  // Keys but `low` and `high`.
  CONDITION_SET,     // The keys of `keys`.
  CONDITION_TEXT,    // Strings that `op` relates to `text`. `keys` remembers the verdicts.
} ConditionKind;

typedef struct {
  Term term;
  ConditionKind kind;
  uint64_t low, high;
  Map keys;
  bool from_text;  // It compares strings with `text`.
  Buffer text;
} Condition;

// Replaces `condition`, which is zeroed or was set before. It never rejects a row that SQL accepts.
void condition_set(Condition *condition, Contents *contents, Term term, sqlite3_value *operand);
// Whether it was set from this term and this text, which makes setting it again a waste.
bool condition_holds_text(const Condition *condition, Term term, sqlite3_value *operand);
void condition_free(Condition *condition);

static inline bool condition_is_point(const Condition *condition) {
  return condition->kind == CONDITION_RANGE && condition->low == condition->high;
}

// Writes the rows of `span`, at most BLOCK_ROWS, that pass, and returns how many. `passed` may be
// the span's own rows.
Id condition_filter(Condition *condition, const Table *table, Span span, Id *passed);
