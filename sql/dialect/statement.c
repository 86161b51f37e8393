#include "sql/dialect/statement.h"

#include <strings.h>

typedef struct {
  const Token *at, *end;
  Statement *statement;
  Arena *arena;
  Error *error;
} Parser;

typedef enum { NO_TYPES, VALUE_TYPES, MACRO_KINDS } Typing;

static bool sees(const Parser *parser, const char *text) {
  return parser->at < parser->end && token_is(parser->at, text);
}

static bool accept(Parser *parser, const char *text) {
  bool seen = sees(parser, text);
  parser->at += seen;
  return seen;
}

static bool expected(const Parser *parser, const char *what) {
  if (parser->at == parser->end) {
    return fail_here(parser->error, parser->at - 1, "expected %s after this", what);
  }
  return fail_here(parser->error, parser->at, "expected %s, not \"%.*s\"", what,
                   TEXT_ARGS(parser->at->text));
}

static bool expect(Parser *parser, const char *text) {
  return accept(parser, text) || expected(parser, text);
}

static bool expect_end(const Parser *parser) {
  return parser->at == parser->end || expected(parser, "; to end the statement");
}

static const Token *accept_name(Parser *parser) {
  if (parser->at == parser->end) return NULL;
  return parser->at->kind == TOKEN_WORD || parser->at->kind == TOKEN_QUOTED ? parser->at++ : NULL;
}

static bool parse_name(Parser *parser) {
  Statement *statement = parser->statement;
  statement->name_token = accept_name(parser);
  if (!statement->name_token) return expected(parser, "a name");
  statement->name = token_name(statement->name_token);
  return true;
}

static const char *rendered(Parser *parser, const Token *first) {
  Buffer text = {0};
  tokens_render((Tokens){first, parser->at}, &text);
  const char *copy = arena_copy(parser->arena, buffer_text(&text));
  buffer_free(&text);
  return copy;
}

static bool find_value_type(const Token *token, ValueType *type) {
  static const struct {
    const char *name;
    ValueType type;
  } types[] = {
      {"LONG", VALUE_INT},    {"INT", VALUE_INT},       {"UINT", VALUE_INT},
      {"BOOL", VALUE_INT},    {"TIMESTAMP", VALUE_INT}, {"DURATION", VALUE_INT},
      {"ID", VALUE_INT},      {"JOINID", VALUE_INT},    {"ARGSETID", VALUE_INT},
      {"DOUBLE", VALUE_REAL}, {"FLOAT", VALUE_REAL},    {"STRING", VALUE_TEXT},
      {"BYTES", VALUE_BLOB},  {"PROTO", VALUE_BLOB},    {"ANY", VALUE_NULL},
  };
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    *type = types[i].type;
    if (token_is(token, types[i].name)) return true;
  }
  return false;
}

static bool parse_type(Parser *parser, Typing typing, Declaration *declaration) {
  const Token *type = accept_name(parser);
  if (!type) return expected(parser, "a type");
  if (typing == VALUE_TYPES && !find_value_type(type, &declaration->type)) {
    return fail_here(parser->error, type,
                     "no such type: %.*s; use LONG, DOUBLE, STRING, BOOL, TIMESTAMP, DURATION, ID, "
                     "JOINID, ARGSETID or BYTES",
                     TEXT_ARGS(type->text));
  }
  if (sees(parser, "(")) {
    const Token *close = token_closing(parser->at, parser->end);
    if (!close) return fail_here(parser->error, parser->at, "this bracket is never closed");
    parser->at = close + 1;
  }
  declaration->type_name = rendered(parser, type);
  return true;
}

static bool parse_declaration(Parser *parser, Typing typing, Declarations earlier,
                              Declaration *declaration) {
  *declaration = (Declaration){.token = accept_name(parser), .type_name = ""};
  if (!declaration->token) return expected(parser, "a name");
  declaration->name = token_name(declaration->token);
  if (declarations_find(earlier, text_of(declaration->name)) < earlier.count) {
    return fail_here(parser->error, declaration->token, "%s is listed twice", declaration->name);
  }
  return typing == NO_TYPES || parse_type(parser, typing, declaration);
}

static bool parse_list(Parser *parser, Typing typing, Declarations *list) {
  enum { MOST_DECLARATIONS = 2000 };  // SQLite's own limit on columns.
  if (!expect(parser, "(")) return false;
  VEC(Declaration) items = {0};
  bool ok = true;
  for (bool more = !sees(parser, ")"); ok && more; more = accept(parser, ",")) {
    Declaration item;
    ok = parse_declaration(parser, typing, (Declarations){items.items, items.count}, &item);
    vec_push(&items, item);
    if (ok && items.count > MOST_DECLARATIONS) {
      ok = fail_here(parser->error, item.token, "a list has at most %d names", MOST_DECLARATIONS);
    }
  }
  size_t size = items.count * sizeof *items.items;
  if (size) list->items = memcpy(arena_alloc(parser->arena, size), items.items, size);
  list->count = items.count;
  vec_free(&items);
  return ok && (accept(parser, ")") || expected(parser, ", or )"));
}

static bool parse_body(Parser *parser) {
  if (!expect(parser, "AS")) return false;
  parser->statement->body = (Tokens){parser->at, parser->end};
  return parser->at < parser->end || expected(parser, "a body");
}

static bool parse_table_or_view(Parser *parser, StatementKind kind) {
  parser->statement->kind = kind;
  if (!parse_name(parser)) return false;
  // Perfetto lets a table name its storage, of which there is one kind here.
  if (kind == STATEMENT_TABLE && accept(parser, "USING") && !expect(parser, "DATAFRAME")) {
    return false;
  }
  if (sees(parser, "(") && !parse_list(parser, VALUE_TYPES, &parser->statement->columns)) {
    return false;
  }
  return parse_body(parser);
}

