#include "sql/vtab/relation.h"

#include "sql/vtab/arguments.h"

Relation *relation_new(Engine *engine, const char *name) {
  Relation *relation = NEW(Relation);
  relation->engine = engine;
  relation->name = arena_copy(&relation->arena, text_of(name));
  relation->description = "";
  return relation;
}

void relation_add_columns(Relation *relation, const TableSpec *spec, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    const ColumnSpec *column = &spec->columns[i];
    vec_push(&relation->columns,
             (RelationColumn){column->name, column->description, column->type, .source = (int)i});
  }
}

void relation_add_row_number(Relation *relation, const char *name, const char *description) {
  vec_push(&relation->columns,
           (RelationColumn){name, description, COLUMN_ID, .source = ROW_NUMBER});
}

void relation_free(void *pointer) {
  Relation *relation = pointer;
  contents_release(relation->contents);
  vec_free(&relation->columns);
  vec_free(&relation->figures);
  vec_free(&relation->plans);
  arena_free(&relation->arena);
  free(relation);
}

static Contents *contents_for(Store *store, const TableSpec *spec) {
  TableBuilder *builder = table_builder_new(&store->strings, NULL, spec->column_count);
  memcpy(builder->columns, spec->columns, spec->column_count * sizeof *spec->columns);
  return contents_own(builder);
}

bool relation_require(Relation *relation, Error *error) {
  const LazyTable *lazy = &relation->lazy;
  if (relation->contents || !lazy->spec) return true;
  Call call = engine_call(relation->engine, error);
  if (lazy->get) {
    const Table *table = lazy->get(&call);
    if (table) relation->contents = contents_borrow(table);
    return table != NULL;
  }
  Contents *contents = contents_for(call.store, lazy->spec);
  if (lazy->fill(&call, &contents->builder->table)) relation->contents = contents_share(contents);
  contents_release(contents);
  return relation->contents != NULL;
}

// Takes empty contents for a new result, reusing an old one that no one else reads.
static Contents *take_spare(Relation *relation, Contents **result, Store *store) {
  Contents *spare = relation->contents;
  relation->contents = NULL;
  if (*result && *result != spare) {
    contents_release(spare);
    spare = *result;
  } else {
    contents_release(*result);
  }
  *result = NULL;
  if (!spare || spare->references > 1) {
    contents_release(spare);
    return contents_for(store, relation->function->spec);
  }
  table_builder_clear(spare->builder);
  contents_forget(spare);
  return spare;
}

static bool has_signature(const Contents *contents, const Buffer *signature) {
  return contents && text_equal(buffer_text(&contents->signature), buffer_text(signature));
}

static bool fill_result(Relation *relation, const Call *call, const Argument *arguments,
                        Buffer *signature, Contents **result) {
  const TableFunction *function = relation->function;
  Contents *contents = take_spare(relation, result, call->store);
  bool filled = function->fill ? function->fill(call, arguments, &contents->builder->table)
                               : function->fill_any(call, arguments, contents->builder);
  if (!filled) {
    contents_release(contents);
    return false;
  }
  buffer_truncate(&contents->signature, 0);
  buffer_add(&contents->signature, buffer_text(signature));
  contents_release(relation->contents);  // A nested call may have left its own.
  relation->contents = contents_share(contents);
  *result = contents;
  return true;
}

bool relation_call(Relation *relation, sqlite3_value **values, uint64_t unread, Contents **result,
                   Error *error) {
  const TableFunction *function = relation->function;
  Argument arguments[MOST_ARGUMENTS];
  if (!arguments_read(relation->name, function->parameters, function->parameter_count, values,
                      arguments, error)) {
    return false;
  }
  Buffer signature = {0};
  uint64_t epoch = engine_epoch(relation->engine);
  buffer_append(&signature, (uint64_t[]){epoch, unread}, 2 * sizeof epoch);
  arguments_sign(arguments, function->parameter_count, &signature);
  bool ok = true;
  bool same = has_signature(*result, &signature);
  if (!same && has_signature(relation->contents, &signature)) {
    contents_release(*result);
    *result = contents_share(relation->contents);
  } else if (!same) {
    Call call = engine_call(relation->engine, error);
    call.unread = unread;
    ok = fill_result(relation, &call, arguments, &signature, result);
  }
  buffer_free(&signature);
  return ok;
}
