#include "model/callstacks/paths.h"

#include "model/callstacks/draft.h"
#include "sql/base/sort.h"

// What the filters say of a frame. A stack has the marks of all its frames.
enum {
  MARK_HIDDEN = 1 << MAX_FOCUS_FILTERS,  // The bits below it are one for each focus filter.
  MARK_DROPPED = MARK_HIDDEN << 1,
  MARK_START = MARK_HIDDEN << 2,
  MARK_VISITED = MARK_HIDDEN << 3,
};

// Where a callsite's stack has led.
typedef struct {
  Id path;
  uint32_t marks;
} Visit;

typedef struct {
  const StackSource *source;
  const StackQuery *query;
  uint32_t *marks;    // By frame.
  uint32_t required;  // The marks that a stack must have.
  Visit *visits[2];   // By side and callsite.
  IdVec pending;
  Draft draft;
} Merger;

static void mark_matches(Merger *merger, const char *text, uint32_t mark) {
  Pattern *pattern = pattern_for_search(text);
  for (Id id = HIDDEN_FRAME + 1; id < merger->source->frames.all.count; id++) {
    const StackFrame *frame = stack_frame(merger->source, id);
    Id function = frame->as[GROUP_FUNCTION];  // Which precedes its lines.
    bool matches = function == id ? stack_frame_matches(frame, pattern)
                                  : (merger->marks[function] & mark) != 0;
    if (matches) merger->marks[id] |= mark;
  }
  pattern_free(pattern);
}

static bool mark_frames(Merger *merger, Error *error) {
  const StackQuery *query = merger->query;
  size_t count = merger->source->frames.all.count;
  merger->marks = NEW_ARRAY(uint32_t, count);
  uint32_t focus = 1;
  VEC_EACH (filter, &query->filters) {
    uint32_t marks[FILTER_KIND_COUNT] = {focus, MARK_HIDDEN, MARK_DROPPED, MARK_START};
    uint32_t mark = marks[filter->kind];
    if (filter->kind == FILTER_FOCUS) {
      if (focus == MARK_HIDDEN) return FAIL(error, "more than %d focus filters", MAX_FOCUS_FILTERS);
      focus <<= 1;
    }
    if (filter->kind == FILTER_FOCUS || filter->kind == FILTER_START_FROM) merger->required |= mark;
    mark_matches(merger, filter->pattern, mark);
  }
  for (Id id = 0; id < count; id++) {
    if (stack_query_hides(query, merger->source, stack_frame(merger->source, id)))
      merger->marks[id] |= MARK_HIDDEN;
  }
  return true;
}

static Visit add_frame(Merger *merger, Visit visit, Id line) {
  Draft *draft = &merger->draft;
  visit.marks |= merger->marks[line];
  if ((merger->marks[line] & MARK_HIDDEN) || (visit.marks & MARK_DROPPED)) return visit;
  if (merger->required & ~visit.marks & MARK_START) return visit;
  bool same_library = merger->query->grouping == GROUP_LIBRARY && visit.path != ROOT_PATH &&
                      draft_key(draft, visit.path) == draft->keys[line];
  if (!same_library) visit.path = draft_child(draft, visit.path, line);
  return visit;
}

// Follows a stack down from its last callsite that an earlier stack has visited.
static Visit visit_stack(Merger *merger, StackOrigin origin) {
  const StackSide *side = &merger->source->sides[origin.side];
  Visit *visits = merger->visits[origin.side];
  Id callsite = origin.callsite;
  for (; callsite != NO_ID && !visits[callsite].marks;
       callsite = side->callsites[callsite].parent) {
    vec_push(&merger->pending, callsite);
  }
  Visit visit = callsite == NO_ID ? (Visit){ROOT_PATH, MARK_VISITED} : visits[callsite];
  while (merger->pending.count) {
    callsite = vec_pop(&merger->pending);
    CallsiteLines frame = callsite_lines(side, callsite);
    for (Id i = frame.count; i-- > 0;) visit = add_frame(merger, visit, frame.lines[i]);
    visits[callsite] = visit;
  }
  return visit;
}

// The path that takes the stack's weight, or NO_ID if the filters drop it.
static Id place_stack(Merger *merger, StackOrigin origin) {
  Visit visit = visit_stack(merger, origin);
  if ((visit.marks & MARK_DROPPED) || (merger->required & ~visit.marks)) return NO_ID;
  if (visit.path == ROOT_PATH) return draft_child(&merger->draft, ROOT_PATH, HIDDEN_FRAME);
  const DraftPath *all = merger->draft.all.items;
  Id path = visit.path;
  while (merger->query->shape == SHAPE_LEAKS && all[path].parent != ROOT_PATH &&
         stack_frame(merger->source, all[path].line)->allocator) {
    path = all[path].parent;
  }
  return path;
}

static SortItem *heaviest_first(const Weights *weights) {
  SortItem *order = NEW_ARRAY(SortItem, weights->stacks.count);
  for (Id stack = 0; stack < weights->stacks.count; stack++) {
    int64_t value = weights->tallies.items[(size_t)stack * TALLY_COUNT + TALLY_VALUE];
    order[stack] = (SortItem){(uint64_t)(INT64_MAX - magnitude_of(value)), stack};
  }
  sort_items(order, weights->stacks.count);
  return order;
}

