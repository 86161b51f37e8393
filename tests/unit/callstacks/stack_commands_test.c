#include <zlib.h>

#include "tests/support/profiles.h"
#include "tests/support/run.h"
#include "tests/support/stack_trees.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static const char *two_stacks(int64_t parsed) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_heap_dump(b, 100, 10, {"main;#0x10", parsed, 0, 3, 0}, {"main;draw", 900, 600, 9, 6});
  builder_symbols(b, "#0x10", (BuilderLine[]){{"parse;\nrow", "/src/parse.c", 12}}, 1);
  return built_file(b);
}

TEST(json_has_the_tree_depth_first) {
  Run run = run_tracedig("heap", two_stacks(700), "--format", "json");
  assert_int_equal(run.status, 0);
  assert_string_equal(run.err, "");
  assert_string_equal(
      run.out,
      "[\n{\"depth\":0,\"name\":\"main\",\"mapping\":\"" BUILDER_MAPPING
      "\",\"self\":0,\"cumulative\":1000,\"file\":null,\"line\":null,\"inlined\":0},\n"
      "{\"depth\":1,\"name\":\"parse;\\nrow\",\"mapping\":\"" BUILDER_MAPPING
      "\",\"self\":700,\"cumulative\":700,\"file\":\"/src/parse.c\",\"line\":12,\"inlined\":0},\n"
      "{\"depth\":1,\"name\":\"draw\",\"mapping\":\"" BUILDER_MAPPING
      "\",\"self\":300,\"cumulative\":300,\"file\":null,\"line\":null,\"inlined\":0}\n]\n");
}

TEST(the_table_says_what_it_covers_and_what_it_left_out) {
  const char *path = two_stacks(700);
  Run run = run_tracedig("heap", path, "--measure", "allocated-count", "--limit", "2");
  assert_contains(run.out, "app (10), libc.malloc, allocated-count, dump 1/1, top-down, 12 in all");
  assert_contains(run.out, "draw");
  assert_contains(run.out, "(1 more row;");
  assert_lacks(run_tracedig("heap", path, "--depth", "1").out, "draw");
}

TEST(folded_stacks_keep_one_stack_to_a_line) {
  const char *path = two_stacks(700), *base = two_stacks(100);
  assert_string_equal(run_tracedig("heap", path, "--folded").out,
                      "main;parse:?row 700\nmain;draw 300\n");
  assert_string_equal(run_tracedig("heap", path, "--folded", "--base", base, "--hide", "main").out,
                      "parse:?row 100 700\ndraw 300 300\n");
}

TEST(a_diff_leaves_out_what_did_not_change) {
  const char *path = two_stacks(100), *base = two_stacks(700);
  Run run = run_tracedig("heap", path, "--base", base);
  assert_contains(run.out, ", -600 B in all");
  assert_lacks(run.out, "draw");
  assert_contains(run_tracedig("heap", path, "--base", path).err, "Nothing changed");
}

TEST(pprof_has_the_filtered_stacks) {
  const char *out = temporary_path("heap.pb.gz");
  assert_int_equal(
      run_tracedig("heap", two_stacks(700), "--pprof", out, "--hide-stack", "draw").status, 0);
  char bytes[4096];
  gzFile file = gzopen(out, "rb");
  int length = gzread(file, bytes, sizeof bytes);
  gzclose(file);
  require(length > 0);
  Text profile = {bytes, (size_t)length};
  assert_true(text_contains(profile, TEXT("inuse_space")) &&
              text_contains(profile, TEXT("/src/parse.c")));
  assert_false(text_contains(profile, TEXT("draw")));
  assert_int_equal(
      run_tracedig("heap", two_stacks(700), "--pprof", temporary_path("no/such")).status, 1);
}

TEST(leaks_have_a_verdict) {
  Run run = run_tracedig("heap", built_file(leaky_server()), "--leaks", "--format", "csv",
                         "--limit", "1");
  assert_contains(run.out, "\n0,remember," BUILDER_MAPPING ",327680,327680,286720,40960,growing,");
}

TEST(wrong_flags_are_refused_with_the_reason) {
  const char *path = two_stacks(700);
  assert_int_equal(run_tracedig("heap", path, "--flat", "--bottom-up").status, 2);
  assert_int_equal(run_tracedig("heap", path, "--folded", "--depth", "2").status, 2);
  assert_int_equal(run_tracedig("heap", path, "--pprof", "-", "--bottom-up").status, 2);
  assert_int_equal(run_tracedig("heap", path, "--leaks", "--measure", "allocated").status, 2);
  assert_int_equal(run_tracedig(path, "--view", "heap", "--folded").status, 2);
  assert_int_equal(run_tracedig(path, "--view", "heap", "--flame", "--flat").status, 2);
  assert_int_equal(run_tracedig("heap", path, "--dump", "0").status, 2);
  assert_int_equal(run_tracedig("heap", path, "--dump", "1", "--since", "1").status, 2);
  assert_int_equal(run_tracedig("cpu", path, "--leaks").status, 2);
  Run run = run_tracedig("heap", path, "--dump", "2");
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "numbered 1 to 1");
  assert_contains(run_tracedig("heap", path, "--heap", "pool").err, "it has libc.malloc");
}

