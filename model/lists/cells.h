// What the lists share in filling their rows.
#pragma once

#include "model/lists/lists.h"
#include "sql/analysis/row_writer.h"

// The columns that put_thread() fills. People see the thread in one, `label`.
// clang-format off
#define THREAD_COLUMNS(prefix, label)           \
  {prefix "tid", LIST_NUMBER, FOR_SCRIPTS},     \
  {prefix "thread", LIST_TEXT, FOR_SCRIPTS},    \
  {label, LIST_TEXT, FOR_PEOPLE},               \
  {prefix "utid", LIST_NUMBER, 0},              \
  PROCESS_COLUMNS(prefix, label "_process", 0)
// Those of put_process().
#define PROCESS_COLUMNS(prefix, label, audience) \
  {prefix "pid", LIST_NUMBER, FOR_SCRIPTS},      \
  {prefix "process", LIST_TEXT, FOR_SCRIPTS},    \
  {label, LIST_TEXT, audience},                  \
  {prefix "upid", LIST_NUMBER, 0}
// clang-format on

// A list that is being filled. Rows repeat few names, so each label is made once.
typedef struct {
  Store *store;
  Listing *listing;
  RowWriter row;
  Map thread_labels, process_labels;
  Map names;  // For the list's own use.
} Filler;

// Calls `fill` for each of `count` rows. It puts the row's cells and gives its item.
Listing *fill_listing(Store *store, const ListKind *kind, size_t count,
                      ListItem (*fill)(Filler *filler, Id index));

// For a list that is filled by hand: gives it, and frees the rest.
Listing *filler_finish(Filler *filler);

// Defines a function that gives the list that `build` makes, once for each store.
#define KEPT_LISTING(function, build)                           \
  static const Listing *function(Store *store) {                \
    static const Derivation derivation = {build, listing_free}; \
    return store_derive(store, &derivation);                    \
  }

void put_thread(Filler *filler, Id utid);
void put_process(Filler *filler, Id upid);
// Its id, for scripts; NULL for NO_ID.
void put_slice(Filler *filler, Id slice);

// An item with no slice or thread.
ListItem item_of_process(Id upid, int64_t start, int64_t end);
// An item that spans `slice`, and shows the states of its thread.
ListItem item_of_slice(const Store *store, Id slice);
