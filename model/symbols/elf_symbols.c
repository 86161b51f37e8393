#include "model/symbols/elf_symbols.h"

#ifdef TRACEDIG_LIBDW
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "model/symbols/elf_file.h"

struct ElfSymbols {
  Store *store;
  Map wanted;            // Build id to an index in `files`.
  VEC(ElfFile *) files;  // The most detailed one found for each build id, or NULL.
  Buffer text;
  DebugChain chain;
};

// Breakpad's form, which Chrome records: the first 16 bytes as a little-endian GUID, and an age.
static StringId breakpad_id(Store *store, Text hex) {
  static const uint8_t order[16] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
  char id[33];
  memset(id, '0', sizeof id);
  for (size_t i = 0; i < 32; i++) {
    size_t from = 2 * order[i / 2] + i % 2;
    if (from < hex.length)
      id[i] = (char)(hex.data[from] >= 'a' ? hex.data[from] - 32 : hex.data[from]);
  }
  return strings_find(&store->strings, (Text){id, sizeof id});
}

static void consider_file(ElfSymbols *symbols, const char *path) {
  ElfFile *file = elf_file_open(path);
  if (!file) return;
  buffer_truncate(&symbols->text, 0);
  elf_file_build_id(file, &symbols->text);
  Text hex = buffer_text(&symbols->text);
  Id index = map_get_id(&symbols->wanted, strings_find(&symbols->store->strings, hex));
  if (index == NO_ID && hex.length) {
    index = map_get_id(&symbols->wanted, breakpad_id(symbols->store, hex));
  }
  ElfFile **best = index == NO_ID ? NULL : &symbols->files.items[index];
  if (best && (!*best || elf_file_detail(file) > elf_file_detail(*best))) {
    elf_file_close(*best);
    *best = file;
  } else {
    elf_file_close(file);
  }
}

// Links are followed, so one folder may be reached by many paths.
static bool first_visit(StringPool *visited, const struct stat *status) {
  uint64_t identity[] = {status->st_dev, status->st_ino};
  StringId next = strings_count(visited);
  return strings_intern(visited, (Text){(const char *)identity, sizeof identity}) == next;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

// The errno that kept `directory` itself from being read, or 0.
static int search(ElfSymbols *symbols, const char *directory, Progress *progress) {
  FTS *walk = fts_open((char *[]){(char *)directory, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  if (!walk) return errno;
  StringPool visited;
  strings_init(&visited);
  int failure = 0;
  for (FTSENT *entry; !progress_cancelled(progress) && (entry = fts_read(walk));) {
    int kind = entry->fts_info;
    if (kind == FTS_F) consider_file(symbols, entry->fts_path);
    if (kind == FTS_D && !first_visit(&visited, entry->fts_statp)) fts_set(walk, entry, FTS_SKIP);
    if (entry->fts_level > 0) continue;
    if (kind == FTS_NS || kind == FTS_DNR) failure = entry->fts_errno;
    if (kind == FTS_SLNONE) failure = ENOENT;
  }
  strings_free(&visited);
  fts_close(walk);
  return failure;
}

ElfSymbols *elf_symbols_open(Store *store, const char *directory, Progress *progress,
                             Error *error) {
  ElfSymbols *symbols = NEW(ElfSymbols);
  symbols->store = store;
  for (Id mapping = 0; mapping < stack_profile_mapping_rows(store); mapping++) {
    StringId build_id = stack_profile_mapping_build_id(store, mapping);
    if (store_text(store, build_id).length)
      map_slot(&symbols->wanted, build_id, symbols->wanted.count);
  }
  vec_resize(&symbols->files, symbols->wanted.count);
  int failure = search(symbols, directory, progress);
  if (!failure) return symbols;
  error_set(error, "cannot read symbols from %s: %s", directory, strerror(failure));
  elf_symbols_close(symbols);
  return NULL;
}

void elf_symbols_close(ElfSymbols *symbols) {
  if (!symbols) return;
  VEC_EACH (file, &symbols->files) elf_file_close(*file);
  vec_free(&symbols->files);
  map_free(&symbols->wanted);
  buffer_free(&symbols->text);
  vec_free(&symbols->chain);
  free(symbols);
}

// Android 10's unwinder took too small a load bias for some files, and so too small an address.
static uint64_t file_address(const Store *store, const ElfFile *file, Id frame, Id mapping) {
  uint64_t offset = (uint64_t)stack_profile_mapping_exact_offset(store, mapping) -
                    (uint64_t)stack_profile_mapping_start_offset(store, mapping);
  int64_t bias = (int64_t)elf_file_load_bias(file, offset);
  int64_t shortfall = subtract_clamped(bias, stack_profile_mapping_load_bias(store, mapping));
  return (uint64_t)stack_profile_frame_rel_pc(store, frame) + (uint64_t)MAX(shortfall, 0);
}

static StringId intern_path(ElfSymbols *symbols, const DebugFunction *function) {
  if (!function->directory) return store_intern_string(symbols->store, function->file);
  buffer_truncate(&symbols->text, 0);
  buffer_format(&symbols->text, "%s/%s", function->directory, function->file);
  return store_intern(symbols->store, buffer_text(&symbols->text));
}

// A file without lines has nothing to add to a frame that has a name.
static bool improves_on(DebugChain *chain, const Location *recorded) {
  VEC_EACH (function, chain) {
    if (!function->name) return false;
  }
  return chain->count && (recorded->nameless || chain->items[0].file || chain->count > 1);
}

bool elf_symbols_resolve(ElfSymbols *symbols, Id frame, FrameChains *chains) {
  Store *store = symbols->store;
  Id mapping = stack_profile_frame_mapping(store, frame);
  Id index = map_get_id(&symbols->wanted, stack_profile_mapping_build_id(store, mapping));
  ElfFile *file = index == NO_ID ? NULL : symbols->files.items[index];
  if (!file) return false;
  elf_file_find(file, file_address(store, file, frame, mapping), &symbols->chain);
  const FrameChains *recorded = frame_chains(store);
  if (!improves_on(&symbols->chain, &recorded->locations.items[chain_start(recorded, frame)])) {
    return false;
  }
  VEC_EACH (function, &symbols->chain) {
    vec_push(&chains->locations,
             (Location){.name = intern_demangled(store, text_of(function->name)),
                        .mapping = stack_profile_mapping_name(store, mapping),
                        .file = intern_path(symbols, function),
                        .line = function->line,
                        .symbol = NO_ID});
  }
  return true;
}

#else

ElfSymbols *elf_symbols_open(Store *store, const char *directory, Progress *progress,
                             Error *error) {
  (void)store, (void)progress;
  error_set(error,
            "cannot read symbols from %s: this tracedig was built without libdw "
            "(build it with -DTRACEDIG_LIBDW=ON)",
            directory);
  return NULL;
}

bool elf_symbols_resolve(ElfSymbols *symbols, Id frame, FrameChains *chains) {
  (void)symbols, (void)frame, (void)chains;
  return false;
}

void elf_symbols_close(ElfSymbols *symbols) { (void)symbols; }

#endif
