#include "model/android/android_lists.h"
#include "tests/support/android_traces.h"
#include "tests/support/json_values.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

TEST(dmabuf_lists_each_life_of_an_inode) {
  const char *path = built_file(dmabuf_story()), *json = json_of("dmabuf", path);
  assert_values(json, "inode", "5 7 8 9 7");
  assert_values(json, "pid", "null 200 200 400 100");
  assert_values(json, "ts", "null 1100000000 1200000000 1300000000 1600000000");
  assert_values(json, "freed_ts", "1500000000 1400000000 null null 1700000000");
  assert_values(json, "attribution", "\"unknown\" \"gralloc\" \"gralloc\" \"direct\" \"gralloc\"");
  const char *table = output_of(run_tracedig("dmabuf", path));
  assert_contains(
      table, "Peak 52.0 MiB at 0.300 s\n36.0 MiB at the end: 12.0 MiB attributed, 24.0 MiB from");
  assert_contains(table, "before");
  assert_contains(output_of(run_tracedig("dmabuf", path, "--from", "450ms", "--to", "550ms")),
                  "Peak 42.0 MiB at 0.450 s\n36.0 MiB at 0.550 s");
}

TEST(dmabuf_narrows_to_what_is_live) {
  const char *path = built_file(dmabuf_story());
  assert_values(json_of("dmabuf", path, "--live"), "inode", "8 9");
  assert_values(json_of("dmabuf", path, "--live", "--at", "200ms"), "inode", "5 7 8");
  assert_values(json_of("dmabuf", path, "--live", "--at", "400ms"), "inode", "5 8 9");
  assert_values(json_of("dmabuf", path, "--process", "cam", "--from", "450ms"), "inode", "8");
  assert_values(json_of("dmabuf", path, "--events", "--grep", "7"), "change",
                "10485760 -10485760 1048576 -1048576");
}

TEST(dmabuf_groups_by_process_and_size) {
  const char *path = built_file(dmabuf_story()), *json = json_of("dmabuf", path, "--by", "process");
  assert_values(json, "pid", "200 null 400 100");
  assert_values(json, "size", "20971520 6291456 2097152 1048576");
  assert_values(json, "never_freed", "1 0 1 0");
  json = json_of("dmabuf", path, "--by", "size", "--sort", "size", "--reverse");
  assert_values(json, "size", "1048576 2097152 6291456 10485760");
  assert_values(json, "count", "1 1 1 2");
}

TEST(each_android_list_puts_the_slowest_first) {
  const char *path = built_file(android_story()), *json = json_of("startups", path);
  assert_values(json, "dur", "500000000");
  assert_values(json, "longest_step", "\"bindApplication\"");
  assert_values(json_of("frames", path), "token", "12 13 11");
  assert_values(json_of("frames", path, "--janky"), "jank", "\"App Deadline Missed\"");
  json = json_of("binder", path);
  assert_values(json, "server_pid", "100 400");
  assert_contains(json, "\"IPackageManager::getInfo\"");
  json = json_of("locks", path);
  assert_values(json, "owner_tid", "202 100");
  assert_values(json, "lock", "\"Cache.flush\" \"thread list lock\"");
  assert_values(json, "running", "60000000 0");
  assert_values(json_of("locks", path, "--sort", "lock", "--reverse"), "owner_tid", "100 202");
}

TEST(a_binder_call_belongs_to_both_of_its_processes) {
  const char *path = built_file(android_story());
  assert_values(json_of("binder", path, "--process", "surfaceflinger"), "tid", "201");
  assert_values(json_of("binder", path, "--process", "cam", "--by", "process"), "count", "2");
  assert_values(json_of("binder", path, "--on-main"), "tid", "200");
}

TEST(every_rows_states_add_up_to_its_duration) {
  const ListSource *sources[] = {&startup_list, &frame_list, &binder_list, &lock_list};
  Store *store = built_store(android_story());
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    const ListKind *kind = sources[i]->kind;
    for (size_t by = 0; by <= kind->grouping_count; by++) {
      ListQuery query = {sources[i], EVERY_ROW, .grouping = by ? &kind->groupings[by - 1] : NULL};
      ListResult result = list_run(store, &query, NULL);
      assert_true(result.rows.count > 0);
      VEC_EACH (row, &result.rows) {
        StateTimes times = list_result_states(&result, *row);
        assert_int_equal(
            state_times_total(&times),
            listing_weight(result.listing, list_column(result.listing->kind, "dur"), *row));
      }
      list_result_free(&result);
    }
  }
  store_free(store);
}

