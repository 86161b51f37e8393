// What module android.binder publishes.
#include "sql/analysis/binder.h"
#include "sql/analysis/monotonic.h"
#include "sql/analysis/packages.h"
#include "sql/analysis/row_writer.h"
#include "sql/engine/extension.h"

static const ColumnSpec columns[] = {
    TEXT_COLUMN(interface),
    TEXT_COLUMN(method_name),
    TEXT_COLUMN(aidl_name),
    INT_COLUMN(aidl_ts),
    INT_COLUMN(aidl_dur),
    ID_COLUMN(binder_txn_id),
    TEXT_COLUMN(client_process),
    TEXT_COLUMN(client_thread),
    ID_COLUMN(client_upid),
    ID_COLUMN(client_utid),
    INT_COLUMN(client_tid),
    INT_COLUMN(client_pid),
    INT_COLUMN(is_main_thread),
    INT_COLUMN(client_ts),
    INT_COLUMN(client_dur),
    ID_COLUMN(binder_reply_id),
    TEXT_COLUMN(server_process),
    TEXT_COLUMN(server_thread),
    ID_COLUMN(server_upid),
    ID_COLUMN(server_utid),
    INT_COLUMN(server_tid),
    INT_COLUMN(server_pid),
    INT_COLUMN(server_ts),
    INT_COLUMN(server_dur),
    INT_COLUMN(client_oom_score),
    INT_COLUMN(server_oom_score),
    INT_COLUMN(is_sync),
    INT_COLUMN(client_monotonic_dur),
    INT_COLUMN(server_monotonic_dur),
    INT_COLUMN(client_package_version_code),
    INT_COLUMN(server_package_version_code),
    INT_COLUMN(is_client_package_debuggable),
    INT_COLUMN(is_server_package_debuggable),
};

// One end of a call.
typedef struct {
  Id slice;
  int64_t ts, dur;
  ThreadFacts thread;
} End;

static End end_at(const Store *store, Id slice) {
  return (End){slice, slice_ts(store, slice), slice_dur(store, slice),
               thread_facts(store, thread_of_slice(store, slice))};
}

// By upid, the track of its OOM score.
static Map find_oom_tracks(Store *store) {
  StringId name = store_find_string(store, "oom_score_adj");
  Map tracks = {0};
  for (Id track = 0; name && track < track_rows(store); track++) {
    if (track_name(store, track) == name && track_is_counter(store, track) == 1) {
      (void)map_slot(&tracks, track_upid(store, track), track);
    }
  }
  return tracks;
}

static int64_t oom_score(Store *store, const Map *tracks, const End *end) {
  Id track = map_get_id(tracks, end->thread.upid);
  if (track == NO_ID) return NO_INT;
  Rows samples = groups_get(counters_by_track(store), track);
  size_t count = rows_up_to(samples, &store->tables[TABLE_counter], COLUMN_counter_ts, end->ts);
  double score = count ? counter_value(store, samples.rows[count - 1]) : __builtin_nan("");
  return score >= INT32_MIN && score <= INT32_MAX ? (int64_t)score : NO_INT;
}

static void put_endpoint(RowWriter *row, const Store *store, Id endpoint) {
  StringId name = endpoint == NO_ID ? NO_STRING : slice_name(store, endpoint);
  Text interface, method;
  binder_parse_endpoint(store_text(store, name), &interface, &method);
  row_text(row, interface);
  row_text(row, method);
  row_string(row, name);
  row_int(row, name ? slice_ts(store, endpoint) : NO_INT);
  row_int(row, name ? slice_dur(store, endpoint) : NO_INT);
}

static void put_end(RowWriter *row, const End *end, bool is_client) {
  row_id(row, end->slice);
  row_string(row, end->thread.process);
  row_string(row, end->thread.thread);
  row_id(row, end->thread.upid);
  row_id(row, end->thread.utid);
  row_int(row, end->thread.tid);
  row_int(row, end->thread.pid);
  if (is_client) row_int(row, end->thread.is_main);
  row_int(row, end->ts);
  row_int(row, end->dur);
}

static void put_packages(RowWriter *row, Store *store, const End *client, const End *server) {
  Id packages[] = {package_of_process(store, client->thread.upid),
                   package_of_process(store, server->thread.upid)};
  for (size_t i = 0; i < COUNT_OF(packages); i++) {
    row_int(row, packages[i] == NO_ID ? NO_INT : package_list_version_code(store, packages[i]));
  }
  for (size_t i = 0; i < COUNT_OF(packages); i++) {
    row_int(row, packages[i] == NO_ID ? NO_INT : package_list_debuggable(store, packages[i]));
  }
}

// A server that seems to outlast its client has lost events.
static bool is_whole(const End *client, const End *server) {
  return client->thread.upid != NO_ID && server->thread.upid != NO_ID && server->dur >= 0 &&
         client->dur >= server->dur;
}

static bool fill_transactions(const Call *call, Table *out) {
  Store *store = call->store;
  const BinderCalls *calls = binder_calls(store);
  const MonotonicClock *clock = monotonic_clock(store);
  Map oom_tracks = find_oom_tracks(store);
  VEC_EACH (binder, calls) {
    if (binder->reply == NO_ID) continue;
    End client = end_at(store, binder->call), server = end_at(store, binder->reply);
    if (!is_whole(&client, &server)) continue;
    RowWriter row = row_begin(out);
    put_endpoint(&row, store, binder->endpoint);
    put_end(&row, &client, true);
    put_end(&row, &server, false);
    row_int(&row, oom_score(store, &oom_tracks, &client));
    row_int(&row, oom_score(store, &oom_tracks, &server));
    row_int(&row, binder->is_sync);
    row_int(&row, monotonic_duration(clock, client.ts, client.dur));
    row_int(&row, monotonic_duration(clock, server.ts, server.dur));
    put_packages(&row, store, &client, &server);
  }
  map_free(&oom_tracks);
  return true;
}

static const TableSpec spec = {"_binder_txns", "Binder calls with both of their ends.", columns,
                               COUNT_OF(columns)};
static const LazyTable tables[] = {{.spec = &spec, .fill = fill_transactions}};

const Extension binder_extension = {.tables = tables, .table_count = COUNT_OF(tables)};
