// The ELF file under test is this program, which is built with -g and a build id.
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/symbols/source.h"
#include "model/symbols/symbols.h"
#include "tests/support/profiles.h"
#include "tests/support/testing.h"

#define PROGRAM "/opt/bin/program"

typedef struct {
  uintptr_t load_address;
  Text build_id;
} Image;

static void read_notes(const char *at, const char *end, size_t alignment, Image *image) {
  while (at < end) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
    size_t header = (sizeof *note + note->n_namesz + alignment - 1) & ~(alignment - 1);
    if (note->n_type == NT_GNU_BUILD_ID) image->build_id = (Text){at + header, note->n_descsz};
    at += (header + note->n_descsz + alignment - 1) & ~(alignment - 1);
  }
}

static int read_image(struct dl_phdr_info *info, __attribute__((unused)) size_t size, void *out) {
  ((Image *)out)->load_address = info->dlpi_addr;
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const char *start = (const char *)(info->dlpi_addr + segment->p_vaddr);
    if (segment->p_type == PT_NOTE)
      read_notes(start, start + segment->p_memsz, segment->p_align, out);
  }
  return 1;  // The program itself comes first.
}

typedef struct {
  uintptr_t address;
  int inner_line, outer_line;
} CallSite;

__attribute__((noinline)) static void note_caller(CallSite *site, int line) {
  site->address = (uintptr_t)__builtin_return_address(0) - 1;
  site->inner_line = line;
}

__attribute__((always_inline)) static inline void inlined_function(CallSite *site, int line) {
  note_caller(site, __LINE__);
  site->outer_line = line;
}

void outer_function(CallSite *site);
__attribute__((noinline)) void outer_function(CallSite *site) { inlined_function(site, __LINE__); }

// One allocation, by `site` in this program, through a library and a JIT that nothing names.
static Store *profile_of(const CallSite *site, bool breakpad_id) {
  Image image = {0};
  dl_iterate_phdr(read_image, &image);
  require(image.build_id.length >= 16);
  const uint8_t *id = (const uint8_t *)image.build_id.data;
  Buffer guid = {0};
  buffer_format(&guid, "%02X%02X%02X%02X%02X%02X%02X%02X", id[3], id[2], id[1], id[0], id[5], id[4],
                id[7], id[6]);
  for (size_t i = 8; i < 16; i++) buffer_format(&guid, "%02X", id[i]);
  buffer_add_byte(&guid, '0');
  Builder *b = builder_new();
  builder_build_id(b, PROGRAM, breakpad_id ? buffer_text(&guid) : image.build_id);
  buffer_free(&guid);
  builder_build_id(b, "/lib/libx.so", TEXT("\xAB\xCD"));
  char *stack = xformat("main;@" PROGRAM "#0x%" PRIxPTR
                        ";@/lib/libx.so#0x1a20;@/lib/libx.so#0x30;@/[anon:jit]#0x4",
                        site->address - image.load_address);
  builder_heap_dump(b, 100, 10, {.stack = stack, .allocated = 8});
  free(stack);
  return built_store(b);
}

static char *stack_with(const Store *store, const Symbols *symbols) {
  Buffer stack = {0};
  describe_stack(&stack, store, &symbols->chains, heap_profile_allocation_callsite_id(store, 0));
  return buffer_take(&stack);
}

TEST(nameless_frames_show_their_library_and_offset) {
  CallSite site;
  outer_function(&site);
  Store *store = profile_of(&site, false);
  Error error;
  Symbols *symbols = symbols_load(store, NULL, NULL, &error);
  require(symbols);
  char *stack = stack_with(store, symbols);
  assert_contains(stack, "main;program+0x");
  assert_contains(stack, ";libx.so+0x1a20;libx.so+0x30;[anon:jit]+0x4");
  require(symbols->missing.count == 2);
  assert_string_equal(store_string(store, symbols->missing.items[0].build_id), "abcd");
  assert_int_equal(symbols->missing.items[0].frames, 2);
  assert_string_equal(store_string(store, symbols->missing.items[1].mapping), PROGRAM);
  free(stack);
  symbols_free(symbols);
  store_free(store);
}

TEST(what_a_symbolizer_did_not_know_is_not_shown) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = "#0x10;_Z1fv;#0x30", .allocated = 8});
  builder_symbols(b, "#0x10", (BuilderLine[]){{"_start", "??", 0}}, 1);
  builder_symbols(b, "_Z1fv", (BuilderLine[]){{"??", "f.cc", 3}}, 1);
  builder_symbols(b, "#0x30", (BuilderLine[]){{"??", "??", 0}}, 1);
  Store *store = built_store(b);
  Error error;
  Symbols *symbols = symbols_load(store, NULL, NULL, &error);
  require(symbols);
  char *stack = stack_with(store, symbols);
  assert_string_equal(stack, "_start;f()(f.cc:3);libapp.so+0x30");
  free(stack);
  symbols_free(symbols);
  store_free(store);
}

