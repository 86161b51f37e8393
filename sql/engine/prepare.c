// From tokens to a running SQLite statement, and from its errors back to the tokens.
#include <strings.h>

#include "sql/dialect/macro.h"
#include "sql/dialect/newer_syntax.h"
#include "sql/engine/internal.h"

static const Statement *find_macro(void *engine, const Token *name, Error *error) {
  const Object *object = object_find(engine, SPACE_MACROS, name->text, ANY_ARITY);
  if (!object) fail_missing(engine, ENTRY_MACRO, name->text, name, error);
  return object ? object->definition : NULL;
}

bool engine_expand(Engine *engine, Tokens tokens, TokenVec *out, Error *error) {
  if (!macros_expand(tokens, find_macro, engine, &tokens.first->source->arena, out, error)) {
    return false;
  }
  return out->count || fail_here(error, tokens.first, "this expands to nothing");
}

// SQLite's parser gives up sooner, but rewriting the statement takes time by depth.
static bool check_depth(Tokens tokens, Error *error) {
  enum { DEEPEST_BRACKET = 1000 };
  size_t depth = 0;
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    depth -= depth && token_is(token, ")");
    if (token_is(token, "(") && ++depth > DEEPEST_BRACKET) {
      return fail_here(error, token, "brackets nest more than %d deep", DEEPEST_BRACKET);
    }
  }
  return true;
}

static bool names_schema(const Token *token) {
  return token_is(token, "sqlite_master") || token_is(token, "sqlite_schema");
}

static void adapt_to_sqlite(TokenVec *tokens) {
  // A macro that gives a subquery brings brackets, which a whole statement may not have.
  while (tokens->count > 2 && token_is(tokens->items, "(") &&
         token_closing(tokens->items, tokens_of(tokens).end) == &vec_last(tokens)) {
    tokens->count--;
    vec_remove(tokens, 0);
  }
  rewrite_newer_syntax(tokens);
  VEC_EACH (token, tokens) {
    if (token > tokens->items && names_schema(token) && !token_is(token - 1, ".")) {
      token->text = TEXT("_schema");  // It lists the eponymous tables too.
    }
  }
}

static bool is_pragma(const Token *token) {
  return token->kind == TOKEN_WORD && token->text.length >= 6 &&
         strncasecmp(token->text.data, "pragma", 6) == 0;
}

// A pragma about a table that is not there gives no error to act on.
static bool make_tables_for_pragma(Engine *engine, Tokens tokens, Error *error) {
  bool has_pragma = false, over_schema = false;
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    has_pragma |= is_pragma(token);
    over_schema |= token_is(token, "_schema");
  }
  for (size_t i = 0; has_pragma && i < engine->objects.count; i++) {
    Object *object = engine->objects.items[i];
    if (!object->exists || !object->deferred || object->made) continue;
    bool wanted = over_schema;
    for (const Token *token = tokens.first; token < tokens.end; token++) {
      wanted |= token->kind != TOKEN_SYMBOL && strcasecmp(token_name(token), object->name) == 0;
    }
    if (wanted && !object_make(engine, object, error)) return false;
  }
  return true;
}

// What follows `prefix` in SQLite's message; its data is NULL if the message is another.
static Text subject_of(const char *message, Text prefix) {
  Text text = text_of(message);
  return text_starts_with(text, prefix) ? text_skip(text, prefix.length) : (Text){0};
}

static Text missing_table(const char *message) {
  Text name = subject_of(message, TEXT("no such table: "));
  return text_starts_with(name, TEXT("main.")) ? text_skip(name, 5) : name;
}

static const Token *find_name(Tokens tokens, Text name) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    if (token_names(token, name)) return token;
  }
  return NULL;
}

// Prefers a mention that follows FROM or JOIN. One inside a view has none.
static const Token *find_table(Tokens tokens, Text name) {
  const Token *first = find_name(tokens, name);
  for (const Token *token = first; token;
       token = find_name((Tokens){token + 1, tokens.end}, name)) {
    if (token > tokens.first && (token_is(token - 1, "FROM") || token_is(token - 1, "JOIN"))) {
      return token;
    }
  }
  return first ? first : tokens.first;
}

// SQLite's offset may lie in the text of a view, so it is trusted only if the name is there.
static const Token *find_subject(Tokens tokens, const Token *reported, Text subject) {
  Text first_part = text_cut(&subject, '.');
  if (reported && token_names(reported, first_part)) return reported;
  const Token *found = find_name(tokens, subject.length ? subject : first_part);
  return found ? found : tokens.first;
}

static bool fail_running(Engine *engine, Tokens tokens, Error *error) {
  const Token *call = engine->culprit ? find_name(tokens, text_of(engine->culprit)) : NULL;
  engine->culprit = NULL;
  if (!call) {  // A function's own messages begin with its name.
    Text message = text_of(error->message);
    call = find_name(tokens, text_cut(&message, '('));
  }
  return fail_through(error, call ? call : tokens.first,
                      call ? "called here" : "while running this");
}

