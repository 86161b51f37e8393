// In the store, each sieved table is replaced by a front: a table that has only its open block.
// When that is full its rows move on to the real table, and reads and writes of them follow.
#include "sql/store/sieve.h"

static const TableId sieved_tables[] = {
    TABLE_slice, TABLE_thread_state, TABLE_sched,          TABLE_counter,
    TABLE_flow,  TABLE_android_logs, TABLE_timeline_frame, TABLE_spurious_sched_wakeup};
enum { SIEVED_COUNT = COUNT_OF(sieved_tables) };

// Every column that holds rows of a sieved table.
static const struct {
  TableId table;
  size_t column;
  TableId target;
} references[] = {
    {TABLE_slice, COLUMN_slice_parent_id, TABLE_slice},
    {TABLE_flow, COLUMN_flow_slice_out, TABLE_slice},
    {TABLE_flow, COLUMN_flow_slice_in, TABLE_slice},
    {TABLE_timeline_frame, COLUMN_timeline_frame_slice_id, TABLE_slice},
    {TABLE_thread_state, COLUMN_thread_state_waker_id, TABLE_thread_state},
    {TABLE_spurious_sched_wakeup, COLUMN_spurious_sched_wakeup_thread_state_id, TABLE_thread_state},
};

typedef struct Front {
  Store *store;
  TableId id;
  Table other;  // The real table or, during a sweep, the front.
} Front;

typedef struct Sieve {
  SieveSpec spec;
  Front fronts[SIEVED_COUNT];
  void (*set_bounds)(void *context);
  void *bounds_context;
  uint64_t rows_until_sweep;
} Sieve;

// TABLE_COUNT if the column is no reference.
static TableId target_of(TableId table, size_t column) {
  for (size_t i = 0; i < COUNT_OF(references); i++) {
    if (references[i].table == table && references[i].column == column) return references[i].target;
  }
  return TABLE_COUNT;
}

bool sieve_takes_from(TableId table) {
  for (size_t i = 0; i < SIEVED_COUNT; i++) {
    if (sieved_tables[i] == table) return true;
  }
  return false;
}

void sieve_start(Store *store, SieveSpec spec) {
  Sieve *sieve = store->sieve = NEW(Sieve);
  *sieve = (Sieve){spec, .rows_until_sweep = spec.least_rows};
  for (size_t i = 0; i < SIEVED_COUNT; i++) {
    Front *front = &sieve->fronts[i];
    Table *table = &store->tables[sieved_tables[i]];
    *front = (Front){.store = store, .id = sieved_tables[i]};
    table_init(&front->other, table->spec, table->strings);
    table->front = front;
    for (size_t k = 0; k < table->spec->column_count; k++) table->columns[k].front = front;
  }
}

void sieve_bound_by(Store *store, void (*set_bounds)(void *context), void *context) {
  if (!store->sieve) return;
  store->sieve->set_bounds = set_bounds;
  store->sieve->bounds_context = context;
}

static uint64_t cell_for_real_table(const Store *store, TableId target, uint64_t cell) {
  if (target == TABLE_COUNT) return cell;
  return id_to_cell(numbering_place(&store->numberings[target], id_from_cell(cell)));
}

static size_t index_of(const Column *column) {
  const Front *front = column->front;
  return (size_t)(column - front->store->tables[front->id].columns);
}

uint64_t front_get(const Column *column, Id row) {
  const Front *front = column->front;
  const Numbering *numberings = front->store->numberings;
  Id place = numbering_place(&numberings[front->id], row);
  if (place == NO_ID) return 0;
  uint64_t cell = table_cell(&front->other, index_of(column), place);
  TableId target = target_of(front->id, index_of(column));
  if (target == TABLE_COUNT || !cell) return cell;
  return id_to_cell(numbering_id(&numberings[target], id_from_cell(cell)));
}

void front_set(const Column *column, Id row, uint64_t cell) {
  Front *front = column->front;
  Id place = numbering_place(&front->store->numberings[front->id], row);
  if (place == NO_ID) return;
  size_t index = index_of(column);
  table_set_cell(&front->other, index, place,
                 cell_for_real_table(front->store, target_of(front->id, index), cell));
}

// Moves the rows of the open block to the real table, and gives their number.
static Id flush(Front *front) {
  Table *table = &front->store->tables[front->id];
  Id first = table->columns[0].moved, count = table->rows - first;
  size_t column_count = table->spec->column_count;
  const uint64_t **sources = NEW_ARRAY(const uint64_t *, column_count);
  for (size_t i = 0; i < column_count; i++) {
    if (table->columns[i].written_from == NO_ID) continue;
    uint64_t *cells = table->columns[i].open + first % BLOCK_ROWS;
    TableId target = target_of(front->id, i);
    for (Id k = 0; target != TABLE_COUNT && k < count; k++) {
      cells[k] = cell_for_real_table(front->store, target, cells[k]);
    }
    sources[i] = cells;
  }
  table_append(&front->other, sources, count);
  for (size_t i = 0; i < column_count; i++) {
    Column *column = &table->columns[i];
    if (sources[i]) memset(column->open + first % BLOCK_ROWS, 0, count * sizeof *column->open);
    column->written_from = NO_ID;
    column->moved = table->rows;
  }
  free(sources);
  return count;
}

static void swap_tables(Sieve *sieve) {
  for (Front *front = sieve->fronts; front < sieve->fronts + SIEVED_COUNT; front++) {
    SWAP(front->store->tables[front->id], front->other);
  }
}

static void drop_loose_flows(Store *store);

