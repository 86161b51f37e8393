// The statements that PerfettoSQL adds to SQLite's, and those of SQLite's that create or drop a
// name.
#pragma once

#include "sql/base/value.h"
#include "sql/dialect/location.h"

typedef enum {
  STATEMENT_SQLITE,         // Anything not below.
  STATEMENT_SQLITE_CREATE,  // CREATE [VIRTUAL] TABLE, CREATE VIEW.
  STATEMENT_DROP,           // DROP TABLE, DROP VIEW.
  STATEMENT_INCLUDE,
  STATEMENT_TABLE,
  STATEMENT_VIEW,
  STATEMENT_FUNCTION,
  STATEMENT_TABLE_FUNCTION,
  STATEMENT_MACRO,
  STATEMENT_CREATE_INDEX,
  STATEMENT_DROP_INDEX,
} StatementKind;

// A column or a parameter.
typedef struct {
  const Token *token;
  const char *name, *type_name;
  ValueType type;  // VALUE_NULL if it has none or may be anything.
} Declaration;

typedef struct {
  const Declaration *items;
  size_t count;
} Declarations;

// It points into the tokens and their source's arena.
typedef struct {
  StatementKind kind;
  Tokens tokens;
  bool conditional;  // OR REPLACE, IF EXISTS or IF NOT EXISTS.
  const Token *name_token;
  const char *name;  // For INCLUDE, the module or pattern.
  const Token *indexed_table;
  Declarations parameters, columns;
  Declaration returns;
  Tokens body;
} Statement;

// `tokens` is not empty.
bool statement_parse(Tokens tokens, Statement *statement, Error *error);
// A copy that lasts as long as the source of its first token does.
const Statement *statement_copy(const Statement *statement);
// The place of the declaration with this name, in any case, or the count.
size_t declarations_find(Declarations declarations, Text name);
