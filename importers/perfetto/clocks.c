#include "importers/perfetto/clocks.h"

#include "importers/perfetto/handler.h"

enum { MAX_HOPS = 4, NO_PATH = MAX_HOPS + 1 };

// The snapshots that list the same clocks.
typedef struct {
  Clock **clocks;
  size_t width;
  IntVec readings;  // `width` for each snapshot, in nanoseconds.
  uint64_t searched;
} Series;

typedef struct {
  Series *series;
  uint32_t from, to;  // Places in the series.
} Hop;

struct Clock {
  Id machine;
  uint32_t id;
  uint64_t multiplier;  // 0 until it is described.
  bool incremental, went_backwards;
  int64_t running;
  VEC(Hop) memberships;  // Each with this clock as `from`.

  // What was last worked out, and the value that `graph_changes` or `changes` had then.
  Hop path[MAX_HOPS];
  size_t hops;
  Conversion conversion;
  uint64_t path_stamp, conversion_stamp;

  uint64_t visited;  // The latest search or snapshot to have met it.
  Hop reached_by;
};

struct Clocks {
  Arena arena;
  VEC(Clock *) clocks;
  VEC(Series *) series;
  Map clock_of_key;
  StringPool series_keys, shared_keys;
  uint32_t trace_clock;
  bool trace_clock_used;
  int64_t leads[MAX_MACHINES];
  uint64_t graph_changes, changes, visits;
  VEC(Clock *) work;
};

Clocks *clocks_new(void) {
  Clocks *clocks = NEW(Clocks);
  strings_init(&clocks->series_keys);
  strings_init(&clocks->shared_keys);
  clocks->trace_clock = TRACE_CLOCK_BOOTTIME;
  clocks->graph_changes = clocks->changes = 1;
  return clocks;
}

void clocks_free(Clocks *clocks) {
  VEC_EACH (clock, &clocks->clocks) vec_free(&(*clock)->memberships);
  VEC_EACH (series, &clocks->series) vec_free(&(*series)->readings);
  vec_free(&clocks->clocks);
  vec_free(&clocks->series);
  vec_free(&clocks->work);
  map_free(&clocks->clock_of_key);
  strings_free(&clocks->series_keys);
  strings_free(&clocks->shared_keys);
  arena_free(&clocks->arena);
  free(clocks);
}

static bool is_private(uint32_t id) { return id >= FIRST_PRIVATE_CLOCK && id < FIRST_GLOBAL_CLOCK; }

Clock *clocks_get(Clocks *clocks, Id machine, uint32_t sequence, uint32_t id) {
  uint64_t key =
      is_private(id) ? pair_key(machine << 8 | id, sequence) : pair_key(machine << 8, id);
  const uint64_t *index = map_find(&clocks->clock_of_key, key);
  if (index) return clocks->clocks.items[*index];
  Clock *clock = arena_zeroed(&clocks->arena, sizeof *clock);
  clock->machine = machine;
  clock->id = id;
  map_put(&clocks->clock_of_key, key, clocks->clocks.count);
  vec_push(&clocks->clocks, clock);
  return clock;
}

void clocks_set_trace_clock(Clocks *clocks, uint32_t id) {
  if (clocks->trace_clock_used || id == clocks->trace_clock) return;
  clocks->trace_clock = id;
  clocks->graph_changes++;
  clocks->changes++;
}

uint32_t clocks_trace_clock(const Clocks *clocks) { return clocks->trace_clock; }

void clocks_set_lead(Clocks *clocks, Id machine, int64_t lead) {
  clocks->leads[machine] = lead;
  clocks->changes++;
}

static Text work_key(const Clocks *clocks) {
  return (Text){(const char *)clocks->work.items, clocks->work.count * sizeof(Clock *)};
}

static Series *series_of(Clocks *clocks, const ClockReading *readings, size_t count) {
  clocks->work.count = 0;
  for (size_t i = 0; i < count; i++) vec_push(&clocks->work, readings[i].clock);
  Text key = work_key(clocks);
  size_t index = strings_intern(&clocks->series_keys, key) - 1;
  if (index < clocks->series.count) return clocks->series.items[index];

  Series *series = arena_zeroed(&clocks->arena, sizeof *series);
  series->clocks = memcpy(arena_alloc(&clocks->arena, key.length), key.data, key.length);
  series->width = count;
  vec_push(&clocks->series, series);
  return series;
}

static bool is_consistent(Clocks *clocks, const ClockReading *reading) {
  Clock *clock = reading->clock;
  uint64_t multiplier = MAX(reading->multiplier, 1);
  if (clock->visited == clocks->visits) return false;
  clock->visited = clocks->visits;
  if (reading->incremental && !is_private(clock->id)) return false;
  if (clock->id == clocks->trace_clock && multiplier != 1) return false;
  return !clock->multiplier ||
         (clock->multiplier == multiplier && clock->incremental == reading->incremental);
}

static int64_t nanoseconds(const ClockReading *reading) {
  return (int64_t)(reading->value * MAX(reading->multiplier, 1));
}

static bool goes_backwards(const Series *series, const ClockReading *readings, size_t place) {
  const IntVec *earlier = &series->readings;
  return earlier->count &&
         nanoseconds(&readings[place]) < earlier->items[earlier->count - series->width + place];
}

