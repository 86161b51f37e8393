#include <strings.h>

#include "sql/engine/internal.h"
#include "sql/vtab/args_table.h"
#include "sql/vtab/arguments.h"

typedef struct {
  Engine *engine;
  Catalog *catalog;
  VEC(Member) members;  // Of the list being made.
} Lister;

static const char *copy(Lister *lister, const char *string) {
  return arena_copy(&lister->catalog->arena, text_of(string ? string : ""));
}

static void add_member(Lister *lister, const char *name, const char *type,
                       const char *description) {
  vec_push(&lister->members,
           (Member){copy(lister, name), copy(lister, type), copy(lister, description)});
}

static const Member *take_members(Lister *lister, size_t *count) {
  size_t size = lister->members.count * sizeof(Member);
  Member *members = arena_alloc(&lister->catalog->arena, size);
  if (size) memcpy(members, lister->members.items, size);
  *count = lister->members.count;
  lister->members.count = 0;
  return members;
}

static void add_declarations(Lister *lister, Declarations declarations) {
  for (size_t i = 0; i < declarations.count; i++) {
    const Declaration *item = &declarations.items[i];
    add_member(lister, item->name, item->type_name,
               token_comment(item->token, &lister->catalog->arena));
  }
}

static void add_parameters(Lister *lister, const Parameter *parameters, size_t count) {
  for (const Parameter *item = parameters; count--; item++) {
    add_member(lister, item->name, parameter_type_name(item->type), item->description);
  }
}

static void add_relation_columns(Lister *lister, const Relation *relation) {
  VEC_EACH (column, &relation->columns) {
    if (column->hidden) continue;
    add_member(lister, column->name, column->untyped ? "" : column_type_name(column->type),
               column->description);
  }
}

static void add_schema_columns(Lister *lister, const char *table) {
  sqlite3_stmt *columns = NULL;
  sqlite3_prepare_v2(lister->engine->db, "SELECT name, type FROM pragma_table_info(?)", -1,
                     &columns, NULL);
  sqlite3_bind_text(columns, 1, table, -1, SQLITE_STATIC);
  while (sqlite3_step(columns) == SQLITE_ROW) {
    add_member(lister, (const char *)sqlite3_column_text(columns, 0),
               (const char *)sqlite3_column_text(columns, 1), "");
  }
  sqlite3_finalize(columns);
}

static Entry new_entry(Lister *lister, EntryKind kind, const char *name, const char *description) {
  return (Entry){kind, copy(lister, name), copy(lister, description), .available = true};
}

// `object` is NULL if the statement has not run.
static void add_definition(Lister *lister, const Statement *statement, const Module *module,
                           const Object *object) {
  Entry entry = new_entry(lister, entry_kind_of(statement), statement->name,
                          token_comment(statement->tokens.first, &lister->catalog->arena));
  entry.available = object != NULL;
  entry.by_user = !module;
  if (module && !module_is_prelude(module)) entry.module = copy(lister, module->name);
  if (statement->returns.type_name) entry.returns = copy(lister, statement->returns.type_name);
  add_declarations(lister, statement->parameters);
  entry.parameters = take_members(lister, &entry.parameter_count);

  bool is_table = entry.kind == ENTRY_TABLE || entry.kind == ENTRY_VIEW;
  const Object *original = is_table ? aliased_object(lister->engine, statement) : NULL;
  const Object *same = object && object->relation ? object : original;
  // Any other table may have changed since this one was made from it.
  if (original && !original->definition && original->name[0] != '_') {
    entry.alias_of = copy(lister, original->name);
  }
  if (statement->columns.count) {
    add_declarations(lister, statement->columns);
  } else if (same && same->relation) {
    add_relation_columns(lister, same->relation);
  } else if (object && object->in_schema) {
    add_schema_columns(lister, object->name);
  }
  entry.columns = take_members(lister, &entry.column_count);
  vec_push(&lister->catalog->entries, entry);
}

static void add_native(Lister *lister, const Object *object) {
  const Relation *relation = object->relation;
  const ScalarFunction *scalar = object->scalar;
  Entry entry = new_entry(lister, object->kind, object->name,
                          relation ? relation->description
                          : scalar ? scalar->description
                                   : args_spec.description);
  if (object->alias_of) entry.alias_of = copy(lister, object->alias_of);
  if (scalar) {
    entry.returns = copy(lister, scalar->returns);
    add_parameters(lister, scalar->parameters, scalar->parameter_count);
  } else if (relation && relation->function) {
    add_parameters(lister, relation->function->parameters, relation->function->parameter_count);
  }
  entry.parameters = take_members(lister, &entry.parameter_count);
  if (relation) add_relation_columns(lister, relation);
  for (size_t i = 0; !relation && !scalar && i < args_spec.column_count; i++) {
    const ColumnSpec *column = &args_spec.columns[i];
    add_member(lister, column->name, column_type_name(column->type), column->description);
  }
  entry.columns = take_members(lister, &entry.column_count);
  vec_push(&lister->catalog->entries, entry);
}

