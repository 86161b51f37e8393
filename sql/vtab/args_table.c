#include "sql/vtab/args_table.h"

#include <math.h>

#include "sql/base/search.h"
#include "sql/base/sort.h"
#include "sql/vtab/values.h"

enum { ID, SET, FLAT_KEY, KEY, INT_VALUE, STRING_VALUE, REAL_VALUE, TYPE, DISPLAY, COLUMNS };

static const ColumnSpec columns[COLUMNS] = {
    {"id", COLUMN_ID, "The row's number."},
    {"arg_set_id", COLUMN_ID, "The set it belongs to."},
    {"flat_key", COLUMN_STRING, "The key without array indexes."},
    {"key", COLUMN_STRING, "The argument's name, such as debug.items[2].size."},
    {"int_value", COLUMN_INT, "The value of an int, uint, bool or pointer."},
    {"string_value", COLUMN_STRING, "The value of a string or json."},
    {"real_value", COLUMN_REAL, "The value of a real."},
    {"value_type", COLUMN_STRING, "int, uint, bool, pointer, real, string, json or null."},
    {"display_value", COLUMN_STRING, "The value as text."},
};

const TableSpec args_spec = {
    "args", "The key-value arguments of slices, counters, tracks and kernel events.", columns,
    COLUMNS};

// A plan is the column to search by, or COLUMNS for none, and whether `key` is given too.
enum { BY_NOTHING = COLUMNS, WITH_KEY = 16, SCANS_PER_INDEX = 3 };
#define ARGS_PER_SET 4.0

typedef VEC(SortItem) SetIndex;  // Each set under the hash of each of its values, by hash.

typedef struct {
  sqlite3_vtab base;
  Engine *engine;
  Store *store;
  bool has_events;
  IdVec first_ids;  // By set, as far as it has been needed.
  SetIndex indexes[COLUMNS];
  unsigned searches[COLUMNS];
} Vtab;

typedef struct {
  sqlite3_vtab_cursor base;
  const SortItem *sets;  // Positions [next, end) of this, or the sets with those ids.
  size_t next, end;
  StringId key;  // The only one wanted, or NO_STRING.
  Id set, position;
  ArgCursor args;
  Arg arg;
  bool done;
  Buffer text;
} Cursor;

static size_t set_count(const Vtab *vtab) {
  return vtab->store->args.ends.count + (vtab->has_events ? vtab->store->event_args.ends.count : 0);
}

static Id first_id(Vtab *vtab, Id set) {
  if (!vtab->first_ids.count) vec_push(&vtab->first_ids, 0);
  while (vtab->first_ids.count <= set) {
    Id id = vec_last(&vtab->first_ids);
    Arg arg;
    for (ArgCursor args = store_args(vtab->store, (Id)vtab->first_ids.count - 1);
         arg_next(&args, &arg);) {
      id++;
    }
    vec_push(&vtab->first_ids, id);
  }
  return vtab->first_ids.items[set];
}

static Value value_if(ValueType type, Value value) {
  return value.type == type ? value : value_null();
}

static Value current_value(Cursor *cursor, int column) {
  Vtab *vtab = (Vtab *)cursor->base.pVtab;
  const StringPool *strings = &vtab->store->strings;
  const Arg *arg = &cursor->arg;
  switch (column) {
    case ID: return value_int(first_id(vtab, cursor->set) + cursor->position - 1);
    case SET: return value_int(cursor->set);
    case FLAT_KEY: return value_text(strings_text(strings, arg->flat_key));
    case KEY: return value_text(strings_text(strings, arg->key));
    case INT_VALUE: return value_if(VALUE_INT, arg_value(strings, arg));
    case STRING_VALUE: return value_if(VALUE_TEXT, arg_value(strings, arg));
    case REAL_VALUE: return value_if(VALUE_REAL, arg_value(strings, arg));
    case TYPE: return value_string(arg_type_name(arg->type));
    default:
      if (arg_value(strings, arg).type == VALUE_NULL) return value_null();
      buffer_truncate(&cursor->text, 0);
      arg_display(strings, arg, &cursor->text);
      return value_text(buffer_text(&cursor->text));
  }
}

static int next(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  for (;;) {
    while (arg_next(&cursor->args, &cursor->arg)) {
      cursor->position++;
      if (!cursor->key || cursor->arg.key == cursor->key) return SQLITE_OK;
    }
    cursor->done = cursor->next >= cursor->end;
    if (cursor->done) return SQLITE_OK;
    cursor->set = cursor->sets ? cursor->sets[cursor->next].id : (Id)cursor->next;
    cursor->next++;
    cursor->position = 0;
    cursor->args = store_args(((Vtab *)base->pVtab)->store, cursor->set);
  }
}

