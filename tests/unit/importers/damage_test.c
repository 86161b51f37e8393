// Files that are cut short, corrupt, or changing.
#include <fcntl.h>
#include <unistd.h>

#include "importers/import.h"
#include "importers/input/layers.h"
#include "importers/wire/wire.h"
#include "tests/support/inputs.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static int64_t offset_of(const Store *store, Stat stat) {
  return stat_get_at(store, STAT_damage_offset, stat);
}

// Ten packets of one slice each; `starts` gets where each starts, and then the end.
static Buffer ten_packets(size_t starts[11]) {
  Buffer trace = {0};
  for (int64_t i = 0; i < 10; i++) {
    Buffer packet = slices_from(100 * (i + 1), 1);
    starts[i] = trace.length;
    buffer_add(&trace, buffer_text(&packet));
    buffer_free(&packet);
  }
  starts[10] = trace.length;
  return trace;
}

TEST(a_file_cut_at_any_byte_keeps_its_whole_packets_and_says_where) {
  size_t starts[11];
  Buffer trace = ten_packets(starts);
  for (size_t length = starts[1], whole = 1; length <= trace.length; length++) {
    whole += length == starts[whole + 1];
    Store *store = loaded_store((Text){trace.data, length});
    assert_int_equal(slice_rows(store), whole);
    // A packet's first bytes may be those of a shell's last line.
    if (length == starts[whole]) assert_loaded_cleanly(store);
    if (length > starts[whole] + 4)
      assert_int_equal(offset_of(store, STAT_trace_truncated), starts[whole]);
    store_free(store);
  }
  buffer_free(&trace);
}

static void add_zip(Buffer *out, Text bytes) { ADD_ARCHIVE(out, PACK_ZIP, {"trace", bytes}); }

static void add_tar(Buffer *out, Text bytes) { ADD_ARCHIVE(out, PACK_TAR, {"trace", bytes}); }

TEST(a_wrapped_file_cut_anywhere_loads_up_to_there) {
  enum { SLICES = 20000, CUTS = 7 };
  static Compressor *const wrappers[] = {add_gzip, add_zstd, add_zip, add_tar};
  Buffer plain = slices_from(100, SLICES);
  for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
    Buffer file = {0};
    wrappers[i](&file, buffer_text(&plain));
    for (size_t cut = 2; cut < CUTS; cut++) {
      size_t length = file.length * cut / CUTS;
      Store *store = loaded_store((Text){file.data, length});
      assert_int_equal(offset_of(store, STAT_trace_truncated), length);
      assert_in_range(slice_rows(store), SLICES * (cut - 1) / CUTS, SLICES * (cut + 1) / CUTS);
      assert_sql(store, "SELECT DISTINCT dur FROM slice", "5");
      store_free(store);
    }
    buffer_free(&file);
  }
  buffer_free(&plain);
}

TEST(any_value_in_a_packets_head_costs_that_packet_alone) {
  size_t starts[11];
  Buffer trace = ten_packets(starts);
  for (size_t at = starts[4]; at < starts[4] + 3; at++) {
    char sound = trace.data[at];
    for (int value = 0; value < 256; value++) {
      trace.data[at] = (char)value;
      Store *store = loaded_store(buffer_text(&trace));
      assert_sql(store, "SELECT group_concat(ts) FROM slice WHERE ts != 500",
                 "100,200,300,400,600,700,800,900,1000");
      int64_t offset =
          offset_of(store, STAT_trace_framing_damaged) + offset_of(store, STAT_malformed_packet);
      if (slice_rows(store) < 10 && at < starts[4] + 2)
        assert_in_range(offset, starts[4], 2 * starts[5]);
      store_free(store);
    }
    trace.data[at] = sound;
  }
  buffer_free(&trace);
}

TEST(reading_resumes_after_garbage_longer_than_a_window) {
  Buffer trace = slices_from(100, 400), after = slices_from(9000, 300), zipped = {0};
  size_t offset = trace.length;
  Random random = {1};
  buffer_add(&trace, TEXT("\x07"));
  while (trace.length < 5 << 20) buffer_add_byte(&trace, (char)random_next(&random));
  buffer_add(&trace, buffer_text(&after));
  add_gzip(&zipped, buffer_text(&trace));
  for (int i = 0; i < 2; i++) {
    Store *store = loaded_store(buffer_text(i ? &zipped : &trace));
    assert_int_equal(slice_rows(store), 700);
    assert_int_equal(stat_get(store, STAT_trace_framing_damaged), 1);
    assert_int_equal(offset_of(store, STAT_trace_framing_damaged), offset);
    store_free(store);
  }
  buffer_free(&trace);
  buffer_free(&after);
  buffer_free(&zipped);
}

