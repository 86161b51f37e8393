// What module android.startup.startups publishes.
#include "sql/analysis/row_writer.h"
#include "sql/analysis/startups.h"
#include "sql/engine/extension.h"

static const ColumnSpec startup_columns[] = {
    INT_COLUMN(startup_id),
    INT_COLUMN(ts),
    INT_COLUMN(ts_end),
    INT_COLUMN(dur),
    INT_COLUMN(dur_without_trampoline),
    TEXT_COLUMN(package),
    TEXT_COLUMN(startup_type),
};

static bool fill_startups(const Call *call, Table *out) {
  const Startups *all = startups(call->store);
  VEC_EACH (startup, all) {
    if (!startup->is_confirmed) continue;
    RowWriter row = row_begin(out);
    row_int(&row, startup->id);
    row_int(&row, startup->ts);
    row_int(&row, startup->dur < 0 ? NO_INT : add_clamped(startup->ts, startup->dur));
    row_int(&row, startup->dur);
    row_int(&row, startup->dur_without_trampoline);
    row_string(&row, startup->package);
    row_text(&row, text_of(startup_type_name(startup->type)));
  }
  return true;
}

static const ColumnSpec process_columns[] = {INT_COLUMN(startup_id), ID_COLUMN(upid),
                                             INT_COLUMN(pid), TEXT_COLUMN(startup_type)};

static bool fill_processes(const Call *call, Table *out) {
  const Startups *all = startups(call->store);
  VEC_EACH (startup, all) {
    if (!startup->is_confirmed) continue;
    VEC_EACH (process, &startup->processes) {
      RowWriter row = row_begin(out);
      row_int(&row, startup->id);
      row_id(&row, process->upid);
      row_int(&row, process_pid(call->store, process->upid));
      row_text(&row, text_of(startup_type_name(process->type)));
    }
  }
  return true;
}

static const TableSpec startup_spec = {"_startups", "Launches of activities.", startup_columns,
                                       COUNT_OF(startup_columns)};
static const TableSpec process_spec = {"_startup_processes", "The processes of each launch.",
                                       process_columns, COUNT_OF(process_columns)};
static const LazyTable tables[] = {{.spec = &startup_spec, .fill = fill_startups},
                                   {.spec = &process_spec, .fill = fill_processes}};

const Extension startups_extension = {.tables = tables, .table_count = COUNT_OF(tables)};
