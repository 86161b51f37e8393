#include "sql/engine/sql_function.h"

static bool find_slots(SqlFunction *function, const Prepared *body, Error *error) {
  const Statement *definition = function->definition;
  VEC_EACH (token, &body->tokens) {
    if (token->kind != TOKEN_VARIABLE) continue;
    size_t number = declarations_find(definition->parameters, text_skip(token->text, 1));
    const char *name = token_name(token);
    if (number == definition->parameters.count ||
        strcmp(name + 1, definition->parameters.items[number].name) != 0) {
      return fail_here(error, token, "%s() has no parameter %s", definition->name, name + 1);
    }
    function->slots[number] = sqlite3_bind_parameter_index(body->statement, name);
  }
  return true;
}

static sqlite3_stmt *prepare_body(SqlFunction *function, Error *error) {
  const Statement *definition = function->definition;
  Prepared body = {0};
  bool ok = engine_prepare(function->engine, definition->body, &body, error) &&
            check_declared_columns(definition, body.statement, true, error) &&
            find_slots(function, &body, error);
  if (ok && definition->kind == STATEMENT_FUNCTION && sqlite3_column_count(body.statement) != 1) {
    ok = fail_here(error, definition->body.first, "%s() must select one column, not %d",
                   definition->name, sqlite3_column_count(body.statement));
  }
  sqlite3_stmt *statement = ok ? body.statement : NULL;
  if (ok) body.statement = NULL;
  prepared_free(&body);
  return statement;
}

static bool check_arguments(const Statement *definition, sqlite3_value **arguments, Error *error) {
  static const ValueType types[] = {[SQLITE_INTEGER] = VALUE_INT,
                                    [SQLITE_FLOAT] = VALUE_REAL,
                                    [SQLITE_TEXT] = VALUE_TEXT,
                                    [SQLITE_BLOB] = VALUE_BLOB,
                                    [SQLITE_NULL] = VALUE_NULL};
  for (size_t i = 0; i < definition->parameters.count; i++) {
    const Declaration *parameter = &definition->parameters.items[i];
    ValueType type = types[sqlite3_value_type(arguments[i])];
    if (type != parameter->type && type != VALUE_NULL && parameter->type != VALUE_NULL) {
      return FAIL(error, "%s(): %s must be %s, not %s", definition->name, parameter->name,
                  parameter->type_name, value_type_phrase(type));
    }
  }
  return true;
}

sqlite3_stmt *sql_function_begin(SqlFunction *function, sqlite3_value **arguments, Error *error) {
  const Statement *definition = function->definition;
  sqlite3_stmt *body = NULL;
  if (definition->kind != STATEMENT_FUNCTION || check_arguments(definition, arguments, error)) {
    body = function->idle.count ? vec_pop(&function->idle) : prepare_body(function, error);
  }
  if (!body) function->engine->culprit = definition->name;
  for (size_t i = 0; body && i < definition->parameters.count; i++) {
    if (function->slots[i]) sqlite3_bind_value(body, function->slots[i], arguments[i]);
  }
  return body;
}

Step sql_function_step(SqlFunction *function, sqlite3_stmt *body, Error *error) {
  Step step = engine_step(function->engine, body, function->definition->body, error);
  if (step == STEP_FAILED) function->engine->culprit = function->definition->name;
  return step;
}

void sql_function_end(SqlFunction *function, sqlite3_stmt *body) {
  if (!body) return;
  sqlite3_reset(body);
  vec_push(&function->idle, body);
}

void sql_function_finalize(SqlFunction *function) {
  VEC_EACH (body, &function->idle) sqlite3_finalize(*body);
  vec_free(&function->idle);
}

static void call_scalar(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  SqlFunction *function = ((Object *)sqlite3_user_data(context))->function;
  const Statement *definition = function->definition;
  Error error;
  sqlite3_stmt *body = sql_function_begin(function, arguments, &error);
  Step step = body ? sql_function_step(function, body, &error) : STEP_FAILED;
  if (step == STEP_ROW) {
    sqlite3_result_value(context, sqlite3_column_value(body, 0));
    step = sql_function_step(function, body, &error);
  }
  if (step == STEP_ROW) {
    fail_here(&error, definition->body.first, "%s() must give at most one row", definition->name);
    function->engine->culprit = definition->name;
  }
  if (step != STEP_DONE) sqlite3_result_error(context, error.message, -1);
  sql_function_end(function, body);
}

static Object *define(Engine *engine, const Statement *statement, const Module *module) {
  Object *object = object_define_from(engine, statement, module);
  SqlFunction *function = object->function = arena_zeroed(&engine->arena, sizeof *function);
  function->engine = engine;
  function->definition = object->definition;
  function->slots = arena_zeroed(&engine->arena, statement->parameters.count * sizeof(int));
  vec_push(&engine->functions, function);
  return object;
}

// Finds a user's mistakes at once. A built-in module's body waits, with the tables it reads, for a
// call. The function must be registered first, since the body may call it.
static bool check_body(const Object *object, Error *error) {
  if (object->module && object->module->sql) return true;
  sqlite3_stmt *body = prepare_body(object->function, error);
  sql_function_end(object->function, body);
  return body != NULL;
}

static bool register_scalar(Engine *engine, Object *object, bool present, Error *error) {
  return sqlite3_create_function(engine->db, object->name, object->arity,
                                 SQLITE_UTF8 | SQLITE_DETERMINISTIC, object,
                                 present ? call_scalar : NULL, NULL, NULL) == SQLITE_OK ||
         fail_here(error, object->definition->name_token, "cannot define %s(): %s", object->name,
                   sqlite3_errmsg(engine->db));
}

static bool create_scalar(Engine *engine, const Statement *statement, const Module *module,
                          Error *error) {
  const Object *found = object_find(engine, SPACE_FUNCTIONS, text_of(statement->name),
                                    (int)statement->parameters.count);
  if (found && !found->definition) {
    return fail_here(error, statement->name_token, "%s() is built in; choose another name",
                     found->name);
  }
  if (found && !may_redefine(found, statement, module, error)) return false;
  Object old = found ? *found : (Object){0};
  Object *object = define(engine, statement, module);
  if ((found || register_scalar(engine, object, true, error)) && check_body(object, error)) {
    if (found) sql_function_finalize(old.function);
    return true;
  }
  if (found) {
    *object = old;
  } else {
    register_scalar(engine, object, false, &(Error){0});
    object->exists = false;
  }
  return false;
}

static bool create_table_function(Engine *engine, const Statement *statement, const Module *module,
                                  Error *error) {
  if (!name_is_free_for(engine, statement, module, error)) return false;
  bool replaces = statement->conditional ||
                  object_find(engine, SPACE_TABLES, text_of(statement->name), ANY_ARITY);
  if (replaces && !drop_by_name(engine, statement->name, error)) {
    return fail_through(error, statement->name_token, "");
  }
  Object *object = define(engine, statement, module);
  object->registered_as = object->name;
  sqlite3_create_module(engine->db, object->name, &sql_table_function_module, object->function);
  if (check_body(object, error)) return true;
  drop_by_name(engine, object->name, &(Error){0});
  return false;
}

bool create_function(Engine *engine, const Statement *statement, const Module *module,
                     Error *error) {
  return (statement->kind == STATEMENT_FUNCTION ? create_scalar : create_table_function)(
      engine, statement, module, error);
}