TEST(a_recording_whose_start_is_lost_is_still_a_trace) {
  Writer trace = {0};
  buffer_add(&trace.bytes, TEXT("\x93\x07 the end of some packet \x01"));
  for (int i = 0; i < 3; i++) {
    writer_int(writer_begin(&trace, 1), 3, 9999);
    writer_int(&trace, 10, 1);
    writer_end(&trace);
  }
  Buffer after = slices_from(100, 2);
  buffer_add(&trace.bytes, buffer_text(&after));
  Store *store = loaded_store(writer_text(&trace));
  assert_int_equal(slice_rows(store), 2);
  assert_int_equal(stat_get(store, STAT_trace_framing_damaged), 1);
  store_free(store);
  writer_free(&trace);
  buffer_free(&after);
}

TEST(zeros_between_packets_are_a_hole) {
  for (size_t zeros = 1; zeros <= 2; zeros++) {
    Buffer trace = slices_from(100, 2), after = slices_from(300, 1);
    buffer_append(&trace, "\0\0", zeros);
    buffer_add(&trace, buffer_text(&after));
    Store *store = loaded_store(buffer_text(&trace));
    assert_sql(store, "SELECT group_concat(ts) FROM slice", "100,110,300");
    assert_int_equal(stat_get(store, STAT_trace_framing_damaged), 1);
    store_free(store);
    buffer_free(&trace);
    buffer_free(&after);
  }
}

TEST(a_wrong_gzip_checksum_is_counted) {
  Buffer plain = slices_from(100, 10), zipped = {0};
  add_gzip(&zipped, buffer_text(&plain));
  zipped.data[zipped.length - 6] ^= 1;
  Store *store = loaded_store(buffer_text(&zipped));
  assert_int_equal(stat_get(store, STAT_gzip_damaged), 1);
  assert_int_equal(slice_rows(store), 10);
  store_free(store);
  buffer_free(&plain);
  buffer_free(&zipped);
}

TEST(damaged_and_nested_compressed_packets_are_counted) {
  Buffer part = slices_from(100, 1), sound = slices_from(900, 1);
  Writer inner = {0}, trace = {0};
  add_compressed_packet(&inner, buffer_text(&part), add_zlib, 0);
  add_compressed_packet(&trace, writer_text(&inner), add_zlib, 0);
  add_compressed_packet(&trace, buffer_text(&part), add_zstd, 9);
  add_compressed_packet(&trace, buffer_text(&sound), add_zlib, 2);
  Store *store = loaded_store(writer_text(&trace));
  assert_sql(store, "SELECT ts FROM slice", "900");
  assert_int_equal(stat_get(store, STAT_compressed_packets_damaged), 2);
  assert_true(stat_get(store, STAT_malformed_packet) > 0);
  store_free(store);
  writer_free(&inner);
  writer_free(&trace);
  buffer_free(&part);
  buffer_free(&sound);
}

TEST(kernel_events_need_the_file_unchanged) {
  Buffer trace = slices_from(100, 20);
  const char *path = temporary_file("changing", buffer_text(&trace));
  Store *changed = store_new(), *deleted = store_new();
  Error error;
  assert_true(import_file(changed, path, IMPORT_ALL, NULL, &error));
  require(truncate(path, 10) == 0);
  assert_sql_fails(changed, "SELECT count(*) FROM ftrace_event", "has changed since it was opened");
  assert_sql(changed, "SELECT count(*) FROM slice", "20");

  path = temporary_file("deleted", buffer_text(&trace));
  assert_true(import_file(deleted, path, IMPORT_ALL, NULL, &error));
  unlink(path);
  assert_sql(deleted, "SELECT count(*) FROM ftrace_event", "40");
  store_free(changed);
  store_free(deleted);
  buffer_free(&trace);
}

