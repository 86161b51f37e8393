// Zip and tar.
#include "importers/import.h"
#include "tests/support/inputs.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static const Packing packings[] = {PACK_ZIP, PACK_TAR};

static void assert_member(const char *path, const char *member, Id slices) {
  ImportOptions options = IMPORT_ALL;
  options.member = member;
  Store *store = store_new();
  Error error;
  bool loaded = import_file(store, path, options, NULL, &error);
  assert_int_equal(loaded ? slice_rows(store) : 0, slices);
  if (!loaded) assert_contains(error.message, "--member");
  store_free(store);
}

static void assert_listed(const char *path, const char *names) {
  PackedTraces traces = import_members(path, NULL);
  Buffer list = {0};
  VEC_EACH (trace, &traces) buffer_format(&list, "%s;", trace->name);
  assert_string_equal(buffer_string(&list), names);
  buffer_free(&list);
  packed_traces_free(&traces);
}

TEST(the_trace_is_found_among_a_bug_reports_files) {
  Buffer trace = slices_from(100, 500), app = {0};
  ADD_ARCHIVE(&app, PACK_ZIP, {"classes.dex", TEXT("dex\n035\0")});
  for (size_t i = 0; i < COUNT_OF(packings); i++) {
    Buffer file = {0}, zipped = {0};
    ADD_ARCHIVE(
        &file, packings[i], {"version.txt", TEXT("2.0")}, {"empty", TEXT("")},
        {"bugreport.txt", TEXT("== dumpstate: 2024\n/sys/kernel/sched_debug\n[ 1.5] cpus=8\n")},
        {"config.json", TEXT("{\"features\": [{\"name\": \"a\"}]}")},
        {"proto/window.proto", TEXT("\x0a\x02\x20\x01\x12\x00")}, {"app.apk", buffer_text(&app)},
        {"FS/data/misc/perfetto-traces/bugreport/systrace.pftrace", buffer_text(&trace)});
    assert_whole(buffer_text(&file), 500);
    add_gzip(&zipped, buffer_text(&file));
    assert_whole(buffer_text(&zipped), 500);
    buffer_free(&file);
    buffer_free(&zipped);
  }
  buffer_free(&trace);
  buffer_free(&app);
}

TEST(of_several_traces_one_is_chosen) {
  Buffer one = slices_from(100, 1), two = slices_from(100, 2), three = slices_from(100, 3),
         zipped = {0};
  add_zstd(&zipped, buffer_text(&three));
  for (size_t i = 0; i < COUNT_OF(packings); i++) {
    Buffer file = {0};
    ADD_ARCHIVE(&file, packings[i], {"./a/trace", buffer_text(&one)},
                {"b/trace", buffer_text(&two)}, {"notes", TEXT("none")},
                {"b/it's.zst", buffer_text(&zipped)});
    const char *path = temporary_file("several", buffer_text(&file));
    assert_refused(
        path, "holds 3 traces; choose one with --member NAME: a/trace, b/trace, 'b/it'\\''s.zst'");
    assert_listed(path, "a/trace;b/trace;b/it's.zst;");
    assert_member(path, "a/trace", 1);
    assert_member(path, "./b/trace", 2);
    assert_member(path, "it's.zst", 3);
    assert_member(path, "trace", 0);
    assert_member(path, "absent", 0);
    buffer_free(&file);
  }
  const char *plain = temporary_file("plain", buffer_text(&one));
  assert_listed(plain, "");
  assert_member(plain, "trace", 0);
  buffer_free(&one);
  buffer_free(&two);
  buffer_free(&three);
  buffer_free(&zipped);
}

