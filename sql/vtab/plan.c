// Tells SQLite's planner which tests and orders a relation takes over, and at what cost.
#include "sql/vtab/relation.h"

// In SQLite's units, in which reading a row of one of its own tables costs 3.
#define START_COST 3.0
#define SEARCH_COST 6.0
#define ROW_COST 3.0
// Reading rows out of order is dear enough that a join which filters nothing starts from its
// largest table. Its rows then come in that table's order, as people expect.
#define SCATTERED_ROW_COST 8.0
#define UNIQUE_LOOKUP_COST 2.0
#define TEST_COST 0.1
#define SORT_COST 1.0
#define FOLD_COST 0.3
#define SQLITE_SORT_COST 30.0

// The share of rows that pass a test whose operand is not known yet, and the size of an IN.
#define RANGE_SHARE 0.125
#define LIST_LENGTH 25.0
#define SELECTIVE_SHARE 0.05
// What is assumed of rows that are not known yet.
#define UNKNOWN_ROWS 1000.0
#define UNKNOWN_MATCHES 4.0
#define CALL_COST 100.0
// Folding does not pay if fewer rows than this share a value of some key.
#define LEAST_FOLDED 3.0

typedef struct {
  Relation *relation;
  Contents *contents;  // NULL if the rows are not known yet.
  sqlite3_index_info *info;
  int argument_count;
  Plan plan;
  sqlite3_value *literals[PLAN_TERMS];
} Planner;

// The column as one whose keys a scan can use. False if it is not one.
static bool find_column(const Planner *planner, int number, RelationColumn *column) {
  const Relation *relation = planner->relation;
  if (number >= (int)relation->columns.count) return false;
  *column = number < 0 ? (RelationColumn){.type = COLUMN_ID, .source = ROW_NUMBER}
                       : relation->columns.items[number];
  return !column->compute && column->fold < FOLD_ROWS &&
         !(planner->contents && keys_fall_short(planner->contents->table, column->source));
}

static bool is_equality(unsigned char op) {
  return op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS;
}

static bool is_range(unsigned char op) {
  return op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE ||
         op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE;
}

static bool is_null_test(unsigned char op) {
  return op == SQLITE_INDEX_CONSTRAINT_ISNULL || op == SQLITE_INDEX_CONSTRAINT_ISNOTNULL;
}

// What a scan can make of a constraint: nothing, a first sieve, or the whole test.
typedef enum { USE_NONE, USE_SIEVE, USE_EXACT } Use;

// Comparing text with anything but text depends on affinities that SQLite does not tell, and it
// does not tell the collation of a `!=` or whether LIKE heeds case.
static Use use_for_text(sqlite3_index_info *info, int number, sqlite3_value *literal) {
  unsigned char op = info->aConstraint[number].op;
  bool is_text = literal && sqlite3_value_type(literal) == SQLITE_TEXT;
  if (op == SQLITE_INDEX_CONSTRAINT_GLOB) return is_text ? USE_EXACT : USE_NONE;
  if (op == SQLITE_INDEX_CONSTRAINT_LIKE || op == SQLITE_INDEX_CONSTRAINT_NE) {
    return is_text ? USE_SIEVE : USE_NONE;
  }
  if (!is_equality(op) && !(is_range(op) && is_text)) return USE_NONE;
  if (!compares_bytes(info, number)) return USE_NONE;
  return is_text ? USE_EXACT : USE_SIEVE;
}

static Use use_for(const Planner *planner, int number, RelationColumn column,
                   sqlite3_value *literal) {
  unsigned char op = planner->info->aConstraint[number].op;
  bool compares = is_equality(op) || is_range(op) || op == SQLITE_INDEX_CONSTRAINT_NE;
  Use use = compares ? USE_EXACT : USE_NONE;
  if (is_null_test(op)) {
    use = USE_EXACT;
  } else if (column.untyped) {
    use = compares && compares_bytes(planner->info, number) ? USE_SIEVE : USE_NONE;
  } else if (column.type == COLUMN_STRING) {
    use = use_for_text(planner->info, number, literal);
  }
  return planner->contents ? use : MIN(use, USE_SIEVE);
}

static void take_constraints(Planner *planner, bool lists) {
  sqlite3_index_info *info = planner->info;
  Plan *plan = &planner->plan;
  for (int i = 0; i < info->nConstraint; i++) {
    unsigned char op = info->aConstraint[i].op;
    RelationColumn column;
    sqlite3_value *literal = NULL;
    if (!info->aConstraint[i].usable || (bool)sqlite3_vtab_in(info, i, -1) != lists) continue;
    if (op == SQLITE_INDEX_CONSTRAINT_LIMIT || op == SQLITE_INDEX_CONSTRAINT_OFFSET) continue;
    if (plan->term_count + (unsigned)planner->argument_count >= PLAN_TERMS) return;
    if (!find_column(planner, info->aConstraint[i].iColumn, &column)) continue;
    if (!lists) sqlite3_vtab_rhs_value(info, i, &literal);
    Use use = use_for(planner, i, column, literal);
    if (use == USE_NONE) continue;

    Term *term = &plan->terms[plan->term_count];
    term->column = column.source;
    term->op = op;
    term->literal = literal || is_null_test(op);
    term->list = lists && sqlite3_vtab_in(info, i, 1);
    term->numeric = !column.untyped && column.type != COLUMN_STRING;
    planner->literals[plan->term_count++] = literal;
    plan->repeated |= !term->literal && !term->list;
    info->aConstraintUsage[i].argvIndex = planner->argument_count + (int)plan->term_count;
    info->aConstraintUsage[i].omit = use == USE_EXACT;
  }
}

