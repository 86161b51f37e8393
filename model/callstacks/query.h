// What to show of a profile: which samples, counted how, in what shape.
#pragma once

#include "model/callstacks/dumps.h"
#include "model/callstacks/source.h"
#include "model/scope.h"

// In the order of MEASURE_CHOICES. CPU samples have one measure, and ignore this.
typedef enum {
  MEASURE_UNRELEASED,
  MEASURE_ALLOCATED,
  MEASURE_UNRELEASED_COUNT,
  MEASURE_ALLOCATED_COUNT,
  MEASURE_COUNT
} Measure;
#define MEASURE_CHOICES "unreleased|allocated|unreleased-count|allocated-count"

typedef enum {
  SHAPE_TOP_DOWN,
  SHAPE_BOTTOM_UP,
  SHAPE_FLAT,        // Every function once; each unfolds into its callers.
  SHAPE_NEIGHBOURS,  // The callers of `callers_of`, then the callees of `callees_of`.
  SHAPE_LEAKS,       // Bottom-up from the callers of allocators, by steady growth.
} Shape;

typedef enum {
  FILTER_FOCUS,       // Keeps the stacks that have a matching frame.
  FILTER_HIDE_FRAME,  // Gives a matching frame's own weight and callees to its caller.
  FILTER_HIDE_STACK,  // Drops the stacks that have a matching frame.
  FILTER_START_FROM,  // Keeps them, and cuts off what lies above the outermost match.
  FILTER_KIND_COUNT
} FilterKind;

enum { MAX_FOCUS_FILTERS = 24 };

typedef struct {
  FilterKind kind;
  char *pattern;  // As for pattern_for_search.
} StackFilter;

typedef enum {
  STACK_SORT_CUMULATIVE,
  STACK_SORT_SELF,
  STACK_SORT_NAME,
  STACK_SORT_COUNT
} StackSort;

// Owns its strings and its scope.
typedef struct {
  Scope scope;
  char *heap;    // A heap's name; NULL for all.
  char *thread;  // A tid or a thread's name; NULL for all.
  Measure measure;
  uint32_t dump;   // 0, like any number past a heap's last dump, is that last dump.
  uint32_t since;  // Counts only what changed after this dump; 0 is the start.
  Shape shape;
  char *callers_of, *callees_of;  // Patterns; either may be NULL.
  VEC(StackFilter) filters;
  Grouping grouping;
  StackSort sort;
  bool reversed, fold_recursion, fold_chains, profiler_frames;
} StackQuery;

#define DEFAULT_STACK_QUERY ((StackQuery){.scope = WHOLE_TRACE})

StackQuery stack_query_copy(const StackQuery *query, const Store *store);
void stack_query_free(StackQuery *query);

// Whether the two differ only in ways that the same paths serve: shape, order and chains.
bool stack_queries_share_paths(const StackQuery *a, const StackQuery *b, const Store *store);

// A flat list counts recursion once already, and folding would take weight from its functions.
static inline bool stack_query_folds_recursion(const StackQuery *query) {
  return query->fold_recursion && query->shape != SHAPE_FLAT;
}

const char *measure_name(Measure measure);
// Also the name of its flag.
const char *filter_name(FilterKind kind);

static inline bool measure_is_count(Measure measure) { return measure >= MEASURE_UNRELEASED_COUNT; }

static inline bool measure_is_unreleased(Measure measure) {
  return measure == MEASURE_UNRELEASED || measure == MEASURE_UNRELEASED_COUNT;
}

// Whether the frame is the heap profiler's own, and the query hides those.
static inline bool stack_query_hides(const StackQuery *query, const StackSource *source,
                                     const StackFrame *frame) {
  return frame->profiler && source->kind == PROFILE_HEAP && !query->profiler_frames;
}

// The dumps of one heap that a query covers: those after `since`, up to and with `last`.
typedef struct {
  uint32_t since, last;
} DumpRange;

// `scope` is the query's scope in the heap's own trace. `last` is 0 for a heap that is left out.
DumpRange stack_query_dumps(const StackQuery *query, const Scope *scope, const Heap *heap);
// The query's scope on one side, to free: in the base trace, the processes with the same names and
// the same times from its start.
Scope stack_query_scope(const StackQuery *query, const StackSource *source, uint32_t side);
// By utid, whether the query covers a thread of one side; an array to free().
bool *stack_query_threads(const StackQuery *query, const StackSource *source, uint32_t side,
                          const Scope *scope);
