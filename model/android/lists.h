// Android's start-ups, frames, binder calls, lock waits and graphics buffers, as lists.
#pragma once

#include "model/android/listing.h"

typedef struct {
  const ListKind *kind;
  // Built on first use and kept with the store.
  const Listing *(*get)(Store *store);
  // Appends what is known of a row, in lines that each end in a newline. The first is a headline.
  void (*describe)(Store *store, Id row, Buffer *out);
  // Why a trace may have no rows, and the lines of trace config that record them.
  const char *needs, *config;
} ListSource;

// Row N of each is entry N of its analysis: startups(), drawn_frames(), binder_calls(),
// contention_slices(), and the buffers and the events of dmabufs().
extern const ListSource startup_list, frame_list, binder_list, lock_list, dmabuf_list,
    dmabuf_event_list;

// How many rows are in scope, how many of them notable, and which is the longest or largest.
ListTotals list_overview(const ListSource *source, Store *store, const Scope *scope);

typedef struct {
  const ListSource *source;
  ListFilter filter;
  const ListGrouping *grouping;  // May be NULL.
  const char *sort;  // A column. NULL, or one that the result lacks, is the usual order.
  bool reversed;
} ListQuery;

typedef struct {
  const Listing *listing;  // The source's, or that of `groups`.
  ListGroups *groups;
  IdVec rows;  // Of `listing`, sorted.
  size_t sort_column;
  ListTotals totals;  // Of the source's rows that passed the filter.
} ListResult;

// A cancelled result is only good to free.
ListResult list_run(Store *store, const ListQuery *query, Progress *progress);
// For a group, the sum over its rows.
StateTimes list_result_states(const ListResult *result, Id row);
// The source's row that stands for a row of the result: itself, or a group's heaviest.
Id list_result_member(const ListResult *result, Id row);
void list_result_free(ListResult *result);

// "38 buffers (296 MiB), 2 never freed (20.0 MiB)".
void list_describe_totals(const ListKind *kind, const ListTotals *totals, Buffer *out);
// What people call a column: "duration" for `dur`.
Label list_column_title(const char *name);
// The kind's name for its notable rows, with `gap` between the words.
Label list_notable_label(const ListKind *kind, char gap);

// Builds the indexes that describing a row and measuring its states use, so that both are quick.
void list_prepare_details(const ListSource *source, Store *store);
