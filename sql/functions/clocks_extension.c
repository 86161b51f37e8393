// Trace times as other clocks read them.
#include <time.h>

#include "sql/functions/describe.h"
#include "sql/store/groups.h"
#include "sql/vtab/order.h"

enum { REALTIME = 1, MONOTONIC = 3, NS_PER_SECOND = 1000000000 };

// By clock: its rows of clock_snapshot, in time order.
typedef IdVec Readings[MONOTONIC + 1];

static void *collect_readings(Store *store) {
  IdVec *readings = xcalloc(1, sizeof(Readings));
  for (Id row = 0; row < clock_snapshot_rows(store); row++) {
    int64_t clock = clock_snapshot_clock_id(store, row);
    if (clock >= 0 && clock <= MONOTONIC && clock_snapshot_ts(store, row) != NO_INT) {
      vec_push(&readings[clock], row);
    }
  }
  for (int clock = 0; clock <= MONOTONIC; clock++) {
    order_rows(&store->tables[TABLE_clock_snapshot],
               &(OrderTerm){.column = COLUMN_clock_snapshot_ts}, 1, readings[clock].items,
               (Id)readings[clock].count);
  }
  return readings;
}

static void free_readings(void *readings) {
  for (int clock = 0; clock <= MONOTONIC; clock++) vec_free(&((IdVec *)readings)[clock]);
  free(readings);
}

// Counts from the last reading before `ts`, or else from the first.
static Value convert(Store *store, int clock, Argument argument) {
  static const Derivation derivation = {collect_readings, free_readings};
  const IdVec *readings = (const IdVec *)store_derive(store, &derivation) + clock;
  if (is_null(argument) || !readings->count) return value_null();
  int64_t ts = argument.value.integer;
  size_t before = rows_up_to((Rows){readings->items, readings->count},
                             &store->tables[TABLE_clock_snapshot], COLUMN_clock_snapshot_ts, ts);
  Id row = readings->items[before ? before - 1 : 0];
  int64_t reading = clock_snapshot_clock_value(store, row);
  int64_t value = add_clamped(reading, subtract_clamped(ts, clock_snapshot_ts(store, row)));
  // A clock that stopped, as MONOTONIC does in suspend, cannot have passed its next reading.
  int64_t next = before && before < readings->count
                     ? clock_snapshot_clock_value(store, readings->items[before])
                     : INT64_MAX;
  return value_int(next >= reading ? MIN(value, next) : value);
}

SCALAR(to_realtime) {
  *result = convert(call->store, REALTIME, arguments[0]);
  return true;
}

SCALAR(to_monotonic) {
  *result = convert(call->store, MONOTONIC, arguments[0]);
  return true;
}

SCALAR(abs_time_str) {
  Value ns = convert(call->store, REALTIME, arguments[0]);
  if (ns.type == VALUE_NULL) return true;
  int64_t fraction = ns.integer % NS_PER_SECOND;
  time_t seconds = (time_t)(ns.integer / NS_PER_SECOND - (fraction < 0));
  struct tm parts;
  char date[32];
  if (!gmtime_r(&seconds, &parts) || !strftime(date, sizeof date, "%FT%T", &parts)) return true;
  buffer_format(scratch, "%s.%09d", date, (int)(fraction + (fraction < 0 ? NS_PER_SECOND : 0)));
  *result = value_text(buffer_text(scratch));
  return true;
}

#define TRACE_TIME PARAMETERS({"ts", PARAMETER_INT, "A time in the trace."})

static const ScalarFunction functions[] = {
    {"to_realtime", "The time in nanoseconds since 1970; NULL if the trace does not tell.",
     TRACE_TIME, "LONG", to_realtime},
    {"to_monotonic", "The time by CLOCK_MONOTONIC; NULL if the trace does not tell.", TRACE_TIME,
     "LONG", to_monotonic},
    {"abs_time_str", "The date and time in UTC, as ISO 8601; NULL if the trace does not tell.",
     TRACE_TIME, "STRING", abs_time_str},
};

const Extension clocks_extension = {.functions = functions, .function_count = COUNT_OF(functions)};
