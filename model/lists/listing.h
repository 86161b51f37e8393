// A list of things that each last for some time, such as binder calls or graphics buffers, with the
// filtering, sorting and grouping that all such lists share.
#pragma once

#include "model/scope.h"
#include "model/series.h"
#include "sql/analysis/thread_states.h"
#include "sql/base/pattern.h"
#include "sql/base/units.h"

typedef enum {
  LIST_NUMBER,
  LIST_TIME,
  LIST_TEXT,
  LIST_COUNT,  // The rest are amounts.
  LIST_SCORE,
  LIST_BYTES,
  LIST_DURATION
} ListUnit;

static inline bool list_unit_is_amount(ListUnit unit) { return unit >= LIST_COUNT; }

enum { MOST_LIST_COLUMNS = 48 };

// Who a column is for: people, on the screen and in the table form, or scripts, in CSV and JSON.
enum { FOR_PEOPLE = 1, FOR_SCRIPTS = 2, FOR_ALL = 3 };
// These may be added to an audience.
enum {
  IF_MEASURED = 4,   // People also see it while the measure is NAME, if it is NAME or NAME_peak.
  IF_RECORDED = 8,   // People do not see it if it is empty in every row.
  IS_CHANGE = 16,    // It has a sign.
  IS_GREATEST = 32,  // Of several rows, it is not their sum.
  DROP_RANK = 64,    // Times 1 to 7: where space is short, the greatest goes first.
};

typedef struct {
  const char *name;
  ListUnit unit;
  unsigned audience;
} ListColumn;

// What makes rows of two traces the same: their processes' names, a column, or both.
typedef struct {
  bool process;
  const char *column;
} ListMatch;

// Rows that agree in column `key` make a group, which shows that row's `shown` columns.
typedef struct {
  const char *name;
  const char *key;
  const char *shown[4];
  const char *qualifier;  // A column that its name needs too, if the first shown does not tell it.
  ListMatch match;
} ListGrouping;

typedef struct {
  const char *singular, *plural;
  const ListColumn *columns;
  size_t column_count;
  const ListGrouping *groupings;
  size_t grouping_count;
  const char *weight;   // The column that groups add up. May be NULL.
  const char *order;    // The column that it is sorted by at first; NULL for the measure.
  const char *notable;  // What sets some rows apart: "janky", "killed". May be NULL.
  const char *worker;   // Whose thread states a row shows; NULL if none.
  const char *key;      // The column that names a row for --select.
  // Columns of which one at a time is shown with its peak, growth and chart. NULL ends them.
  const char *const *measures;
  bool is_held;  // A row's weight is held while it lasts, so a group has a peak and a chart.
  ListMatch match;
} ListKind;

// What a row is, beside its cells.
typedef struct {
  int64_t start, end;
  Id slice;            // Where it is on the timeline, or NO_ID.
  Id work;             // The slice that explains it, or NO_ID.
  Id upid, peer_upid;  // It is in scope if either is.
  // Its time is that of thread `first` until `handover`, and then that of `second`.
  Id first, second;
  int64_t handover;
  bool is_notable;
  bool is_global;  // It is in scope whichever processes are.
  bool is_step;    // Its weight stays after it, as nothing shows when it is let go.
} ListItem;

typedef struct {
  const ListKind *kind;
  Store *store;
  VEC(ListItem) items;
  Table cells;
  TableSpec spec;
  VEC(Series) charts;  // By row, if the list makes its own.
  int64_t from, to;    // The time that its figures and charts cover.
  bool is_difference;  // Its amounts sort by their size, whatever their sign.
} Listing;

// For each item, add a row to `cells`.
Listing *listing_new(const ListKind *kind, Store *store);
void listing_free(void *result);
// Sets `from` and `to` to the scope's time, within the trace's.
void listing_cover(Listing *listing, const Scope *scope);

// The position of a column; `column_count` if the list lacks it.
size_t list_column(const ListKind *kind, const char *name);

// Whether any row has a value in the column.
bool listing_has_values(const Listing *listing, size_t column);
// Whether people are shown the column. `measure` may be NULL.
bool listing_shows(const Listing *listing, size_t column, const char *measure);
// Whether the column is the measure, its peak or its growth.
bool list_column_is_of(const ListColumn *column, const char *measure);

