#include "sql/analysis/callstack_frames.h"

#include "sql/base/demangle.h"

typedef struct {
  Store *store;
  FrameChains *chains;
  Map demangled;  // By the recorded name, which many frames share.
} Expansion;

void frame_chains_end_frame(FrameChains *chains) {
  if (!chains->starts.count) vec_push(&chains->starts, 0);
  for (size_t i = vec_last(&chains->starts); i < chains->locations.count; i++) {
    chains->locations.items[i].frame = (Id)chains->starts.count - 1;
    chains->locations.items[i].inlined = i + 1 < chains->locations.count;
  }
  vec_push(&chains->starts, (Id)chains->locations.count);
}

void frame_chains_free(FrameChains *chains) {
  vec_free(&chains->locations);
  vec_free(&chains->starts);
}

StringId intern_demangled(Store *store, Text symbol) {
  char *terminated = xformat("%.*s", TEXT_ARGS(symbol));
  char *readable = demangle(terminated);
  StringId name = store_intern(store, readable ? text_of(readable) : symbol);
  free(readable);
  free(terminated);
  return name;
}

static StringId readable_name(Expansion *expansion, StringId recorded) {
  Store *store = expansion->store;
  if (!recorded) return store_intern(store, TEXT("unknown"));
  uint64_t *name = map_slot(&expansion->demangled, recorded, NO_STRING);
  if (!*name) *name = intern_demangled(store, store_text(store, recorded));
  return (StringId)*name;
}

static void add_location(Expansion *expansion, Id frame, Id symbol) {
  const Store *store = expansion->store;
  Location location = {.symbol = symbol};
  StringId name = NO_STRING;
  if (symbol != NO_ID) {
    name = stack_profile_symbol_name(store, symbol);
    location.file = stack_profile_symbol_source_file(store, symbol);
    int64_t line = stack_profile_symbol_line_number(store, symbol);
    location.line = line == NO_INT ? 0 : (uint32_t)line;
  }
  if (!name) name = stack_profile_frame_deobfuscated_name(store, frame);
  if (!name) name = stack_profile_frame_name(store, frame);
  Id mapping = stack_profile_frame_mapping(store, frame);
  if (mapping != NO_ID) location.mapping = stack_profile_mapping_name(store, mapping);
  location.name = readable_name(expansion, name);
  location.nameless = !store_text(store, name).length;
  vec_push(&expansion->chains->locations, location);
}

static bool symbol_in_set(const Store *store, Id symbol, Id set) {
  return symbol < stack_profile_symbol_rows(store) &&
         stack_profile_symbol_symbol_set_id(store, symbol) == set;
}

static void *build_chains(Store *store) {
  Expansion expansion = {.store = store, .chains = NEW(FrameChains)};
  for (Id frame = 0; frame < stack_profile_frame_rows(store); frame++) {
    Id set = stack_profile_frame_symbol_set_id(store, frame);
    add_location(&expansion, frame, set);
    for (Id symbol = set + 1; set != NO_ID && symbol_in_set(store, symbol, set); symbol++) {
      add_location(&expansion, frame, symbol);
    }
    frame_chains_end_frame(expansion.chains);
  }
  map_free(&expansion.demangled);
  return expansion.chains;
}

static void free_chains(void *chains) {
  frame_chains_free(chains);
  free(chains);
}

const FrameChains *frame_chains(Store *store) {
  static const Derivation derivation = {build_chains, free_chains};
  return store_derive(store, &derivation);
}