static bool parse_function_or_macro(Parser *parser, StatementKind kind, Typing typing) {
  Statement *statement = parser->statement;
  statement->kind = kind;
  if (!parse_name(parser) || !parse_list(parser, typing, &statement->parameters)) return false;
  statement->returns.token = parser->at;
  if (!expect(parser, "RETURNS")) return false;
  if (kind == STATEMENT_FUNCTION && accept(parser, "TABLE")) {
    statement->kind = STATEMENT_TABLE_FUNCTION;
    if (!parse_list(parser, typing, &statement->columns)) return false;
    if (!statement->columns.count) {
      return fail_here(parser->error, parser->at - 1, "a table needs a column");
    }
  } else if (!parse_type(parser, typing, &statement->returns)) {
    return false;
  }
  return parse_body(parser);
}

static bool parse_index(Parser *parser, StatementKind kind) {
  Statement *statement = parser->statement;
  statement->kind = kind;
  if (!parse_name(parser) || !expect(parser, "ON")) return false;
  statement->indexed_table = accept_name(parser);
  if (!statement->indexed_table) return expected(parser, "a table");
  if (kind == STATEMENT_CREATE_INDEX && !parse_list(parser, NO_TYPES, &statement->columns)) {
    return false;
  }
  return expect_end(parser);
}

// [IF [NOT] EXISTS] [main.]name. Whatever else follows, and any mistake, is for SQLite to judge.
static bool note_sqlite_name(Parser *parser, StatementKind kind) {
  Statement *statement = parser->statement;
  if (!accept(parser, "TABLE") && !accept(parser, "VIEW")) return true;
  statement->conditional = accept(parser, "IF");
  if (statement->conditional) accept(parser, "NOT"), accept(parser, "EXISTS");
  const Token *name = accept_name(parser);
  if (name && accept(parser, ".")) {
    name = token_names(name, TEXT("main")) ? accept_name(parser) : NULL;
  }
  if (!name || (kind == STATEMENT_DROP && parser->at < parser->end)) return true;
  statement->kind = kind;
  statement->name_token = name;
  statement->name = token_name(name);
  return true;
}

static bool parse_create(Parser *parser) {
  if (accept(parser, "OR")) {
    parser->statement->conditional = true;
    if (!expect(parser, "REPLACE") || !expect(parser, "PERFETTO")) return false;
  } else if (!accept(parser, "PERFETTO")) {
    accept(parser, "VIRTUAL");
    return note_sqlite_name(parser, STATEMENT_SQLITE_CREATE);
  }
  if (accept(parser, "TABLE")) return parse_table_or_view(parser, STATEMENT_TABLE);
  if (accept(parser, "VIEW")) return parse_table_or_view(parser, STATEMENT_VIEW);
  if (accept(parser, "FUNCTION")) {
    return parse_function_or_macro(parser, STATEMENT_FUNCTION, VALUE_TYPES);
  }
  if (accept(parser, "MACRO")) return parse_function_or_macro(parser, STATEMENT_MACRO, MACRO_KINDS);
  if (accept(parser, "INDEX")) return parse_index(parser, STATEMENT_CREATE_INDEX);
  return expected(parser, "TABLE, VIEW, FUNCTION, MACRO or INDEX");
}

static bool parse_drop(Parser *parser) {
  if (!accept(parser, "PERFETTO")) return note_sqlite_name(parser, STATEMENT_DROP);
  if (accept(parser, "INDEX")) return parse_index(parser, STATEMENT_DROP_INDEX);
  return expected(parser, "INDEX (a PERFETTO TABLE or VIEW is dropped by DROP TABLE or DROP VIEW)");
}

static bool parse_include(Parser *parser) {
  Statement *statement = parser->statement;
  statement->kind = STATEMENT_INCLUDE;
  if (!expect(parser, "PERFETTO") || !expect(parser, "MODULE")) return false;
  if (parser->at == parser->end) return expected(parser, "a module's name");
  // A file's name may hold anything, so the name is all that follows without a space.
  statement->name_token = parser->at++;
  while (parser->at < parser->end && !parser->at->lead.length) parser->at++;
  statement->name = rendered(parser, statement->name_token);
  return expect_end(parser);
}

bool statement_parse(Tokens tokens, Statement *statement, Error *error) {
  *statement = (Statement){.kind = STATEMENT_SQLITE, .tokens = tokens};
  Parser parser = {tokens.first, tokens.end, statement, &tokens.first->source->arena, error};
  if (accept(&parser, "INCLUDE")) return parse_include(&parser);
  if (accept(&parser, "CREATE")) return parse_create(&parser);
  if (accept(&parser, "DROP")) return parse_drop(&parser);
  return true;
}

const Statement *statement_copy(const Statement *statement) {
  Arena *arena = &statement->tokens.first->source->arena;
  size_t count = (size_t)(statement->tokens.end - statement->tokens.first);
  const Token *tokens = memcpy(arena_alloc(arena, count * sizeof(Token)), statement->tokens.first,
                               count * sizeof(Token));
  Statement *copy = arena_alloc(arena, sizeof *copy);
  Error unused;
  statement_parse((Tokens){tokens, tokens + count}, copy, &unused);
  return copy;
}

size_t declarations_find(Declarations declarations, Text name) {
  size_t at = 0;
  for (; at < declarations.count; at++) {
    const char *declared = declarations.items[at].name;
    if (strlen(declared) == name.length && strncasecmp(declared, name.data, name.length) == 0)
      break;
  }
  return at;
}
