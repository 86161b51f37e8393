// Files, pipes, compression and damage.
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "importers/import.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define SYNC_PACKET \
  TEXT("\x0a\x13\xa2\x02\x10\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79")

enum { ZLIB_BITS = 15, GZIP_BITS = 31, LARGE = 150000 };

// `count` slices that last 5 ns each.
static Buffer slices_from(int64_t start, int count) {
  Builder *builder = builder_new_bare();
  for (int i = 0; i < count; i++) {
    builder_slice(builder, start + 10 * i, 5, 7, "a slice with a name of some length");
    if (i % 100 == 99) builder_flush(builder);
  }
  Buffer bytes = {0};
  buffer_add(&bytes, builder_bytes(builder));
  builder_free(builder);
  return bytes;
}

static void add_deflated(Buffer *out, Text bytes, int window_bits) {
  z_stream stream = {0};
  require(deflateInit2(&stream, 1, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  uInt room = (uInt)deflateBound(&stream, bytes.length);
  buffer_reserve(out, room);
  stream.next_in = (Bytef *)bytes.data;
  stream.avail_in = (uInt)bytes.length;
  stream.next_out = (Bytef *)out->data + out->length;
  stream.avail_out = room;
  require(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  buffer_truncate(out, out->length + stream.total_out);
  deflateEnd(&stream);
}

// A window of 0 bits stands for zstd.
static void add_compressed_packet(Writer *trace, Text packets, int window_bits, size_t cut) {
  Buffer blob = {0};
  if (window_bits) {
    add_deflated(&blob, packets, window_bits);
  } else {
    buffer_reserve(&blob, ZSTD_compressBound(packets.length));
    blob.length = ZSTD_compress(blob.data, blob.capacity, packets.data, packets.length, 1);
  }
  writer_bytes(writer_begin(trace, 1), window_bits ? 50 : 133,
               (Text){blob.data, blob.length - cut});
  writer_end(trace);
  buffer_free(&blob);
}

static Store *load(Text bytes) {
  Store *store = store_new();
  Error error;
  if (!import_bytes(store, bytes, NULL, &error)) fail_msg("%s", error.message);
  return store;
}

static void assert_whole(Text bytes, int count) {
  Store *store = load(bytes);
  assert_loaded_cleanly(store);
  char *rows = xformat("%d|%d|%d", count, count * 5, count * 2);
  assert_sql(store, "SELECT count(*), sum(dur), (SELECT count(*) FROM ftrace_event) FROM slice",
             rows);
  free(rows);
  store_free(store);
}

static void assert_refused(const char *path, const char *cause) {
  Store *store = store_new();
  Error error;
  assert_false(import_file(store, path, IMPORT_ALL, NULL, &error));
  assert_contains(error.message, path);
  assert_contains(error.message, cause);
  assert_lacks(error.message, "\n");
  store_free(store);
}

TEST(what_cannot_be_read_is_named) {
  assert_refused(temporary_path("absent"), "No such file");
  assert_refused(TRACEDIG_SOURCE_DIR, "is a directory");
  const struct {
    Text content;
    const char *cause;
  } cases[] = {
      {TEXT(""), "is empty"},
      {TEXT("{\"traceEvents\": []}"), "JSON"},
      {TEXT("\n[{\"ph\": \"X\"}]"), "JSON"},
      {TEXT("\xef\xbb\xbf\r\n{}"), "JSON"},
      {TEXT("# tracer: nop\n#\n"), "ftrace text"},
      {TEXT("\nTRACE:\nx\x9c\x01\x02"), "atrace output"},
      {TEXT("<!DOCTYPE html>"), "systrace report"},
      {TEXT("PK\x03\x04rest"), "zip archive"},
      {TEXT("packet { timestamp: 1 }\n"), "this is text"},
      {TEXT("cat: t: Permission denied\r\n"), "begins \"cat: t: Permission denied\""},
      {TEXT("\xff\xfe\r\0\n\0"), "PowerShell"},
      {TEXT("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
      {TEXT("\3757zXZ\0"), "xz file; unpack it"},
      {TEXT("\x7f"
            "ELF\x02\x01\x01"),
       "not a Perfetto trace"},
      {TEXT("\x0a\x04\x08\x01\x10\x02"), "not a Perfetto trace"},  // A pprof profile.
      {TEXT("\x0a\x7f\x40\x01"), "cut short"},
      {TEXT("\x1f\x8b\x08"), "gzip file is cut short"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_refused(temporary_file("refused", cases[i].content), cases[i].cause);
  }
  Buffer zipped = {0};
  add_deflated(&zipped, TEXT("[]"), GZIP_BITS);
  assert_refused(temporary_file("refused", buffer_text(&zipped)), "JSON");
  buffer_free(&zipped);
}

TEST(a_trace_that_starts_like_json_is_a_trace) {
  Writer trace = {0};
  char name['{' - 4] = {0};
  writer_bytes(writer_begin(writer_begin(&trace, 1), 2), 9, (Text){name, sizeof name});
  writer_end_all(&trace);
  assert_memory_equal(trace.bytes.data, "\n{", 2);
  store_free(load(writer_text(&trace)));
  writer_free(&trace);
}

TEST(packets_span_windows_and_gzip_members) {
  Buffer plain = slices_from(100, LARGE), zipped = {0};
  assert_true(plain.length > 6 << 20);
  assert_whole(buffer_text(&plain), LARGE);
  size_t split = plain.length / 3 + 1;
  add_deflated(&zipped, (Text){plain.data, split}, GZIP_BITS);
  add_deflated(&zipped, TEXT(""), GZIP_BITS);
  add_deflated(&zipped, text_skip(buffer_text(&plain), split), GZIP_BITS);
  buffer_add(&zipped, TEXT("\0\0\0\0"));
  assert_whole(buffer_text(&zipped), LARGE);
  buffer_free(&plain);
  buffer_free(&zipped);
}

TEST(a_packet_may_be_larger_than_a_window) {
  Buffer after = slices_from(100, 3), zipped = {0};
  Writer trace = {0};
  Text filler = {xcalloc(9, 1 << 20), 9 << 20};
  writer_bytes(writer_begin(&trace, 1), 900, filler);
  writer_end(&trace);
  buffer_add(&trace.bytes, buffer_text(&after));
  add_deflated(&zipped, writer_text(&trace), GZIP_BITS);
  assert_whole(writer_text(&trace), 3);
  assert_whole(buffer_text(&zipped), 3);
  free((void *)filler.data);
  writer_free(&trace);
  buffer_free(&after);
  buffer_free(&zipped);
}

TEST(a_file_cut_anywhere_keeps_its_whole_packets) {
  Buffer plain = slices_from(100, 1000), zipped = {0};
  add_deflated(&zipped, buffer_text(&plain), GZIP_BITS);
  const Buffer *files[] = {&plain, &zipped};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    Store *store = load((Text){files[i]->data, files[i]->length * 55 / 100});
    assert_int_equal(stat_get(store, STAT_trace_truncated), 1);
    assert_in_range(slice_rows(store), 400, 600);
    assert_sql(store, "SELECT DISTINCT dur FROM slice", "5");
    store_free(store);
  }
  buffer_free(&plain);
  buffer_free(&zipped);
}

// As it comes out of a shell, through some number of terminals.
static Buffer through_shell(Text before, Text trace, Text after, int terminals) {
  Buffer out = {0};
  const Text parts[] = {before, trace, after};
  for (size_t part = 0; part < COUNT_OF(parts); part++) {
    for (size_t i = 0; i < parts[part].length; i++) {
      if (parts[part].data[i] == '\n') buffer_append(&out, "\r\r", (size_t)terminals);
      buffer_add_byte(&out, parts[part].data[i]);
    }
  }
  return out;
}

TEST(what_a_shell_adds_is_taken_away) {
  enum { SLICES = 20000 };
  Buffer plain = slices_from(100, SLICES), zipped = {0};
  assert_true(plain.length > 1 << 20);
  buffer_add(&plain, TEXT("\x0a\x08\xa2\x38\x05\r\n\r\r\n"));  // A packet with returns of its own.
  add_deflated(&zipped, buffer_text(&plain), GZIP_BITS);
  const Text noises[][2] = {
      {TEXT(""), TEXT("\0")},
      {TEXT("* daemon started\n\n"), TEXT("\n")},
      {TEXT("\x1b[2m[1.5] Connected\x1b[0m\n"), TEXT("Wrote 9 bytes into stdout\n\0\0\0")}};
  for (size_t i = 0; i < COUNT_OF(noises) * 2; i++) {
    for (int terminals = 0; terminals <= 2; terminals++) {
      Buffer file = through_shell(noises[i / 2][0], buffer_text(i % 2 ? &zipped : &plain),
                                  noises[i / 2][1], terminals);
      assert_whole(buffer_text(&file), SLICES);
      buffer_free(&file);
    }
  }
  buffer_free(&plain);
  buffer_free(&zipped);
}

TEST(plain_packets_may_follow_a_gzipped_trace) {
  Buffer first = slices_from(100, 2), second = slices_from(300, 3), file = {0};
  add_deflated(&file, buffer_text(&first), GZIP_BITS);
  buffer_add(&file, buffer_text(&second));
  assert_whole(buffer_text(&file), 5);
  buffer_free(&first);
  buffer_free(&second);
  buffer_free(&file);
}

TEST(zeros_between_packets_are_a_hole) {
  for (size_t zeros = 1; zeros <= 2; zeros++) {
    Buffer trace = slices_from(100, 2), after = slices_from(300, 1);
    buffer_append(&trace, "\0\0", zeros);
    buffer_add(&trace, buffer_text(&after));
    Store *store = load(buffer_text(&trace));
    assert_sql(store, "SELECT group_concat(ts) FROM slice", "100,110,300");
    assert_int_equal(stat_get(store, STAT_trace_framing_damaged), 1);
    store_free(store);
    buffer_free(&trace);
    buffer_free(&after);
  }
}

TEST(a_compression_bomb_is_refused) {
  enum { PACKET_SIZE = 4 << 20, PACKETS = 100 };
  Writer packet = {0}, compressed = {0};
  Text filler = {xcalloc(PACKET_SIZE, 1), PACKET_SIZE};
  writer_bytes(writer_begin(&packet, 1), 900, filler);
  writer_end(&packet);
  add_compressed_packet(&compressed, writer_text(&packet), 0, 0);
  Buffer member = {0};
  add_deflated(&member, writer_text(&packet), GZIP_BITS);
  const Text units[] = {writer_text(&compressed), buffer_text(&member)};
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    Buffer bomb = {0};
    for (size_t copy = 0; copy < PACKETS * (i + 1); copy++) buffer_add(&bomb, units[i]);
    assert_refused(temporary_file("bomb", buffer_text(&bomb)), "unpacks to more than 256 MiB");
    buffer_free(&bomb);
  }
  free((void *)filler.data);
  writer_free(&packet);
  writer_free(&compressed);
  buffer_free(&member);
}

TEST(a_wrong_gzip_checksum_is_counted) {
  Buffer plain = slices_from(100, 10), zipped = {0};
  add_deflated(&zipped, buffer_text(&plain), GZIP_BITS);
  zipped.data[zipped.length - 6] ^= 1;
  Store *store = load(buffer_text(&zipped));
  assert_int_equal(stat_get(store, STAT_gzip_damaged), 1);
  assert_int_equal(slice_rows(store), 10);
  store_free(store);
  buffer_free(&plain);
  buffer_free(&zipped);
}

TEST(reading_resumes_after_damage) {
  Buffer trace = slices_from(100, 2), lost = slices_from(200, 5), after = slices_from(300, 3);
  buffer_add(&trace, TEXT("\x0a\x02\x40\x80"));  // A packet whose last field is unfinished.
  buffer_add(&trace, TEXT("\x10\x05"));          // Another field of Trace.
  buffer_add(&trace, TEXT("\x07\x07"));
  buffer_add(&trace, buffer_text(&lost));
  buffer_add(&trace, SYNC_PACKET);
  buffer_add(&trace, buffer_text(&after));
  Store *store = load(buffer_text(&trace));
  assert_sql(store, "SELECT group_concat(ts) FROM slice", "100,110,300,310,320");
  assert_sql(store, "SELECT name, value FROM stats WHERE value ORDER BY name",
             "malformed_packet|1\ntrace_framing_damaged|1");
  store_free(store);
  buffer_free(&trace);
  buffer_free(&lost);
  buffer_free(&after);
}

TEST(compressed_packets_are_read_in_place) {
  static const int codecs[] = {ZLIB_BITS, 0, GZIP_BITS, 0, 0, 0, ZLIB_BITS};
  Writer trace = {0};
  for (size_t i = 0; i < COUNT_OF(codecs); i++) {
    Buffer part = slices_from(100000 * (int64_t)(COUNT_OF(codecs) - i), 2000);
    add_compressed_packet(&trace, buffer_text(&part), codecs[i], 0);
    buffer_free(&part);
  }
  assert_whole(writer_text(&trace), 2000 * COUNT_OF(codecs));
  writer_free(&trace);
}

TEST(damaged_and_nested_compressed_packets_are_counted) {
  Buffer part = slices_from(100, 1), sound = slices_from(900, 1);
  Writer inner = {0}, trace = {0};
  add_compressed_packet(&inner, buffer_text(&part), ZLIB_BITS, 0);
  add_compressed_packet(&trace, writer_text(&inner), ZLIB_BITS, 0);
  add_compressed_packet(&trace, buffer_text(&part), 0, 9);
  add_compressed_packet(&trace, buffer_text(&sound), ZLIB_BITS, 2);
  Store *store = load(writer_text(&trace));
  assert_sql(store, "SELECT ts FROM slice", "900");
  assert_int_equal(stat_get(store, STAT_compressed_packets_damaged), 2);
  assert_true(stat_get(store, STAT_malformed_packet) > 0);
  store_free(store);
  writer_free(&inner);
  writer_free(&trace);
  buffer_free(&part);
  buffer_free(&sound);
}

TEST(standard_input_may_be_a_pipe) {
  Buffer trace = slices_from(100, 20);
  int ends[2], saved = dup(STDIN_FILENO);
  require(pipe(ends) == 0);
  assert_int_equal(write(ends[1], trace.data, trace.length), trace.length);
  close(ends[1]);
  dup2(ends[0], STDIN_FILENO);
  Store *store = store_new();
  Error error;
  assert_true(import_file(store, "-", IMPORT_ALL, NULL, &error));
  dup2(saved, STDIN_FILENO);
  close(saved);
  close(ends[0]);
  assert_sql(store, "SELECT count(*) FROM ftrace_event", "40");
  store_free(store);
  buffer_free(&trace);
}

TEST(a_cancelled_import_stops_even_at_a_silent_pipe) {
  Buffer trace = slices_from(100, 20);
  const char *fifo = temporary_path("fifo");
  require(mkfifo(fifo, 0600) == 0);
  const char *paths[] = {temporary_file("cancelled", buffer_text(&trace)), fifo};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Progress progress = {.cancelled = true};
    Store *store = store_new();
    Error error;
    assert_false(import_file(store, paths[i], IMPORT_ALL, &progress, &error));
    assert_contains(error.message, "cancelled");
    store_free(store);
  }
  buffer_free(&trace);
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

RUN_TESTS(cmocka_unit_test(what_cannot_be_read_is_named),
          cmocka_unit_test(a_trace_that_starts_like_json_is_a_trace),
          cmocka_unit_test(packets_span_windows_and_gzip_members),
          cmocka_unit_test(a_packet_may_be_larger_than_a_window),
          cmocka_unit_test(a_file_cut_anywhere_keeps_its_whole_packets),
          cmocka_unit_test(what_a_shell_adds_is_taken_away),
          cmocka_unit_test(plain_packets_may_follow_a_gzipped_trace),
          cmocka_unit_test(zeros_between_packets_are_a_hole),
          cmocka_unit_test(a_compression_bomb_is_refused),
          cmocka_unit_test(a_wrong_gzip_checksum_is_counted),
          cmocka_unit_test(reading_resumes_after_damage),
          cmocka_unit_test(compressed_packets_are_read_in_place),
          cmocka_unit_test(damaged_and_nested_compressed_packets_are_counted),
          cmocka_unit_test(standard_input_may_be_a_pipe),
          cmocka_unit_test(a_cancelled_import_stops_even_at_a_silent_pipe),
          cmocka_unit_test(kernel_events_need_the_file_unchanged))