static bool joins_on_equality(const Plan *plan) {
  for (unsigned i = 0; i < plan->term_count; i++) {
    if (is_equality(plan->terms[i].op) && !plan->terms[i].literal) return true;
  }
  return false;
}

static void take_order(Planner *planner) {
  sqlite3_index_info *info = planner->info;
  if (!planner->contents || !info->nOrderBy || info->nOrderBy > PLAN_ORDER_TERMS) return;
  // For DISTINCT, SQLite's own way keeps row order and lets a LIMIT stop it early.
  int purpose = sqlite3_vtab_distinct(info);
  if (purpose == 2) return;
  RelationColumn columns[PLAN_ORDER_TERMS];
  for (int i = 0; i < info->nOrderBy; i++) {
    if (!find_column(planner, info->aOrderBy[i].iColumn, &columns[i])) return;
  }
  for (int i = 0; i < info->nOrderBy; i++) {
    planner->plan.order[i].column = columns[i].source;
    planner->plan.order[i].descending = info->aOrderBy[i].desc;
  }
  planner->plan.order_count = (unsigned)info->nOrderBy;
  planner->plan.grouping = purpose != 0;
  info->orderByConsumed = true;
}

// Whether the scan gives only rows with one value of the column.
static bool is_constant(sqlite3_index_info *info, int column) {
  for (int i = 0; i < info->nConstraint; i++) {
    sqlite3_value *literal;
    if (info->aConstraint[i].iColumn == column && is_equality(info->aConstraint[i].op) &&
        info->aConstraintUsage[i].omit && sqlite3_vtab_rhs_value(info, i, &literal) == SQLITE_OK) {
      return true;
    }
  }
  return false;
}

// SELECT DISTINCT of one column needs only the first row with each value, if it reads no other.
static void take_distinct(Planner *planner) {
  sqlite3_index_info *info = planner->info;
  RelationColumn column;
  if (!planner->contents || planner->relation->folds || info->nOrderBy != 1 ||
      sqlite3_vtab_distinct(info) < 2)
    return;
  int wanted = info->aOrderBy[0].iColumn;
  if (!find_column(planner, wanted, &column) || info->colUsed >> 63) return;
  for (int i = 0; i < 63; i++) {
    if (info->colUsed >> i & 1 && i != wanted && !is_constant(info, i)) return;
  }
  planner->plan.distinct = column.source != ROW_NUMBER;
  planner->plan.distinct_column = column.source;
}

// Whether the scan wholly takes over the tests of this column, and it has some.
static bool takes_tests_of(const sqlite3_index_info *info, int column) {
  bool tested = false;
  for (int i = 0; i < info->nConstraint; i++) {
    unsigned char op = info->aConstraint[i].op;
    if (info->aConstraint[i].iColumn != column || op == SQLITE_INDEX_CONSTRAINT_LIMIT ||
        op == SQLITE_INDEX_CONSTRAINT_OFFSET)
      continue;
    if (!info->aConstraintUsage[i].omit) return false;
    tested = true;
  }
  return tested;
}

static bool add_fold_key(Plan *plan, int source) {
  for (unsigned i = 0; i < plan->fold_key_count; i++) {
    if (plan->fold_keys[i] == source) return true;
  }
  if (plan->fold_key_count == PLAN_FOLD_KEYS) return false;
  plan->fold_keys[plan->fold_key_count++] = source;
  return true;
}

// Rows must stay apart in every column that SQLite reads; failing that, each is its own group.
static void take_fold(Planner *planner) {
  Relation *relation = planner->relation;
  Plan *plan = &planner->plan;
  plan->folds = true;
  for (int i = 0; i < (int)relation->columns.count; i++) {
    const RelationColumn *column = &relation->columns.items[i];
    if (!(planner->info->colUsed >> i & 1) || column->fold >= FOLD_ROWS) continue;
    if (column->fold == FOLD_TESTED && takes_tests_of(planner->info, i)) continue;
    if (column->compute || !add_fold_key(plan, column->source)) {
      plan->fold_keys[0] = ROW_NUMBER;
      plan->fold_key_count = MAX(plan->fold_key_count, 1);
      relation->folds_badly = true;
    } else if (column->fold == FOLD_NONE) {
      relation->folds_badly |= contents_matches(planner->contents, column->source) < LEAST_FOLDED;
    }
  }
}

