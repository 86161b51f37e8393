// Runs the statements of a script or a module in turn.
#include "sql/engine/internal.h"
#include "sql/engine/sql_function.h"

typedef struct {
  Engine *engine;
  const Module *module;
  Prepared *result;  // Where a statement with columns is left prepared; NULL to run it.
  Error *error;
} Script;

static bool run_in_sqlite(const Script *script, const Statement *statement) {
  Prepared prepared = {0};
  bool ok = engine_prepare(script->engine, statement->tokens, &prepared, script->error);
  if (ok) fold_statement(script->engine, &prepared);
  if (ok && script->result && sqlite3_column_count(prepared.statement)) {
    *script->result = prepared;
    return true;
  }
  for (Step step = STEP_ROW; ok && step == STEP_ROW; ok = step != STEP_FAILED) {
    step =
        engine_step(script->engine, prepared.statement, tokens_of(&prepared.tokens), script->error);
  }
  prepared_free(&prepared);
  return ok;
}

// SQLite would let a new table hide one that is not in its schema.
static bool run_sqlite_create(const Script *script, const Statement *statement) {
  Engine *engine = script->engine;
  const Object *object = object_find(engine, SPACE_TABLES, text_of(statement->name), ANY_ARITY);
  if (statement->conditional) {
    bool hidden = object && (!object->in_schema || object->deferred);
    if (hidden || schema_has(engine, statement->name, NULL)) return true;
  } else if (!name_is_free_for(engine, statement, script->module, script->error)) {
    return false;
  }
  if (object && !drop_by_name(engine, statement->name, script->error)) {
    return fail_through(script->error, statement->name_token, "");
  }
  if (!run_in_sqlite(script, statement)) return false;
  object_define_from(engine, statement, script->module)->in_schema = true;
  return true;
}

static bool run_drop(const Script *script, const Statement *statement) {
  Engine *engine = script->engine;
  const Object *object = object_find(engine, SPACE_TABLES, text_of(statement->name), ANY_ARITY);
  if (!object) return run_in_sqlite(script, statement);
  if (!object->definition) {
    return fail_here(script->error, statement->name_token, "%s is built in and cannot be dropped",
                     object->name);
  }
  return drop_by_name(engine, statement->name, script->error) ||
         fail_through(script->error, statement->name_token, "");
}

static bool create_macro(const Script *script, const Statement *statement) {
  const Object *old =
      object_find(script->engine, SPACE_MACROS, text_of(statement->name), ANY_ARITY);
  if (old && !may_redefine(old, statement, script->module, script->error)) return false;
  object_define_from(script->engine, statement, script->module);
  return true;
}

static bool run_statement(const Script *script, const Statement *statement) {
  Engine *engine = script->engine;
  switch (statement->kind) {
    case STATEMENT_SQLITE: return run_in_sqlite(script, statement);
    case STATEMENT_SQLITE_CREATE: return run_sqlite_create(script, statement);
    case STATEMENT_DROP: return run_drop(script, statement);
    case STATEMENT_INCLUDE: return run_include(engine, statement, script->error);
    case STATEMENT_MACRO: return create_macro(script, statement);
    case STATEMENT_TABLE:
    case STATEMENT_VIEW:
      return create_table_or_view(engine, statement, script->module, script->error);
    case STATEMENT_FUNCTION:
    case STATEMENT_TABLE_FUNCTION:
      return create_function(engine, statement, script->module, script->error);
    default: return change_index(engine, statement, script->error);
  }
}

static bool run_respelled(const Script *script, const Token *function, const char *sql) {
  Source *source = sql_source_new(token_name(function), sql);
  engine_keep_source(script->engine, source);
  return run_source(script->engine, source, script->module, NULL, script->error) ||
         fail_through(script->error, function, "called here");
}

static bool run_tokens(const Script *script, Tokens tokens) {
  if (progress_cancelled(script->engine->progress)) return FAIL(script->error, "cancelled");
  if (!script->engine->depth) script->engine->epoch++;
  char *respelled = modern_spelling(tokens);
  if (respelled) {
    bool ok = run_respelled(script, tokens.first + 1, respelled);
    free(respelled);
    return ok;
  }
  // A macro may stand for a whole statement of any kind.
  bool is_call = tokens.end - tokens.first > 1 && token_is(tokens.first + 1, "!");
  TokenVec expanded = {0};
  Statement statement;
  bool ok = (!is_call || engine_expand(script->engine, tokens, &expanded, script->error)) &&
            statement_parse(is_call ? tokens_of(&expanded) : tokens, &statement, script->error) &&
            run_statement(script, &statement);
  vec_free(&expanded);
  return ok;
}

bool run_source(Engine *engine, Source *source, const Module *module, Prepared *last,
                Error *error) {
  TokenVec tokens = {0}, following = {0};
  const char *at = source->text;
  bool ok = true;
  for (bool more = tokens_read_statement(source, &at, &following); ok && more;) {
    TokenVec spare = tokens;
    tokens = following;
    following = spare;
    more = tokens_read_statement(source, &at, &following);
    ok = run_tokens(&(Script){engine, module, more ? NULL : last, error}, tokens_of(&tokens));
  }
  vec_free(&tokens);
  vec_free(&following);
  return ok;
}

bool script_is_complete(const char *script) {
  Source *source = sql_source_new("", script);
  TokenVec tokens = {0};
  const char *at = source->text;
  bool has_statement = tokens_read_statement(source, &at, &tokens);
  vec_free(&tokens);
  sql_source_free(source);
  return has_statement && sqlite3_complete(script);
}
