// Installs what the files sql/**/*_extension.c offer, and lends tables to their nested SQL.
#include <inttypes.h>

#include "sql/engine/internal.h"
#include "sql/vtab/arguments.h"

#define EXTENSION(stem) extern const Extension stem;
#include "extension_list.inc"
#undef EXTENSION

static const Extension *const extensions[] = {
#define EXTENSION(stem) &(stem),
#include "extension_list.inc"
};

static Relation *relation_from(Engine *engine, const TableSpec *spec, bool has_id) {
  Relation *relation = relation_new(engine, spec->name);
  relation->description = spec->description;
  if (has_id) relation_add_row_number(relation, "id", "The row's number.");
  relation_add_columns(relation, spec, 0, spec->column_count);
  return relation;
}

static void install_table(Engine *engine, const LazyTable *table) {
  Relation *relation = relation_from(engine, table->spec, table->has_id);
  relation->lazy = *table;
  object_add_relation(engine, relation);
}

void install_table_function(Engine *engine, const TableFunction *function) {
  Relation *relation = relation_from(engine, function->spec, false);
  relation->function = function;
  relation->changes = true;
  VEC_EACH (column, &relation->columns) column->untyped = function->fill_any != NULL;
  object_add_relation(engine, relation);
}

static void call_scalar(sqlite3_context *context, int count, sqlite3_value **values) {
  const Object *object = sqlite3_user_data(context);
  const ScalarFunction *function = object->scalar;
  Argument arguments[MOST_ARGUMENTS];
  Error error;
  Call call = engine_call(object->engine, &error);
  Value result = value_null();
  Buffer scratch = {0};
  if (arguments_read(function->name, function->parameters, (size_t)count, values, arguments,
                     &error) &&
      function->call(&call, arguments, &result, &scratch)) {
    result_copy(context, result);
  } else {
    object->engine->culprit = function->name;
    sqlite3_result_error(context, error.message, -1);
  }
  buffer_free(&scratch);
}

static void install_scalar(Engine *engine, const ScalarFunction *function) {
  int arity = (int)function->parameter_count;
  Object *object = object_define(engine, SPACE_FUNCTIONS, function->name, arity, ENTRY_FUNCTION);
  object->scalar = function;
  if (!function->call) return;
  sqlite3_create_function(engine->db, function->name, arity, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                          object, call_scalar, NULL, NULL);
}

void install_extensions(Engine *engine) {
  for (size_t number = 0; number < COUNT_OF(extensions); number++) {
    const Extension *extension = extensions[number];
    for (size_t i = 0; i < extension->table_count; i++)
      install_table(engine, &extension->tables[i]);
    for (size_t i = 0; i < extension->table_function_count; i++) {
      install_table_function(engine, &extension->table_functions[i]);
    }
    for (size_t i = 0; i < extension->function_count; i++) {
      install_scalar(engine, &extension->functions[i]);
    }
    if (extension->install) extension->install(engine, engine->db);
  }
}

struct Loan {
  Relation *relation;
  Contents *empty;
};

Loan *loan_open(Engine *engine, const char *const *names, size_t count) {
  char *name = xformat("_loan_%" PRIu64, ++engine->names_made);
  Loan *loan = NEW(Loan);
  Relation *relation = loan->relation = relation_new(engine, name);
  free(name);
  loan->empty = contents_own(table_builder_new(&engine->store->strings, names, count));
  relation->contents = contents_share(loan->empty);
  relation->changes = true;
  relation_add_columns(relation, loan->empty->table->spec, 0, count);
  VEC_EACH (column, &relation->columns) {
    column->name = arena_copy(&relation->arena, text_of(column->name));
    column->untyped = true;
  }
  sqlite3_create_module_v2(engine->db, relation->name, &relation_module, relation, relation_free);
  return loan;
}

const char *loan_name(const Loan *loan) { return loan->relation->name; }

void loan_set(Loan *loan, const Table *rows) {
  contents_release(loan->relation->contents);
  loan->relation->contents = rows->rows ? contents_borrow(rows) : contents_share(loan->empty);
}

void loan_close(Loan *loan) {
  if (!loan) return;
  char *name = xstrdup(loan_name(loan));
  sqlite3_create_module(loan->relation->engine->db, name, NULL, NULL);
  free(name);
  contents_release(loan->empty);
  free(loan);
}
