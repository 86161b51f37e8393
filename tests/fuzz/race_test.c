// Loads, queries and cancels from several threads at once. It is written for ThreadSanitizer
// (`./dev races`), and checks the answers in any build.
#include <fcntl.h>
#include <unistd.h>

#include "importers/import.h"
#include "sql/base/parallel.h"
#include "tests/support/inputs.h"
#include "tests/support/screen.h"
#include "tests/support/seeds.h"
#include "tests/support/tour.h"

enum { SLICES = 60000 };  // A few windows.
#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"

typedef struct {
  Progress progress;
  unsigned cancel_at;  // In thousandths of the work.
  atomic_bool ended;
  Text bytes;
  Store *store;
  const char *sql;
  int64_t answer;
  bool succeeded;
  Error error;
} Work;

static void load(void *context) {
  Work *work = context;
  work->succeeded = import_bytes(work->store, work->bytes, &work->progress, &work->error);
  work->ended = true;
}

static void query(void *context) {
  Work *work = context;
  Engine *engine = engine_open(work->store);
  Query *rows = engine_query(engine, work->sql, "test", &work->progress, &work->error);
  work->succeeded = rows && query_step(rows, &work->error) == STEP_ROW;
  if (work->succeeded) work->answer = query_value(rows, 0).integer;
  if (rows) query_close(rows);
  engine_close(engine);
  work->ended = true;
}

static void cancel(void *context) {
  Work *work = context;
  do {
    usleep(500);
  } while (!work->ended && work->progress.permille < work->cancel_at);
  progress_cancel(&work->progress);
}

static void load_and_cancel(Text bytes) {
  static const unsigned moments[] = {0, 1, 400, 1001};
  for (size_t i = 0; i < COUNT_OF(moments); i++) {
    Work work = {.cancel_at = moments[i], .bytes = bytes, .store = store_new()};
    run_together((Task){cancel, &work}, (Task){load, &work});
    if (!work.succeeded) assert_string_equal(work.error.message, "cancelled");
    assert_true(work.succeeded ? slice_rows(work.store) > 0 : moments[i] <= 1000);
    store_free(work.store);
  }
}

TEST(a_load_may_be_cancelled_at_any_moment) {
  Buffer plain = slices_from(100, SLICES), text = {0}, json = {0}, files[5] = {0};
  seed_text(&text);
  seed_json(&json);
  Writer runs = {0};
  for (int i = 0; i < 9; i++) {
    Buffer part = slices_from(100000 * (int64_t)i, 3000);
    add_compressed_packet(&runs, buffer_text(&part), add_zlib, 0);
    buffer_free(&part);
  }
  add_gzip(&files[0], buffer_text(&plain));
  add_zstd(&files[1], buffer_text(&text));
  add_gzip(&files[2], buffer_text(&json));
  buffer_add(&files[3], writer_text(&runs));
  files[4] = plain;
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    load_and_cancel(buffer_text(&files[i]));
    buffer_free(&files[i]);
  }
  writer_free(&runs);
  buffer_free(&text);
  buffer_free(&json);
}

TEST(queries_share_a_store_and_may_be_cancelled) {
  Buffer trace = slices_from(100, SLICES);
  Store *store = loaded_store(buffer_text(&trace));
  const char *events =
      "SELECT count(*) FROM ftrace_event JOIN slice USING (ts) WHERE slice.depth = 0";
  Work endless = {.store = store, .sql = ENDLESS},
       filling = {.cancel_at = 1, .store = store, .sql = events};
  run_together((Task){cancel, &endless}, (Task){query, &endless});
  assert_false(endless.succeeded);
  run_together((Task){cancel, &filling}, (Task){query, &filling});
  Work first = {.store = store, .sql = events}, second = {.store = store, .sql = events};
  run_together((Task){query, &first}, (Task){query, &second});
  assert_int_equal(first.answer, SLICES);
  assert_int_equal(second.answer, SLICES);
  store_free(store);
  buffer_free(&trace);
}

typedef struct {
  Trace trace;
  const Tour *tour;
  size_t done;
} Tourist;

static void take_tour(void *context) {
  Tourist *tourist = context;
  Error error;
  VEC_EACH (stop, tourist->tour)
    tourist->done += tour_visit(stop, &tourist->trace, FORMAT_CSV, NULL, &error);
  if (tourist->trace.engine) engine_close(tourist->trace.engine);
}

TEST(every_command_may_run_on_two_threads_at_once) {
  Error error;
  Trace *demo = trace_open_demo(NULL, &error);
  require(demo);
  Tour tour = tour_of_commands();
  Tourist first = {*demo, &tour, 0}, second = first;
  fflush(stdout);
  int saved = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  run_together((Task){take_tour, &first}, (Task){take_tour, &second});
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  close(nowhere);
  assert_int_equal(first.done, second.done);
  assert_true(first.done > tour.count / 2);
  vec_free(&tour);
  trace_close(demo);
}

// A race that the sanitizer finds changes the program's exit status, which closing checks.
TEST(the_explorer_leaves_and_stops_its_jobs) {
  Screen *screen = screen_open(100, 30, "demo");
  for (int round = 0; round < 2; round++) screen_send(screen, "2j3j4j5j6j7j8j1");
  screen_press(screen, ";");
  screen_send(screen, ENDLESS ";\r");
  screen_send(screen, "\003");
  screen_settled(screen);
  screen_press(screen, "Esc");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(a_load_may_be_cancelled_at_any_moment),
          cmocka_unit_test(queries_share_a_store_and_may_be_cancelled),
          cmocka_unit_test(every_command_may_run_on_two_threads_at_once),
          cmocka_unit_test(the_explorer_leaves_and_stops_its_jobs))