TEST(wrong_flags_and_missing_data_are_named) {
  const char *path = built_file(android_story());
  Run run = run_tracedig("locks", path, "--sort", "colour");
  assert_int_equal(run.status, 2);
  assert_contains(run.err, "owner_tid");
  assert_int_equal(run_tracedig("dmabuf", path, "--events", "--live").status, 2);
  run = run_tracedig("dmabuf", path, "--format", "json");
  assert_int_equal(run.status, 0);
  assert_contains(run.err, "no buffers");
  assert_lacks(run.out, "{");
}

TEST(a_call_that_was_never_received_names_where_it_was_sent) {
  Builder *b = android_builder(0);
  builder_binder_send(b, 100, APP, SYSTEM_BINDER, false);
  builder_instant(b, 150, FLINGER, "last");
  const char *json = json_of("binder", built_file(b));
  assert_values(json, "dur", "-1");
  assert_values(json, "unknown", "50");
  assert_values(json, "server_pid", "100");
  assert_values(json, "server_tid", "null");
}

TEST(one_group_lists_its_rows) {
  const char *path = built_file(android_story());
  assert_values(json_of("binder", path, "--by", "server", "--in", "400"), "server_pid", "400");
  assert_values(json_of("startups", path, "--by", "type", "--in", "cold"), "pid", "200");
  assert_contains(run_tracedig("binder", path, "--by", "call", "--in", "400").err,
                  "no group '400'");
  assert_int_equal(run_tracedig("binder", path, "--in", "400").status, 2);
}

// Another run of the camera, with other pids, that leaks less and has a second app.
static const char *earlier_run(void) {
  Builder *b = builder_new();
  builder_process(b, 70, "com.example.cam");
  builder_process(b, 71, "com.example.maps");
  builder_dmabuf(b, MS(10), 70, 1, MIB(4));
  builder_dmabuf(b, MS(20), 71, 2, MIB(7));
  return built_file(b);
}

TEST(dmabuf_with_a_base_compares_groups_by_name) {
  const char *path = built_file(dmabuf_story()), *base = earlier_run();
  const char *json = json_of("dmabuf", path, "--base", base, "--live");
  assert_values(json, "process",
                "\"com.example.maps\" \"com.example.cam\" \"/system/bin/surfaceflinger\"");
  assert_values(json, "size", "-7340032 6291456 2097152");
  assert_values(json, "count", "-1 0 1");
  json = json_of("dmabuf", path, "--base", base, "--by", "size", "--live", "--limit", "2");
  assert_values(json, "size", "10485760 7340032");
  assert_values(json, "total", "10485760 -7340032");
}

TEST(a_buffer_names_its_slice_the_first_caller_and_who_freed_it) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 10, 90, APP_RENDER, 12, 80, SYSTEM_BINDER);
  builder_binder_call(b, 20, 60, SYSTEM_BINDER, 22, 50, FLINGER);
  builder_slice(b, 30, 30, FLINGER, "dequeueBuffer");
  add_gralloc_buffer(b, 40, FLINGER, 1, 8);
  builder_binder_received(b, 210, FLINGER, builder_binder_send(b, 200, APP_WORKER, FLINGER, true));
  builder_slice(b, 211, 30, FLINGER, "AIDL::cpp::IProducer::allocateBuffers::cppServer");
  add_gralloc_buffer(b, 220, FLINGER, 2, 8);
  builder_dmabuf(b, 300, SYSTEM_BINDER, 1, -8);
  const char *json = json_of("dmabuf", built_file(b));
  assert_values(json, "pid", "400 400");
  assert_contains(json, "\"slice\":\"dequeueBuffer\"");
  assert_values(json, "origin_tid", "201 202");
  assert_values(json, "freed_by_pid", "100 null");
}

RUN_TESTS(cmocka_unit_test(dmabuf_with_a_base_compares_groups_by_name),
          cmocka_unit_test(a_buffer_names_its_slice_the_first_caller_and_who_freed_it),
          cmocka_unit_test(one_group_lists_its_rows),
          cmocka_unit_test(a_call_that_was_never_received_names_where_it_was_sent),
          cmocka_unit_test(dmabuf_lists_each_life_of_an_inode),
          cmocka_unit_test(dmabuf_narrows_to_what_is_live),
          cmocka_unit_test(dmabuf_groups_by_process_and_size),
          cmocka_unit_test(each_android_list_puts_the_slowest_first),
          cmocka_unit_test(a_binder_call_belongs_to_both_of_its_processes),
          cmocka_unit_test(every_rows_states_add_up_to_its_duration),
          cmocka_unit_test(wrong_flags_and_missing_data_are_named))