// Fills `paths->stacks` with paths of the draft, and `kept` with the index of each in `weights`.
static bool place_stacks(Merger *merger, const Weights *weights, Paths *paths, IdVec *kept,
                         Progress *progress) {
  SortItem *order = heaviest_first(weights);
  for (size_t i = 0; i < weights->stacks.count && !progress_cancelled(progress); i++) {
    StackOrigin origin = weights->stacks.items[order[i].id];
    Id path = place_stack(merger, origin);
    if (path == NO_ID) continue;
    vec_push(&paths->stacks, (PlacedStack){origin, path});
    vec_push(kept, order[i].id);
    progress_report(progress, i, weights->stacks.count);
  }
  free(order);
  return !progress_cancelled(progress);
}

// Sums wrap around, which differences between them undo.
static void sum_tallies(Paths *paths, const Weights *weights, const IdVec *kept) {
  size_t width = TALLY_COUNT, count = paths->all[paths->count].first_tally;
  Id *numbers = NEW_ARRAY(Id, weights->stacks.count);
  for (size_t i = 0; i < weights->stacks.count; i++) numbers[i] = NO_ID;
  paths->sums = NEW_ARRAY(uint64_t, (count + 1) * width);
  for (size_t i = 0; i < kept->count; i++) {
    Id number = numbers[kept->items[i]] = paths->all[paths->stacks.items[i].path].first_tally;
    const int64_t *tally = weights->tallies.items + kept->items[i] * width;
    uint64_t *sums = paths->sums + (number + 1) * width;
    for (size_t figure = 0; figure < width; figure++) sums[figure] += (uint64_t)tally[figure];
  }
  paths->trends = trends_new(&weights->steps, numbers, count, paths->coverage.point_count);
  paths->ends = trends_new(&weights->ends, numbers, count, paths->coverage.point_count);
  free(numbers);
  for (size_t i = 1; i <= count; i++) {
    uint64_t *sums = paths->sums + i * width;
    sums[TALLY_MAGNITUDE] = (uint64_t)magnitude_of((int64_t)sums[TALLY_VALUE]);
    for (size_t figure = 0; figure < width; figure++) sums[figure] += (sums - width)[figure];
  }
}

static bool merge_stacks(Merger *merger, Paths *paths, Progress *progress) {
  const StackSource *source = merger->source;
  Weights weights = stack_weights(source, merger->query);
  paths->coverage = weights.coverage;
  size_t callsites = 0;
  for (uint32_t side = 0; side < source->side_count; side++) {
    size_t count = stack_profile_callsite_rows(source->sides[side].store);
    merger->visits[side] = NEW_ARRAY(Visit, count);
    callsites = MAX(callsites, count);
  }
  draft_init(&merger->draft, paths->keys, callsites);
  IdVec kept = {0};
  bool placed = place_stacks(merger, &weights, paths, &kept, progress);
  for (uint32_t side = 0; side < source->side_count; side++) free(merger->visits[side]);
  if (placed) {
    draft_finish(&merger->draft, paths);
    if (stack_query_folds_recursion(merger->query)) {
      paths_fold_recursion(paths, source->frames.all.count);
    }
    sum_tallies(paths, &weights, &kept);
  }
  draft_free(&merger->draft);
  vec_free(&kept);
  weights_free(&weights);
  return placed;
}

bool paths_build(Paths *paths, const StackSource *source, const StackQuery *query,
                 Progress *progress, Error *error) {
  *paths = (Paths){.keys = NEW_ARRAY(Id, source->frames.all.count), .users = NEW(atomic_uint)};
  *paths->users = 1;
  for (Id frame = 0; frame < source->frames.all.count; frame++) {
    paths->keys[frame] = stack_frame(source, frame)->as[query->grouping];
  }
  Merger merger = {.source = source, .query = query};
  bool built = mark_frames(&merger, error) &&
               (merge_stacks(&merger, paths, progress) || FAIL(error, "interrupted"));
  free(merger.marks);
  vec_free(&merger.pending);
  if (!built) paths_free(paths);
  return built;
}

Paths paths_share(const Paths *paths) {
  ++*paths->users;
  return *paths;
}

void paths_free(Paths *paths) {
  if (paths->users && --*paths->users == 0) {
    free(paths->users);
    free(paths->all);
    free(paths->keys);
    free(paths->sums);
    trends_free(&paths->trends);
    trends_free(&paths->ends);
    vec_free(&paths->stacks);
  }
  *paths = (Paths){0};
}

void path_ancestry(const Paths *paths, Id path, IdVec *out) {
  out->count = 0;
  for (; path != ROOT_PATH; path = paths->all[path].parent) vec_push(out, path);
}

Id path_heaviest_stack(const Paths *paths, Id path) {
  while (!path_own(paths, path, TALLY_MAGNITUDE) && paths->all[path].end > path + 1) {
    Id best = path + 1;
    for (Id child = best; child < paths->all[path].end; child = paths->all[child].end) {
      if (path_total(paths, child, TALLY_MAGNITUDE) > path_total(paths, best, TALLY_MAGNITUDE)) {
        best = child;
      }
    }
    path = best;
  }
  return path;
}

StackOrigin path_origin(const Paths *paths, Id path) {
  const PlacedStack *stack = paths->stacks.items;
  while (stack->path != path) stack++;
  return stack->origin;
}
