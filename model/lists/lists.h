// Where a list comes from, and the query that filters, groups, compares and sorts it. The lists
// themselves are in model/android and model/processes.
#pragma once

#include "model/lists/list_comparison.h"

typedef struct ListQuery ListQuery;

typedef struct ListSource {
  const ListKind *kind;
  // Built on first use and kept with the store. NULL for a list that has `make`.
  const Listing *(*get)(Store *store);
  // Appends what is known of a row, in lines that each end in a newline. The first is a headline.
  void (*describe)(Store *store, Id row, Buffer *out);
  // Why a trace may have no rows, and the lines of trace config that record them.
  const char *needs, *config;
  // Builds a list whose figures depend on the query's time. Its rows do not.
  Listing *(*make)(Store *store, const ListQuery *query, Progress *progress);
  // What a row's sparkline shows. May be NULL, as may `measure`.
  const Series *(*chart)(const Listing *listing, Id row, const char *measure);
  void (*prepare)(Store *store);      // Optional: builds what its view reads beside the rows.
  const struct ListSource *subjects;  // If set, this list is about one row of that.
} ListSource;

// How many rows are in scope, how many of them notable, and which is the longest or largest.
ListTotals list_overview(const ListSource *source, Store *store, const Scope *scope);

struct ListQuery {
  const ListSource *source;
  ListFilter filter;
  const ListGrouping *grouping;  // May be NULL.
  const char *sort;  // A column. NULL, or one that the result lacks, is the usual order.
  bool reversed;
  const char *measure;     // NULL is the first that the trace has.
  Store *base;             // If set, rows or groups that can be matched with its own are compared.
  Id subject;              // A row of the source's `subjects`.
  const Listing *members;  // If set, what the source made before for this time and subject.
};

// Sets the filter's `member` from the name of a group, and `subject` from the key of a row. Either
// may be NULL. Fails if the trace has no such thing.
bool list_query_resolve(ListQuery *query, Store *store, const char *group, const char *subject,
                        Error *error);

typedef struct {
  const Listing *listing;  // `members`, or that of `groups`, or that of `comparison`.
  const Listing *members;  // The source's.
  Listing *made;           // The same, if it was made for this result.
  ListGroups *groups;
  ListComparison *comparison;
  IdVec rows;  // Of `listing`, sorted.
  size_t sort_column;
  const char *measure;             // NULL if the list has none.
  ListTotals totals, base_totals;  // Of the source's rows that passed the filter.
} ListResult;

// A cancelled result is only good to free.
ListResult list_run(Store *store, const ListQuery *query, Progress *progress);
// For a group, the sum over its rows.
StateTimes list_result_states(const ListResult *result, Id row);
// The source's row that stands for a row of the result: itself, or a group's heaviest. NO_ID for
// one that only the base has.
Id list_result_member(const ListResult *result, Id row);
// The column's DROP_RANK, but 0 for those of the measure and the one that the rows are sorted by.
unsigned list_drop_rank(const ListResult *result, size_t column);
// Appends what --select calls a row of the result.
void list_result_add_key(const ListResult *result, const ListGrouping *grouping, Id row,
                         Buffer *out);
// The position in `rows` of the row with that name; their count if there is none.
size_t list_result_find_key(const ListResult *result, const ListGrouping *grouping,
                            const char *key);
// The heights of a row's sparkline for a measure, as scale_sparkline() gives them.
void list_sparkline(const ListSource *source, const Listing *listing, Id row, const char *measure,
                    int64_t *heights, size_t count);
void list_result_free(ListResult *result);

// "38 buffers (296 MiB), 2 never freed (20.0 MiB)".
void list_describe_totals(const ListKind *kind, const ListTotals *totals, Buffer *out);
// What people call a column: "duration" for `dur`.
Label list_column_title(const char *name);
// The kind's name for its notable rows, with `gap` between the words.
Label list_notable_label(const ListKind *kind, char gap);

// Builds the indexes that describing a row and measuring its states use, so that both are quick.
void list_prepare_details(const ListSource *source, Store *store);
