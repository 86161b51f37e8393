// The callstack forest and its summaries, for the modules that publish them.
#include "sql/analysis/callstack_sums.h"
#include "sql/engine/extension.h"

// Every table here begins with these.
#define NODE_COLUMNS                                                                             \
  {"id", COLUMN_ID, "The node."}, {"parent_id", COLUMN_ID, "The node that called it."},          \
      {"name", COLUMN_STRING, "The function."}, {"mapping_name", COLUMN_STRING, "Its library."}, \
      {"source_file", COLUMN_STRING, "Its source file."}, {                                      \
    "line_number", COLUMN_INT, "The line."                                                       \
  }

enum { NODE_ID, NODE_PARENT, NODE_NAME, NODE_MAPPING, NODE_FILE, NODE_LINE, NODE_COLUMN_COUNT };

static const ColumnSpec heap_columns[] = {
    NODE_COLUMNS,
    {"self_size", COLUMN_INT, "Bytes that it allocated and that were not freed."},
    {"cumulative_size", COLUMN_INT, "The same, with those of all it calls."},
    {"self_alloc_size", COLUMN_INT, "Bytes that it allocated."},
    {"cumulative_alloc_size", COLUMN_INT, "The same, with those of all it calls."},
};

static const ColumnSpec perf_columns[] = {
    NODE_COLUMNS,
    {"self_count", COLUMN_INT, "Samples that end in it."},
    {"cumulative_count", COLUMN_INT, "Samples that pass through it."},
};

static const ColumnSpec node_columns[] = {
    NODE_COLUMNS,
    {"self_value", COLUMN_INT, "The sum of the values of the samples that end in it."},
    {"cumulative_value", COLUMN_INT, "The same for the samples that pass through it."},
    {"callsite_id", COLUMN_ID, "The callsite that it is part of."},
    {"inlined", COLUMN_INT, "Its symbol's `inlined`."},
    {"is_leaf_function_in_callsite_frame", COLUMN_INT, "1 for the callsite's innermost function."},
};

enum { NODE_CALLSITE = NODE_COLUMN_COUNT + 2, NODE_INLINED, NODE_IS_LEAF };

static void add_node(const Store *store, const CallstackSums *sums, Id callsite, Id node,
                     Table *out) {
  const Forest *forest = sums->forest;
  const Location *location = forest_location(forest, callsite, node);
  bool has_symbol = location->symbol != NO_ID, is_leaf = node == forest->leaves[callsite];
  Id row = table_add_row(out);
  table_set_cell(out, NODE_ID, row, id_to_cell(node));
  table_set_cell(out, NODE_PARENT, row, id_to_cell(forest_parent(forest, callsite, node)));
  table_set_cell(out, NODE_NAME, row, string_to_cell(location->name));
  table_set_cell(out, NODE_MAPPING, row, string_to_cell(location->mapping));
  if (has_symbol) {
    table_set_cell(out, NODE_FILE, row, string_to_cell(location->file));
    table_set_cell(out, NODE_LINE, row,
                   int_to_cell(stack_profile_symbol_line_number(store, location->symbol)));
  }
  for (size_t i = 0; i < sums->measures; i++) {
    CallsiteSum sum = callsite_sum(sums, callsite, i);
    table_set_cell(out, NODE_COLUMN_COUNT + 2 * i, row, int_to_cell(is_leaf ? sum.self : 0));
    table_set_cell(out, NODE_COLUMN_COUNT + 2 * i + 1, row, int_to_cell(sum.cumulative));
  }
  if (out->spec->column_count == NODE_COLUMN_COUNT + 2 * sums->measures) return;
  table_set_cell(out, NODE_CALLSITE, row, id_to_cell(callsite));
  table_set_cell(out, NODE_IS_LEAF, row, int_to_cell(is_leaf));
  if (has_symbol) {
    table_set_cell(out, NODE_INLINED, row,
                   int_to_cell(stack_profile_symbol_inlined(store, location->symbol)));
  }
}

// Writes the nodes that the samples reached, and frees `sums`.
static bool write_nodes(const Call *call, CallstackSums *sums, Table *out) {
  const Forest *forest = sums->forest;
  callstack_sums_finish(sums);
  for (Id callsite = 0; callsite < forest->callsite_count; callsite++) {
    if (!callsite_reached(sums, callsite)) continue;
    if (progress_cancelled(call->progress)) break;
    for (Id node = forest->leaves[callsite]; node < forest->leaves[callsite + 1]; node++) {
      add_node(call->store, sums, callsite, node, out);
    }
  }
  callstack_sums_free(sums);
  return !call_cancelled(call);
}

static bool fill_heap_tree(const Call *call, Table *out) {
  Store *store = call->store;
  CallstackSums sums = callstack_sums_new(store, 2);
  for (Id row = 0; row < heap_profile_allocation_rows(store); row++) {
    int64_t size = heap_profile_allocation_size(store, row);
    callstack_sums_add(&sums, heap_profile_allocation_callsite_id(store, row),
                       (int64_t[]){size, MAX(size, 0)});
  }
  return write_nodes(call, &sums, out);
}

static bool fill_perf_tree(const Call *call, Table *out) {
  CallstackSums sums = callstack_sums_new(call->store, 1);
  for (Id row = 0; row < perf_sample_rows(call->store); row++) {
    callstack_sums_add(&sums, perf_sample_callsite_id(call->store, row), (int64_t[]){1});
  }
  return write_nodes(call, &sums, out);
}

static bool fill_nodes(const Call *call, const Argument *arguments, Table *out) {
  const Table *samples = arguments[0].rows;
  if (samples->rows && samples->spec->column_count != 2) {
    return FAIL(call->error, "each sample must be a callsite id and a value");
  }
  CallstackSums sums = callstack_sums_new(call->store, 1);
  for (Id row = 0; row < samples->rows; row++) {
    Value callsite = table_value(samples, 0, row), value = table_value(samples, 1, row);
    if (callsite.type != VALUE_INT || callsite.integer < 0 || callsite.integer >= NO_ID) continue;
    callstack_sums_add(&sums, (Id)callsite.integer,
                       (int64_t[]){value.type == VALUE_INT ? value.integer : 0});
  }
  return write_nodes(call, &sums, out);
}

static const TableSpec heap_spec = {"_heap_profile_summary_tree",
                                    "The callstacks of every heap allocation.", heap_columns,
                                    COUNT_OF(heap_columns)};
static const TableSpec perf_spec = {"_perf_samples_summary_tree",
                                    "The callstacks of every perf sample.", perf_columns,
                                    COUNT_OF(perf_columns)};
static const TableSpec node_spec = {"_callstack_nodes",
                                    "The nodes in the callstacks of some samples.", node_columns,
                                    COUNT_OF(node_columns)};

static const LazyTable tables[] = {
    {.spec = &heap_spec, .fill = fill_heap_tree},
    {.spec = &perf_spec, .fill = fill_perf_tree},
};

static const Parameter node_parameters[] = {
    {"samples", PARAMETER_ROWS, "A callsite id and an integer value for each sample."},
};

static const TableFunction table_functions[] = {
    {.spec = &node_spec,
     .parameters = node_parameters,
     .parameter_count = COUNT_OF(node_parameters),
     .fill = fill_nodes},
};

const Extension callstack_extension = {
    .tables = tables,
    .table_count = COUNT_OF(tables),
    .table_functions = table_functions,
    .table_function_count = COUNT_OF(table_functions),
};
