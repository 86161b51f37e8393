#include "model/callstacks/weights.h"

// Every row that is ranked or shown walks its trend, so thousands of dumps share points, as far as
// that leaves each heap this many.
enum { SAMPLE_POINTS = 16, DUMP_POINTS = 256 };

typedef struct {
  const StackQuery *query;
  Weights *weights;
  Store *store;
  uint32_t side;
  Scope scope;
  Id *stack_of;  // By callsite, one more than its index among the stacks.
} Weigher;

static Id stack_of(Weigher *weigher, Id callsite) {
  Weights *weights = weigher->weights;
  if (!weigher->stack_of[callsite]) {
    vec_push(&weights->stacks, (StackOrigin){callsite, weigher->side});
    vec_resize(&weights->tallies, weights->stacks.count * TALLY_COUNT);
    weigher->stack_of[callsite] = (Id)weights->stacks.count;
  }
  return weigher->stack_of[callsite] - 1;
}

static int64_t with_side(const Weigher *weigher, int64_t amount) {
  return weigher->side == SIDE_BASE ? subtract_clamped(0, amount) : amount;
}

static void add_to(Weigher *weigher, Id stack, size_t figure, int64_t amount) {
  int64_t *sum = &weigher->weights->tallies.items[(size_t)stack * TALLY_COUNT + figure];
  *sum = add_clamped(*sum, figure == TALLY_BASE ? amount : with_side(weigher, amount));
}

static void add_value(Weigher *weigher, Id stack, int64_t amount) {
  Coverage *coverage = &weigher->weights->coverage;
  coverage->total = add_clamped(coverage->total, with_side(weigher, amount));
  add_to(weigher, stack, TALLY_VALUE, amount);
  if (weigher->side == SIDE_BASE) add_to(weigher, stack, TALLY_BASE, amount);
}

// A leak is judged by the covered dumps alone. Other trends span all dumps.
static uint32_t point_of_dump(const Coverage *coverage, const StackQuery *query, uint32_t dump) {
  bool leaks = query->shape == SHAPE_LEAKS;
  uint32_t first = leaks ? MAX(coverage->dumps.since, 1) : 1;
  uint32_t last = leaks ? coverage->dumps.last : coverage->dump_count;
  uint32_t later = CLAMP(dump, first, last) - first;
  return later ? (later - 1) / coverage->stride + 1 : 0;
}

static void cover_heaps(Coverage *coverage, Store *store, const StackQuery *query) {
  uint32_t fewest = UINT32_MAX;
  VEC_EACH (heap, &heaps_of(store)->all) {
    DumpRange range = stack_query_dumps(query, &query->scope, heap);
    if (!range.last) continue;
    fewest = MIN(fewest, range.last - range.since);
    coverage->dump_count = MAX(coverage->dump_count, (uint32_t)heap->dumps.count);
    coverage->dumps.since = MAX(coverage->dumps.since, range.since);
    coverage->dumps.last = MAX(coverage->dumps.last, range.last);
    Id row = heap->dumps.items[range.last - 1].row;
    if (row == NO_ID) continue;
    coverage->sampling_interval =
        MAX(coverage->sampling_interval, heap_profile_sampling_interval(store, row));
  }
  coverage->stride = fewest == UINT32_MAX ? 1 : MAX(fewest / DUMP_POINTS, 1);
  coverage->point_count = point_of_dump(coverage, query, UINT32_MAX) + 1;
}

