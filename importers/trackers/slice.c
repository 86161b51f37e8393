#include "importers/trackers/slice.h"

enum { MAX_DEPTH = 512, STILL_OPEN = -1 };

typedef struct {
  int64_t ts, dur;
  Id row;
  StringId category, name;
  Id held;  // Its arguments while it is open, as an index into `held`; NO_ID if it has none.
} Level;

typedef struct {
  VEC(Level) levels;
  uint32_t finished;  // How many of the levels are.
  bool flat;
} Stack;

typedef struct SliceTracker {
  VEC(Stack) stacks;  // By track.
  VEC(ArgVec) held;
  IdVec spare_held;
  IdVec place_of_key;  // Never cleared: an entry counts only if the argument there has that key.
} SliceTracker;

SliceTracker *slice_tracker_new(void) { return NEW(SliceTracker); }

void slice_tracker_free(SliceTracker *tracker) {
  VEC_EACH (stack, &tracker->stacks) vec_free(&stack->levels);
  VEC_EACH (args, &tracker->held) vec_free(args);
  vec_free(&tracker->stacks);
  vec_free(&tracker->held);
  vec_free(&tracker->spare_held);
  vec_free(&tracker->place_of_key);
  free(tracker);
}

static Stack *stack_of(SliceTracker *tracker, Id track) {
  if (track >= tracker->stacks.count) vec_resize(&tracker->stacks, (size_t)track + 1);
  return &tracker->stacks.items[track];
}

static void hold_args(SliceTracker *tracker, Level *level, const SliceEvent *event) {
  if (level->held == NO_ID && tracker->spare_held.count) {
    level->held = vec_pop(&tracker->spare_held);
  } else if (level->held == NO_ID) {
    level->held = (Id)tracker->held.count;
    vec_push(&tracker->held, (ArgVec){0});
  }
  ArgVec *args = &tracker->held.items[level->held];
  vec_reserve(args, args->count + event->arg_count);
  memcpy(args->items + args->count, event->args, event->arg_count * sizeof *event->args);
  args->count += event->arg_count;
}

// Leaves one argument for each key: the last, in the place of the first.
static void merge_equal_keys(IdVec *place_of_key, ArgVec *args) {
  Id kept = 0;
  VEC_EACH (arg, args) {
    if (arg->key >= place_of_key->count) vec_resize(place_of_key, (size_t)arg->key + 1);
    Id *place = &place_of_key->items[arg->key];
    if (*place >= kept || args->items[*place].key != arg->key) *place = kept++;
    args->items[*place] = *arg;
  }
  args->count = kept;
}

static void write_args(Trackers *trackers, Level *level) {
  SliceTracker *tracker = trackers->slices;
  Store *store = trackers->store;
  ArgVec *args = &tracker->held.items[level->held];
  merge_equal_keys(&tracker->place_of_key, args);
  slice_set_arg_set_id(store, level->row, arg_sets_add(&store->args, args->items, args->count));
  args->count = 0;
  vec_push(&tracker->spare_held, level->held);
  level->held = NO_ID;
}

static void finish(Trackers *trackers, Stack *stack, Level *level, int64_t dur) {
  level->dur = dur;
  stack->finished++;
  slice_set_dur(trackers->store, level->row, dur);
  trackers_cover(trackers, add_clamped(level->ts, dur));
  if (level->held != NO_ID) write_args(trackers, level);
}

static void close_at(Trackers *trackers, Stack *stack, Level *level, int64_t ts) {
  finish(trackers, stack, level, MAX(subtract_clamped(ts, level->ts), 0));
}

// Pops the finished slice at `depth`, and cuts to its end whatever is still open above it.
static void pop_from(Trackers *trackers, Stack *stack, size_t depth, int64_t end) {
  for (; stack->levels.count > depth; stack->levels.count--, stack->finished--) {
    Level *top = &vec_last(&stack->levels);
    if (top->dur == STILL_OPEN) close_at(trackers, stack, top, end);
  }
}

// Pops what had finished by `ts`. False if a slice of `dur` from then would stick out of another.
static bool make_way(Trackers *trackers, Stack *stack, int64_t ts, int64_t dur) {
  bool open_above = false;
  uint32_t unseen = stack->finished;
  for (size_t depth = stack->levels.count; unseen && depth--;) {
    const Level *level = &stack->levels.items[depth];
    open_above |= level->dur == STILL_OPEN;
    if (level->dur == STILL_OPEN) continue;
    unseen--;
    int64_t end = add_clamped(level->ts, level->dur);
    bool both_instants = !level->dur && !dur;
    if (end < ts || (end == ts && !open_above && !both_instants)) {
      if (open_above) stat_count(trackers->store, STAT_misplaced_end_event);
      pop_from(trackers, stack, depth, end);
      open_above = false;
    } else if (!open_above && dur != STILL_OPEN && ts < end && add_clamped(ts, dur) > end) {
      return false;
    }
  }
  return true;
}

