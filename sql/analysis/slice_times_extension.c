// The tables behind the modules slices.flat_slices and sched.thread_state_flattened.
#include "sql/analysis/slice_times.h"
#include "sql/engine/extension.h"

static const ColumnSpec flat_columns[] = {
    {"slice_id", COLUMN_ID, "The deepest slice running."},
    {"ts", COLUMN_INT, "When it became so."},
    {"dur", COLUMN_INT, "For how long."},
    {"depth", COLUMN_ID, "Its depth."},
    {"name", COLUMN_STRING, "Its name."},
    {"root_id", COLUMN_ID, "The outermost slice around it."},
    {"track_id", COLUMN_ID, "Its track."},
    {"utid", COLUMN_ID, "Its thread."},
    {"tid", COLUMN_INT, "The thread's id."},
    {"thread_name", COLUMN_STRING, "The thread's name."},
    {"upid", COLUMN_ID, "Its process."},
    {"pid", COLUMN_INT, "The process's id."},
    {"process_name", COLUMN_STRING, "The process's name."},
};

static const ColumnSpec span_columns[] = {
    {"ts", COLUMN_INT, "When the stretch began."},
    {"dur", COLUMN_INT, "How long it lasted."},
    {"utid", COLUMN_ID, "The thread."},
    {"depth", COLUMN_ID, "The slice's depth."},
    {"name", COLUMN_STRING, "The slice's name."},
    {"slice_id", COLUMN_ID, "The deepest slice running."},
    {"track_id", COLUMN_ID, "Its track."},
    {"cpu", COLUMN_ID, "The CPU, while Running."},
    {"state", COLUMN_STRING, "The thread's state."},
    {"io_wait", COLUMN_INT, "1 if blocked on I/O."},
    {"blocked_function", COLUMN_STRING, "The kernel function it blocked in."},
    {"waker_utid", COLUMN_ID, "The thread that woke it."},
    {"irq_context", COLUMN_INT, "1 if an interrupt woke it."},
    {"kind", COLUMN_STRING, "The kind of state, as `tracedig slices` names it."},
};

static const ColumnSpec times_columns[] = {
    {"slice_id", COLUMN_ID, "The slice."},
    {"running", COLUMN_INT, "Time on a CPU."},
    {"runnable", COLUMN_INT, "Time waiting for a CPU, preempted or not."},
    {"sleeping", COLUMN_INT, "Time in interruptible sleep."},
    {"io", COLUMN_INT, "Time waiting for I/O."},
    {"blocked", COLUMN_INT, "Time in any other uninterruptible sleep."},
    {"other", COLUMN_INT, "Time stopped, parked, idle or dead."},
    {"unknown", COLUMN_INT, "Time for which the trace has no state."},
};

static const TableSpec flat_spec = {"_slice_pieces", "The self time of the slices of threads.",
                                    flat_columns, COUNT_OF(flat_columns)};
static const TableSpec span_spec = {"_slice_piece_states", "The same, cut by thread state.",
                                    span_columns, COUNT_OF(span_columns)};
static const TableSpec times_spec = {"_slice_state_times", "Each slice's time by thread state.",
                                     times_columns, COUNT_OF(times_columns)};

static void add_cells(Table *out, const uint64_t *cells) {
  Id row = table_add_row(out);
  for (size_t i = 0; i < out->spec->column_count; i++) table_set_cell(out, i, row, cells[i]);
}

static bool is_thread_root(const Store *store, Id slice) {
  return slice_parent_id(store, slice) == NO_ID && thread_of_slice(store, slice) != NO_ID;
}

static void add_piece(Table *out, const Store *store, Id root, SlicePiece piece) {
  Id utid = thread_of_slice(store, root), upid = thread_upid(store, utid);
  const uint64_t cells[COUNT_OF(flat_columns)] = {
      id_to_cell(piece.slice),
      int_to_cell(piece.start),
      int_to_cell(subtract_clamped(piece.end, piece.start)),
      id_to_cell(slice_depth(store, piece.slice)),
      string_to_cell(slice_name(store, piece.slice)),
      id_to_cell(root),
      id_to_cell(slice_track_id(store, root)),
      id_to_cell(utid),
      int_to_cell(thread_tid(store, utid)),
      string_to_cell(thread_name(store, utid)),
      id_to_cell(upid),
      int_to_cell(upid == NO_ID ? NO_INT : process_pid(store, upid)),
      string_to_cell(upid == NO_ID ? NO_STRING : process_name(store, upid)),
  };
  add_cells(out, cells);
}

