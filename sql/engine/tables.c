// CREATE PERFETTO TABLE, VIEW and INDEX.
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "sql/engine/internal.h"

static bool is_identifier(const char *name) {
  if (!*name || isdigit((unsigned char)*name)) return false;
  for (; *name; name++) {
    if ((unsigned char)*name < 0x80 && !isalnum((unsigned char)*name) && *name != '_') return false;
  }
  return true;
}

static int find_result_column(sqlite3_stmt *select, const char *name) {
  int at = 0, count = sqlite3_column_count(select);
  while (at < count && strcasecmp(sqlite3_column_name(select, at), name) != 0) at++;
  return at;
}

static bool check_column_names(const Statement *statement, sqlite3_stmt *select, Error *error) {
  for (int i = 0; i < sqlite3_column_count(select); i++) {
    const char *name = sqlite3_column_name(select, i);
    if (!is_identifier(name)) {
      return fail_here(error, statement->body.first,
                       "column %d, %s, needs a plain name; give it one with AS", i + 1, name);
    }
    if (find_result_column(select, name) < i) {
      return fail_here(error, statement->body.first,
                       "two columns are called %s; rename one with AS", name);
    }
  }
  return true;
}

bool check_declared_columns(const Statement *statement, sqlite3_stmt *select, bool in_order,
                            Error *error) {
  Declarations declared = statement->columns;
  int count = sqlite3_column_count(select);
  if (!count || !sqlite3_stmt_readonly(select)) {
    return fail_here(error, statement->body.first, "expected a SELECT");
  }
  if (!declared.count) return true;
  for (size_t i = 0; i < declared.count; i++) {
    const Declaration *column = &declared.items[i];
    int at = find_result_column(select, column->name);
    if (at == count)
      return fail_here(error, column->token, "the select has no column %s", column->name);
    if (in_order && at != (int)i) {
      return fail_here(error, column->token, "%s is column %zu here, but column %d of the select",
                       column->name, i + 1, at + 1);
    }
  }
  for (int i = 0; i < count; i++) {
    const char *name = sqlite3_column_name(select, i);
    if (declarations_find(declared, text_of(name)) == declared.count) {
      return fail_here(error, statement->name_token, "the select's column %s is not in the list",
                       name);
    }
  }
  return check_column_names(statement, select, error);
}

const Object *aliased_object(Engine *engine, const Statement *statement) {
  const Token *body = statement->body.first;
  if (statement->body.end - body != 4 || !token_is(body, "SELECT") || !token_is(body + 1, "*") ||
      !token_is(body + 2, "FROM")) {
    return NULL;
  }
  return object_find(engine, SPACE_TABLES, body[3].text, ANY_ARITY);
}

static const Declaration *declaration_of(const Statement *statement, const char *column) {
  size_t at = declarations_find(statement->columns, text_of(column));
  return at < statement->columns.count ? &statement->columns.items[at] : NULL;
}

// Gives the columns that hold only NULL their declared types, and checks those of the others.
static bool settle_types(const Statement *statement, TableBuilder *builder, Error *error) {
  for (size_t i = 0; i < builder->spec.column_count; i++) {
    const Declaration *declared = declaration_of(statement, builder->columns[i].name);
    if (!declared || declared->type == VALUE_NULL) continue;
    bool holds_text = builder->columns[i].type == COLUMN_STRING;
    if (!builder->typed[i]) {
      table_builder_declare(builder, i, declared->type == VALUE_TEXT ? COLUMN_STRING : COLUMN_INT);
    } else if (holds_text != (declared->type == VALUE_TEXT)) {
      return fail_here(error, declared->token, "%s is declared %s, but holds %s", declared->name,
                       declared->type_name, holds_text ? "text" : "numbers");
    }
  }
  return true;
}