TEST(a_file_that_is_still_being_written_is_read_as_it_was_found) {
  Buffer trace = slices_from(100, 300);
  size_t found = trace.length - 10;
  const char *path = temporary_file("growing", (Text){trace.data, found});
  Store *store = store_new();
  Error error;
  assert_true(import_file(store, path, IMPORT_ALL, NULL, &error));
  int file = open(path, O_WRONLY | O_APPEND);
  assert_int_equal(write(file, trace.data + found, 10), 10);
  close(file);
  assert_int_equal(stat_get(store, STAT_trace_truncated), 1);
  assert_sql(store, "SELECT count(*), (SELECT count(*) FROM ftrace_event) FROM slice", "200|400");
  store_free(store);
  buffer_free(&trace);
}

TEST(what_a_file_loses_while_it_is_read_is_zeros_and_then_a_failure) {
  Buffer trace = slices_from(100, 20000);
  const char *path = temporary_file("shrinking", buffer_text(&trace));
  Input input = {0};
  Error error;
  require(trace_file_open(&input.file, path, layer_check, NULL, &error));
  Feed *feed = feed_open(&input, WINDOWS_LASTING, NULL, &error);
  Text window = feed_next(feed, 0);
  require(truncate(path, 10) == 0);
  assert_int_equal(window.data[window.length - 1], 0);
  assert_false(feed_check(feed, &error));
  assert_contains(error.message, "has changed");
  feed_close(feed);
  input_close(&input);
  buffer_free(&trace);
}

TEST(damage_inside_a_sound_packet_has_an_offset) {
  enum { FTRACE_EVENTS = 1, TRACK_EVENT = 11 };
  const struct {
    uint32_t field;
    Text payload;
    Stat stat;
  } cases[] = {
      {FTRACE_EVENTS, TEXT("\x08\x00\x12\x02\x10\x01"), STAT_ftrace_bundle_tokenizer_errors},
      {FTRACE_EVENTS, TEXT("\x08\x00\x12\x08\x08\x7f\x10\x01\x22\x02\x0a\x7f"),
       STAT_ftrace_event_malformed},
      {FTRACE_EVENTS, TEXT("\x08\x00\x22\x03\x0a\x01\x7f"), STAT_compact_sched_has_parse_errors},
      {TRACK_EVENT, TEXT("\x48\x01\x0a\x7f"), STAT_malformed_packet},
  };
  for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
    bool compressed = i % 2;
    Writer trace = {.bytes = slices_from(100, 3)}, inner = {0}, *bad = compressed ? &inner : &trace;
    size_t start = trace.bytes.length;
    writer_int(writer_begin(bad, 1), 8, 500);
    writer_bytes(bad, cases[i / 2].field, cases[i / 2].payload);
    writer_end(bad);
    if (compressed) add_compressed_packet(&trace, writer_text(&inner), add_zlib, 0);
    Store *store = loaded_store(writer_text(&trace));
    assert_int_equal(stat_get(store, cases[i / 2].stat), 1);
    assert_in_range(offset_of(store, cases[i / 2].stat), start,
                    compressed ? start : trace.bytes.length);
    store_free(store);
    writer_free(&trace);
    writer_free(&inner);
  }
}

RUN_TESTS(cmocka_unit_test(damage_inside_a_sound_packet_has_an_offset),
          cmocka_unit_test(a_file_cut_at_any_byte_keeps_its_whole_packets_and_says_where),
          cmocka_unit_test(a_wrapped_file_cut_anywhere_loads_up_to_there),
          cmocka_unit_test(any_value_in_a_packets_head_costs_that_packet_alone),
          cmocka_unit_test(reading_resumes_after_garbage_longer_than_a_window),
          cmocka_unit_test(a_recording_whose_start_is_lost_is_still_a_trace),
          cmocka_unit_test(zeros_between_packets_are_a_hole),
          cmocka_unit_test(a_wrong_gzip_checksum_is_counted),
          cmocka_unit_test(damaged_and_nested_compressed_packets_are_counted),
          cmocka_unit_test(kernel_events_need_the_file_unchanged),
          cmocka_unit_test(a_file_that_is_still_being_written_is_read_as_it_was_found),
          cmocka_unit_test(what_a_file_loses_while_it_is_read_is_zeros_and_then_a_failure))
