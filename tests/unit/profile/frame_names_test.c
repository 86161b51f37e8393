#include "sql/base/demangle.h"
#include "tests/support/profiles.h"
#include "tests/support/testing.h"

#define APK "@/data/app/~~x==/com.example-y==/base.apk"

static const BuilderLine inlined[] = {{"_ZN4Pool4growEm", "pool.cc", 88}, {"outer", "", 7}};

TEST(symbols_expand_a_frame_to_its_inlined_functions) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = "main;#0x40;malloc", .allocated = 8});
  builder_heap_dump(b, 100, 11, {.stack = "#0x40;@/other.so#0x40", .allocated = 9});
  builder_symbols(b, "#0x40", (BuilderLine[]){{"replaced", "a.c", 1}}, 1);
  builder_symbols(b, "#0x40", inlined, 2);
  Store *store = built_store(b);
  assert_allocations(store,
                     "100 main;outer;Pool::grow(unsigned long)(pool.cc:88);malloc 1 8\n"
                     "100 outer;Pool::grow(unsigned long)(pool.cc:88); 1 9\n");
  assert_loaded_cleanly(store);
  store_free(store);
}

TEST(symbols_may_come_before_the_profile) {
  Builder *b = builder_new();
  builder_symbols(b, "#0x40", (BuilderLine[]){{"early", "a.c", 1}}, 1);
  builder_heap_dump(b, 100, 10, {.stack = "#0x40", .allocated = 8});
  Store *store = built_store(b);
  assert_allocations(store, "100 early(a.c:1) 1 8\n");
  store_free(store);
}

TEST(symbols_of_another_build_are_not_used) {
  Builder *b = builder_new();
  builder_build_id(b, BUILDER_MAPPING, TEXT("\x01\xAB"));
  builder_heap_dump(b, 100, 10, {.stack = "f#0x40", .allocated = 8});
  builder_build_id(b, BUILDER_MAPPING, TEXT("\x01\xAC"));
  builder_symbols(b, "#0x40", inlined, 2);
  Store *store = built_store(b);
  assert_allocations(store, "100 f 1 8\n");
  assert_string_equal(store_string(store, stack_profile_mapping_build_id(store, 0)), "01ab");
  assert_problems(store, "stackprofile_invalid_mapping_id=1\n");
  store_free(store);
}

// Opens the mapping of the class `a` of com.example.
static Writer *obfuscated_class(Builder *builder) {
  Writer *out = writer_begin(builder_packet(builder, NO_INT, 0), 64);
  writer_string(out, 1, "com.example");
  writer_string(writer_begin(out, 3), 1, "a");
  writer_string(out, 2, "Cache");
  return out;
}

// A `first` line of 0 leaves out the lines.
static void method(Writer *out, const char *obfuscated, const char *name, int first, int source) {
  writer_string(writer_begin(out, 4), 1, obfuscated);
  writer_string(out, 2, name);
  writer_nonzero(out, 3, first);
  writer_nonzero(out, 4, first ? first + 2 : 0);
  writer_nonzero(out, 5, source);
  writer_end(out);
}

TEST(only_frames_of_the_package_are_deobfuscated) {
  Builder *b = builder_new();
  builder_package(b, "com.example", 10123, 1);
  builder_process_at(b, 1, 10, 1, 1010123, "com.example");
  builder_process_at(b, 1, 11, 1, 10124, "com.other");
  const char *stack =
      "a.b" APK
      ";a.b@/data/app/com.other-1/base.apk;a.b@/memfd:jit-cache;"
      "a.b@/[anon:dalvik-classes.dex extracted in memory from /data/app/com.example-1/base.apk];"
      "a.b@/vendor/app.jar";
  builder_heap_dump(b, 100, 10, {.stack = stack, .allocated = 8});
  builder_heap_dump(b, 100, 11, {.stack = "a.b@/vendor/app.jar", .allocated = 9});
  method(obfuscated_class(b), "b", "put", 0, 0);
  Store *store = built_store(b);
  assert_allocations(store, "100 Cache.put;a.b;Cache.put;Cache.put;Cache.put 1 8\n100 a.b 1 9\n");
  store_free(store);
}

TEST(an_ambiguous_name_lists_its_candidates) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = "a.b" APK, .allocated = 8});
  Writer *out = obfuscated_class(b);
  method(out, "b", "put", 1, 10);
  method(out, "b", "Base.get", 4, 20);
  method(out, "b", "put", 7, 30);
  Store *store = built_store(b);
  assert_allocations(store, "100 Base.get | Cache.put 1 8\n");
  store_free(store);
}

TEST(a_line_picks_the_methods_inlined_there) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = "a.b" APK ";a.c" APK, .allocated = 8});
  builder_symbols(b, "a.b" APK, (BuilderLine[]){{"a.b", "SourceFile", 5}}, 1);
  builder_symbols(b, "a.c" APK, (BuilderLine[]){{"a.c", "SourceFile", 9}}, 1);
  for (int repeat = 0; repeat < 2; repeat++) {
    Writer *out = obfuscated_class(b);
    method(out, "b", "other", 1, 10);
    method(out, "b", "Util.hash", 4, 2);
    method(out, "b", "put", 4, 30);
    method(out, "c", "get", 0, 0);
    method(out, "c", "peek", 0, 0);
  }
  Store *store = built_store(b);
  assert_allocations(store,
                     "100 Cache.put(:30);Util.hash(:2);Cache.get | Cache.peek(SourceFile:9) 1 8\n");
  assert_string_equal(store_string(store, stack_profile_frame_deobfuscated_name(store, 0)),
                      "Cache.put");
  Id set = stack_profile_frame_symbol_set_id(store, 0);
  assert_int_equal(stack_profile_symbol_inlined(store, set), 1);
  assert_int_equal(stack_profile_symbol_inlined(store, set + 1), 0);
  store_free(store);
}

TEST(cpp_and_rust_names_are_demangled) {
  static const char *const names[][2] = {
      {"_ZNSt6vectorIiSaIiEE9push_backERKi",
       "std::vector<int, std::allocator<int> >::push_back(int const&)"},
      {"_ZN5alloc7raw_vec11finish_grow17h0123456789abcdefE", "alloc::raw_vec::finish_grow"},
      {"_RNvNtCs1234_7mycrate5cache6insert", "mycrate::cache::insert"},
  };
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    char *name = demangle(names[i][0]);
    require(name);
    assert_string_equal(name, names[i][1]);
    free(name);
  }
  assert_null(demangle("main"));
  assert_null(demangle("i"));
}

RUN_TESTS(cmocka_unit_test(symbols_expand_a_frame_to_its_inlined_functions),
          cmocka_unit_test(symbols_may_come_before_the_profile),
          cmocka_unit_test(symbols_of_another_build_are_not_used),
          cmocka_unit_test(only_frames_of_the_package_are_deobfuscated),
          cmocka_unit_test(an_ambiguous_name_lists_its_candidates),
          cmocka_unit_test(a_line_picks_the_methods_inlined_there),
          cmocka_unit_test(cpp_and_rust_names_are_demangled))
