// Folds values along a graph, a batch of nodes at a time: the work of the module graphs.scan.
#include <strings.h>

#include "sql/engine/extension.h"
#include "sql/operators/graph.h"

enum { EDGES, INIT, STEP, NAMES, GATHERS };
enum { MOST_COLUMNS = 8 };  // The id and seven values.

typedef struct {
  Id node;
  Id row;  // Of the output: what was sent.
} Arrival;

typedef VEC(Arrival) Arrivals;

typedef struct {
  const Call *call;
  Graph graph;
  bool gathers;       // A node waits for all of its arrivals. Otherwise every height counts as 0.
  Arrivals *waiting;  // By the receiver's height.
  Id height;          // Of the batch under way.
  const char *names[MOST_COLUMNS];
  size_t columns;
  Arena arena;
  TableBuilder *out;
} GraphScan;

// `list` is "(a, b)".
static bool read_names(GraphScan *scan, Text list) {
  scan->names[scan->columns++] = "id";
  char *rest = arena_copy(&scan->arena, list);
  for (const char *name; (name = strsep(&rest, "(),\"` \t\r\n"));) {
    if (!*name) continue;
    if (scan->columns == MOST_COLUMNS) {
      return FAIL(scan->call->error, "a graph scan carries at most %d columns", MOST_COLUMNS - 1);
    }
    scan->names[scan->columns++] = name;
  }
  return true;
}

// Outputs a row and sends it along its node's edges.
static bool emit(GraphScan *scan, const Value *values) {
  Error *error = scan->call->error;
  if (values[0].type != VALUE_INT) return FAIL(error, "a graph scan's id must be an integer");
  if (!table_builder_add(scan->out, values, error)) return false;
  const Graph *graph = &scan->graph;
  Id node = graph_find(graph, values[0].integer);
  if (node == NO_ID) return true;
  for (Id edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
    Id target = graph->targets[edge], height = scan->gathers ? graph->heights[target] : 0;
    if (scan->gathers && height >= scan->height)
      return FAIL(error, "a graph scan's step gave a node that comes before its batch");
    vec_push(&scan->waiting[height], (Arrival){target, scan->out->table.rows - 1});
  }
  return true;
}

static void read_row(const GraphScan *scan, const Table *table, Id row, Value *values) {
  for (size_t i = 0; i < MOST_COLUMNS; i++)
    values[i] = i < scan->columns ? table_value(table, i, row) : value_null();
}

static bool run_batch(GraphScan *scan, Query *step, Loan *loan, TableBuilder *batch) {
  Value values[MOST_COLUMNS] = {{0}};
  query_rewind(step);
  table_builder_clear(batch);
  VEC_EACH (arrival, &scan->waiting[scan->height]) {
    read_row(scan, &scan->out->table, arrival->row, values);
    values[0] = value_int(scan->graph.ids.items[arrival->node]);
    if (!table_builder_add(batch, values, scan->call->error)) return false;
  }
  vec_free(&scan->waiting[scan->height]);
  loan_set(loan, &batch->table);
  Step outcome;
  while ((outcome = query_step(step, scan->call->error)) == STEP_ROW) {
    for (size_t i = 0; i < scan->columns; i++) values[i] = query_value(step, i);
    if (!emit(scan, values)) return false;
  }
  return outcome == STEP_DONE && !call_cancelled(scan->call);
}

static bool has_right_columns(const GraphScan *scan, const Query *step) {
  for (size_t i = 0; i < MAX(scan->columns, query_column_count(step)); i++) {
    const char *wanted = i < scan->columns ? scan->names[i] : "nothing";
    const char *given = i < query_column_count(step) ? query_column_name(step, i) : "nothing";
    if (strcasecmp(wanted, given) == 0) continue;
    return FAIL(scan->call->error, "a graph scan's step must give %s as column %zu, not %s", wanted,
                i + 1, given);
  }
  return true;
}

