// Finds the rows of a table that pass some tests, in some order, a batch at a time.
#pragma once

#include "sql/vtab/condition.h"
#include "sql/vtab/contents.h"
#include "sql/vtab/order.h"

// SQLite checks again any constraint past the sixteenth.
enum { PLAN_TERMS = 16, PLAN_ORDER_TERMS = 8, PLAN_FOLD_KEYS = 8 };

// Zeroed but for what is set, so that plans compare as bytes.
typedef struct {
  Term terms[PLAN_TERMS];
  OrderTerm order[PLAN_ORDER_TERMS];
  unsigned term_count, order_count;
  bool repeated;  // Some operand varies, so it is likely to run many times.
  bool grouping;  // The order is for GROUP BY or DISTINCT, so all of the rows are wanted.
                  // Rows that repeat a value of this column may be left out, if `distinct` is set.
  bool distinct;
  int distinct_column;
  // Rows that agree in these columns are folded into one (fold.h), which then also puts them in
  // order.
  bool folds;
  int fold_keys[PLAN_FOLD_KEYS];
  unsigned fold_key_count;
  uint64_t
      unread;  // Of a function's result, a bit for each column that the statement leaves alone.
} Plan;

// A zeroed scan may be started.
typedef struct {
  Span ready;  // Rows that have passed. The first is the current one.

  Contents *contents;
  const Plan *plan;
  Condition conditions[PLAN_TERMS];
  unsigned untested;  // A bit for each condition that `pending` does not meet by construction.
  Span pending;
  bool backwards;
  Id batch_size;
  Index *wanted;  // The index that would have spared examining `pending`.
  IdVec batch, gathered;
  OrderTerm order[PLAN_ORDER_TERMS];
  unsigned order_count;
  Span unsorted;  // The part of `gathered` to sort once `ready` runs out.
} Scan;

// `operands` has one for each term. `same_rows` says that `contents` is as at the last start.
void scan_start(Scan *scan, Contents *contents, const Plan *plan, sqlite3_value **operands,
                bool same_rows);
// A short cut for the inner loop of most joins: one integer to look up, in consecutive keys or in
// an index that is built. False, having done nothing, in any other case.
bool scan_start_quickly(Scan *scan, Contents *contents, const Plan *plan, sqlite3_value **operands);
void scan_refill(Scan *scan);
void scan_free(Scan *scan);

static inline bool scan_done(const Scan *scan) { return scan->ready.first == scan->ready.end; }
static inline Id scan_row(const Scan *scan) { return span_row(scan->ready, scan->ready.first); }

static inline void scan_next(Scan *scan) {
  if (++scan->ready.first == scan->ready.end) scan_refill(scan);
}