static void weigh_dump(Weigher *weigher, const DumpRows *rows, const Heap *heap) {
  const StackQuery *query = weigher->query;
  Weights *weights = weigher->weights;
  DumpRange range = stack_query_dumps(query, &weigher->scope, heap);
  uint32_t last = query->shape == SHAPE_LEAKS ? range.last : (uint32_t)heap->dumps.count;
  if (!range.last || rows->dump > last) return;
  uint32_t point = point_of_dump(&weights->coverage, query, rows->dump);
  uint32_t end = point_of_dump(&weights->coverage, query, last);
  for (Id row = rows->first; row < rows->end; row++) {
    Id callsite = heap_profile_allocation_callsite_id(weigher->store, row);
    if (callsite == NO_ID) continue;
    int64_t size = heap_profile_allocation_size(weigher->store, row);
    int64_t count = heap_profile_allocation_count(weigher->store, row);
    int64_t amounts[MEASURE_COUNT] = {size, MAX(size, 0), count, MAX(count, 0)};
    Id stack = stack_of(weigher, callsite);
    if (stack == weights->ends.count) vec_push(&weights->ends, (TrendStep){stack, 0, 1});
    weights->ends.items[stack].point = MAX(weights->ends.items[stack].point, end);
    vec_push(&weights->steps,
             (TrendStep){stack, point, with_side(weigher, amounts[query->measure])});
    if (rows->dump <= range.since || rows->dump > range.last) continue;
    add_value(weigher, stack, amounts[query->measure]);
    for (size_t i = 0; i < MEASURE_COUNT; i++)
      add_to(weigher, stack, TALLY_MEASURES + i, amounts[i]);
  }
}

static void weigh_heaps(Weigher *weigher) {
  const Heaps *heaps = heaps_of(weigher->store);
  VEC_EACH (rows, &heaps->rows) weigh_dump(weigher, rows, &heaps->all.items[rows->heap]);
}

static void weigh_samples(Weigher *weigher, const StackSource *source) {
  const Store *store = weigher->store;
  const Scope *scope = &weigher->scope;
  bool *threads = stack_query_threads(weigher->query, source, weigher->side, scope);
  bool threadless = !scope->processes && !weigher->query->thread;
  double from = (double)MAX(scope->from, store->start_ts);
  double span = MAX((double)MIN(scope->to, store->end_ts) - from, 1);
  for (size_t i = 0; i < cpu_sample_count(store); i++) {
    CpuSample sample = cpu_sample_at(store, i);
    if (!scope_overlaps(scope, sample.ts, sample.ts)) continue;
    if (sample.utid == NO_ID ? !threadless : !threads[sample.utid]) continue;
    if (sample.callsite == NO_ID) {
      weigher->weights->coverage.stackless_samples += weigher->side == SIDE_TRACE;
      continue;
    }
    Id stack = stack_of(weigher, sample.callsite);
    double point = ((double)sample.ts - from) / span * SAMPLE_POINTS;
    add_value(weigher, stack, 1);
    vec_push(
        &weigher->weights->steps,
        (TrendStep){stack, (uint32_t)CLAMP(point, 0, SAMPLE_POINTS - 1), with_side(weigher, 1)});
  }
  free(threads);
}

Weights stack_weights(const StackSource *source, const StackQuery *query) {
  Weights weights = {0};
  if (source->kind == PROFILE_HEAP) {
    cover_heaps(&weights.coverage, source->sides[SIDE_TRACE].store, query);
  } else {
    weights.coverage.point_count = SAMPLE_POINTS;
  }
  for (uint32_t side = 0; side < source->side_count; side++) {
    Store *store = source->sides[side].store;
    Weigher weigher = {query, &weights, store, side, stack_query_scope(query, source, side), NULL};
    weigher.stack_of = NEW_ARRAY(Id, stack_profile_callsite_rows(store));
    if (source->kind == PROFILE_HEAP) {
      weigh_heaps(&weigher);
    } else {
      weigh_samples(&weigher, source);
    }
    if (side == SIDE_TRACE) weights.coverage.stack_count = weights.stacks.count;
    free(weigher.stack_of);
    scope_free(&weigher.scope);
  }
  weights.coverage.base_stack_count = weights.stacks.count - weights.coverage.stack_count;
  return weights;
}

void weights_free(Weights *weights) {
  vec_free(&weights->stacks);
  vec_free(&weights->tallies);
  vec_free(&weights->steps);
  vec_free(&weights->ends);
}