// The step as a statement, in which `$table` names the loan.
static const char *step_sql(GraphScan *scan, Text step, const Loan *loan) {
  Buffer sql = {0};
  buffer_add_string(&sql, "SELECT * FROM ");
  for (Text before; text_split(step, TEXT("$table"), &before, &step) || before.length;) {
    buffer_add(&sql, before);
    if (step.data) buffer_add_string(&sql, loan_name(loan));
  }
  const char *copy = arena_copy(&scan->arena, buffer_text(&sql));
  buffer_free(&sql);
  return copy;
}

static bool run_batches(GraphScan *scan, Text step_text) {
  const Call *call = scan->call;
  Loan *loan = loan_open(call->engine, scan->names, scan->columns);
  TableBuilder *batch = table_builder_new(&call->store->strings, scan->names, scan->columns);
  Query *step = engine_query(call->engine, step_sql(scan, step_text, loan), "graph scan step",
                             call->progress, call->error);
  bool ok = step && has_right_columns(scan, step);
  while (ok && scan->height-- > 0) {
    while (ok && scan->waiting[scan->height].count) ok = run_batch(scan, step, loan, batch);
  }
  if (step) query_close(step);
  loan_close(loan);
  table_builder_free(batch);
  return ok;
}

static bool fill(const Call *call, const Argument *arguments, TableBuilder *out) {
  const Table *init = arguments[INIT].rows;
  if (!init->rows) return true;
  GraphScan scan = {.call = call, .out = out, .gathers = arguments[GATHERS].value.integer};
  bool ok = read_names(&scan, arguments[NAMES].value.text) &&
            graph_build(&scan.graph, arguments[EDGES].rows, call->error);
  ok = ok && (init->spec->column_count == scan.columns ||
              FAIL(call->error, "a graph scan's columns must be plain names"));
  ok = ok && (!scan.gathers || graph_measure(&scan.graph, call->error));
  Id levels = scan.height = scan.gathers ? scan.graph.greatest_height : 1;
  scan.waiting = NEW_ARRAY(Arrivals, levels);
  for (Id row = 0; ok && row < init->rows; row++) {
    Value values[MOST_COLUMNS];
    read_row(&scan, init, row, values);
    ok = emit(&scan, values);
  }
  ok = ok && run_batches(&scan, arguments[STEP].value.text);
  for (Id level = 0; level < levels; level++) vec_free(&scan.waiting[level]);
  free(scan.waiting);
  graph_free(&scan.graph);
  arena_free(&scan.arena);
  return ok;
}

static const ColumnSpec columns[MOST_COLUMNS] = {
    {"id", COLUMN_INT, "The node."}, {"c1", COLUMN_INT, "A value."}, {"c2", COLUMN_INT, "A value."},
    {"c3", COLUMN_INT, "A value."},  {"c4", COLUMN_INT, "A value."}, {"c5", COLUMN_INT, "A value."},
    {"c6", COLUMN_INT, "A value."},  {"c7", COLUMN_INT, "A value."},
};

static const TableSpec spec = {"_graph_fold", "Folds values along a graph.", columns,
                               COUNT_OF(columns)};

static const Parameter parameters[] = {
    [EDGES] = {"edges", PARAMETER_ROWS, "The source and destination of each edge."},
    [INIT] = {"init", PARAMETER_ROWS, "The id and values of each starting node."},
    [STEP] = {"step", PARAMETER_TEXT, "The select that folds the rows of $table."},
    [NAMES] = {"names", PARAMETER_TEXT, "The values' names, as a bracketed list."},
    [GATHERS] = {"gathers", PARAMETER_INT, "1 if all of a node's arrivals must come together."},
};

static const TableFunction function = {.spec = &spec,
                                       .parameters = parameters,
                                       .parameter_count = COUNT_OF(parameters),
                                       .fill_any = fill};

const Extension graph_scan_extension = {.table_functions = &function, .table_function_count = 1};