// Every sequence may describe its own clocks against the same shared ones. Only the first such
// series leads on from a shared clock, or each search would have to try them all.
static bool links_shared_clocks_anew(Clocks *clocks, const Series *series) {
  clocks->work.count = 0;
  for (size_t i = 0; i < series->width; i++) {
    if (!is_private(series->clocks[i]->id)) vec_push(&clocks->work, series->clocks[i]);
  }
  if (clocks->work.count < 2) return false;
  uint32_t known = strings_count(&clocks->shared_keys);
  return strings_intern(&clocks->shared_keys, work_key(clocks)) >= known;
}

bool clocks_add_snapshot(Clocks *clocks, const ClockReading *readings, size_t count) {
  if (!count) return true;
  Series *series = series_of(clocks, readings, count);
  clocks->visits++;
  for (size_t i = 0; i < count; i++) {
    if (!is_consistent(clocks, &readings[i])) return false;
    if (readings[i].clock->id == clocks->trace_clock && goes_backwards(series, readings, i)) {
      return false;
    }
  }
  bool is_new = !series->readings.count, links = is_new && links_shared_clocks_anew(clocks, series);
  for (uint32_t i = 0; i < count; i++) {
    Clock *clock = readings[i].clock;
    bool joins = is_private(clock->id) ? is_new : links,
         backwards = goes_backwards(series, readings, i);
    if (joins) vec_push(&clock->memberships, (Hop){series, .from = i});
    clocks->graph_changes += joins || (backwards && !clock->went_backwards);
    clock->went_backwards |= backwards;
    clock->multiplier = MAX(readings[i].multiplier, 1);
    clock->incremental = readings[i].incremental;
    clock->running = nanoseconds(&readings[i]);
  }
  for (size_t i = 0; i < count; i++) vec_push(&series->readings, readings[i].clock->running);
  clocks->changes++;
  return true;
}

bool clock_is_described(const Clock *clock) { return clock->multiplier; }

int64_t clock_take_reading(Clock *clock, uint64_t value) {
  uint64_t scaled = value * MAX(clock->multiplier, 1);
  if (!clock->incremental) return (int64_t)scaled;
  return clock->running = (int64_t)((uint64_t)clock->running + scaled);
}

// Adds the clocks one hop from `from` to the work list. Gives the trace's clock if it is one.
static Clock *visit_neighbours(Clocks *clocks, const Clock *from) {
  VEC_EACH (membership, &from->memberships) {
    Series *series = membership->series;
    if (series->searched == clocks->visits) continue;
    series->searched = clocks->visits;
    for (uint32_t place = 0; place < series->width; place++) {
      Clock *next = series->clocks[place];
      if (next->visited == clocks->visits) continue;
      next->visited = clocks->visits;
      next->reached_by = (Hop){series, membership->from, place};
      if (next->id == clocks->trace_clock) return next;
      if (!next->went_backwards) vec_push(&clocks->work, next);
    }
  }
  return NULL;
}

// Breadth first, for the fewest hops.
static size_t find_path(Clocks *clocks, Clock *start) {
  if (start->id == clocks->trace_clock) return 0;
  if (start->went_backwards) return NO_PATH;
  start->visited = ++clocks->visits;
  clocks->work.count = 0;
  vec_push(&clocks->work, start);
  for (size_t hops = 1, next = 0; hops <= MAX_HOPS; hops++) {
    for (size_t end = clocks->work.count; next < end; next++) {
      const Clock *reached = visit_neighbours(clocks, clocks->work.items[next]);
      if (!reached) continue;
      for (size_t i = hops; i--;) {
        start->path[i] = reached->reached_by;
        reached = start->path[i].series->clocks[start->path[i].from];
      }
      return hops;
    }
  }
  return NO_PATH;
}

// Goes on through the last snapshot not after the reading, or else the first.
static void take_hop(Conversion *conversion, Hop hop, int64_t reading) {
  const int64_t *from = hop.series->readings.items + hop.from;
  size_t width = hop.series->width, count = hop.series->readings.count / width, low = 0;
  int64_t offset = conversion->offset, time = add_clamped(reading, offset);
  for (size_t high = count; high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    *(from[middle * width] <= time ? &low : &high) = middle;
  }
  if (low) conversion->first = MAX(conversion->first, subtract_clamped(from[low * width], offset));
  if (low + 1 < count) {
    conversion->last = MIN(conversion->last, subtract_clamped(from[(low + 1) * width], offset) - 1);
  }
  int64_t step =
      subtract_clamped(hop.series->readings.items[low * width + hop.to], from[low * width]);
  conversion->offset = add_clamped(offset, step);
}

const Conversion *clocks_conversion(Clocks *clocks, Clock *clock, int64_t reading) {
  Conversion *conversion = &clock->conversion;
  if (clock->conversion_stamp == clocks->changes && reading >= conversion->first &&
      reading <= conversion->last) {
    return conversion;
  }
  clocks->trace_clock_used = true;
  if (clock->path_stamp != clocks->graph_changes) clock->hops = find_path(clocks, clock);
  clock->path_stamp = clocks->graph_changes;
  if (clock->hops == NO_PATH) return NULL;
  *conversion = (Conversion){0, INT64_MIN, INT64_MAX};
  for (size_t i = 0; i < clock->hops; i++) take_hop(conversion, clock->path[i], reading);
  conversion->offset = subtract_clamped(conversion->offset, clocks->leads[clock->machine]);
  clock->conversion_stamp = clocks->changes;
  return conversion;
}

bool clocks_convert(Clocks *clocks, Clock *clock, int64_t reading, int64_t *ts) {
  const Conversion *conversion = clocks_conversion(clocks, clock, reading);
  if (conversion) *ts = add_clamped(reading, conversion->offset);
  return conversion;
}