static bool fill_pieces(const Call *call, Table *out) {
  PieceWalk walk = pieces_new(call->store, true);
  SlicePiece piece;
  for (Id root = 0; root < slice_rows(call->store) && !call_cancelled(call); root++) {
    if (!is_thread_root(call->store, root)) continue;
    for (pieces_start(&walk, root); pieces_next(&walk, &piece);) {
      add_piece(out, call->store, root, piece);
    }
  }
  pieces_free(&walk);
  return !call_cancelled(call);
}

static void add_span(Table *out, Store *store, Id slice, StateSpan span) {
  const uint64_t cells[COUNT_OF(span_columns)] = {
      int_to_cell(span.start),
      int_to_cell(subtract_clamped(span.end, span.start)),
      id_to_cell(thread_state_utid(store, span.row)),
      id_to_cell(slice_depth(store, slice)),
      string_to_cell(slice_name(store, slice)),
      id_to_cell(slice),
      id_to_cell(slice_track_id(store, slice)),
      id_to_cell(thread_state_cpu(store, span.row)),
      string_to_cell(thread_state_state(store, span.row)),
      int_to_cell(thread_state_io_wait(store, span.row)),
      string_to_cell(thread_state_blocked_function(store, span.row)),
      id_to_cell(thread_state_waker_utid(store, span.row)),
      int_to_cell(thread_state_irq_context(store, span.row)),
      string_to_cell(store_intern_string(store, state_name(span.kind))),
  };
  add_cells(out, cells);
}

static void add_spans(Table *out, Store *store, PieceWalk *walk, Id slice, Value wanted_utid) {
  Id utid = thread_of_slice(store, slice);
  if (wanted_utid.type != VALUE_NULL && wanted_utid.integer != utid) return;
  const ThreadStates *states = thread_states(store);
  SlicePiece piece;
  StateSpan span;
  for (pieces_start(walk, slice); pieces_next(walk, &piece);) {
    for (StateCursor at = thread_spans(states, utid, piece.start, piece.end);
         state_next(&at, &span);) {
      if (span.row != NO_ID) add_span(out, store, piece.slice, span);
    }
  }
}

static void add_track_spans(Table *out, const Call *call, PieceWalk *walk, Id track) {
  Rows slices = groups_get(slices_by_track(call->store), track);
  for (size_t i = 0; i < slices.count && !call_cancelled(call); i++) {
    if (!is_thread_root(call->store, slices.rows[i])) continue;
    add_spans(out, call->store, walk, slices.rows[i], value_null());
  }
}

static bool fill_spans(const Call *call, const Argument *arguments, Table *out) {
  Store *store = call->store;
  Value slice = arguments[0].value, utid = arguments[1].value;
  PieceWalk walk = pieces_new(store, true);
  if (slice.type == VALUE_NULL) {
    for (Id track = 0; track < track_rows(store); track++) {
      if (utid.type != VALUE_NULL && utid.integer != track_utid(store, track)) continue;
      add_track_spans(out, call, &walk, track);
    }
  } else if (slice.integer >= 0 && slice.integer < slice_rows(store)) {
    add_spans(out, store, &walk, (Id)slice.integer, utid);
  }
  pieces_free(&walk);
  return !call_cancelled(call);
}

static bool fill_times(const Call *call, Table *out) {
  SliceMeter meter = meter_new(call->store);
  for (Id slice = 0; slice < slice_rows(call->store) && !call_cancelled(call); slice++) {
    StateTimes times = meter_total(&meter, slice);
    const uint64_t cells[COUNT_OF(times_columns)] = {
        id_to_cell(slice),
        int_to_cell(times.ns[STATE_RUNNING]),
        int_to_cell(state_times_runnable(&times)),
        int_to_cell(times.ns[STATE_SLEEPING]),
        int_to_cell(times.ns[STATE_IO]),
        int_to_cell(times.ns[STATE_BLOCKED]),
        int_to_cell(times.ns[STATE_OTHER]),
        int_to_cell(times.ns[STATE_UNKNOWN]),
    };
    add_cells(out, cells);
  }
  meter_free(&meter);
  return !call_cancelled(call);
}

static const LazyTable tables[] = {
    {.spec = &flat_spec, .fill = fill_pieces},
    {.spec = &times_spec, .fill = fill_times},
};

static const Parameter span_parameters[] = {
    {"of_slice", PARAMETER_INT, "The slice, with those inside it; NULL for all."},
    {"of_thread", PARAMETER_INT, "The thread; NULL for any."},
};

static const TableFunction functions[] = {
    {&span_spec, span_parameters, COUNT_OF(span_parameters), .fill = fill_spans},
};

const Extension slice_times_extension = {
    .tables = tables,
    .table_count = COUNT_OF(tables),
    .table_functions = functions,
    .table_function_count = COUNT_OF(functions),
};
