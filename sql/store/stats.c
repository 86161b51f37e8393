#include "sql/store/stats.h"

#include "sql/base/sort.h"
#include "sql/store/store.h"

typedef struct {
  const char *name, *severity, *source;
  bool indexed;
  const char *description;
} StatSpec;

#define WORD_INFO "info"
#define WORD_ERROR "error"
#define WORD_DATA_LOSS "data_loss"
#define WORD_TRACE "trace"
#define WORD_ANALYSIS "analysis"
enum { SINGLE, INDEXED };

static const StatSpec specs[] = {
#define STAT(name, severity, source, kind, description) \
  {#name, WORD_##severity, WORD_##source, kind, description},
#include "sql/store/stats.def"
};

void stat_add(Store *store, Stat stat, int64_t amount) { store->stats.single[stat] += amount; }

void stat_set(Store *store, Stat stat, int64_t value) { store->stats.single[stat] = value; }

int64_t stat_get(const Store *store, Stat stat) { return store->stats.single[stat]; }

void stat_add_at(Store *store, Stat stat, int64_t index, int64_t amount) {
  pthread_mutex_lock(&store->stats.lock);
  *map_slot(&store->stats.indexed[stat], (uint64_t)index, 0) += (uint64_t)amount;
  pthread_mutex_unlock(&store->stats.lock);
}

void stat_set_at(Store *store, Stat stat, int64_t index, int64_t value) {
  pthread_mutex_lock(&store->stats.lock);
  map_put(&store->stats.indexed[stat], (uint64_t)index, (uint64_t)value);
  pthread_mutex_unlock(&store->stats.lock);
}

int64_t stat_get_at(const Store *store, Stat stat, int64_t index) {
  return (int64_t)map_get(&store->stats.indexed[stat], (uint64_t)index, 0);
}

static void write_row(Store *store, Stat stat, int64_t index, int64_t value) {
  const StatSpec *spec = &specs[stat];
  Id row = stats_add(store);
  stats_set_name(store, row, store_intern_string(store, spec->name));
  stats_set_key(store, row, stat);
  stats_set_idx(store, row, index);
  stats_set_severity(store, row, store_intern_string(store, spec->severity));
  stats_set_source(store, row, store_intern_string(store, spec->source));
  stats_set_value(store, row, value);
  stats_set_description(store, row, store_intern_string(store, spec->description));
  stats_set_machine_id(store, row, 0);
  stats_set_trace_id(store, row, 0);
}

static void write_indexed(Store *store, Stat stat) {
  VEC(SortItem) indexes = {0};
  MAP_EACH (entry, &store->stats.indexed[stat]) {
    vec_push(&indexes, (SortItem){.key = signed_key((int64_t)entry->key)});
  }
  sort_items(indexes.items, indexes.count);
  VEC_EACH (item, &indexes) {
    int64_t index = int_from_cell(item->key);
    write_row(store, stat, index, stat_get_at(store, stat, index));
  }
  vec_free(&indexes);
}

void stats_write_table(Store *store) {
  for (Stat stat = 0; stat < STAT_COUNT; stat++) {
    if (specs[stat].indexed) {
      write_indexed(store, stat);
    } else {
      write_row(store, stat, NO_INT, stat_get(store, stat));
    }
  }
}
