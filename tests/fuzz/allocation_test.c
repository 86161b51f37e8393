// Each allocation fails in turn. The program must then say that memory ran out and exit with 1, or
// do without and give the same answer. All are tried for a Perfetto trace, and for the rest only a
// sample, unless EVERY_ALLOCATION is set.
#include <stdio.h>

#include "tests/support/mutation.h"
#include "tests/support/run.h"
#include "tests/support/seeds.h"
#include "tests/support/wrappers.h"

enum { ALL = 1 << 30, SAMPLE = 150 };

static Run run_failing(long number, const char *const *arguments) {
  char text[24];
  snprintf(text, sizeof text, "%ld", number);
  setenv("FAIL_ALLOCATION", text, 1);
  setenv("LD_PRELOAD", FAILING_ALLOCATOR, 1);
  return run_with_input("/dev/null", arguments);
}

static bool is_clean_end(Run run, Run whole) {
  if (run.status == 0) return strcmp(run.out, whole.out) == 0;
  return run.status == 1 && strncmp(run.err, "tracedig: ", 10) == 0 &&
         strstr(run.err, "out of memory") && strncmp(run.out, whole.out, strlen(run.out)) == 0;
}

static void fail_each(long most_tries, const char *const *arguments) {
#ifdef __SANITIZE_ADDRESS__
  skip();
#endif
  Run whole = run_failing(ALL, arguments);
  assert_int_equal(whole.status, 0);
  const char *said = strstr(whole.err, "allocations: ");
  require(said);
  long count = strtol(strchr(said, ' '), NULL, 10), faults = 0, stopped = 0, tries = 0;
  long step = getenv("EVERY_ALLOCATION") ? 1 : 1 + count / most_tries;
  for (long number = 1; number <= count; number += step, tries++) {
    Run run = run_failing(number, arguments);
    stopped += run.status == 1;
    if (is_clean_end(run, whole)) continue;
    print_error("allocation %ld of %ld: exit %d: %.200s\n", number, count, run.status, run.err);
    faults++;
  }
  assert_int_equal(faults, 0);
  assert_true(stopped > tries / 2);
}

#define FAIL_EACH(most_tries, ...) fail_each(most_tries, (const char *[]){__VA_ARGS__, NULL})

static const char *seed_file(const char *name, void (*write)(Buffer *)) {
  Buffer seed = {0};
  write(&seed);
  const char *path = temporary_file(name, buffer_text(&seed));
  buffer_free(&seed);
  return path;
}

TEST(loading_and_summing_up_a_perfetto_trace) {
  FAIL_EACH(ALL, "summary", seed_file("trace", seed_trace), "--format", "json");
}

TEST(loading_text_and_json) {
  FAIL_EACH(SAMPLE, "slices", seed_file("text", seed_text), "--format", "csv");
  FAIL_EACH(SAMPLE, "slices", seed_file("json", seed_json), "--format", "csv");
}

static void seed_wrapped(Buffer *out) {
  Buffer zipped = {0}, tar = {0}, inner = {0};
  add_zstd(&inner, TEXT("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2,\"pid\":1,\"tid\":1}]"));
  ADD_ARCHIVE(&zipped, PACK_ZIP, {"notes", TEXT("none")}, {"trace.zst", buffer_text(&inner)});
  ADD_ARCHIVE(&tar, PACK_TAR, {"trace.zip", buffer_text(&zipped)});
  add_gzip(out, buffer_text(&tar));
  buffer_free(&inner);
  buffer_free(&zipped);
  buffer_free(&tar);
}

TEST(unwrapping) {
  FAIL_EACH(SAMPLE, "slices", seed_file("wrapped", seed_wrapped), "--format", "csv");
}

TEST(querying) {
  const char *script =
      "CREATE PERFETTO FUNCTION twice(x INT) RETURNS INT AS SELECT 2 * $x;"
      "CREATE PERFETTO TABLE busy AS SELECT utid, sum(dur) AS dur FROM sched GROUP BY 1;"
      "SELECT t.name, twice(dur), (SELECT count(*) FROM ftrace_event e WHERE e.utid = t.utid)"
      "FROM busy JOIN thread t USING (utid) WHERE t.name REGEXP '.' ORDER BY 2, 1";
  FAIL_EACH(SAMPLE, "query", seed_file("trace", seed_trace), "--format", "csv", script);
}

RUN_TESTS(cmocka_unit_test(loading_and_summing_up_a_perfetto_trace),
          cmocka_unit_test(loading_text_and_json), cmocka_unit_test(unwrapping),
          cmocka_unit_test(querying))