static inline Value listing_value(const Listing *listing, size_t column, Id row) {
  return table_value(&listing->cells, column, row);
}

// A trace time, from the trace's start, to the millisecond.
Label list_time_label(const Store *store, int64_t ts);
// "NAME (ID)" without its id; any other text whole.
Text label_without_id(Text label);
// An amount, for people.
Label list_amount_label(ListUnit unit, int64_t value);
// A cell that is not a text, for people: "1.204 s", "before", "12.3 ms+" if it never ended.
Label listing_label(const Listing *listing, size_t column, Id row);
// A row's size or duration. One that never ended is measured to its item's end.
int64_t listing_weight(const Listing *listing, size_t column, Id row);
// The row's time by thread state, which adds up to its duration.
StateTimes listing_states(const Listing *listing, Id row);
StateTimes list_item_states(const ThreadStates *states, const ListItem *item);

// Matches a pattern, which it borrows, against rows. They share few texts, so each is tried once.
typedef struct {
  const Listing *listing;
  Pattern *pattern;
  uint8_t *verdicts;
  Buffer digits;
} ListSearch;

ListSearch list_search_new(const Listing *listing, Pattern *pattern);
// Whether a text or an id that people are shown in the row matches.
bool list_search_shows(ListSearch *search, Id row);
void list_search_free(ListSearch *search);

typedef struct {
  Scope scope;
  const char *search;  // Keeps rows with a text or an id that matches. May be NULL.
  bool notable_only;
  int64_t live_at;  // Keeps rows that last over this time; NO_INT for all.
  // Keeps the rows in the same group as row `member`. May be NULL.
  const ListGrouping *within;
  Id member;
} ListFilter;

#define EVERY_ROW ((ListFilter){.scope = WHOLE_TRACE, .live_at = NO_INT})

// The rows that pass, in the list's own order. Incomplete if cancelled.
IdVec listing_select(const Listing *listing, const ListFilter *filter, Progress *progress);
// Amounts sort from the largest, unknown ones last; times, ids and texts from the least. Ties keep
// their order.
void listing_sort(const Listing *listing, IdVec *rows, size_t column, bool reversed);

typedef struct {
  int64_t count, weight;
  int64_t notable_count, notable_weight;
  int64_t heaviest_weight;
  Id heaviest;  // NO_ID if there are no rows.
} ListTotals;

ListTotals listing_totals(const Listing *listing, const IdVec *rows);

// Appends what --in calls the group of a row: its key or, if that is internal, its first column.
void listing_add_group_name(const Listing *listing, const ListGrouping *grouping, Id row,
                            Buffer *out);
// The first row of the group with that name. Fails if there is none.
bool listing_find_group(const Listing *listing, const ListGrouping *grouping, const char *name,
                        Id *row, Error *error);

// Appends what --select calls a row: its key and, for the Nth row that has the same, ":N".
void listing_add_key(const Listing *listing, Id row, Buffer *out);
// The row with that name, or NO_ID.
Id listing_find_key(const Listing *listing, const char *key);

// The kind of a list of groups. It points into itself, so it cannot be copied.
typedef struct {
  ListKind kind;
  ListColumn columns[11];
  size_t sources[4], shown;  // The members' columns that its first columns repeat.
  Label notable_total;
} GroupKind;

void describe_groups(GroupKind *groups, const ListKind *kind, const ListGrouping *grouping);

// One row for each group of `rows`: the grouping's columns, then `count`, `total`, `max`, the
// count and total of the notable rows and, for scripts, the total under the weight's own name.
// A list whose rows are held also has the `peak` within the scope's time, and charts.
// Each item is that of the group's heaviest row.
typedef struct {
  Listing *listing;
  VEC(ListTotals) totals;
  VEC(StateTimes) states;  // Empty if the list has no thread states.
  GroupKind kind;
} ListGroups;

ListGroups *listing_group(const Listing *listing, const IdVec *rows, const ListGrouping *grouping,
                          const Scope *scope);
void list_groups_free(ListGroups *groups);
