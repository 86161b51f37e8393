#include "model/callstacks/query.h"

static char *copy_optional(const char *string) { return string ? xstrdup(string) : NULL; }

StackQuery stack_query_copy(const StackQuery *query, const Store *store) {
  StackQuery copy = *query;
  copy.scope = scope_copy(&query->scope, store);
  copy.heap = copy_optional(query->heap);
  copy.thread = copy_optional(query->thread);
  copy.callers_of = copy_optional(query->callers_of);
  copy.callees_of = copy_optional(query->callees_of);
  memset(&copy.filters, 0, sizeof copy.filters);
  VEC_EACH (filter, &query->filters) {
    vec_push(&copy.filters, (StackFilter){filter->kind, xstrdup(filter->pattern)});
  }
  return copy;
}

void stack_query_free(StackQuery *query) {
  scope_free(&query->scope);
  free(query->heap);
  free(query->thread);
  free(query->callers_of);
  free(query->callees_of);
  VEC_EACH (filter, &query->filters) free(filter->pattern);
  vec_free(&query->filters);
  *query = DEFAULT_STACK_QUERY;
}

static bool same_optional(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

bool stack_queries_share_paths(const StackQuery *a, const StackQuery *b, const Store *store) {
  if (a->filters.count != b->filters.count) return false;
  for (size_t i = 0; i < a->filters.count; i++) {
    const StackFilter *one = &a->filters.items[i], *other = &b->filters.items[i];
    if (one->kind != other->kind || strcmp(one->pattern, other->pattern) != 0) return false;
  }
  return scope_equal(&a->scope, &b->scope, store) && same_optional(a->heap, b->heap) &&
         same_optional(a->thread, b->thread) && a->measure == b->measure && a->dump == b->dump &&
         a->since == b->since && (a->shape == SHAPE_LEAKS) == (b->shape == SHAPE_LEAKS) &&
         a->grouping == b->grouping && a->profiler_frames == b->profiler_frames &&
         stack_query_folds_recursion(a) == stack_query_folds_recursion(b);
}

const char *measure_name(Measure measure) {
  static const char *const names[] = {"unreleased", "allocated", "unreleased-count",
                                      "allocated-count"};
  return names[measure];
}

const char *filter_name(FilterKind kind) {
  static const char *const names[] = {"focus", "hide", "hide-stack", "start-from"};
  return names[kind];
}

DumpRange stack_query_dumps(const StackQuery *query, const Scope *scope, const Heap *heap) {
  bool wanted = query->heap ? strcmp(query->heap, heap->name) == 0
                            : query->shape != SHAPE_LEAKS || heap_records_frees(heap);
  if (!wanted || !scope_has_process(scope, heap->upid)) return (DumpRange){0, 0};
  uint32_t last = heap_dumps_until(heap, scope->to);
  if (query->dump) last = MIN(last, query->dump);
  uint32_t before = scope->from == INT64_MIN ? 0 : heap_dumps_until(heap, scope->from - 1);
  if (before >= last) return (DumpRange){0, 0};
  return (DumpRange){MIN(last, MAX(before, query->since)), last};
}

Scope stack_query_scope(const StackQuery *query, const StackSource *source, uint32_t side) {
  Store *store = source->sides[SIDE_TRACE].store, *base = source->sides[SIDE_BASE].store;
  return side == SIDE_TRACE ? scope_copy(&query->scope, store)
                            : scope_in_base(&query->scope, store, base);
}

// The name of the thread with this tid, or NULL.
static const char *name_of_tid(const Store *store, int64_t tid) {
  for (Id utid = thread_rows(store); utid-- > 0;) {
    if (thread_tid(store, utid) == tid) return store_string(store, thread_name(store, utid));
  }
  return NULL;
}

bool *stack_query_threads(const StackQuery *query, const StackSource *source, uint32_t side,
                          const Scope *scope) {
  const Store *store = source->sides[side].store;
  const char *name = query->thread;
  int64_t tid = 0;
  if (name && text_to_int(text_of(name), &tid)) {
    name = side == SIDE_BASE ? name_of_tid(source->sides[SIDE_TRACE].store, tid) : NULL;
  }
  bool *threads = NEW_ARRAY(bool, thread_rows(store));
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    bool named = name ? strcmp(name, store_string_or(store, thread_name(store, utid), "")) == 0
                      : !query->thread || thread_tid(store, utid) == tid;
    threads[utid] = named && scope_has_thread(scope, store, utid);
  }
  return threads;
}