static void select_sets(Cursor *cursor, const SortItem *sets, size_t first, size_t end) {
  cursor->sets = sets;
  cursor->next = first;
  cursor->end = end;
  cursor->key = NO_STRING;
  cursor->args = (ArgCursor){0};
}

// The same for values that SQL finds equal. The value is not NULL.
static uint64_t hash_of(Value value) {
  if (value.type == VALUE_TEXT || value.type == VALUE_BLOB) {
    return (uint32_t)hash_bytes(HASH_SEED, value.text);
  }
  if (value.type == VALUE_INT) return (uint64_t)value.integer;
  bool whole = fabs(value.real) <= 0x1p63 && value.real < 0x1p63 && value.real == trunc(value.real);
  return whole ? (uint64_t)(int64_t)value.real : real_to_cell(value.real);
}

static void build_index(Cursor *cursor, int column, SetIndex *index) {
  vec_reserve(index, 1);
  select_sets(cursor, NULL, 0, set_count((Vtab *)cursor->base.pVtab));
  for (next(&cursor->base); !cursor->done; next(&cursor->base)) {
    Value value = current_value(cursor, column);
    if (value.type != VALUE_NULL) vec_push(index, (SortItem){hash_of(value), cursor->set});
  }
  sort_items(index->items, index->count);
  size_t kept = 0;
  VEC_EACH (item, index) {
    const SortItem *last = kept ? &index->items[kept - 1] : NULL;
    if (!last || last->key != item->key || last->id != item->id) index->items[kept++] = *item;
  }
  index->count = kept;
}

// Selects at least the sets in which `column` equals `value`.
static void search(Cursor *cursor, int column, Value value) {
  Vtab *vtab = (Vtab *)cursor->base.pVtab;
  SetIndex *index = &vtab->indexes[column];
  bool comparable = (value.type == VALUE_TEXT) == (columns[column].type == COLUMN_STRING);
  if (!comparable || ++vtab->searches[column] <= SCANS_PER_INDEX) {
    select_sets(cursor, NULL, 0, set_count(vtab));
    return;
  }
  if (!index->items) build_index(cursor, column, index);
  uint64_t hash = hash_of(value);
  size_t first = 0;
  BISECT(first, index->count, index->items[first].key < hash);
  size_t end = first;
  while (end < index->count && index->items[end].key == hash) end++;
  select_sets(cursor, index->items, first, end);
}

// The set that an operand names, or NO_ID.
static Id set_named(sqlite3_value *operand) {
  Value value = value_as_number(operand);
  double id = value.type == VALUE_INT    ? (double)value.integer
              : value.type == VALUE_REAL ? value.real
                                         : -1;
  return id >= 0 && id < NO_ID && id == trunc(id) ? (Id)id : NO_ID;
}

// The kernel's fields have the names of C, so "debug.size" and "data size" are none of them.
static bool may_name_kernel_field(Text key) {
  return !text_contains(key, TEXT(".")) && !text_contains(key, TEXT(" "));
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                  sqlite3_value **operands) {
  (void)unused;
  Cursor *cursor = (Cursor *)base;
  Vtab *vtab = (Vtab *)base->pVtab;
  int column = plan & ~WITH_KEY;
  Id set = column == SET ? set_named(operands[0]) : NO_ID;
  cursor->done = true;
  if (column == SET && set == NO_ID) return SQLITE_OK;
  if (column != BY_NOTHING && sqlite3_value_type(operands[0]) == SQLITE_NULL) return SQLITE_OK;
  Text key = plan & WITH_KEY ? value_from_sqlite(operands[count - 1]).text : (Text){0};
  if (set >= set_count(vtab) &&
      (may_name_kernel_field(key) || (column != SET && column != BY_NOTHING))) {
    Error error;
    Call call = engine_call(vtab->engine, &error);
    if (call_cancelled(&call) || !store_require_events(vtab->store, call.progress, &error)) {
      return vtab_fail(&vtab->base, error.message);
    }
    vtab->has_events = true;
  }
  if (column == SET) {
    select_sets(cursor, NULL, set, (size_t)set + 1);
  } else if (column == BY_NOTHING) {
    select_sets(cursor, NULL, 0, set_count(vtab));
  } else {
    search(cursor, column, value_from_sqlite(operands[0]));
  }
  if (plan & WITH_KEY) {
    cursor->key = strings_find(&vtab->store->strings, key);
    if (!cursor->key) return SQLITE_OK;
  }
  return next(base);
}

