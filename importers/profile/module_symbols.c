// Symbols that a symbolizer added to the trace, for addresses in one library each.
#include <profile.pb-c.h>

#include "importers/profile/profile.h"
#include "importers/trackers/stack_profile.h"

// A library is a path with a build id, wherever and however often it is mapped.
typedef struct {
  Map indexes;    // By pair_key(path, build id).
  VEC(Map) sets;  // For each library, the symbol sets by address.
} Libraries;

static uint64_t library_of(const Store *store, Id mapping) {
  return pair_key(stack_profile_mapping_name(store, mapping),
                  stack_profile_mapping_build_id(store, mapping));
}

static Id add_symbol_set(Store *store, const Profile__AddressSymbols *address) {
  Id set = stack_profile_symbol_rows(store);
  for (size_t i = 0; i < address->n_lines; i++) {
    const Profile__Line *line = address->lines[i];
    Text file = text_of_binary(line->source_file_name);
    stacks_add_symbol(store, set, store_intern(store, BYTES_FIELD(line, function_name)),
                      file.length ? store_intern(store, file) : NO_STRING,
                      file.length && line->has_line_number ? line->line_number : NO_INT);
  }
  return set;
}

static void add_module(Libraries *libraries, Store *store, const Profile__ModuleSymbols *module) {
  uint64_t library = pair_key(store_intern(store, text_of_binary(module->path)),
                              stacks_build_id(store, text_of_binary(module->build_id)));
  Id index = map_get_id(&libraries->indexes, library);
  if (index == NO_ID) {
    stat_count(store, STAT_stackprofile_invalid_mapping_id);
    return;
  }
  for (size_t i = 0; i < module->n_address_symbols; i++) {
    const Profile__AddressSymbols *address = module->address_symbols[i];
    if (address->n_lines)
      map_put(&libraries->sets.items[index], address->address, add_symbol_set(store, address));
  }
}

void module_symbols_apply(Importer *importer, const Text *messages, size_t count) {
  if (!count) return;
  Store *store = importer->store;
  Libraries libraries = {0};
  for (Id mapping = 0; mapping < stack_profile_mapping_rows(store); mapping++) {
    map_slot(&libraries.indexes, library_of(store, mapping), libraries.indexes.count);
  }
  vec_resize(&libraries.sets, libraries.indexes.count);
  for (size_t i = 0; i < count; i++) {
    const Profile__ModuleSymbols *module =
        importer_unpack(importer, &profile__module_symbols__descriptor, messages[i]);
    if (module) add_module(&libraries, store, module);
    arena_reset(&importer->scratch);
  }
  for (Id frame = 0; frame < stack_profile_frame_rows(store); frame++) {
    Id index = map_get_id(&libraries.indexes,
                          library_of(store, stack_profile_frame_mapping(store, frame)));
    Id set = map_get_id(&libraries.sets.items[index],
                        (uint64_t)stack_profile_frame_rel_pc(store, frame));
    if (set != NO_ID) stack_profile_frame_set_symbol_set_id(store, frame, set);
  }
  VEC_EACH (sets, &libraries.sets) map_free(sets);
  vec_free(&libraries.sets);
  map_free(&libraries.indexes);
}