#ifdef TRACEDIG_LIBDW
// A copy of this program under another name, beside things that must not trouble the search.
static const char *symbol_folder(void) {
  const char *folder = temporary_path("symbols");
  assert_int_equal(mkdir(folder, 0700), 0);
  assert_int_equal(mkdir(temporary_path("symbols/deep"), 0700), 0);
  Buffer program = {0};
  assert_true(buffer_add_file(&program, "/proc/self/exe"));
  temporary_file("symbols/deep/anything.bin", buffer_text(&program));
  temporary_file("symbols/cut-short", (Text){program.data, 2000});
  temporary_file("symbols/notes.txt", TEXT("not an ELF file"));
  assert_int_equal(symlink("..", temporary_path("symbols/deep/loop")), 0);
  assert_int_equal(symlink("nowhere", temporary_path("symbols/broken")), 0);
  assert_int_equal(mkfifo(temporary_path("symbols/pipe"), 0600), 0);
  buffer_free(&program);
  return folder;
}

TEST(a_file_with_the_build_id_gives_functions_inlines_and_lines) {
  CallSite site;
  outer_function(&site);
  Store *store = profile_of(&site, false);
  Error error;
  Symbols *symbols = symbols_load(store, symbol_folder(), NULL, &error);
  require(symbols && symbols->resolved_frames == 1);
  const Location *chain = &symbols->chains.locations.items[chain_start(&symbols->chains, 1)];
  assert_int_equal(chain_length(&symbols->chains, 1), 2);
  assert_string_equal(store_string(store, chain[0].name), "inlined_function");
  assert_string_equal(store_string(store, chain[1].name), "outer_function");
  assert_int_equal(chain[0].line, site.inner_line);
  assert_int_equal(chain[1].line, site.outer_line);
  assert_true(chain[0].inlined && !chain[1].inlined);
  assert_string_equal(path_basename(store_string(store, chain[1].file)), path_basename(__FILE__));
  assert_int_equal(symbols->missing.count, 1);
  symbols_free(symbols);
  store_free(store);
}

TEST(a_breakpad_id_finds_the_file_too) {
  CallSite site;
  outer_function(&site);
  Store *store = profile_of(&site, true);
  Error error;
  Symbols *symbols = symbols_load(store, "/proc/self/exe", NULL, &error);
  require(symbols);
  assert_int_equal(symbols->resolved_frames, 1);
  symbols_free(symbols);
  store_free(store);
}
#endif

TEST(a_folder_that_cannot_be_used_is_named) {
  Store *store = built_store(builder_new());
  Error error;
  assert_null(symbols_load(store, "no/such/folder", NULL, &error));
  assert_contains(error.message, "cannot read symbols from no/such/folder: ");
  store_free(store);
}

static void assert_lines(const SourceLines *source, uint32_t first, const char *expected) {
  Buffer found = {0};
  VEC_EACH (line, &source->lines) buffer_format(&found, "%.*s|", TEXT_ARGS(*line));
  assert_string_equal(buffer_string(&found), expected);
  assert_int_equal(source->first_line, first);
  buffer_free(&found);
}

TEST(source_lines_are_found_by_the_tail_of_their_path) {
  const char *path = temporary_file("pool.cc", TEXT("\xEF\xBB\xBFone\r\ntwo\r\n\r\nfour"));
  SourceLines source = {0};
  assert_true(source_read(&source, path, NULL, 1, 1));
  assert_lines(&source, 1, "one|two|");
  assert_true(source_read(&source, "/build/src/pool.cc", temporary_path(""), 4, 2));
  assert_lines(&source, 2, "two||four|");
  assert_false(source_read(&source, path, NULL, 5, 2));
  assert_false(source_read(&source, "/build/src/pool.cc", NULL, 1, 2));
  assert_false(source_read(&source, "/dev/zero", NULL, 1, 2));
  source_free(&source);
}

RUN_TESTS(cmocka_unit_test(nameless_frames_show_their_library_and_offset),
          cmocka_unit_test(what_a_symbolizer_did_not_know_is_not_shown),
#ifdef TRACEDIG_LIBDW
          cmocka_unit_test(a_file_with_the_build_id_gives_functions_inlines_and_lines),
          cmocka_unit_test(a_breakpad_id_finds_the_file_too),
#endif
          cmocka_unit_test(a_folder_that_cannot_be_used_is_named),
          cmocka_unit_test(source_lines_are_found_by_the_tail_of_their_path))