// How many rows are left of so many after folding, if the keys go together as they tend to.
static double folded_rows(const Planner *planner, double rows) {
  double groups = 1;
  for (unsigned i = 0; i < planner->plan.fold_key_count; i++) {
    double values = planner->contents->table->rows /
                    contents_matches(planner->contents, planner->plan.fold_keys[i]);
    groups = MAX(groups, values) * (i ? 2 : 1);
  }
  return MIN(rows, groups);
}

// The share of the rows that pass the tests whose operands are known, judged by a sample.
static double literal_share(const Planner *planner) {
  const Plan *plan = &planner->plan;
  Contents *contents = planner->contents;
  Id rows[SAMPLE_ROWS], sampled = contents_sample(contents, rows), passed = sampled;
  double most = 0.5 / SAMPLE_ROWS;  // If no row of the sample passes.
  for (unsigned i = 0; i < plan->term_count; i++) {
    Term term = plan->terms[i];
    if (!term.literal) continue;
    Condition condition = {0};
    condition_set(&condition, contents, term, planner->literals[i]);
    passed = condition_filter(&condition, contents->table, (Span){rows, 0, passed}, rows);
    condition_free(&condition);
    if (is_equality(term.op) && sampled) {
      most = MIN(most, contents_matches(contents, term.column) / contents->table->rows);
    }
  }
  return passed ? (double)passed / sampled : most;
}

static double matches_of(const Planner *planner, Term term) {
  double matches =
      planner->contents ? contents_matches(planner->contents, term.column) : UNKNOWN_MATCHES;
  return term.list ? matches * LIST_LENGTH : matches;
}

static void estimate(const Planner *planner) {
  const Plan *plan = &planner->plan;
  double total = planner->contents ? MAX(planner->contents->table->rows, 1) : UNKNOWN_ROWS;
  double found = total, share = planner->contents ? literal_share(planner) : 1;
  double cost = START_COST;
  bool searches = false, unique = false, selective = share < SELECTIVE_SHARE;
  for (const Term *term = plan->terms; term < plan->terms + plan->term_count; term++) {
    unique |= is_equality(term->op) && !term->list && planner->contents &&
              contents_run(planner->contents, term->column) >= RUN_UNIQUE;
    if (term->literal) continue;
    searches |= term->op != SQLITE_INDEX_CONSTRAINT_NE;
    if (is_range(term->op)) share *= RANGE_SHARE;
    if (!is_equality(term->op)) continue;
    // Columns are often correlated, so each equality after the best only halves the rows.
    if (found < total) share /= 2;
    found = MIN(found, matches_of(planner, *term));
  }
  double rows = found * share;
  if (searches) {
    cost += SEARCH_COST + rows * SCATTERED_ROW_COST;
    // Where one scan would leave few rows, that beats building an index to look them up.
    if (selective && found > 1) cost += total * TEST_COST / 2;
  } else if (plan->term_count) {
    cost += total * TEST_COST;
  }
  if (plan->folds) {
    cost += rows * FOLD_COST;
    rows = folded_rows(planner, rows);
  }
  cost += rows * (plan->order_count ? ROW_COST + SORT_COST : ROW_COST);
  if (planner->relation->function) cost += CALL_COST;
  if (unique) {
    rows = 1;
    cost = UNIQUE_LOOKUP_COST;
  }
  // As an inner loop, this table cannot give the statement its order. SQLite 3.40 then sorts, but
  // does not count the cost if the outer loop is a virtual table.
  if (plan->repeated && plan->order_count) cost += rows * SQLITE_SORT_COST;
  planner->info->estimatedCost = cost;
  planner->info->estimatedRows = (sqlite3_int64)MAX(rows, 1);
}

static int remember(Relation *relation, const Plan *plan) {
  for (size_t i = 0; i < relation->plans.count; i++) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the padding is zeroed too.
    if (memcmp(relation->plans.items[i], plan, sizeof *plan) == 0) return (int)i;
  }
  vec_push(&relation->plans,
           memcpy(arena_alloc(&relation->arena, sizeof *plan), plan, sizeof *plan));
  return (int)relation->plans.count - 1;
}

void relation_plan(Relation *relation, sqlite3_index_info *info) {
  Planner planner;
  memset(&planner, 0, sizeof planner);
  planner.relation = relation;
  planner.contents = relation->changes ? NULL : relation->contents;
  planner.info = info;
  planner.argument_count = relation->function ? (int)relation->function->parameter_count : 0;
  if (relation->function) planner.plan.unread = ~info->colUsed;
  take_constraints(&planner, false);
  // Reading a long list again for each row of a join would take quadratic time.
  if (!joins_on_equality(&planner.plan)) take_constraints(&planner, true);
  take_order(&planner);
  take_distinct(&planner);
  if (relation->folds) take_fold(&planner);
  estimate(&planner);
  info->idxNum = remember(relation, &planner.plan);
}
