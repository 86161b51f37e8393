#include "model/callstacks/weights.h"

typedef struct {
  const StackQuery *query;
  Weights *weights;
  Store *store;
  uint32_t side;
  Scope scope;
  Id *stack_of;  // By callsite, one more than its index among the stacks.
} Weigher;

static int64_t *tally_of(Weigher *weigher, Id callsite) {
  Weights *weights = weigher->weights;
  if (!weigher->stack_of[callsite]) {
    vec_push(&weights->stacks, (StackOrigin){callsite, weigher->side});
    vec_resize(&weights->tallies, weights->stacks.count * weights->width);
    weigher->stack_of[callsite] = (Id)weights->stacks.count;
  }
  return weights->tallies.items + (weigher->stack_of[callsite] - 1) * weights->width;
}

static void add_to(const Weigher *weigher, int64_t *figure, int64_t amount) {
  *figure =
      weigher->side == SIDE_BASE ? subtract_clamped(*figure, amount) : add_clamped(*figure, amount);
}

static void add_value(Weigher *weigher, int64_t *tally, int64_t amount) {
  add_to(weigher, &tally[TALLY_VALUE], amount);
  add_to(weigher, &weigher->weights->coverage.total, amount);
  if (weigher->side == SIDE_BASE) tally[TALLY_BASE] = add_clamped(tally[TALLY_BASE], amount);
}

// Spreads the trend's points evenly over the dumps. A leak is judged by the covered dumps alone.
static void place_points(Coverage *coverage, bool covered_only) {
  uint32_t first = covered_only ? MAX(coverage->dumps.since, 1) : 1;
  uint32_t last = covered_only ? coverage->dumps.last : coverage->dump_count;
  if (!last) return;
  coverage->point_count = MIN(last - first + 1, MAX_TREND_POINTS);
  for (uint32_t i = 0; i < coverage->point_count; i++) {
    uint64_t offset = i ? (uint64_t)i * (last - first) / (coverage->point_count - 1) : 0;
    coverage->point_dumps[i] = first + (uint32_t)offset;
  }
}

static void cover_heaps(Coverage *coverage, Store *store, const StackQuery *query) {
  VEC_EACH (heap, &heaps_of(store)->all) {
    DumpRange range = stack_query_dumps(query, &query->scope, heap);
    if (!range.last) continue;
    coverage->dump_count = MAX(coverage->dump_count, (uint32_t)heap->dumps.count);
    coverage->dumps.since = MAX(coverage->dumps.since, range.since);
    coverage->dumps.last = MAX(coverage->dumps.last, range.last);
    Id row = heap->dumps.items[range.last - 1].row;
    if (row == NO_ID) continue;
    coverage->sampling_interval =
        MAX(coverage->sampling_interval, heap_profile_sampling_interval(store, row));
  }
  place_points(coverage, query->shape == SHAPE_LEAKS);
}

// Adds each row to the first point of the trend that it counts for.
static void weigh_dump(Weigher *weigher, const DumpRows *rows, DumpRange range) {
  const Coverage *coverage = &weigher->weights->coverage;
  bool covered = rows->dump > range.since && rows->dump <= range.last;
  if (rows->dump > range.last && weigher->query->shape == SHAPE_LEAKS) return;
  uint32_t point = 0;
  while (point + 1 < coverage->point_count && coverage->point_dumps[point] < rows->dump) point++;
  for (Id row = rows->first; row < rows->end; row++) {
    Id callsite = heap_profile_allocation_callsite_id(weigher->store, row);
    if (callsite == NO_ID) continue;
    int64_t size = heap_profile_allocation_size(weigher->store, row);
    int64_t count = heap_profile_allocation_count(weigher->store, row);
    int64_t amounts[MEASURE_COUNT] = {size, MAX(size, 0), count, MAX(count, 0)};
    int64_t *tally = tally_of(weigher, callsite), amount = amounts[weigher->query->measure];
    if (coverage->point_count) add_to(weigher, &tally[TALLY_TREND + point], amount);
    if (!covered) continue;
    add_value(weigher, tally, amount);
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
      add_to(weigher, &tally[TALLY_MEASURES + i], amounts[i]);
    }
  }
}

static void weigh_heaps(Weigher *weigher) {
  const Heaps *heaps = heaps_of(weigher->store);
  VEC_EACH (rows, &heaps->rows) {
    DumpRange range =
        stack_query_dumps(weigher->query, &weigher->scope, &heaps->all.items[rows->heap]);
    if (range.last) weigh_dump(weigher, rows, range);
  }
}

static void accumulate_trends(Weights *weights) {
  for (size_t stack = 0; stack < weights->stacks.count; stack++) {
    int64_t *trend = weights->tallies.items + stack * weights->width + TALLY_TREND;
    for (size_t i = 1; i < weights->coverage.point_count; i++) {
      trend[i] = add_clamped(trend[i], trend[i - 1]);
    }
  }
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
    int64_t *tally = tally_of(weigher, sample.callsite);
    double point = ((double)sample.ts - from) / span * MAX_TREND_POINTS;
    add_value(weigher, tally, 1);
    add_to(weigher, &tally[TALLY_TREND + (size_t)CLAMP(point, 0, MAX_TREND_POINTS - 1)], 1);
  }
  free(threads);
}

Weights stack_weights(const StackSource *source, const StackQuery *query) {
  Weights weights = {0};
  if (source->kind == PROFILE_HEAP) {
    cover_heaps(&weights.coverage, source->sides[SIDE_TRACE].store, query);
  } else {
    weights.coverage.point_count = MAX_TREND_POINTS;
  }
  weights.width = TALLY_TREND + weights.coverage.point_count;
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
  if (source->kind == PROFILE_HEAP) accumulate_trends(&weights);
  return weights;
}

void weights_free(Weights *weights) {
  vec_free(&weights->stacks);
  vec_free(&weights->tallies);
}
