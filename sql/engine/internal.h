// What the engine's own files share.
#pragma once

#include "sql/dialect/statement.h"
#include "sql/engine/catalog.h"
#include "sql/vtab/relation.h"

typedef enum { MODULE_IDLE, MODULE_RUNNING, MODULE_INCLUDED } ModuleState;

typedef struct {
  const char *name;
  const char *sql;   // Of a built-in module.
  const char *path;  // Of one in a package.
  ModuleState state;
} Module;

typedef enum { SPACE_TABLES, SPACE_FUNCTIONS, SPACE_MACROS, SPACE_INDEXES } Space;
enum { ANY_ARITY = -1 };

// A name that the engine knows more about than SQLite does.
//
// The trace's tables, extensions and the tables of built-in modules are eponymous virtual tables,
// which cost nothing until they are used and need no change to the schema, so that one can be made
// while another statement runs. Views, and the tables that users make, are in SQLite's schema.
typedef struct Object {
  struct Object *next;  // With the same hash.
  Space space;
  const char *name;
  int arity;  // Of a scalar function, which that tells from others of its name.
  bool exists;
  EntryKind kind;
  const Module *module;         // That defined it.
  const Statement *definition;  // NULL for one written in C.
  bool deferred;                // A built-in table or view, made when a statement first needs it.
  bool made, being_made;
  bool in_schema;
  const char *registered_as;  // The SQLite module behind it.
  Relation *relation;
  struct SqlFunction *function;
  const ScalarFunction *scalar;
  const char *alias_of;  // For one written in C: see Entry.
  Engine *engine;
} Object;

struct Engine {
  Store *store;
  sqlite3 *db;
  Progress *progress;  // Of the running query.
  unsigned depth;      // How many statements are running, each inside the last.
  uint64_t epoch, names_made;
  const char *culprit;  // The function that last failed, to show where it was called.
  Map objects_by_hash;
  VEC(Object *) objects;
  VEC(Module *) modules;
  VEC(Source *) sources;
  VEC(struct SqlFunction *) functions;
  sqlite3_stmt *find_in_schema;
  Arena arena;
};

// engine.c

// Counts one more level of nesting, to be undone by `depth--`. False if there are too many.
bool engine_descend(Engine *engine, Error *error);
// Runs SQLite's own SQL.
bool engine_execute(Engine *engine, const char *sql, Error *error);
// Makes the source last as long as the engine.
void engine_keep_source(Engine *engine, Source *source);

// objects.c

// NULL if there is none. A function's `arity` may be ANY_ARITY; others' must be.
Object *object_find(Engine *engine, Space space, Text name, int arity);
// A blank object, in place of any that had this name.
Object *object_define(Engine *engine, Space space, const char *name, int arity, EntryKind kind);
Object *object_define_from(Engine *engine, const Statement *statement, const Module *module);
EntryKind entry_kind_of(const Statement *statement);
// Offers a relation, which the engine then owns, under its own name.
Object *object_add_relation(Engine *engine, Relation *relation);
// Whether SQLite's schema has a table or view of this name.
bool schema_has(Engine *engine, const char *name, bool *is_view);
// False unless the statement may take a name that is in use, by `object` if that is not NULL.
bool may_redefine(const Object *object, const Statement *statement, const Module *module,
                  Error *error);
// False if the statement may not take its name, for a table, view or table function.
bool name_is_free_for(Engine *engine, const Statement *statement, const Module *module,
                      Error *error);
// Drops whatever table, view or table function has this name, if any.
bool drop_by_name(Engine *engine, const char *name, Error *error);

// prepare.c

typedef struct {
  sqlite3_stmt *statement;
  TokenVec tokens;  // With macros expanded.
  char *folded;     // The module that fold_statement made for it, or NULL.
} Prepared;

// Appends the tokens, expanded, to `out`. New ones refer to the arena of the first one's source.
bool engine_expand(Engine *engine, Tokens tokens, TokenVec *out, Error *error);
// Prepares `tokens`, after expanding them, into a zeroed `prepared`, which must be freed either
// way.
bool engine_prepare(Engine *engine, Tokens tokens, Prepared *prepared, Error *error);
// Steps a statement made from `tokens`.
Step engine_step(Engine *engine, sqlite3_stmt *statement, Tokens tokens, Error *error);
void prepared_free(Prepared *prepared);

// folding.c

// Replaces the statement with a faster one that gives the same rows, if it knows of one. Its SQL
// is then good only while it lasts.
void fold_statement(Engine *engine, Prepared *prepared);

// script.c

// Runs the source's statements. `module` is NULL for a user's script. If `last` is given and the
// last statement has columns, it is only prepared, into `last`.
bool run_source(Engine *engine, Source *source, const Module *module, Prepared *last, Error *error);

// old_spellings.c

// For SELECT IMPORT(...), CREATE_FUNCTION(...) and CREATE_VIEW_FUNCTION(...), the statement that it
// stands for, to free(). NULL for any other.
char *modern_spelling(Tokens tokens);

// tables.c

bool create_table_or_view(Engine *engine, const Statement *statement, const Module *module,
                          Error *error);
// Makes a deferred table or view.
bool object_make(Engine *engine, Object *object, Error *error);
bool change_index(Engine *engine, const Statement *statement, Error *error);
// Checks the select's column names against the statement's list, if it has one.
bool check_declared_columns(const Statement *statement, sqlite3_stmt *select, bool in_order,
                            Error *error);
// The table that a definition only gives another name, by `SELECT * FROM name`, or NULL.
const Object *aliased_object(Engine *engine, const Statement *statement);

// modules.c

void add_builtin_modules(Engine *engine);
bool module_is_prelude(const Module *module);
bool module_include(Engine *engine, Module *module, Error *error);
bool run_include(Engine *engine, const Statement *statement, Error *error);
// NULL if its file cannot be read.
Source *module_read(const Module *module, Error *error);

// trace_tables.c, extensions.c, catalog.c

void install_trace_tables(Engine *engine);
void install_extensions(Engine *engine);
void install_table_function(Engine *engine, const TableFunction *function);
void install_table_listing(Engine *engine);

// suggest.c

// Fails at `token`, saying that there is no such thing and what comes nearest. For a column,
// `statement` tells which tables to look in.
bool fail_missing(Engine *engine, EntryKind kind, Text name, const Token *token, Error *error);
bool fail_missing_column(Engine *engine, Text name, const Token *token, Tokens statement,
                         Error *error);
