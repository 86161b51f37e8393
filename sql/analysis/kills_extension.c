// What module android.memory.lmk publishes.
#include "sql/analysis/kills.h"
#include "sql/analysis/row_writer.h"
#include "sql/engine/extension.h"

static const ColumnSpec columns[] = {
    INT_COLUMN(ts),
    ID_COLUMN(upid),
    INT_COLUMN(pid),
    TEXT_COLUMN(process_name),
    INT_COLUMN(oom_score_adj),
    TEXT_COLUMN(kill_reason),
    INT_COLUMN(kill_reason_raw),
};

static bool fill_kills(const Call *call, Table *out) {
  VEC_EACH (kill, kills(call->store)) {
    if (kill->killer == KILLER_OOM) continue;
    RowWriter row = row_begin(out);
    row_int(&row, kill->ts);
    row_id(&row, kill->upid);
    row_int(&row, kill->pid);
    row_string(&row, kill->name);
    row_int(&row, kill->score);
    row_text(&row, text_of(kill_reason_name(kill->reason)));
    row_int(&row, kill->reason);
  }
  return true;
}

static const TableSpec spec = {"_lmk_events", "Low-memory kills.", columns, COUNT_OF(columns)};
static const LazyTable tables[] = {{.spec = &spec, .fill = fill_kills}};

const Extension kills_extension = {.tables = tables, .table_count = COUNT_OF(tables)};