static Id push(Trackers *trackers, const SliceEvent *event, int64_t dur) {
  Store *store = trackers->store;
  Stack *stack = stack_of(trackers->slices, event->track);
  if (stack->finished && !make_way(trackers, stack, event->ts, dur)) {
    stat_count(store, STAT_slice_drop_overlapping_complete_event);
    return NO_ID;
  }
  size_t depth = stack->levels.count;
  if (stack->flat && depth && dur == STILL_OPEN) return NO_ID;
  if (depth == MAX_DEPTH) {
    stat_count(store, STAT_slice_max_depth_exceeded);
    return NO_ID;
  }
  Id row = slice_add(store);
  slice_set_ts(store, row, event->ts);
  slice_set_dur(store, row, dur);
  slice_set_track_id(store, row, event->track);
  slice_set_category(store, row, event->category);
  slice_set_name(store, row, event->name);
  slice_set_depth(store, row, (Id)depth);
  if (depth) slice_set_parent_id(store, row, vec_last(&stack->levels).row);
  trackers_cover(trackers, event->ts);
  vec_push(&stack->levels,
           (Level){event->ts, STILL_OPEN, row, event->category, event->name, NO_ID});
  if (event->arg_count) hold_args(trackers->slices, &vec_last(&stack->levels), event);
  if (dur != STILL_OPEN) finish(trackers, stack, &vec_last(&stack->levels), dur);
  return row;
}

bool slices_fit(Trackers *trackers, Id track, int64_t ts, int64_t dur) {
  Stack *stack = stack_of(trackers->slices, track);
  return !stack->finished || make_way(trackers, stack, ts, dur);
}

Id slices_store_args(Trackers *trackers, ArgVec *args) {
  merge_equal_keys(&trackers->slices->place_of_key, args);
  return arg_sets_share(&trackers->store->args, args->items, args->count);
}

Id slices_begin(Trackers *trackers, const SliceEvent *event) {
  return push(trackers, event, STILL_OPEN);
}

Id slices_complete(Trackers *trackers, const SliceEvent *event, int64_t dur) {
  if (dur >= 0) return push(trackers, event, dur);
  stat_count(trackers->store, STAT_slice_negative_duration);
  return NO_ID;
}

// The topmost open slice that the event can mean, now with the event's arguments; NULL if none.
static Level *annotate(SliceTracker *tracker, Stack *stack, const SliceEvent *event) {
  for (size_t depth = stack->levels.count; depth--;) {
    Level *level = &stack->levels.items[depth];
    if (level->dur != STILL_OPEN) continue;
    if (event->category && event->category != level->category) continue;
    if (event->name && level->name && event->name != level->name) continue;
    if (event->arg_count) hold_args(tracker, level, event);
    return level;
  }
  return NULL;
}

Id slices_annotate(Trackers *trackers, const SliceEvent *event) {
  const Level *level = annotate(trackers->slices, stack_of(trackers->slices, event->track), event);
  return level ? level->row : NO_ID;
}

Id slices_end(Trackers *trackers, const SliceEvent *event) {
  Stack *stack = stack_of(trackers->slices, event->track);
  if (stack->finished) make_way(trackers, stack, event->ts, STILL_OPEN);
  Level *level = annotate(trackers->slices, stack, event);
  if (!level) {
    stat_count(trackers->store, STAT_slice_end_without_begin);
    return NO_ID;
  }
  close_at(trackers, stack, level, event->ts);
  if (level == &vec_last(&stack->levels)) {
    stack->levels.count--;
    stack->finished--;
  }
  return level->row;
}

Id slices_top(const Trackers *trackers, Id track) {
  const Stack *stack = stack_of(trackers->slices, track);
  return stack->levels.count ? vec_last(&stack->levels).row : NO_ID;
}

void slices_forbid_nesting(Trackers *trackers, Id track) {
  stack_of(trackers->slices, track)->flat = true;
}

void slice_tracker_finish(Trackers *trackers) {
  VEC_EACH (stack, &trackers->slices->stacks) {
    VEC_EACH (level, &stack->levels) {
      if (level->held != NO_ID) write_args(trackers, level);
    }
  }
}

Id flows_link(Trackers *trackers, Id from, Id to, int64_t trace_id) {
  Store *store = trackers->store;
  bool forward = slice_ts(store, from) <= slice_ts(store, to);
  Id row = flow_add(store);
  flow_set_slice_out(store, row, forward ? from : to);
  flow_set_slice_in(store, row, forward ? to : from);
  flow_set_trace_id(store, row, trace_id);
  return row;
}
