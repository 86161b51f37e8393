#include "model/narrowing/narrowing.h"

#include <stdio.h>

#include "sql/analysis/slice_times.h"
#include "tests/support/android_traces.h"
#include "tests/support/narrowed.h"
#include "tests/support/run.h"
#include "tests/support/traces.h"

#define SECONDS(count) MS((count)*1000)
enum { CPUS = 3, LATECOMER = 500 };

static const int32_t tids[] = {SYSTEM_SERVER, SYSTEM_BINDER, APP,      APP_RENDER,
                               APP_WORKER,    FLINGER,       LATECOMER};

// Threads that do things at random, with now and then an event lost or a very long wait.
typedef struct {
  Builder *builder;
  Random *random;
  int64_t now;
  int32_t running[CPUS];
  int depths[COUNT_OF(tids)];
  int32_t calls[COUNT_OF(tids)];  // By client: a one-way call yet to be received.
  int64_t frames, launches;
  uint64_t inodes;
} World;

static size_t any_thread(World *world) { return random_next(world->random) % COUNT_OF(tids); }

static bool is_running(const World *world, int32_t tid) {
  for (size_t cpu = 0; cpu < CPUS; cpu++) {
    if (world->running[cpu] == tid) return true;
  }
  return false;
}

// APP_WORKER seldom runs, so its states are longer than a window's margin.
static void schedule(World *world) {
  static const char *const states[] = {"S", "S", "R", "R+", "D"};
  uint32_t cpu = (uint32_t)random_between(world->random, 0, CPUS - 1);
  int32_t next = tids[any_thread(world)], previous = world->running[cpu];
  if (is_running(world, next) || (next == APP_WORKER && random_chance(world->random, 95))) next = 0;
  const char *state = states[random_next(world->random) % COUNT_OF(states)];
  if (next && random_chance(world->random, 20))
    builder_irq(world->builder, world->now - 9, 6, cpu, 4, "timer");
  if (next) builder_waking(world->builder, world->now - 5, cpu, previous, next);
  if (random_chance(world->random, 99)) {
    builder_switch(world->builder, world->now, cpu, previous, state, next);
  }
  if (previous && *state == 'D') {
    builder_blocked_reason(world->builder, world->now + 1, previous, world->now & 1, "wait");
  }
  world->running[cpu] = next;
}

static void begin_or_end(World *world) {
  static const char *const names[] = {"work",
                                      "more work",
                                      "AIDL::java::IThing::get::server",
                                      "ams_lock_acquire",
                                      "ams_lock_held",
                                      "Lock contention on a lock (owner tid: 202)"};
  size_t thread = any_thread(world);
  int *depth = &world->depths[thread];
  if (*depth && random_chance(world->random, *depth == 1 ? 5 : 25 * *depth)) {
    if (random_chance(world->random, 97)) builder_end(world->builder, world->now, tids[thread]);
    --*depth;
  } else {
    builder_begin(world->builder, world->now, tids[thread],
                  names[random_next(world->random) % COUNT_OF(names)]);
    ++*depth;
  }
}

static void call(World *world) {
  size_t client = any_thread(world);
  if (random_chance(world->random, 50)) {
    int64_t dur = random_between(world->random, 1, random_chance(world->random, 5) ? 5000 : 20);
    builder_binder_call(world->builder, world->now, MS(dur), tids[client], world->now + 100,
                        MS(dur) / 2, SYSTEM_BINDER);
  } else if (world->calls[client]) {
    builder_binder_received(world->builder, world->now, FLINGER, world->calls[client]);
    world->calls[client] = 0;
  } else {
    world->calls[client] =
        builder_binder_send(world->builder, world->now, tids[client], FLINGER, true);
  }
}

static void draw(World *world) {
  BuilderFrame frame = {world->now, MS(16), APP, .surface_token = ++world->frames, .layer = "main"};
  frame.display_token = frame.surface_token;
  builder_frame(world->builder, frame);
  frame.actual = true;
  frame.jank_type = random_chance(world->random, 30) ? 64 : 0;
  builder_frame(world->builder, frame);
  char name[64];
  snprintf(name, sizeof name, "Choreographer#doFrame %d", (int)world->frames);
  builder_slice(world->builder, world->now + 10, MS(4), APP, name);
}

