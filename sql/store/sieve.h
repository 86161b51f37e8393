// Lets rows of the bulky tables be taken away while an importer is still adding to them.
//
// The importer knows nothing of it. It goes on using the ids that the rows would have in a whole
// load: a row that is gone reads as NULL and ignores writes. Now and then the sieve pauses it and
// calls `sweep`, which sees an ordinary store, of the remaining rows numbered densely.
#pragma once

#include "sql/store/store.h"

typedef struct {
  void (*sweep)(void *context, Store *store);
  void *context;
  Id least_rows;  // How many new rows are worth a sweep.
} SieveSpec;

// `store` is empty.
void sieve_start(Store *store, SieveSpec spec);
// `set_bounds` will bring the store's bounds up to date before each sweep. This and sieve_stop do
// nothing without a sieve.
void sieve_bound_by(Store *store, void (*set_bounds)(void *context), void *context);
// Leaves the ordinary store for good. Ids from before then mean nothing.
void sieve_stop(Store *store);

// Whether rows may be taken from this table.
bool sieve_takes_from(TableId table);
// During a sweep or after sieve_stop: in each table that may lose rows, leaves those set in
// `kept`, and renumbers them. A reference to a row that is gone becomes NULL.
void sieve_keep(Store *store, bool *const kept[TABLE_COUNT]);
// After the last sieve_keep: numbers the remaining argument sets densely too.
void sieve_renumber_args(Store *store);