// The number of arguments in the brackets that follow `name`.
static size_t count_arguments(const Token *name, const Token *end) {
  const Token *close =
      name + 1 < end && token_is(name + 1, "(") ? token_closing(name + 1, end) : NULL;
  TokenPieces arguments = {0};
  if (close) tokens_split((Tokens){name + 2, close}, &arguments);
  free(arguments.items);
  return arguments.count;
}

// SQLite could find no order of loops that gives each table function its arguments.
static bool fail_without_arguments(Engine *engine, Tokens tokens, Error *error) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    const Object *object = object_find(engine, SPACE_TABLES, token->text, ANY_ARITY);
    if (!object || object->kind != ENTRY_TABLE_FUNCTION) continue;
    size_t count = object->definition ? object->definition->parameters.count
                                      : object->relation->function->parameter_count;
    if (count_arguments(token, tokens.end) >= count) continue;
    return fail_here(error, token, "%s() takes %zu argument%s", object->name, count,
                     count == 1 ? "" : "s");
  }
  return fail_here(error, tokens.first,
                   "a table function's arguments must come from the tables to its left");
}

static bool fail_preparing(Engine *engine, Tokens tokens, Error *error) {
  int offset = sqlite3_error_offset(engine->db);
  const Token *reported = offset < 0 ? NULL : tokens_find_offset(tokens, (size_t)offset);
  Error said;
  error_set(&said, "%s", sqlite3_errmsg(engine->db));
  Text name = missing_table(said.message);
  if (name.data) return fail_missing(engine, ENTRY_TABLE, name, find_table(tokens, name), error);
  name = subject_of(said.message, TEXT("no such function: "));
  if (name.data && strcasecmp(name.data, "run_metric") == 0) {
    return fail_here(error, find_subject(tokens, reported, name),
                     "there are no metrics; `tracedig schema` lists the modules that there are");
  }
  if (name.data) {
    return fail_missing(engine, ENTRY_FUNCTION, name, find_subject(tokens, reported, name), error);
  }
  name = subject_of(said.message, TEXT("no such column: "));
  if (name.data) {
    return fail_missing_column(engine, name, find_subject(tokens, reported, name), tokens, error);
  }
  name = subject_of(said.message, TEXT("cannot join using column "));
  if (name.data) reported = find_subject(tokens, NULL, text_cut(&name, ' '));
  if (strcmp(said.message, "no query solution") == 0) {
    return fail_without_arguments(engine, tokens, error);
  }
  if (strcmp(said.message, "incomplete input") == 0) reported = tokens.end - 1;
  *error = said;
  return reported ? fail_here(error, reported, "%s", said.message)
                  : fail_running(engine, tokens, error);
}

// Makes each deferred table that SQLite finds missing, and tries again.
static bool prepare_text(Engine *engine, const Buffer *sql, Prepared *prepared, Error *error) {
  Tokens tokens = tokens_of(&prepared->tokens);
  const Object *last_made = NULL;
  while (sqlite3_prepare_v2(engine->db, sql->data, -1, &prepared->statement, NULL) != SQLITE_OK) {
    Text name = missing_table(sqlite3_errmsg(engine->db));
    Object *object = name.data ? object_find(engine, SPACE_TABLES, name, ANY_ARITY) : NULL;
    if (!object || !object->deferred || object->being_made || object == last_made) {
      return fail_preparing(engine, tokens, error);
    }
    if (!object_make(engine, object, error)) {
      return fail_through(error, find_table(tokens, text_of(object->name)), "needed here");
    }
    last_made = object;
  }
  return true;
}

bool engine_prepare(Engine *engine, Tokens tokens, Prepared *prepared, Error *error) {
  if (!engine_expand(engine, tokens, &prepared->tokens, error)) return false;
  if (!check_depth(tokens_of(&prepared->tokens), error)) return false;
  adapt_to_sqlite(&prepared->tokens);
  if (!engine_descend(engine, error)) return fail_through(error, tokens.first, "");
  Buffer sql = {0};
  tokens_render(tokens_of(&prepared->tokens), &sql);
  bool ok = make_tables_for_pragma(engine, tokens_of(&prepared->tokens), error) &&
            prepare_text(engine, &sql, prepared, error);
  engine->depth--;
  buffer_free(&sql);
  return ok;
}

Step engine_step(Engine *engine, sqlite3_stmt *statement, Tokens tokens, Error *error) {
  if (progress_cancelled(engine->progress)) {
    error_set(error, "cancelled");
    return STEP_FAILED;
  }
  if (engine_descend(engine, error)) {
    int status = sqlite3_step(statement);
    engine->depth--;
    if (status == SQLITE_ROW) return STEP_ROW;
    if (status == SQLITE_DONE) return STEP_DONE;
    error_set(error, "%s", sqlite3_errmsg(engine->db));
  }
  fail_running(engine, tokens, error);
  return STEP_FAILED;
}

void prepared_free(Prepared *prepared) {
  sqlite3 *db = sqlite3_db_handle(prepared->statement);
  sqlite3_finalize(prepared->statement);
  if (prepared->folded) sqlite3_create_module(db, prepared->folded, NULL, NULL);
  free(prepared->folded);
  prepared->folded = NULL;
  prepared->statement = NULL;
  vec_free(&prepared->tokens);
}