// A usable `column = something`, or -1.
static int find_equality(sqlite3_index_info *info, int column) {
  for (int i = 0; i < info->nConstraint; i++) {
    const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
    if (constraint->usable && constraint->op == SQLITE_INDEX_CONSTRAINT_EQ &&
        constraint->iColumn == column && compares_bytes(info, i)) {
      return i;
    }
  }
  return -1;
}

static int best_index(sqlite3_vtab *base, sqlite3_index_info *info) {
  static const int by_preference[] = {SET,     ID,         STRING_VALUE, INT_VALUE,
                                      DISPLAY, REAL_VALUE, KEY,          FLAT_KEY};
  const Store *store = ((Vtab *)base)->store;
  sqlite3_value *literal = NULL;
  int column = BY_NOTHING, given = 0;
  for (size_t i = 0; i < COUNT_OF(by_preference) && !given; i++) {
    int found = find_equality(info, by_preference[i]);
    // An index pays off only for a join.
    if (found < 0 || (i && (sqlite3_vtab_in(info, found, -1) ||
                            sqlite3_vtab_rhs_value(info, found, &literal) == SQLITE_OK))) {
      continue;
    }
    column = by_preference[i];
    info->aConstraintUsage[found] = (struct sqlite3_index_constraint_usage){++given, column == SET};
  }
  int key = find_equality(info, KEY);
  bool with_key = key >= 0 && sqlite3_vtab_rhs_value(info, key, &literal) == SQLITE_OK &&
                  sqlite3_value_type(literal) == SQLITE_TEXT;
  if (with_key)
    info->aConstraintUsage[key] = (struct sqlite3_index_constraint_usage){++given, true};
  info->idxNum = with_key ? column | WITH_KEY : column;

  // Any way in but a set's id also builds and reads the arguments of every kernel event.
  double all = ARGS_PER_SET * (double)(store->args.ends.count + slice_rows(store) +
                                       counter_rows(store) + 4 * (size_t)sched_rows(store) + 1000);
  double read = column == SET ? ARGS_PER_SET : column == BY_NOTHING ? all : all / 100;
  info->estimatedRows = (sqlite3_int64)(with_key ? read / ARGS_PER_SET : read);
  info->estimatedCost = 3 * read;
  return SQLITE_OK;
}

static int connect_args(sqlite3 *db, void *engine, int count, const char *const *words,
                        sqlite3_vtab **result, char **message) {
  (void)count, (void)words;
  Buffer list = {0};
  for (size_t i = 0; i < COLUMNS; i++) {
    buffer_format(&list, "%s%s %s", i ? "," : "", columns[i].name, sqlite_type(columns[i].type));
  }
  int status = vtab_declare(db, &list, message);
  if (status != SQLITE_OK) return status;
  Vtab *vtab = NEW(Vtab);
  vtab->engine = engine;
  vtab->store = engine_call(engine, NULL).store;
  *result = &vtab->base;
  return SQLITE_OK;
}

static int disconnect_args(sqlite3_vtab *base) {
  Vtab *vtab = (Vtab *)base;
  for (size_t i = 0; i < COLUMNS; i++) vec_free(&vtab->indexes[i]);
  vec_free(&vtab->first_ids);
  free(vtab);
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **result) {
  (void)vtab;
  *result = &NEW(Cursor)->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
  buffer_free(&((Cursor *)cursor)->text);
  free(cursor);
  return SQLITE_OK;
}

static int eof(sqlite3_vtab_cursor *cursor) { return ((Cursor *)cursor)->done; }

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
  Value value = current_value((Cursor *)cursor, column);
  (column == DISPLAY ? result_copy : result_pooled)(context, value);
  return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid) {
  *rowid = current_value((Cursor *)cursor, ID).integer;
  return SQLITE_OK;
}

void install_args_table(Engine *engine, sqlite3 *db) {
  static const sqlite3_module module = {
      .xConnect = connect_args,
      .xBestIndex = best_index,
      .xDisconnect = disconnect_args,
      .xOpen = open_cursor,
      .xClose = close_cursor,
      .xFilter = filter,
      .xNext = next,
      .xEof = eof,
      .xColumn = read_column,
      .xRowid = read_rowid,
  };
  sqlite3_create_module(db, args_spec.name, &module, engine);
}