static Contents *empty_contents(const Statement *statement, sqlite3_stmt *select) {
  size_t count = (size_t)sqlite3_column_count(select);
  const char **names = NEW_ARRAY(const char *, count);
  for (size_t i = 0; i < count; i++) names[i] = sqlite3_column_name(select, (int)i);
  StringPool *strings = NEW(StringPool);  // Its own, so that dropping the table frees them.
  strings_init(strings);
  Contents *contents = contents_own(table_builder_new(strings, names, count));
  contents->strings = strings;
  for (size_t i = 0; i < count; i++) {
    const Declaration *declared = declaration_of(statement, names[i]);
    if (declared && declared->type == VALUE_REAL) {
      table_builder_declare(contents->builder, i, COLUMN_REAL);
    }
  }
  free(names);
  return contents;
}

static bool copy_rows(Engine *engine, const Statement *statement, const Prepared *select,
                      TableBuilder *builder, Error *error) {
  size_t count = builder->spec.column_count;
  Value *values = NEW_ARRAY(Value, count);
  Step step;
  while ((step = engine_step(engine, select->statement, tokens_of(&select->tokens), error)) ==
         STEP_ROW) {
    for (size_t i = 0; i < count; i++) {
      values[i] = value_from_sqlite(sqlite3_column_value(select->statement, (int)i));
    }
    if (!table_builder_add(builder, values, error)) {
      fail_through(error, statement->name_token, "");
      break;
    }
  }
  free(values);
  return step == STEP_DONE && settle_types(statement, builder, error);
}

static void share_rows(Relation *relation, const Relation *original) {
  relation->contents = contents_share(original->contents);
  VEC_EACH (column, &original->columns) {
    if (!column->hidden) vec_push(&relation->columns, *column);
  }
}

// The relation whose rows a definition takes just as they are, or NULL.
static const Relation *aliased_relation(Engine *engine, const Statement *statement) {
  const Object *object = aliased_object(engine, statement);
  const Relation *relation = object ? object->relation : NULL;
  if (!relation || relation->changes || !relation->contents) return NULL;
  VEC_EACH (column, &relation->columns) {
    const Declaration *declared = declaration_of(statement, column->name);
    if (declared && (declared->type == VALUE_REAL) != (column->type == COLUMN_REAL)) return NULL;
    if (declared && (declared->type == VALUE_TEXT) != (column->type == COLUMN_STRING)) return NULL;
  }
  return relation;
}

static Relation *compute_table(Engine *engine, const Statement *statement, const Prepared *select,
                               Error *error) {
  if (!check_column_names(statement, select->statement, error)) return NULL;
  Relation *relation = relation_new(engine, statement->name);
  const Relation *original = aliased_relation(engine, statement);
  if (original) {
    share_rows(relation, original);
  } else {
    relation->contents = empty_contents(statement, select->statement);
    TableBuilder *builder = relation->contents->builder;
    if (!copy_rows(engine, statement, select, builder, error)) {
      relation_free(relation);
      return NULL;
    }
    relation_add_columns(relation, &builder->spec, 0, builder->spec.column_count);
  }
  if (find_result_column(select->statement, "_auto_id") == (int)relation->columns.count) {
    relation_add_row_number(relation, "_auto_id", "The row's number.");
    vec_last(&relation->columns).hidden = true;
  }
  return relation;
}

static bool add_table(Engine *engine, Object *object, Relation *relation, Error *error) {
  object->relation = relation;
  object->in_schema = !object->deferred;
  object->registered_as =
      object->deferred ? object->name
                       : arena_format(&engine->arena, "_table_%" PRIu64, ++engine->names_made);
  sqlite3_create_module_v2(engine->db, object->registered_as, &relation_module, relation,
                           relation_free);
  if (object->deferred) return true;
  Buffer sql = {0};
  buffer_add_string(&sql, "CREATE VIRTUAL TABLE ");
  buffer_add_identifier(&sql, object->name);
  buffer_format(&sql, " USING %s", object->registered_as);
  bool ok = engine_execute(engine, sql.data, error);
  buffer_free(&sql);
  return ok;
}

