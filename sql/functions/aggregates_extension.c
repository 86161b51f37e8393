// Aggregate functions.
#include <math.h>

#include "sql/functions/describe.h"
#include "sql/vtab/values.h"

typedef struct {
  const char *name;
  int arity;
  int whole;  // What the second argument is a part of.
  bool discrete;
} Flavour;

typedef struct {
  VEC(double) values;
  double fraction;
  bool has_fraction;
} Sample;

static void fail(sqlite3_context *context, const char *reason) {
  Error error;
  error_set(&error, "%s(): %s", ((const Flavour *)sqlite3_user_data(context))->name, reason);
  sqlite3_result_error(context, error.message, -1);
}

static bool is_number(int type) { return type == SQLITE_INTEGER || type == SQLITE_FLOAT; }

static void add_to_sample(sqlite3_context *context, int count, sqlite3_value **arguments) {
  const Flavour *flavour = sqlite3_user_data(context);
  Sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
  if (!sample) out_of_memory();
  double fraction = 0.5;
  if (count > 1) {
    bool numeric = is_number(sqlite3_value_numeric_type(arguments[1]));
    fraction = numeric ? sqlite3_value_double(arguments[1]) / flavour->whole : -1;
  }
  int type = sqlite3_value_type(arguments[0]);
  if (fraction < 0 || fraction > 1) {
    fail(context, flavour->whole > 1 ? "p must be from 0 to 100" : "p must be from 0 to 1");
  } else if (sample->has_fraction && fraction != sample->fraction) {
    fail(context, "p must be the same on every row");
  } else if (is_number(type) && isfinite(sqlite3_value_double(arguments[0]))) {
    vec_push(&sample->values, sqlite3_value_double(arguments[0]));
  } else if (type != SQLITE_NULL) {
    fail(context, "the values must be finite numbers");
  }
  sample->fraction = fraction;
  sample->has_fraction = true;
}

static void remove_from_sample(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  double leaving = sqlite3_value_double(arguments[0]);
  VEC_EACH (value, &sample->values) {
    if (*value != leaving) continue;
    *value = vec_pop(&sample->values);
    break;
  }
}