static bool defines_something(const Statement *statement) {
  return statement->kind == STATEMENT_SQLITE_CREATE ||
         (statement->kind >= STATEMENT_TABLE && statement->kind <= STATEMENT_MACRO);
}

static void add_module(Lister *lister, const Module *module) {
  Error error;
  Source *source = module_read(module, &error);
  Entry entry = new_entry(lister, ENTRY_MODULE, module->name,
                          source ? sql_source_comment(source, &source->arena) : "");
  entry.module = entry.name;
  entry.available = module->state == MODULE_INCLUDED;
  vec_push(&lister->catalog->entries, entry);
  if (!source) return;
  TokenVec tokens = {0};
  for (const char *at = source->text;
       module->state == MODULE_IDLE && tokens_read_statement(source, &at, &tokens);) {
    Statement statement;
    if (statement_parse(tokens_of(&tokens), &statement, &error) && defines_something(&statement)) {
      add_definition(lister, &statement, module, NULL);
    }
  }
  vec_free(&tokens);
  sql_source_free(source);
}

// Adds what SQLite's own statements made out of the engine's sight: a temporary or renamed table.
static void add_other_tables(Lister *lister) {
  sqlite3_stmt *tables = NULL;
  sqlite3_prepare_v2(lister->engine->db,
                     "SELECT name, type = 'view' FROM (SELECT * FROM sqlite_master UNION ALL "
                     "SELECT * FROM sqlite_temp_master) WHERE type IN ('table', 'view')",
                     -1, &tables, NULL);
  while (sqlite3_step(tables) == SQLITE_ROW) {
    const char *name = (const char *)sqlite3_column_text(tables, 0);
    if (object_find(lister->engine, SPACE_TABLES, text_of(name), ANY_ARITY)) continue;
    Entry entry =
        new_entry(lister, sqlite3_column_int(tables, 1) ? ENTRY_VIEW : ENTRY_TABLE, name, "");
    entry.by_user = true;
    add_schema_columns(lister, name);
    entry.columns = take_members(lister, &entry.column_count);
    vec_push(&lister->catalog->entries, entry);
  }
  sqlite3_finalize(tables);
}

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  int order = strcasecmp(a->name, b->name);
  if (!order) order = COMPARE(b->available, a->available);
  if (!order) order = COMPARE(a->kind, b->kind);
  return order ? order : COMPARE(a->parameter_count, b->parameter_count);
}

Catalog *engine_catalog(Engine *engine) {
  Lister lister = {.engine = engine, .catalog = NEW(Catalog)};
  for (size_t i = 0; i < engine->objects.count; i++) {
    const Object *object = engine->objects.items[i];
    if (!object->exists || object->space == SPACE_INDEXES) continue;
    if (!object->definition) {
      add_native(&lister, object);
    } else if (!object->in_schema || object->deferred || schema_has(engine, object->name, NULL)) {
      add_definition(&lister, object->definition, object->module, object);
    }
  }
  VEC_EACH (module, &engine->modules) {
    if (!module_is_prelude(*module)) add_module(&lister, *module);
  }
  add_other_tables(&lister);
  vec_sort(&lister.catalog->entries, compare_entries);
  vec_free(&lister.members);
  return lister.catalog;
}

void catalog_free(Catalog *catalog) {
  if (!catalog) return;
  vec_free(&catalog->entries);
  arena_free(&catalog->arena);
  free(catalog);
}

static bool list_unlisted_tables(const Call *call, const Argument *arguments, Table *out) {
  (void)arguments;
  VEC_EACH (slot, &call->engine->objects) {
    const Object *object = *slot;
    bool is_table = object->kind == ENTRY_TABLE || object->kind == ENTRY_VIEW;
    if (!object->exists || object->space != SPACE_TABLES || !is_table || object->in_schema)
      continue;
    table_add_values(out, (Value[]){value_string(object->kind == ENTRY_VIEW ? "view" : "table"),
                                    value_string(object->name)});
  }
  return true;
}

void install_table_listing(Engine *engine) {
  static const ColumnSpec columns[] = {{"type", COLUMN_STRING, "table or view."},
                                       {"name", COLUMN_STRING, "Its name."}};
  static const TableSpec spec = {"_unlisted_tables", "The tables that SQLite's schema lacks.",
                                 columns, COUNT_OF(columns)};
  static const TableFunction function = {.spec = &spec, .fill = list_unlisted_tables};
  install_table_function(engine, &function);
}