static void launch(World *world) {
  int64_t dur = MS(random_between(world->random, 100, 4000));
  char name[64];
  snprintf(name, sizeof name, "launchingActivity#%d", (int)++world->launches);
  builder_async_begin(world->builder, world->now, SYSTEM_SERVER, name, 0);
  builder_async_end(world->builder, world->now + dur, SYSTEM_SERVER, name, 0);
  builder_slice(world->builder, world->now + dur / 2, MS(1), APP, "activityResume");
  snprintf(name, sizeof name, "launchingActivity#%d:completed-hot:com.app", (int)world->launches);
  builder_instant(world->builder, world->now + dur + 1, SYSTEM_SERVER, name);
}

static void do_something_rare(World *world) {
  Builder *builder = world->builder;
  int32_t tid = tids[any_thread(world)];
  int64_t number = random_between(world->random, 1, 1000);
  switch (random_between(world->random, 0, 7)) {
    case 0: builder_counter(builder, world->now, tid, number % 2 ? "odd" : "even", number); break;
    case 1: builder_rss(builder, world->now, tid, 1, MIB(number)); break;
    case 2: builder_log(builder, world->now, tid, 'I', number > 5 ? "ab" : "a", "hello"); break;
    case 3: add_gralloc_buffer(builder, world->now, tid, ++world->inodes, MIB(1)); break;
    case 4: builder_dmabuf(builder, world->now, tid, (uint64_t)number % 40, -MIB(1)); break;
    case 5: add_monitor_wait(builder, world->now, number * 1000); break;
    case 6: draw(world); break;
    default:
      if (number < 60) launch(world);
      if (number > 985) builder_slice(builder, world->now, 5, SYSTEM_SERVER, "lmk,400,1,900");
  }
}

// A minute, at the end of which the trace first says whose thread LATECOMER is.
static const char *random_trace(Random *random) {
  World world = {android_builder(33), random, .now = SECONDS(100)};
  builder_thread_at(world.builder, SECONDS(160), LATECOMER, APP, "late");
  for (; world.now < SECONDS(160); world.now += random_between(random, 20, MS(10))) {
    int64_t kind = random_between(random, 0, 19);
    (kind < 10   ? schedule
     : kind < 17 ? begin_or_end
     : kind < 18 ? call
                 : do_something_rare)(&world);
  }
  return built_file(world.builder);
}

static Trace *open_whole(const char *path) {
  Error error;
  Trace *trace = trace_open(path, IMPORT_ALL, &(Progress){0}, &error);
  require(trace);
  return trace;
}

TEST(commands_print_the_same_from_part_of_a_trace) {
  for (uint64_t seed = 1; seed <= 6; seed++) {
    Random random = {seed};
    Trace *whole = open_whole(random_trace(&random));
    size_t differences = 0;
    for (int round = 0; round < 6; round++) {
      differences += narrowed_differences(whole, round ? 1 : NO_ID, &random);
    }
    trace_close(whole);
    assert_int_equal(differences, 0);
  }
}

// For 100 s, one slice holds a child every 10 ms, which runs for 3 ms and then sleeps for 2.
static const char *long_slice_trace(void) {
  Builder *builder = builder_new();
  builder_process(builder, 10, "app");
  builder_process(builder, 20, "other");
  builder_slice(builder, SECONDS(1), SECONDS(100), 10, "long");
  for (int64_t ts = SECONDS(1); ts < SECONDS(101); ts += MS(10)) {
    builder_run(builder, ts, MS(4), 0, 10, "S");
    builder_slice(builder, ts + MS(1), MS(5), 10, "child");
    builder_slice(builder, ts + MS(7), MS(1), 20, "elsewhere");
  }
  builder_counter(builder, SECONDS(2), 10, "level", 1);
  builder_counter(builder, SECONDS(3), 10, "level", 2);
  builder_counter(builder, SECONDS(90), 10, "level", 3);
  return built_file(builder);
}

static Store *load_part(const char *path, ImportOptions options) {
  Error error;
  Store *store = import_narrowed_in_steps(path, options, 1, &(Progress){0}, &error);
  require(store);
  return store;
}