static bool add_view(Engine *engine, Object *object, const Prepared *select, Error *error) {
  Buffer sql = {0};
  buffer_add_string(&sql, "CREATE VIEW ");
  buffer_add_identifier(&sql, object->name);
  buffer_format(&sql, " AS %s", sqlite3_sql(select->statement));
  object->in_schema = engine_execute(engine, sql.data, error);
  buffer_free(&sql);
  return object->in_schema;
}

// Makes the table or view of a deferred `object` or, if that is NULL, defines a new one.
static bool make(Engine *engine, const Statement *statement, const Module *module, Object *object,
                 Error *error) {
  Prepared select = {0};
  Relation *relation = NULL;
  bool ok = engine_prepare(engine, statement->body, &select, error) &&
            check_declared_columns(statement, select.statement, false, error);
  if (ok && statement->kind == STATEMENT_TABLE) {
    fold_statement(engine, &select);
    relation = compute_table(engine, statement, &select, error);
    ok = relation != NULL;
  }
  if (ok && !object) {  // The select may have read the table that this replaces.
    if (drop_by_name(engine, statement->name, error)) {
      object = object_define_from(engine, statement, module);
    } else if (relation) {
      relation_free(relation);
    }
  }
  if (ok) {
    ok = object && (relation ? add_table(engine, object, relation, error)
                             : add_view(engine, object, &select, error));
    if (object && !object->deferred) object->exists = ok;
    if (!ok) fail_through(error, statement->name_token, "");
  }
  prepared_free(&select);
  return ok;
}

bool object_make(Engine *engine, Object *object, Error *error) {
  object->being_made = true;
  object->made = make(engine, object->definition, object->module, object, error);
  object->being_made = false;
  return object->made;
}

bool create_table_or_view(Engine *engine, const Statement *statement, const Module *module,
                          Error *error) {
  if (!name_is_free_for(engine, statement, module, error)) return false;
  // A package's module may read tables that it goes on to change.
  if (!module || !module->sql) return make(engine, statement, module, NULL, error);
  bool replaces = statement->conditional ||
                  object_find(engine, SPACE_TABLES, text_of(statement->name), ANY_ARITY);
  if (replaces && !drop_by_name(engine, statement->name, error)) return false;
  object_define_from(engine, statement, module)->deferred = true;
  return true;
}

static bool check_indexed_columns(const Statement *statement, const Relation *relation,
                                  Error *error) {
  for (size_t i = 0; relation && i < statement->columns.count; i++) {
    const Declaration *wanted = &statement->columns.items[i];
    bool found = false;
    VEC_EACH (column, &relation->columns) found |= strcasecmp(column->name, wanted->name) == 0;
    if (!found) {
      return fail_missing_column(relation->engine, text_of(wanted->name), wanted->token,
                                 statement->tokens, error);
    }
  }
  return true;
}

// Look-ups build the indexes they need, so these statements only check their names.
bool change_index(Engine *engine, const Statement *statement, Error *error) {
  const Token *token = statement->indexed_table;
  const char *name = token_name(token);
  Object *table = object_find(engine, SPACE_TABLES, text_of(name), ANY_ARITY);
  if (!table && !schema_has(engine, name, NULL)) {
    return fail_missing(engine, ENTRY_TABLE, text_of(name), token, error);
  }
  if (!table || table->kind != ENTRY_TABLE || (!table->relation && !table->deferred)) {
    return fail_here(error, token, "%s is not a PERFETTO TABLE", name);
  }
  // An index goes with its table, so it is filed under the table's definition.
  const char *key = arena_format(&engine->arena, "%s %s %p", statement->name, table->name,
                                 (const void *)table->definition);
  Object *index = object_find(engine, SPACE_INDEXES, text_of(key), ANY_ARITY);
  if (statement->kind == STATEMENT_DROP_INDEX) {
    if (index) index->exists = false;
    return index ||
           fail_here(error, statement->name_token, "%s has no index %s", name, statement->name);
  }
  if (index && !may_redefine(index, statement, NULL, error)) return false;
  if (!check_indexed_columns(statement, table->relation, error)) return false;
  object_define(engine, SPACE_INDEXES, key, ANY_ARITY, ENTRY_TABLE);
  return true;
}
