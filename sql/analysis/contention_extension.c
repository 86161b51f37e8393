// What module android.monitor_contention publishes.
#include "sql/analysis/binder.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/monotonic.h"
#include "sql/analysis/row_writer.h"
#include "sql/engine/extension.h"

static const ColumnSpec columns[] = {
    TEXT_COLUMN(blocking_method),
    TEXT_COLUMN(blocked_method),
    TEXT_COLUMN(short_blocking_method),
    TEXT_COLUMN(short_blocked_method),
    TEXT_COLUMN(blocking_src),
    TEXT_COLUMN(blocked_src),
    INT_COLUMN(waiter_count),
    ID_COLUMN(blocked_utid),
    TEXT_COLUMN(blocked_thread_name),
    ID_COLUMN(blocking_utid),
    TEXT_COLUMN(blocking_thread_name),
    INT_COLUMN(blocking_tid),
    ID_COLUMN(upid),
    TEXT_COLUMN(process_name),
    ID_COLUMN(id),
    INT_COLUMN(ts),
    INT_COLUMN(dur),
    INT_COLUMN(monotonic_dur),
    ID_COLUMN(track_id),
    INT_COLUMN(is_blocked_thread_main),
    INT_COLUMN(blocked_thread_tid),
    INT_COLUMN(is_blocking_thread_main),
    INT_COLUMN(blocking_thread_tid),
    ID_COLUMN(binder_reply_id),
    INT_COLUMN(binder_reply_ts),
    INT_COLUMN(binder_reply_tid),
    INT_COLUMN(pid),
    TEXT_COLUMN(lock_name),
};

// A real wait has nothing in it but the runtime's own waits. Anything else means that its end was
// lost, and that it runs on over unrelated work.
static bool is_whole(Store *store, Id slice) {
  const Groups *by_parent = slices_by_parent(store);
  Rows children = groups_get(by_parent, slice);
  bool has_wait = !children.count;
  for (size_t i = 0; i < children.count && !has_wait; i++) {
    has_wait =
        text_starts_with(slice_name_text(store, children.rows[i]), TEXT("Lock contention")) &&
        !groups_get(by_parent, children.rows[i]).count;
  }
  return has_wait && slice_dur(store, slice) >= 0;
}

static void put_names(RowWriter *row, const Contention *contention) {
  row_text(row, contention->owner.method);
  row_text(row, contention->waiter.method);
  row_text(row, contention->owner.short_method);
  row_text(row, contention->waiter.short_method);
  row_text(row, contention->owner.source);
  row_text(row, contention->waiter.source);
  row_int(row, contention->waiters);
}

static void add_wait(Table *out, Store *store, Id slice, const Contention *contention) {
  ThreadFacts waiter = thread_facts(store, thread_of_slice(store, slice));
  ThreadFacts owner = thread_facts(store, contention_owner(store, slice, contention));
  Id reply = slice_ancestor_named(store, slice, BINDER_REPLY);
  RowWriter row = row_begin(out);
  put_names(&row, contention);
  row_id(&row, waiter.utid);
  row_string(&row, waiter.thread);
  row_id(&row, owner.utid);
  row_text(&row, contention->owner_name);
  row_int(&row, contention->owner_tid);
  row_id(&row, waiter.upid);
  row_string(&row, waiter.process);
  row_id(&row, slice);
  row_int(&row, slice_ts(store, slice));
  row_int(&row, slice_dur(store, slice));
  row_int(&row, monotonic_duration(monotonic_clock(store), slice_ts(store, slice),
                                   slice_dur(store, slice)));
  row_id(&row, slice_track_id(store, slice));
  row_int(&row, waiter.is_main);
  row_int(&row, waiter.tid);
  row_int(&row, owner.is_main);
  row_int(&row, owner.tid);
  row_id(&row, reply);
  row_int(&row, reply == NO_ID ? NO_INT : slice_ts(store, reply));
  row_int(&row, reply == NO_ID ? NO_INT : waiter.tid);
  row_int(&row, waiter.pid);
  row_text(&row, contention_monitor_name(store, slice));
}

static bool fill_waits(const Call *call, Table *out) {
  Store *store = call->store;
  const IdVec *slices = contention_slices(store);
  VEC_EACH (slice, slices) {
    Contention contention;
    contention_parse(slice_name_text(store, *slice), &contention);
    if (contention.owner.method.data && contention.waiter.method.data && is_whole(store, *slice)) {
      add_wait(out, store, *slice, &contention);
    }
  }
  return true;
}

static bool extract_part(const Call *call, const Argument *arguments, Value *result,
                         __attribute__((unused)) Buffer *scratch) {
  Contention parsed;
  if (arguments[0].value.type != VALUE_TEXT || arguments[1].value.type != VALUE_TEXT ||
      !contention_parse(arguments[0].value.text, &parsed)) {
    return true;
  }
  const struct {
    const char *name;
    Value value;
  } parts[] = {
      {"blocking_thread", value_text(parsed.owner_name)},
      {"blocking_tid", value_optional(parsed.owner_tid)},
      {"blocking_method", value_text(parsed.owner.method)},
      {"short_blocking_method", value_text(parsed.owner.short_method)},
      {"blocking_src", value_text(parsed.owner.source)},
      {"blocked_method", value_text(parsed.waiter.method)},
      {"short_blocked_method", value_text(parsed.waiter.short_method)},
      {"blocked_src", value_text(parsed.waiter.source)},
      {"waiter_count", value_optional(parsed.waiters)},
  };
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    *result = parts[i].value;
    if (text_equal(arguments[1].value.text, text_of(parts[i].name))) return true;
  }
  return FAIL(call->error, "a contention has no part '%.*s'", TEXT_ARGS(arguments[1].value.text));
}

static const TableSpec spec = {"_monitor_contention", "Waits for Java monitors.", columns,
                               COUNT_OF(columns)};
static const LazyTable tables[] = {{.spec = &spec, .fill = fill_waits}};

static const Parameter part_parameters[] = {
    {"slice_name", PARAMETER_TEXT, "The name of a contention slice."},
    {"part", PARAMETER_TEXT, "The part to give, such as blocking_tid."},
};
static const ScalarFunction functions[] = {
    {"_contention_part", "One part of a contention slice's name.", part_parameters,
     COUNT_OF(part_parameters), "ANY", extract_part},
};

const Extension contention_extension = {.tables = tables,
                                        .table_count = COUNT_OF(tables),
                                        .functions = functions,
                                        .function_count = COUNT_OF(functions)};
