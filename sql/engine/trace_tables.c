// The store's tables under their public names, with their public columns.
#include "sql/engine/internal.h"
#include "sql/vtab/args_table.h"

static Relation *whole_table(Engine *engine, TableId id, const char *name, size_t column_count) {
  const Table *table = &engine->store->tables[id];
  Relation *relation = relation_new(engine, name);
  relation->description = table->spec->description;
  relation->contents = contents_borrow(table);
  relation_add_row_number(relation, "id", "The row's number.");
  if (id == TABLE_thread) relation_add_row_number(relation, "utid", "The same as id.");
  if (id == TABLE_process) relation_add_row_number(relation, "upid", "The same as id.");
  relation_add_columns(relation, table->spec, 0, column_count);
  return relation;
}

static Value sched_end(const Table *table, Id row) {
  int64_t ts = int_from_cell(table_cell(table, COLUMN_sched_ts, row));
  int64_t dur = int_from_cell(table_cell(table, COLUMN_sched_dur, row));
  return ts == NO_INT || dur == NO_INT ? value_null() : value_int(add_clamped(ts, dur));
}

static const Table *require_events(const Call *call) {
  if (!store_require_events(call->store, call->progress, call->error)) return NULL;
  return &call->store->tables[TABLE_ftrace_event];
}

static void add_extras(Relation *relation, TableId id, const TableSpec *spec) {
  if (id == TABLE_slice) {
    vec_push(&relation->columns, (RelationColumn){"cat", "The same as category.", COLUMN_STRING,
                                                  .source = COLUMN_slice_category});
    relation_add_row_number(relation, "slice_id", "The same as id.");
  } else if (id == TABLE_sched) {
    vec_push(&relation->columns,
             (RelationColumn){"ts_end", "ts + dur.", COLUMN_INT, .compute = sched_end});
  } else if (id == TABLE_ftrace_event) {
    contents_release(relation->contents);
    relation->contents = NULL;
    relation->lazy = (LazyTable){.spec = spec, .get = require_events};
  }
}

// The prelude makes the public tables of tracks and frames from these two.
static const char *name_in_sql(TableId id, const TableSpec *spec) {
  return id == TABLE_track ? "_track" : id == TABLE_timeline_frame ? "_timeline_frame" : spec->name;
}

void install_trace_tables(Engine *engine) {
  for (TableId id = 0; id < TABLE_COUNT; id++) {
    const TableSpec *spec = engine->store->tables[id].spec;
    Relation *relation = whole_table(engine, id, name_in_sql(id, spec), spec->column_count);
    add_extras(relation, id, spec);
    object_add_relation(engine, relation);
  }
  object_add_relation(engine, whole_table(engine, TABLE_track, "track", COLUMN_track_is_counter));
  Relation *runs = whole_table(engine, TABLE_sched, "sched_slice", COLUMN_sched_ucpu + 1);
  runs->description = "The same as sched, without ts_end.";
  object_add_relation(engine, runs)->alias_of = "sched";
  install_args_table(engine, engine->db);
  object_define(engine, SPACE_TABLES, args_spec.name, ANY_ARITY, ENTRY_TABLE);
}
