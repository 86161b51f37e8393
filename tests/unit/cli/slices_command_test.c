#include "tests/support/run.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

// Two processes. `load` waits for the disk inside `start`; `draw` repeats; `serve` never ends.
static const char *trace_path(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_thread(b, 11, 10, "render");
  builder_process(b, 20, "server");
  builder_run(b, 1000, 200, 0, 10, "D");
  builder_slice(b, 1000, 1000, 10, "start");
  builder_slice(b, 1100, 500, 10, "load");
  builder_blocked_reason(b, 1201, 10, true, "filemap_fault");
  builder_waking(b, 1500, 1, 0, 10);
  builder_switch(b, 1550, 1, 0, "R", 10);
  builder_switch(b, 1700, 1, 10, "R+", 20);
  builder_begin(b, 1750, 20, "serve");
  builder_switch(b, 1800, 1, 20, "S", 10);
  builder_switch(b, 2000, 1, 10, "S", 0);
  builder_run(b, 2000, 500, 2, 11, "S");
  for (int i = 0; i < 4; i++) builder_slice(b, 2000 + i * 100, 10 << i, 11, "draw");
  const char *path = temporary_file("slices.pftrace", builder_bytes(b));
  builder_free(b);
  return path;
}

#define csv(...) run_tracedig("slices", trace_path(), "--format", "csv", __VA_ARGS__).out

// The first field of each row, joined by spaces. It lasts until the next call.
static const char *ids(const char *rows) {
  static char list[64];
  char *end = list;
  for (const char *at = strchr(rows, '\n'); at && at[1]; at = strchr(at + 1, '\n')) {
    size_t length = strcspn(at + 1, ",");
    require(end + length + 2 < list + sizeof list);
    if (end > list) *end++ = ' ';
    end = mempcpy(end, at + 1, length);
  }
  *end = '\0';
  return list;
}

TEST(states_add_up_and_an_unfinished_slice_keeps_its_mark) {
  const char *out = csv("--limit", "3");
  assert_contains(out,
                  "id,name,ts,dur,self,tid,running,runnable,sleeping,io,blocked,other,unknown,");
  assert_contains(out, "0,start,1000,1000,500,10,550,150,0,300,0,0,0,100,");
  assert_contains(out, "2,serve,1750,-1,750,20,50,0,700,0,0,0,0,0,");
  assert_string_equal(ids(out), "0 2 1");
  assert_contains(run_tracedig("slices", trace_path()).out, "(unfinished) serve");
  assert_contains(csv("--measure", "self"), "0,start,1000,1000,500,10,400,100,0,0,0,0,0,100,");
}

TEST(filters_and_orders) {
  assert_string_equal(ids(csv("--name", "s*")), "0 2");
  assert_string_equal(ids(csv("--search", "oad")), "1");
  assert_string_equal(ids(csv("--process", "server")), "2");
  assert_string_equal(ids(csv("--thread", "rend*", "--reverse")), "3 4 5 6");
  assert_string_equal(ids(csv("--thread", "10", "--nesting", "outermost")), "0");
  assert_string_equal(ids(csv("--slice", "0")), "0 1");
  assert_string_equal(ids(csv("--from", "1150ns", "--to", "1250ns", "--finished")), "5");
  assert_string_equal(ids(csv("--sort", "sleeping", "--limit", "1")), "2");
  assert_string_equal(ids(csv("--sort", "io", "--measure", "self", "--limit", "1")), "1");
  assert_string_equal(ids(csv("--sort", "name")), "3 4 5 6 1 2 0");
}

TEST(groups_by_name_cpu_and_function) {
  const char *out = csv("--by", "name");
  assert_contains(out, "name,count,total,dur,self,median,p95,max,running,");
  assert_contains(out, "draw,4,150,150,150,30,74,80,150,");
  assert_string_equal(ids(out), "start serve load draw");
  assert_string_equal(ids(csv("--by", "name", "--sort", "count", "--limit", "1")), "draw");
  assert_contains(csv("--by", "cpu", "--thread", "10"), "350,2,running,1");
  assert_contains(csv("--by", "function"), "300,1,io,filemap_fault");
}

TEST(why_covers_the_slice) {
  Run run = run_tracedig("why", trace_path(), "--slice", "1", "--format", "csv");
  assert_contains(run.out, "ts,dur,tid,thread,state,reason,");
  assert_contains(run.out, "1200,300,10,app,io,\"I/O in filemap_fault, during load\",");
  assert_string_equal(ids(run.out), "1100 1200 1500 1550");
  run = run_tracedig("why", trace_path(), "--slice", "1", "--by", "cause", "--format", "csv");
  assert_contains(run.out, "1100,150,10,app,running,running in load,");
  assert_string_equal(ids(run.out), "1200 1100 1500");
  run = run_tracedig("why", trace_path(), "--slice", "1", "--from", "450ns", "--to", "520ns");
  assert_contains(run.out, "70 ns of 500 ns on app (main): load");
  assert_contains(run.out, "50 ns   71%  app (10): I/O");
  assert_contains(run_tracedig("why", trace_path(), "--slice", "1").out, "60%  app (10): I/O");
}

TEST(mistakes_are_named) {
  assert_int_equal(run_tracedig("why", trace_path()).status, 2);
  assert_int_equal(run_tracedig("slices", trace_path(), "--sort", "p95").status, 2);
  Run run = run_tracedig("why", trace_path(), "--slice", "7");
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "no slice 7");
  run = run_tracedig("slices", trace_path(), "--thread", "nobody");
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "no thread matches 'nobody'");
}

RUN_TESTS(cmocka_unit_test(states_add_up_and_an_unfinished_slice_keeps_its_mark),
          cmocka_unit_test(filters_and_orders), cmocka_unit_test(groups_by_name_cpu_and_function),
          cmocka_unit_test(why_covers_the_slice), cmocka_unit_test(mistakes_are_named))
