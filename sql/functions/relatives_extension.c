// Table functions that walk from a slice or a callsite: up, down, and along flows.
#include <inttypes.h>

#include "sql/functions/describe.h"
#include "sql/store/groups.h"
#include "sql/vtab/order.h"

// Each result is `id` and then the columns of its table, as schema.def declares them.
#define TABLE(name, description) \
  __attribute__((unused)) static const ColumnSpec name##_with_id[] = {{"id", COLUMN_ID, "Its id."},
#define COLUMN(table, name, type, description) {#name, COLUMN_##type, description},
// clang-format off
#define END_TABLE(name) };
// clang-format on
#include "sql/store/schema.def"

typedef void Walk(Store *store, Id start, IdVec *found);

static bool give_rows(const Call *call, Argument start, TableId from, Walk *walk, TableId of,
                      Table *out) {
  if (is_null(start)) return true;
  const Table *origin = &call->store->tables[from], *table = &call->store->tables[of];
  if ((uint64_t)start.value.integer >= origin->rows) {
    return FAIL(call->error, "%s has no row with the id %" PRId64, origin->spec->name,
                start.value.integer);
  }
  IdVec found = {0};
  walk(call->store, (Id)start.value.integer, &found);
  uint64_t wanted = ~call->unread >> 1 & ((UINT64_C(1) << table->spec->column_count) - 1);
  VEC_EACH (id, &found) {
    Id row = table_add_row(out);
    table_set_cell(out, 0, row, id_to_cell(*id));
    for (uint64_t left = wanted; left; left &= left - 1) {
      size_t column = (size_t)__builtin_ctzll(left);
      table_set_cell(out, column + 1, row, table_cell(table, column, *id));
    }
  }
  vec_free(&found);
  return true;
}

static void find_ancestors(Store *store, Id slice, IdVec *found) {
  while ((slice = slice_parent_id(store, slice)) != NO_ID) vec_push(found, slice);
  rows_reverse(found->items, found->count);
}

static void find_descendants(Store *store, Id slice, IdVec *found) {
  const Groups *children = slices_by_parent(store);
  for (size_t next = 0;; slice = found->items[next++]) {
    Rows rows = groups_get(children, slice);
    for (size_t i = 0; i < rows.count; i++) vec_push(found, rows.rows[i]);
    if (next == found->count) break;
  }
  order_rows(&store->tables[TABLE_slice], &(OrderTerm){.column = ROW_NUMBER}, 1, found->items,
             (Id)found->count);
}

static void find_callers(Store *store, Id callsite, IdVec *found) {
  while ((callsite = stack_profile_callsite_parent_id(store, callsite)) != NO_ID) {
    vec_push(found, callsite);
  }
  rows_reverse(found->items, found->count);
}

typedef struct {
  Map seen;
  IdVec queue;
} Frontier;

static void reach(Frontier *frontier, Id slice) {
  if (slice == NO_ID || map_find(&frontier->seen, slice)) return;
  map_put(&frontier->seen, slice, true);
  vec_push(&frontier->queue, slice);
}

static void reach_relatives(Store *store, Frontier *frontier, Id slice, bool forwards) {
  if (!forwards) {
    reach(frontier, slice_parent_id(store, slice));
    return;
  }
  Rows children = groups_get(slices_by_parent(store), slice);
  for (size_t i = 0; i < children.count; i++) reach(frontier, children.rows[i]);
}

// Follows flows one way. With `relatives`, it also goes on from the slices inside each slice that
// it reaches (forwards) or around it (backwards).
static void follow_flows(Store *store, Id start, bool forwards, bool relatives, IdVec *found) {
  const Groups *flows = forwards ? flows_by_slice_out(store) : flows_by_slice_in(store);
  Frontier frontier = {0};
  reach(&frontier, start);
  for (size_t next = 0; next < frontier.queue.count; next++) {
    Id slice = frontier.queue.items[next];
    if (relatives) reach_relatives(store, &frontier, slice, forwards);
    Rows rows = groups_get(flows, slice);
    for (const Id *flow = rows.rows; flow < rows.rows + rows.count; flow++) {
      vec_push(found, *flow);
      reach(&frontier, forwards ? flow_slice_in(store, *flow) : flow_slice_out(store, *flow));
    }
  }
  map_free(&frontier.seen);
  vec_free(&frontier.queue);
}

static void find_connected(Store *store, Id slice, IdVec *found) {
  follow_flows(store, slice, false, false, found);
  follow_flows(store, slice, true, false, found);
}

static void find_following(Store *store, Id slice, IdVec *found) {
  follow_flows(store, slice, true, true, found);
}

static void find_preceding(Store *store, Id slice, IdVec *found) {
  follow_flows(store, slice, false, true, found);
}

#define WALK(name, from, walk, of, description)                                                    \
  static const TableSpec name##_spec = {#name, description, of##_with_id, COUNT_OF(of##_with_id)}; \
  static bool name(const Call *call, const Argument *arguments, Table *out) {                      \
    return give_rows(call, arguments[0], TABLE_##from, walk, TABLE_##of, out);                     \
  }

WALK(ancestor_slice, slice, find_ancestors, slice, "The slices around a slice, outermost first.")
WALK(descendant_slice, slice, find_descendants, slice, "The slices inside a slice, at any depth.")
WALK(directly_connected_flow, slice, find_connected, flow,
     "The chains of flows that lead to a slice and from it.")
WALK(following_flow, slice, find_following, flow,
     "The flows that lead on from a slice, and from the slices inside each slice reached.")
WALK(preceding_flow, slice, find_preceding, flow,
     "The flows that lead to a slice, and to the slices around each slice reached.")
WALK(experimental_ancestor_stack_profile_callsite, stack_profile_callsite, find_callers,
     stack_profile_callsite, "The callers of a callsite, outermost first.")

static const Parameter start[] = {
    {"start_id", PARAMETER_INT, "Where to start. NULL gives no rows."}};

#define FUNCTION(name) \
  { &name##_spec, start, 1, .fill = (name) }
static const TableFunction functions[] = {
    FUNCTION(ancestor_slice),          FUNCTION(descendant_slice),
    FUNCTION(directly_connected_flow), FUNCTION(following_flow),
    FUNCTION(preceding_flow),          FUNCTION(experimental_ancestor_stack_profile_callsite),
};

const Extension relatives_extension = {.table_functions = functions,
                                       .table_function_count = COUNT_OF(functions)};
