// Named counts of what was lost, dropped or not understood. Any thread may count while importing;
// freezing the store turns the counts into the `stats` table.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "sql/base/map.h"

typedef enum {
#define STAT(name, ...) STAT_##name,
#include "sql/store/stats.def"
  STAT_COUNT
} Stat;

typedef struct {
  _Atomic int64_t single[STAT_COUNT];
  Map indexed[STAT_COUNT];
  pthread_mutex_t lock;
} Stats;

struct Store;

void stat_add(struct Store *store, Stat stat, int64_t amount);
void stat_set(struct Store *store, Stat stat, int64_t value);
int64_t stat_get(const struct Store *store, Stat stat);
static inline void stat_count(struct Store *store, Stat stat) { stat_add(store, stat, 1); }

void stat_add_at(struct Store *store, Stat stat, int64_t index, int64_t amount);
void stat_set_at(struct Store *store, Stat stat, int64_t index, int64_t value);
// Takes no lock, so it is for a frozen store.
int64_t stat_get_at(const struct Store *store, Stat stat, int64_t index);

void stats_write_table(struct Store *store);