static void show_real_tables(Sieve *sieve) {
  for (size_t i = 0; i < SIEVED_COUNT; i++) flush(&sieve->fronts[i]);
  swap_tables(sieve);
  drop_loose_flows(sieve->fronts[0].store);
}

// A sweep costs by the rows that it sees, so the more survive, the longer the next one waits.
static void sweep(Store *store) {
  Sieve *sieve = store->sieve;
  show_real_tables(sieve);
  if (sieve->set_bounds) sieve->set_bounds(sieve->bounds_context);
  sieve->spec.sweep(sieve->spec.context, store);
  uint64_t survivors = thread_rows(store);
  for (size_t i = 0; i < SIEVED_COUNT; i++) survivors += store->tables[sieved_tables[i]].rows;
  sieve->rows_until_sweep = MAX(sieve->spec.least_rows, survivors / 2);
  swap_tables(sieve);
}

void front_empty(Front *front) {
  Sieve *sieve = front->store->sieve;
  Id count = flush(front);
  if (count < sieve->rows_until_sweep) {
    sieve->rows_until_sweep -= count;
  } else {
    sweep(front->store);
  }
}

void sieve_stop(Store *store) {
  Sieve *sieve = store->sieve;
  if (!sieve) return;
  show_real_tables(sieve);
  for (size_t i = 0; i < SIEVED_COUNT; i++) table_free(&sieve->fronts[i].other);
  free(sieve);
  store->sieve = NULL;
}

// By row: its cell, as a reference, once only those in `kept` remain. Index 0 is for NULL.
static Id *renumbered_cells(const bool *kept, Id count) {
  Id *cells = NEW_ARRAY(Id, (size_t)count + 1), next = 0;
  for (Id row = 0; row < count; row++) {
    if (kept[row]) cells[row + 1] = ++next;
  }
  return cells;
}

static void copy_rows(const Table *from, TableId id, const IdVec *rows, Id *const *new_cells,
                      Table *to) {
  size_t column_count = from->spec->column_count;
  uint64_t *cells = xcalloc(column_count * rows->count, sizeof *cells);
  const uint64_t **sources = NEW_ARRAY(const uint64_t *, column_count);
  for (size_t i = 0; i < column_count; i++) {
    uint64_t *out = cells + i * rows->count;
    TableId target = target_of(id, i);
    for (size_t k = 0; k < rows->count; k++) {
      uint64_t cell = table_cell(from, i, rows->items[k]);
      out[k] = target == TABLE_COUNT || !new_cells ? cell : new_cells[target][cell];
    }
    sources[i] = out;
  }
  table_append(to, sources, (Id)rows->count);
  free(sources);
  free(cells);
}

// Without `new_cells`, references stay as they are.
static void compact_table(Store *store, TableId id, const bool *kept, Id *const *new_cells) {
  Table *table = &store->tables[id], compact;
  table_init(&compact, table->spec, table->strings);
  IdVec rows = {0};
  for (Id row = 0; row < table->rows; row++) {
    if (kept[row]) vec_push(&rows, row);
    if (rows.count < BLOCK_ROWS && row + 1 < table->rows) continue;
    copy_rows(table, id, &rows, new_cells, &compact);
    rows.count = 0;
  }
  vec_free(&rows);
  numbering_keep(&store->numberings[id], kept, table->rows);
  table_free(table);
  *table = compact;
}

// They were linked to a slice that had gone.
static void drop_loose_flows(Store *store) {
  bool *kept = NEW_ARRAY(bool, flow_rows(store)), all = true;
  for (Id flow = 0; flow < flow_rows(store); flow++) {
    all &= kept[flow] = flow_slice_out(store, flow) != NO_ID && flow_slice_in(store, flow) != NO_ID;
  }
  if (!all) compact_table(store, TABLE_flow, kept, NULL);
  free(kept);
}

// A slice's arguments are its own, unless they were shared.
static void compact_args(Store *store, const bool *kept_slices) {
  ArgSets *sets = &store->args;
  bool *kept = xmalloc(sets->ends.count);
  memset(kept, true, sets->ends.count);
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    Id set = kept_slices[slice] ? NO_ID : slice_arg_set_id(store, slice);
    Id place = numbering_place(&sets->numbering, set);
    if (place != NO_ID) kept[place] = false;
  }
  arg_sets_keep(sets, kept);
  free(kept);
}

void sieve_keep(Store *store, bool *const kept[TABLE_COUNT]) {
  store_forget_derived(store);
  compact_args(store, kept[TABLE_slice]);
  Id *new_cells[TABLE_COUNT] = {0};
  for (size_t i = 0; i < COUNT_OF(references); i++) {
    TableId id = references[i].target;
    if (!new_cells[id]) new_cells[id] = renumbered_cells(kept[id], store->tables[id].rows);
  }
  for (size_t i = 0; i < SIEVED_COUNT; i++) {
    compact_table(store, sieved_tables[i], kept[sieved_tables[i]], new_cells);
  }
  for (size_t i = 0; i < TABLE_COUNT; i++) free(new_cells[i]);
}

void sieve_renumber_args(Store *store) {
  for (Table *table = store->tables; table < store->tables + TABLE_COUNT; table++) {
    for (size_t i = 0; i < table->spec->column_count; i++) {
      if (!text_ends_with(text_of(table->spec->columns[i].name), TEXT("arg_set_id"))) continue;
      for (Id row = 0; row < table->rows; row++) {
        Id set = id_from_cell(table_cell(table, i, row));
        table_set_cell(table, i, row, id_to_cell(numbering_place(&store->args.numbering, set)));
      }
    }
  }
  numbering_free(&store->args.numbering);
  map_free(&store->args.shared);
  store->event_args.numbering.next_old = (Id)store->args.ends.count;
}
