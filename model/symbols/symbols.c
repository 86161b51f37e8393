#include "model/symbols/symbols.h"

#include <inttypes.h>

#include "model/symbols/elf_symbols.h"

typedef struct {
  Store *store;
  Symbols *symbols;
  Map missing;  // pair_key(path, build id) to an index in symbols->missing.
} Loader;

static StringId address_name(Store *store, const Location *location) {
  const char *library = path_basename(store_string_or(store, location->mapping, ""));
  uint64_t address = (uint64_t)stack_profile_frame_rel_pc(store, location->frame);
  char *name = xformat("%s%s0x%" PRIx64, library, *library ? "+" : "", address);
  StringId id = store_intern_string(store, name);
  free(name);
  return id;
}

// Code in anonymous memory, such as a JIT's, has no file that could give it symbols.
static bool is_file(Text path) {
  return path.length && !text_starts_with(path, TEXT("/[")) &&
         !text_starts_with(path, TEXT("/memfd:")) &&
         !text_starts_with(path, TEXT("/anon_inode:")) && !text_starts_with(path, TEXT("/dev/"));
}

static void count_missing(Loader *loader, const Location *location) {
  Symbols *symbols = loader->symbols;
  Id mapping = stack_profile_frame_mapping(loader->store, location->frame);
  if (!is_file(store_text(loader->store, location->mapping))) return;
  StringId build_id = stack_profile_mapping_build_id(loader->store, mapping);
  size_t index =
      *map_slot(&loader->missing, pair_key(location->mapping, build_id), symbols->missing.count);
  if (index == symbols->missing.count) {
    vec_push(&symbols->missing, (MissingSymbols){location->mapping, build_id, 0});
  }
  symbols->missing.items[index].frames++;
}

// Symbolizers write this for a name or a file that they do not know.
static bool is_unknown(const Store *store, StringId string) {
  Text text = store_text(store, string);
  return !text.length || text_equal(text, TEXT("??"));
}

static void fill_gaps(Loader *loader, Location *location) {
  Store *store = loader->store;
  if (is_unknown(store, location->file)) location->file = NO_STRING;
  if (!location->nameless && !is_unknown(store, location->name)) return;
  StringId recorded = stack_profile_frame_name(store, location->frame);
  location->nameless = location->inlined || is_unknown(store, recorded);
  if (location->nameless) {
    location->name = address_name(store, location);
    count_missing(loader, location);
  } else {
    location->name = intern_demangled(store, store_text(store, recorded));
  }
}

static void copy_chain(Loader *loader, const FrameChains *recorded, Id frame) {
  for (Id i = 0; i < chain_length(recorded, frame); i++) {
    Location location = recorded->locations.items[chain_start(recorded, frame) + i];
    fill_gaps(loader, &location);
    vec_push(&loader->symbols->chains.locations, location);
  }
}

static int compare_missing(const void *left, const void *right) {
  const MissingSymbols *a = left, *b = right;
  if (a->frames != b->frames) return COMPARE(b->frames, a->frames);
  return COMPARE(pair_key(a->mapping, a->build_id), pair_key(b->mapping, b->build_id));
}

// False if cancelled. `files` may be NULL.
static bool expand_frames(Store *store, Symbols *symbols, ElfSymbols *files, Progress *progress) {
  const FrameChains *recorded = frame_chains(store);
  Loader loader = {.store = store, .symbols = symbols};
  Id frames = stack_profile_frame_rows(store), frame = 0;
  for (; frame < frames && !progress_cancelled(progress); frame++) {
    if (files && elf_symbols_resolve(files, frame, &symbols->chains)) {
      symbols->resolved_frames++;
    } else {
      copy_chain(&loader, recorded, frame);
    }
    frame_chains_end_frame(&symbols->chains);
    progress_report(progress, frame, frames);
  }
  map_free(&loader.missing);
  vec_sort(&symbols->missing, compare_missing);
  return frame == frames;
}

Symbols *symbols_load(Store *store, const char *directory, Progress *progress, Error *error) {
  ElfSymbols *files = directory ? elf_symbols_open(store, directory, progress, error) : NULL;
  if (directory && !files) return NULL;
  Symbols *symbols = NEW(Symbols);
  symbols->directory = directory ? xstrdup(directory) : NULL;
  bool finished = expand_frames(store, symbols, files, files ? progress : NULL);
  elf_symbols_close(files);
  if (finished) return symbols;
  error_set(error, "cancelled");
  symbols_free(symbols);
  return NULL;
}

void symbols_free(Symbols *symbols) {
  if (!symbols) return;
  frame_chains_free(&symbols->chains);
  vec_free(&symbols->missing);
  free(symbols->directory);
  free(symbols);
}
