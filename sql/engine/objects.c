// The engine's names: finding, defining and dropping them.
#include <strings.h>

#include "sql/engine/internal.h"
#include "sql/engine/sql_function.h"

static uint64_t hash_name(Space space, Text name) {
  uint64_t hash = HASH_SEED + space;
  for (size_t i = 0; i < name.length; i++) {
    char folded = (char)(name.data[i] | 0x20);
    hash = hash_bytes(hash, (Text){&folded, 1});
  }
  return hash;
}

static Object *first_with_hash(const Engine *engine, uint64_t hash) {
  const uint64_t *place = map_find(&engine->objects_by_hash, hash);
  return place ? engine->objects.items[*place] : NULL;
}

static bool is_called(const Object *object, Space space, Text name) {
  return object->space == space && name.data && strlen(object->name) == name.length &&
         strncasecmp(object->name, name.data, name.length) == 0;
}

Object *object_find(Engine *engine, Space space, Text name, int arity) {
  Object *object = first_with_hash(engine, hash_name(space, name));
  for (; object; object = object->next) {
    bool fits = arity == ANY_ARITY || arity == object->arity;
    if (object->exists && fits && is_called(object, space, name)) break;
  }
  return object;
}

Object *object_define(Engine *engine, Space space, const char *name, int arity, EntryKind kind) {
  uint64_t hash = hash_name(space, text_of(name));
  Object *first = first_with_hash(engine, hash), *object = first;
  while (object && !(object->arity == arity && is_called(object, space, text_of(name)))) {
    object = object->next;
  }
  if (!object) {
    object = arena_alloc(&engine->arena, sizeof *object);
    object->next = first;
    map_put(&engine->objects_by_hash, hash, engine->objects.count);
    vec_push(&engine->objects, object);
  }
  *object = (Object){.next = object->next,
                     .space = space,
                     .name = name,
                     .arity = arity,
                     .exists = true,
                     .kind = kind,
                     .engine = engine};
  return object;
}

Object *object_define_from(Engine *engine, const Statement *statement, const Module *module) {
  for (const Token *token = statement->tokens.first; token < statement->tokens.end; token++) {
    for (const Token *call = token; call; call = call->call) {
      engine_keep_source(engine, call->source);
    }
  }
  statement = statement_copy(statement);
  EntryKind kind = entry_kind_of(statement);
  Space space = kind == ENTRY_FUNCTION ? SPACE_FUNCTIONS
                : kind == ENTRY_MACRO  ? SPACE_MACROS
                                       : SPACE_TABLES;
  int arity = space == SPACE_FUNCTIONS ? (int)statement->parameters.count : ANY_ARITY;
  Object *object = object_define(engine, space, statement->name, arity, kind);
  object->definition = statement;
  object->module = module;
  return object;
}

EntryKind entry_kind_of(const Statement *statement) {
  switch (statement->kind) {
    case STATEMENT_VIEW: return ENTRY_VIEW;
    case STATEMENT_FUNCTION: return ENTRY_FUNCTION;
    case STATEMENT_TABLE_FUNCTION: return ENTRY_TABLE_FUNCTION;
    case STATEMENT_MACRO: return ENTRY_MACRO;
    default: return token_is(statement->tokens.first + 1, "VIEW") ? ENTRY_VIEW : ENTRY_TABLE;
  }
}

Object *object_add_relation(Engine *engine, Relation *relation) {
  EntryKind kind = relation->function ? ENTRY_TABLE_FUNCTION : ENTRY_TABLE;
  Object *object = object_define(engine, SPACE_TABLES, relation->name, ANY_ARITY, kind);
  object->relation = relation;
  sqlite3_create_module_v2(engine->db, relation->name, &relation_module, relation, relation_free);
  return object;
}

bool schema_has(Engine *engine, const char *name, bool *is_view) {
  if (!engine->find_in_schema) {
    sqlite3_prepare_v2(engine->db,
                       "SELECT type = 'view' FROM (SELECT * FROM sqlite_temp_master UNION ALL "
                       "SELECT * FROM sqlite_master) "
                       "WHERE name = ? COLLATE NOCASE AND type IN ('table', 'view')",
                       -1, &engine->find_in_schema, NULL);
  }
  sqlite3_bind_text(engine->find_in_schema, 1, name, -1, SQLITE_STATIC);
  bool found = sqlite3_step(engine->find_in_schema) == SQLITE_ROW;
  if (is_view) *is_view = found && sqlite3_column_int(engine->find_in_schema, 0);
  sqlite3_reset(engine->find_in_schema);
  return found;
}

bool may_redefine(const Object *object, const Statement *statement, const Module *module,
                  Error *error) {
  // A module that failed part of the way through may be included again.
  if (statement->conditional || (module && object && object->module == module)) return true;
  const Module *owner = object ? object->module : NULL;
  if (owner && !module_is_prelude(owner)) {
    return fail_here(error, statement->name_token, "%s already exists, in the module %s",
                     statement->name, owner->name);
  }
  return fail_here(error, statement->name_token, "%s already exists%s", statement->name,
                   module || statement->kind == STATEMENT_SQLITE_CREATE
                       ? ""
                       : "; CREATE OR REPLACE would replace it");
}

bool name_is_free_for(Engine *engine, const Statement *statement, const Module *module,
                      Error *error) {
  const Object *object = object_find(engine, SPACE_TABLES, text_of(statement->name), ANY_ARITY);
  if (object && !object->definition) {
    return fail_here(error, statement->name_token, "%s is built in; choose another name",
                     object->name);
  }
  bool taken =
      (object && (!object->in_schema || object->deferred)) ||
      (!(module && module_is_prelude(module)) && schema_has(engine, statement->name, NULL));
  return !taken || may_redefine(object, statement, module, error);
}

bool drop_by_name(Engine *engine, const char *name, Error *error) {
  Object *object = object_find(engine, SPACE_TABLES, text_of(name), ANY_ARITY);
  bool is_view, ok = true;
  if (schema_has(engine, name, &is_view)) {
    Buffer sql = {0};
    buffer_add_string(&sql, is_view ? "DROP VIEW " : "DROP TABLE ");
    buffer_add_identifier(&sql, name);
    ok = engine_execute(engine, sql.data, error);
    buffer_free(&sql);
  } else if (object && object->registered_as) {
    // Only a change to the schema makes SQLite forget what views and statements knew of it.
    ok = engine_execute(engine, "CREATE VIEW \"_ _\" AS SELECT 1; DROP VIEW \"_ _\"", error);
  }
  if (!ok || !object) return ok;
  if (object->function) sql_function_finalize(object->function);
  if (object->registered_as) sqlite3_create_module(engine->db, object->registered_as, NULL, NULL);
  object->exists = false;
  return true;
}