TEST(an_archive_may_be_inside_another) {
  Buffer one = slices_from(100, 1), two = slices_from(100, 2), inner = {0}, outer = {0};
  ADD_ARCHIVE(&inner, PACK_TAR, {"one", buffer_text(&one)}, {"two", buffer_text(&two)});
  ADD_ARCHIVE(&outer, PACK_ZIP, {"notes", TEXT("none")}, {"in.tar", buffer_text(&inner)});
  const char *path = temporary_file("nested", buffer_text(&outer));
  assert_refused(path, "in.tar/one, in.tar/two");
  assert_listed(path, "in.tar/one;in.tar/two;");
  assert_member(path, "in.tar/two", 2);
  assert_member(path, "one", 1);
  buffer_free(&one);
  buffer_free(&two);
  buffer_free(&inner);
  buffer_free(&outer);
}

TEST(symbols_beside_a_trace_name_its_frames) {
  Builder *builder = builder_new();
  builder_heap_dump(builder, 100, 10, {.stack = "main;@/lib/libfoo.so#0x20", .allocated = 8});
  size_t length = builder_bytes(builder).length;
  builder_symbols(builder, "@/lib/libfoo.so#0x20", &(BuilderLine){"leak", "a.cc", 9}, 1);
  Text both = builder_bytes(builder), trace = {both.data, length},
       symbols = text_skip(both, length);
  Buffer zipped_trace = {0}, zipped_symbols = {0}, files[4] = {0};
  add_gzip(&zipped_trace, trace);
  add_gzip(&zipped_symbols, symbols);
  ADD_ARCHIVE(&files[0], PACK_TAR, {"symbols.pb", symbols}, {"trace.perfetto", trace});
  ADD_ARCHIVE(&files[1], PACK_ZIP, {"trace.gz", buffer_text(&zipped_trace)},
              {"symbols.gz", buffer_text(&zipped_symbols)});
  buffer_add(&files[2], both);
  add_zstd(&files[3], trace);
  buffer_add(&files[3], symbols);
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    Store *store = loaded_store(buffer_text(&files[i]));
    assert_loaded_cleanly(store);
    assert_sql(store, "SELECT name, line_number FROM stack_profile_symbol", "leak|9");
    store_free(store);
    buffer_free(&files[i]);
  }
  buffer_free(&zipped_trace);
  buffer_free(&zipped_symbols);
  builder_free(builder);
}

TEST(an_archive_with_no_trace_says_what_it_holds) {
  Buffer file = {0};
  ADD_ARCHIVE(&file, PACK_ZIP, {"notes", TEXT("none")}, {"perf.data", TEXT("PERFILE2")});
  assert_refused(temporary_file("other", buffer_text(&file)),
                 "holds no trace, only notes, perf.data");
  buffer_free(&file);
}

TEST(a_cut_archive_keeps_every_whole_line_or_says_that_it_is_cut) {
  Text lines =
      TEXT("<idle>-1 [0] 1.0: 0: B|1|a\n<idle>-1 [0] 2.0: 0: B|1|b\n<idle>-1 [0] 3.0: 0: B|1|c\n");
  Buffer file = {0};
  ADD_ARCHIVE(&file, PACK_TAR, {"a.json", TEXT("{\"a\": 1}")}, {"a.html", TEXT("<html></html>")},
              {"trace", lines});
  size_t start = (size_t)((char *)memmem(file.data, file.length, "<idle>", 6) - file.data);
  Store *store = loaded_store((Text){file.data, start + lines.length - 12});
  assert_int_equal(slice_rows(store), 2);
  assert_int_equal(stat_get(store, STAT_trace_truncated), 1);
  store_free(store);
  assert_refused(temporary_file("cut", (Text){file.data, start - 100}),
                 "is cut short, and what is left holds no trace, only a.json, a.html");
  buffer_free(&file);
}

RUN_TESTS(cmocka_unit_test(a_cut_archive_keeps_every_whole_line_or_says_that_it_is_cut),
          cmocka_unit_test(the_trace_is_found_among_a_bug_reports_files),
          cmocka_unit_test(of_several_traces_one_is_chosen),
          cmocka_unit_test(an_archive_may_be_inside_another),
          cmocka_unit_test(symbols_beside_a_trace_name_its_frames),
          cmocka_unit_test(an_archive_with_no_trace_says_what_it_holds))
