// Files, pipes and compression.
#include <iconv.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "importers/import.h"
#include "tests/support/inputs.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { LARGE = 150000 };

TEST(what_cannot_be_read_is_named) {
  assert_refused(temporary_path("absent"), "No such file");
  assert_refused(TRACEDIG_SOURCE_DIR, "is a directory");
  const struct {
    Text content;
    const char *cause;
  } cases[] = {
      {TEXT(""), "is empty"},
      {TEXT("\nTRACE:\nx\x9c"), "compressed atrace output is cut short"},
      {TEXT("PK\x03\x04rest"), "cut short at its start"},
      {TEXT("PERFILE2\x68\0"), "perf.data file, which is not read; convert it"},
      {TEXT("JAVA PROFILE 1.0.3\0"), "HPROF heap dump, which is not read; convert it"},
      {TEXT("\x17\x08\x44tracing6\0"), "trace-cmd report -t -i FILE"},
      {TEXT("\x10\x00\x04\x46\x78\x54\x16\x00"), "Fuchsia trace; convert it"},
      {TEXT("\x28\xb5\x2f\xfd\x04"), "zstd file is cut short"},
      {TEXT("packet { timestamp: 1 }\n"), "this is text"},
      {TEXT("cat: t: Permission denied\r\n"), "begins \"cat: t: Permission denied\""},
      {TEXT("\xff\xfe\r\0\n\0\x02\0\x40\0"), "PowerShell"},
      {TEXT("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
      {TEXT("\3757zXZ\0"), "xz file; unpack it"},
      {TEXT("\x7f"
            "ELF\x02\x01\x01"),
       "a program or library"},
      {TEXT("\x0a\x04\x08\x01\x10\x02"), "not a Perfetto trace"},  // A pprof profile.
      {TEXT("\x0a\x7f\x40\x01"), "cut short"},
      {TEXT("\x1f\x8b\x08"), "gzip file is cut short"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_refused(temporary_file("refused", cases[i].content), cases[i].cause);
  }
  Buffer zipped = {0};
  add_gzip(&zipped, TEXT("PERFILE2"));
  assert_refused(temporary_file("refused", buffer_text(&zipped)), "perf.data");
  buffer_free(&zipped);
}

TEST(a_trace_that_starts_like_json_is_a_trace) {
  Writer trace = {0};
  char name['{' - 4] = {0};
  writer_bytes(writer_begin(writer_begin(&trace, 1), 2), 9, (Text){name, sizeof name});
  writer_end_all(&trace);
  assert_memory_equal(trace.bytes.data, "\n{", 2);
  store_free(loaded_store(writer_text(&trace)));
  writer_free(&trace);
}

TEST(packets_span_windows_and_gzip_members) {
  Buffer plain = slices_from(100, LARGE), zipped = {0};
  assert_true(plain.length > 6 << 20);
  assert_whole(buffer_text(&plain), LARGE);
  size_t split = plain.length / 3 + 1;
  add_gzip(&zipped, (Text){plain.data, split});
  add_gzip(&zipped, TEXT(""));
  add_gzip(&zipped, text_skip(buffer_text(&plain), split));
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
  add_gzip(&zipped, writer_text(&trace));
  assert_whole(writer_text(&trace), 3);
  assert_whole(buffer_text(&zipped), 3);
  free((void *)filler.data);
  writer_free(&trace);
  buffer_free(&after);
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
  add_gzip(&zipped, buffer_text(&plain));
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
  add_gzip(&file, buffer_text(&first));
  buffer_add(&file, buffer_text(&second));
  assert_whole(buffer_text(&file), 5);
  buffer_free(&first);
  buffer_free(&second);
  buffer_free(&file);
}

TEST(compressed_packets_are_read_in_place) {
  static Compressor *const codecs[] = {add_zlib, add_zstd, add_gzip, add_zstd,
                                       add_zstd, add_zstd, add_zlib};
  Writer trace = {0};
  for (size_t i = 0; i < COUNT_OF(codecs); i++) {
    Buffer part = slices_from(100000 * (int64_t)(COUNT_OF(codecs) - i), 2000);
    add_compressed_packet(&trace, buffer_text(&part), codecs[i], 0);
    buffer_free(&part);
  }
  assert_whole(writer_text(&trace), 2000 * COUNT_OF(codecs));
  writer_free(&trace);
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

TEST(an_endless_pipe_of_something_else_is_refused) {
  FILE *endless = popen("yes", "r");  // NOLINT(cert-env33-c): the command is fixed.
  require(endless);
  char *path = xformat("/dev/fd/%d", fileno(endless));
  assert_refused(path, "it begins \"y\"");
  free(path);
  pclose(endless);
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

TEST(zstd_frames_and_gzip_members_may_be_mixed) {
  Buffer plain = slices_from(100, LARGE), file = {0};
  size_t third = plain.length / 3;
  buffer_add(&file, TEXT("\x50\x2a\x4d\x18\x02\0\0\0no"));  // A skippable frame.
  add_zstd(&file, (Text){plain.data, third});
  add_zstd(&file, (Text){plain.data + third, third});
  add_gzip(&file, text_skip(buffer_text(&plain), 2 * third));
  assert_whole(buffer_text(&file), LARGE);
  buffer_free(&plain);
  buffer_free(&file);
}

static void add_utf16(Buffer *out, Text text, bool big_endian) {
  iconv_t converter = iconv_open(big_endian ? "UTF-16BE" : "UTF-16LE", "UTF-8");
  buffer_add(out, big_endian ? TEXT("\xfe\xff") : TEXT("\xff\xfe"));
  size_t room = text.length * 2;
  buffer_reserve(out, room);
  char *from = (char *)text.data, *to = out->data + out->length;
  assert_int_equal(iconv(converter, &from, &text.length, &to, &room), 0);
  buffer_truncate(out, (size_t)(to - out->data));
  iconv_close(converter);
}

TEST(text_may_be_saved_in_any_usual_way) {
#define FIRST \
  "# tracer: nop\n a-7 [000] .... 1.000001: tracing_mark_write: B|7|\xc3\xa9\xf0\x9f\x98\x80\n"
#define SECOND " a-7 [000] .... 1.000003: tracing_mark_write: E|7\n"
  Buffer marked = {0}, atrace = {0}, files[7] = {0};
  buffer_add(&marked, TEXT("\xef\xbb\xbf" FIRST SECOND));
  buffer_add(&atrace, TEXT("capturing trace... done\nTRACE:\n"));
  add_zlib(&atrace, TEXT(FIRST));
  buffer_add(&atrace, TEXT("\xff noise\nTRACE:\n"));
  add_zlib(&atrace, TEXT(SECOND));
  buffer_add(&atrace, TEXT("\x01\x02"));
  buffer_add(&files[0], buffer_text(&marked));
  add_zstd(&files[1], buffer_text(&marked));
  add_utf16(&files[2], TEXT(FIRST SECOND), false);
  add_utf16(&files[3], TEXT(FIRST SECOND), true);
  buffer_add(&files[4], buffer_text(&atrace));
  add_gzip(&files[5], buffer_text(&atrace));
  files[6] = through_shell(TEXT(""), buffer_text(&atrace), TEXT(""), 1);
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    Store *store = loaded_store(buffer_text(&files[i]));
    assert_loaded_cleanly(store);
    assert_sql(store, "SELECT name, dur FROM slice", "\xc3\xa9\xf0\x9f\x98\x80|2000");
    store_free(store);
    buffer_free(&files[i]);
  }
  buffer_free(&marked);
  buffer_free(&atrace);
}

// Where a stream ends within the decoder's look-ahead depends on its length.
TEST(no_capture_of_atrace_is_skipped) {
  enum { CAPTURES = 64 };
  Buffer file = {0}, text = {0};
  for (int i = 0; i < CAPTURES; i++, buffer_truncate(&text, 0)) {
    buffer_format(&text, "# tracer: nop\n a-7 [000] .... 1.%06d: tracing_mark_write: I|7|", i);
    for (int word = 0; word <= i * 9; word++) buffer_add_int(&text, (int64_t)word * word * i);
    buffer_add_byte(&text, '\n');
    if (i % 4 != 3) buffer_add(&file, TEXT("TRACE:\n"));
    add_zlib(&file, buffer_text(&text));
  }
  Store *store = loaded_store(buffer_text(&file));
  assert_int_equal(slice_rows(store), CAPTURES);
  store_free(store);
  buffer_free(&file);
  buffer_free(&text);
}

TEST(compressed_atrace_may_follow_any_line_end) {
  Buffer file = {0};
  buffer_add_string(&file, "TRACE:\r\n");
  add_zlib(&file, TEXT(" a-1 [0] 1.0: 0: B|1|a\n"));
  buffer_add_string(&file, "TRACE:\n\n");
  add_zlib(&file, TEXT(" a-1 [0] 2.0: 0: B|1|b\n"));
  Store *store = loaded_store(buffer_text(&file));
  assert_int_equal(slice_rows(store), 2);
  assert_loaded_cleanly(store);
  store_free(store);
  buffer_free(&file);
}

RUN_TESTS(cmocka_unit_test(compressed_atrace_may_follow_any_line_end),
          cmocka_unit_test(no_capture_of_atrace_is_skipped),
          cmocka_unit_test(what_cannot_be_read_is_named),
          cmocka_unit_test(a_trace_that_starts_like_json_is_a_trace),
          cmocka_unit_test(packets_span_windows_and_gzip_members),
          cmocka_unit_test(a_packet_may_be_larger_than_a_window),
          cmocka_unit_test(what_a_shell_adds_is_taken_away),
          cmocka_unit_test(plain_packets_may_follow_a_gzipped_trace),
          cmocka_unit_test(compressed_packets_are_read_in_place),
          cmocka_unit_test(standard_input_may_be_a_pipe),
          cmocka_unit_test(an_endless_pipe_of_something_else_is_refused),
          cmocka_unit_test(a_cancelled_import_stops_even_at_a_silent_pipe),
          cmocka_unit_test(zstd_frames_and_gzip_members_may_be_mixed),
          cmocka_unit_test(text_may_be_saved_in_any_usual_way))