TEST(an_empty_profile_says_why) {
  Builder *b = builder_new();
  builder_trace_config(b, "android.heapprofd", NULL, NULL);
  const char *path = built_file(b);
  Run run = run_tracedig("heap", path, "--format", "json");
  assert_int_equal(run.status, 0);
  assert_string_equal(run.out, "[]\n");
  assert_contains(run.err, "no running process matched");
  assert_contains(run_tracedig("cpu", path).err, "needs the data source linux.perf");
  assert_contains(run_tracedig("heap", two_stacks(7), "--focus", "absent").err,
                  "passes the filters");

  b = builder_new();
  writer_int(builder_heap_samples(b, (BuilderHeapDump){.ts = 5, .pid = 10}, NULL, 0), 4, 1);
  assert_contains(run_tracedig("heap", built_file(b)).err, "was rejected");
}

TEST(a_profile_that_was_cut_short_says_so_and_keeps_its_bytes) {
  Builder *b = builder_new();
  writer_int(builder_heap_dump(b, 100, 10, {.stack = "main", .allocated = 8}), 7, 1);
  Run run = run_tracedig("heap", built_file(b), "--folded");
  assert_string_equal(run.out, "main 8\n");
  assert_contains(run.err, "cut short by a buffer overrun");

  b = builder_new();
  Writer *packet = builder_heap_dump(b, 100, 10, {.stack = "main", .allocated = 8});
  writer_end(packet);
  writer_int(packet, 6, 1);  // continued
  run = run_tracedig("heap", built_file(b), "--folded");
  assert_string_equal(run.out, "main 8\n");
  assert_contains(run.err, "Dump 1 of pid 10 is incomplete");
}

TEST(nameless_frames_show_their_address_and_build_id) {
  Builder *b = builder_new();
  builder_build_id(b, "/lib/libx.so", TEXT("\x12\xab"));
  builder_perf_sample(b, 100, 0, 10, "@/lib/libx.so#0x1a20");
  const char *path = built_file(b);
  Run run = run_tracedig("cpu", path, "--folded");
  assert_string_equal(run.out, "libx.so+0x1a20 1\n");
  assert_contains(run.err, "No symbols for libx.so (build id 12ab)");
  assert_contains(run_tracedig("cpu", path, "--missing-symbols", "--format", "csv").out,
                  "12ab,1,/lib/libx.so");
}

TEST(a_time_with_no_dump_says_so) {
  Run run = run_tracedig("heap", built_file(leaky_server()), "--from", "2500ms", "--to", "2600ms");
  assert_contains(run.err, "No heap dump lies in");
  assert_contains(run.out, "no dump, 2.500 s to 2.600 s");
}

TEST(streamed_samples_are_counted_by_thread_and_time) {
  Builder *b = builder_new_bare();
  builder_clock_snapshot(b, 0, 0, 0);
  Writer *out = raw_definitions(b, 0);
  raw_callstack(out, 7, 1, "ab");
  raw_callstack(out, 7, 2, "ac");
  for (int64_t tid = 11; tid <= 12; tid++) {
    out = writer_begin(builder_packet(b, NO_INT, RAW_SEQUENCE), 44);  // ThreadDescriptor
    writer_int(out, 1, 10);
    writer_int(out, 2, tid);
    writer_int(out, 6, tid == 11 ? 0 : 9000);
    out = writer_begin(builder_packet(b, NO_INT, RAW_SEQUENCE), 54);  // StreamingProfilePacket
    for (int64_t i = 0; i < 3; i++) {
      writer_int(out, 1, tid == 11 && i ? 1 : 2);
      writer_int(out, 2, 1000);
    }
  }
  const char *path = built_file(b);
  assert_string_equal(run_tracedig("cpu", path, "--folded").out, "a;c 4\na;b 2\n");
  assert_string_equal(run_tracedig("cpu", path, "--folded", "--thread", "12").out, "a;c 3\n");
  assert_contains(run_tracedig("cpu", path, "--process", "10", "--to", "5ms").out,
                  "pid 10, tid 11, samples");
}

RUN_TESTS(cmocka_unit_test(streamed_samples_are_counted_by_thread_and_time),
          cmocka_unit_test(a_time_with_no_dump_says_so),
          cmocka_unit_test(json_has_the_tree_depth_first),
          cmocka_unit_test(the_table_says_what_it_covers_and_what_it_left_out),
          cmocka_unit_test(folded_stacks_keep_one_stack_to_a_line),
          cmocka_unit_test(a_diff_leaves_out_what_did_not_change),
          cmocka_unit_test(pprof_has_the_filtered_stacks), cmocka_unit_test(leaks_have_a_verdict),
          cmocka_unit_test(wrong_flags_are_refused_with_the_reason),
          cmocka_unit_test(an_empty_profile_says_why),
          cmocka_unit_test(a_profile_that_was_cut_short_says_so_and_keeps_its_bytes),
          cmocka_unit_test(nameless_frames_show_their_address_and_build_id))