TEST(a_slice_that_crosses_the_window_keeps_its_numbers_and_little_else) {
  ImportOptions options = {.from = SECONDS(50) + MS(2), .to = SECONDS(50) + MS(3), .bare = true};
  Store *store = load_part(long_slice_trace(), options);
  assert_int_equal(slice_rows(store), 2);
  assert_int_equal(thread_state_rows(store), 1);
  assert_int_equal(store_whole_rows(store, TABLE_slice), 20001);
  assert_int_equal(slice_public_id(store, 1), 10001);
  assert_int_equal(slice_from_public_id(store, 10001), 1);
  assert_int_equal(slice_from_public_id(store, 10002), NO_ID);
  assert_int_equal(slice_parent_id(store, 1), 0);
  assert_int_equal(counter_rows(store), 1);
  assert_true(counter_value(store, 0) == 2);

  SliceMeter meter = meter_new(store);
  assert_int_equal(meter_total(&meter, 0).ns[STATE_RUNNING], SECONDS(40));
  assert_int_equal(meter_total(&meter, 0).ns[STATE_SLEEPING], SECONDS(60));
  assert_int_equal(meter_self(&meter, 0).ns[STATE_RUNNING], SECONDS(10));
  assert_int_equal(meter_self_length(&meter, 0), SECONDS(50));
  meter_free(&meter);

  assert_true(store_holds(store, SECONDS(51) + MS(2), SECONDS(51) + MS(3), NULL));
  assert_false(store_holds(store, SECONDS(51), SECONDS(51) + MS(3), NULL));
  store_free(store);
}

TEST(other_processes_are_left_out) {
  ImportOptions options = IMPORT_ALL;
  options.process = "other";
  options.bare = true;
  Store *store = load_part(long_slice_trace(), options);
  assert_int_equal(slice_rows(store), 10000);
  assert_int_equal(thread_state_rows(store), 0);
  assert_int_equal(counter_rows(store), 0);
  assert_true(store_holds(store, INT64_MIN, INT64_MAX, store->narrowing->processes));
  assert_false(store_holds(store, INT64_MIN, INT64_MAX, NULL));
  store_free(store);
}

TEST(a_flow_from_a_slice_that_has_gone_is_dropped) {
  Builder *builder = builder_new();
  builder_track(builder, 1, 0, "track");
  builder_add_flow(builder_track_instant(builder, 1, 1, "source"), 7, false);
  for (int64_t ts = MS(1); ts < SECONDS(10); ts += MS(1))
    builder_track_instant(builder, ts, 1, "tick");
  builder_add_flow(builder_track_instant(builder, SECONDS(5) + 7, 1, "end"), 7, true);
  builder_add_flow(builder_track_instant(builder, SECONDS(5) + 8, 1, "near source"), 8, false);
  builder_add_flow(builder_track_instant(builder, SECONDS(5) + 9, 1, "near end"), 8, true);
  Store *store = load_part(built_file(builder),
                           (ImportOptions){.from = SECONDS(5), .to = SECONDS(6), .bare = true});
  assert_int_equal(flow_rows(store), 1);
  assert_string_equal(store_string(store, slice_name(store, flow_slice_out(store, 0))),
                      "near source");
  store_free(store);
}

TEST(query_sees_only_the_window_from_a_file_or_a_pipe) {
  const char *path = long_slice_trace();
  const char *arguments[] = {
      "query",
      path,
      "SELECT (SELECT count(*) FROM slice), (SELECT count(*) FROM ftrace_event)",
      "--from",
      "50s",
      "--to",
      "50.0099s",
      "--format",
      "csv",
      NULL};
  assert_contains(run_with_input("/dev/null", arguments).out, "\n3,6");
  arguments[1] = "-";
  assert_contains(run_with_input(path, arguments).out, "\n3,6");
}

RUN_TESTS(cmocka_unit_test(commands_print_the_same_from_part_of_a_trace),
          cmocka_unit_test(a_slice_that_crosses_the_window_keeps_its_numbers_and_little_else),
          cmocka_unit_test(other_processes_are_left_out),
          cmocka_unit_test(a_flow_from_a_slice_that_has_gone_is_dropped),
          cmocka_unit_test(query_sees_only_the_window_from_a_file_or_a_pipe))
