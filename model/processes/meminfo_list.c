// The lines of /proc/meminfo over some time.
#include "model/lists/cells.h"
#include "model/processes/process_lists.h"
#include "model/recording.h"

static const ListColumn columns[] = {
    {"name", LIST_TEXT, FOR_ALL},
    {"size", LIST_BYTES, FOR_ALL},
    {"lowest", LIST_BYTES, FOR_ALL | DROP_RANK},
    {"peak", LIST_BYTES, FOR_ALL | DROP_RANK},
    {"growth", LIST_BYTES, FOR_ALL | IS_CHANGE},
};

static const char *const measures[] = {"size", NULL};

static const ListKind kind = {"meminfo counter",          "meminfo counters", columns,
                              COUNT_OF(columns),          .key = "name",      .measures = measures,
                              .match = {.column = "name"}};

static Listing *make(Store *store, const ListQuery *query, Progress *progress) {
  (void)progress;
  Listing *listing = listing_new(&kind, store);
  listing_cover(listing, &query->filter.scope);
  VEC_EACH (gauge, system_gauges(store)) {
    Level level = series_level(&gauge->series, listing->from, listing->to);
    RowWriter row = row_begin(&listing->cells);
    row_string(&row, gauge->name);
    row_int(&row, level.last);
    row_int(&row, series_trough(&gauge->series, listing->from, listing->to).value);
    row_int(&row, level.peak);
    row_int(&row, level.growth);
    ListItem item = item_of_process(NO_ID, INT64_MIN, INT64_MAX);
    item.is_global = true;
    vec_push(&listing->items, item);
  }
  return listing;
}

static const Series *chart(const Listing *listing, Id row, const char *measure) {
  (void)measure;
  return &system_gauges(listing->store)->items[row].series;
}

const ListSource meminfo_list = {&kind, .needs = "They need the data source linux.sys_stats.",
                                 .config = MEMINFO_CONFIG, .make = make, .chart = chart};

const Series *describe_system_memory(Store *store, const Scope *scope, Buffer *out) {
  bool has_available = system_gauge(store, "MemAvailable")->points.count;
  const Series *spare = system_gauge(store, has_available ? "MemAvailable" : "MemFree");
  int64_t from = scope_start(scope, store), to = scope_end(scope, store);
  Level level = series_level(spare, from, to);
  if (level.last == NO_INT) return spare;
  buffer_add_string(out, format_size(level.last).text);
  int64_t total = series_at(system_gauge(store, "MemTotal"), to);
  if (total != NO_INT) buffer_format(out, " of %s", format_size(total).text);
  buffer_add_string(out, has_available ? " available" : " free");
  if (level.growth)
    buffer_format(out, " (%s)", with_sign(format_size(level.growth), level.growth).text);
  int64_t swap = series_at(system_gauge(store, "SwapTotal"), to);
  int64_t swap_free = series_at(system_gauge(store, "SwapFree"), to);
  if (swap > 0 && swap_free != NO_INT)
    buffer_format(out, ", %s of swap used", format_size(subtract_clamped(swap, swap_free)).text);
  return spare;
}