// Quickselect: puts the value of this rank in its place, with no greater before it nor lesser
// after.
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank) {
  uint64_t seed = 1;
  for (ptrdiff_t low = 0, high = count - 1; low < high;) {
    seed = seed * UINT64_C(6364136223846793005) + 1;
    double pivot = values[low + (ptrdiff_t)((seed >> 32) % (uint64_t)(high - low + 1))];
    ptrdiff_t left = low, right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      double moved = values[left];
      values[left++] = values[right];
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
}

static void give_percentile(sqlite3_context *context) {
  Sample *sample = sqlite3_aggregate_context(context, 0);
  if (!sample || !sample->values.count) return;
  double *values = sample->values.items;
  size_t count = sample->values.count;
  double position = sample->fraction * (double)(count - 1);
  size_t rank = (size_t)position;
  select_rank(values, (ptrdiff_t)count, (ptrdiff_t)rank);
  double value = values[rank], next = values[count - 1];
  for (size_t i = rank + 1; i < count; i++) next = MIN(next, values[i]);
  if (!((const Flavour *)sqlite3_user_data(context))->discrete) {
    value += (next - value) * (position - (double)rank);
  }
  sqlite3_result_double(context, value);
}

static void finish_percentile(sqlite3_context *context) {
  give_percentile(context);
  Sample *sample = sqlite3_aggregate_context(context, 0);
  if (sample) vec_free(&sample->values);
}

typedef struct {
  int64_t ts;
  sqlite3_value *value;
} Latest;

static void keep_latest(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  Latest *latest = sqlite3_aggregate_context(context, sizeof *latest);
  if (!latest) out_of_memory();
  if (sqlite3_value_type(arguments[0]) != SQLITE_INTEGER) {
    sqlite3_result_error(context, "value_at_max_ts(): ts must be an integer", -1);
    return;
  }
  int64_t ts = sqlite3_value_int64(arguments[0]);
  if (latest->value && ts < latest->ts) return;
  sqlite3_value_free(latest->value);
  *latest = (Latest){ts, sqlite3_value_dup(arguments[1])};
}

static void give_latest(sqlite3_context *context) {
  Latest *latest = sqlite3_aggregate_context(context, 0);
  if (!latest || !latest->value) return;
  sqlite3_result_value(context, latest->value);
  sqlite3_value_free(latest->value);
}

// Only the newest value matters, so a frame is a count of its values and that one.
typedef struct {
  int64_t count;
  sqlite3_value *value;
} Newest;

static Newest *newest_in(sqlite3_context *context) {
  Newest *newest = sqlite3_aggregate_context(context, sizeof *newest);
  if (!newest) out_of_memory();
  return newest;
}

static void add_newest(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  if (sqlite3_value_type(*arguments) == SQLITE_NULL) return;
  Newest *newest = newest_in(context);
  sqlite3_value_free(newest->value);
  *newest = (Newest){newest->count + 1, sqlite3_value_dup(*arguments)};
}

static void remove_oldest(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  newest_in(context)->count -= sqlite3_value_type(*arguments) != SQLITE_NULL;
}

static void give_newest(sqlite3_context *context) {
  const Newest *newest = newest_in(context);
  if (newest->count && newest->value) sqlite3_result_value(context, newest->value);
}

static void finish_newest(sqlite3_context *context) {
  give_newest(context);
  sqlite3_value_free(newest_in(context)->value);
}

static void install(Engine *engine, sqlite3 *db) {
  (void)engine;
  static const Flavour flavours[] = {{"percentile", 2, 100, false},
                                     {"percentile_cont", 2, 1, false},
                                     {"percentile_disc", 2, 1, true},
                                     {"median", 1, 1, false}};
  for (const Flavour *flavour = flavours; flavour < flavours + COUNT_OF(flavours); flavour++) {
    sqlite3_create_window_function(db, flavour->name, flavour->arity, SQLITE_UTF8, (void *)flavour,
                                   add_to_sample, finish_percentile, give_percentile,
                                   remove_from_sample, NULL);
  }
  sqlite3_create_function(db, "value_at_max_ts", 2, SQLITE_UTF8, NULL, NULL, keep_latest,
                          give_latest);
  sqlite3_create_window_function(db, "last_non_null", 1, SQLITE_UTF8, NULL, add_newest,
                                 finish_newest, give_newest, remove_oldest, NULL);
}

#define NUMBERS \
  { "x", PARAMETER_REAL, "The values. NULLs are skipped." }
#define FRACTION \
  { "p", PARAMETER_REAL, "From 0 to 1, and the same on every row." }

static const ScalarFunction functions[] = {
    {"percentile", "Aggregate: the p-th percentile, interpolated between the two nearest values.",
     PARAMETERS(NUMBERS, {"p", PARAMETER_REAL, "From 0 to 100, and the same on every row."}),
     "DOUBLE", NULL},
    {"percentile_cont", "Aggregate: percentile(x, 100 * p).", PARAMETERS(NUMBERS, FRACTION),
     "DOUBLE", NULL},
    {"percentile_disc",
     "Aggregate: the lesser of the two values that percentile_cont lies between.",
     PARAMETERS(NUMBERS, FRACTION), "DOUBLE", NULL},
    {"median", "Aggregate: percentile(x, 50).", PARAMETERS(NUMBERS), "DOUBLE", NULL},
    {"last_non_null", "Window function: the frame's last value that is not NULL.",
     PARAMETERS({"x", PARAMETER_ANY, "The values."}), "ANY", NULL},
    {"value_at_max_ts", "Aggregate: the value on the last of the rows with the greatest time.",
     PARAMETERS({"ts", PARAMETER_INT, "The row's time."}, {"value", PARAMETER_ANY, "Its value."}),
     "ANY", NULL},
};

const Extension aggregates_extension = {
    .functions = functions, .function_count = COUNT_OF(functions), .install = install};
