// Which slices took the time: one by one, or grouped by name.
#pragma once

#include "model/names.h"
#include "model/scope.h"
#include "sql/analysis/slice_times.h"
#include "sql/base/pattern.h"

// What to sort by. The first keys are the kinds of state, in which STATE_RUNNABLE includes
// preempted time. Names and times sort ascending, and the rest largest first.
typedef enum {
  SLICE_BY_DURATION = STATE_COUNT,
  SLICE_BY_SELF,
  SLICE_BY_START,
  SLICE_BY_NAME,
  SLICE_BY_COUNT,  // This and the rest are for groups only.
  SLICE_BY_MEDIAN,
  SLICE_BY_P95,
  SLICE_BY_MAX,
} SliceKey;

#define SLICE_KEY_NAMES                                                                     \
  "running|runnable|preempted|sleeping|io|blocked|other|unknown|dur|self|start|name|count|" \
  "median|p95|max"

typedef struct {
  Scope scope;         // Slices that overlap its time are taken whole.
  bool *threads;       // By utid; NULL for all.
  Id within;           // Takes only this slice and those inside it, unless NO_ID.
  char *glob;          // The whole name, or a pattern for it; NULL for any.
  char *search;        // As pattern_for_search takes it; NULL for any name.
  bool outermost;      // Leaves out slices that lie in another that matches.
  bool threads_only;   // Leaves out async slices and others that are on no thread.
  bool finished_only;  // Leaves out slices that never ended.
  bool self;           // States are those of self time.
  int key;             // A SliceKey or a StateKind.
  bool reverse;
} SliceQuery;

#define ALL_SLICES ((SliceQuery){.scope = WHOLE_TRACE, .within = NO_ID, .key = SLICE_BY_DURATION})

static inline int slice_usual_order(const SliceQuery *query) {
  return query->self ? SLICE_BY_SELF : SLICE_BY_DURATION;
}

// Narrows to the threads that `wanted` names: a tid, a name or a glob. Fails if there is none.
bool slice_query_set_thread(SliceQuery *query, const Store *store, const char *wanted,
                            Error *error);
// The utid if the query holds exactly one thread, else NO_ID.
Id slice_query_only_thread(const SliceQuery *query, const Store *store);
SliceQuery slice_query_copy(const SliceQuery *query, const Store *store);
void slice_query_free(SliceQuery *query);

// Tests the names of slices against a glob and a pattern, once each. Either may be NULL.
typedef struct {
  const Store *store;
  const char *glob;
  Pattern *pattern;
  uint8_t *verdicts;
} NameFilter;

NameFilter name_filter_new(Store *store, const char *glob, Pattern *pattern);
bool name_filter_accepts(NameFilter *filter, StringId name);
void name_filter_free(NameFilter *filter);

// The slices that match, in time order. Here and below, a cancelled result is only good to free.
IdVec slices_matching(Store *store, const SliceQuery *query, Progress *progress);
// Puts slices in the query's order. Ties keep theirs.
void slices_sort(Store *store, const SliceQuery *query, IdVec *slices, Progress *progress);

// The process that the slice's thread or track belongs to, or NO_ID.
Id process_of_slice(const Store *store, Id slice);
// The slice's thread, briefly, or else its track.
Name slice_place_label(Store *store, Id slice);

// The total or self times, as the query asks.
StateTimes slice_query_times(const SliceQuery *query, SliceMeter *meter, Id slice);
// The time that sorting by this kind of state goes by.
int64_t state_sort_time(const StateTimes *times, StateKind kind);

enum { HISTOGRAM_BINS = 10 };

// The slices of one name. Percentiles interpolate between ranks.
typedef struct {
  StringId name;
  Rows members;  // Shortest first.
  int64_t total, self, median, p95, max, first_ts;
  StateTimes times;
  Id unfinished;
} SliceGroup;

typedef struct {
  VEC(SliceGroup) groups;
  IdVec members;
} SliceGroups;

// Groups `slices`, which are in time order, and puts the groups in the query's order.
SliceGroups slices_group(Store *store, const SliceQuery *query, const IdVec *slices,
                         Progress *progress);
// Counts the members in bins whose bounds rise by one factor, from the shortest to the longest.
void slice_group_histogram(const Store *store, const SliceGroup *group,
                           int64_t bins[HISTOGRAM_BINS]);
void slice_groups_free(SliceGroups *groups);
