// Sums over any tree that SQL gives as rows, such as a callstack tree that it has filtered.
#include "sql/engine/extension.h"

enum { INPUT_ID, INPUT_PARENT, INPUT_VALUE, INPUT_COLUMNS };

typedef struct {
  Id parent;   // A row, or NO_ID.
  Id waiting;  // Children that have not yet added their totals.
  int64_t total;
} Node;

static bool has_integers(const Table *rows) {
  if (rows->spec->column_count != INPUT_COLUMNS) return false;
  for (Id row = 0; row < rows->rows; row++) {
    for (size_t column = 0; column < INPUT_COLUMNS; column++) {
      ValueType type = table_value(rows, column, row).type;
      if (type != VALUE_INT && (type != VALUE_NULL || column == INPUT_ID)) return false;
    }
  }
  return true;
}

// A row whose parent is not among the rows is a root.
static Node *link_nodes(const Table *rows) {
  Map by_id = {0};
  map_reserve(&by_id, rows->rows);
  for (Id row = 0; row < rows->rows; row++) {
    map_slot(&by_id, (uint64_t)table_value(rows, INPUT_ID, row).integer, row);
  }
  Node *nodes = NEW_ARRAY(Node, rows->rows);
  for (Id row = 0; row < rows->rows; row++) {
    Value parent = table_value(rows, INPUT_PARENT, row),
          value = table_value(rows, INPUT_VALUE, row);
    nodes[row].total = value.type == VALUE_INT ? value.integer : 0;
    nodes[row].parent =
        parent.type == VALUE_INT ? map_get_id(&by_id, (uint64_t)parent.integer) : NO_ID;
    if (nodes[row].parent != NO_ID) nodes[nodes[row].parent].waiting++;
  }
  map_free(&by_id);
  return nodes;
}

// False if some nodes are their own ancestors.
static bool add_up(Node *nodes, Id count) {
  Id finished = 0;
  for (Id first = 0; first < count; first++) {
    // A node that is not waiting passes its total on, and its parent too if the loop is past that.
    for (Id at = first; at <= first && !nodes[at].waiting; at = nodes[at].parent) {
      finished++;
      if (nodes[at].parent == NO_ID) break;
      Node *parent = &nodes[nodes[at].parent];
      parent->total = add_clamped(parent->total, nodes[at].total);
      parent->waiting--;
    }
  }
  return finished == count;
}

static bool fill_totals(const Call *call, const Argument *arguments, Table *out) {
  const Table *rows = arguments[0].rows;
  if (!rows->rows) return true;
  if (!has_integers(rows))
    return FAIL(call->error, "a node's id, parent id and count must be integers");
  Node *nodes = link_nodes(rows);
  bool is_tree = add_up(nodes, rows->rows);
  for (Id row = 0; is_tree && row < rows->rows; row++) {
    table_add_values(out, (Value[]){table_value(rows, INPUT_ID, row), value_int(nodes[row].total)});
  }
  free(nodes);
  return is_tree || FAIL(call->error, "the rows are not a tree: a node is its own ancestor");
}

static const ColumnSpec columns[] = {
    {"id", COLUMN_INT, "The node."},
    {"total", COLUMN_INT, "Its value, with those of all below it."},
};

static const TableSpec spec = {"_tree_totals", "Adds up values from a tree's leaves to its roots.",
                               columns, COUNT_OF(columns)};

static const Parameter parameters[] = {
    {"nodes", PARAMETER_ROWS, "The id, parent id and value of each node."},
};

static const TableFunction function = {.spec = &spec,
                                       .parameters = parameters,
                                       .parameter_count = COUNT_OF(parameters),
                                       .fill = fill_totals};

const Extension callstack_totals_extension = {.table_functions = &function,
                                              .table_function_count = 1};
