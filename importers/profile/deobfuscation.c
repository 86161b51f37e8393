// ProGuard and R8 mappings, which give Java frames their names back.
#include <profile.pb-c.h>

#include "importers/profile/packages.h"
#include "importers/profile/profile.h"
#include "importers/trackers/stack_profile.h"

typedef struct {
  StringId name;
  const Profile__ObfuscatedMember *member;
} Method;

// What one obfuscated name may stand for: overloads, and whatever was inlined into them.
typedef struct {
  VEC(Method) methods;
  StringId summary;  // Their distinct names; NO_STRING until it is needed.
} Candidates;

typedef struct {
  Store *store;
  Map indexes;  // By the obfuscated "class.method".
  VEC(Candidates) candidates;
  Buffer text;
} Names;

static Text qualified(Buffer *buffer, ProtobufCBinaryData type, ProtobufCBinaryData method) {
  buffer_truncate(buffer, 0);
  buffer_add(buffer, text_of_binary(type));
  buffer_add_byte(buffer, '.');
  buffer_add(buffer, text_of_binary(method));
  return buffer_text(buffer);
}

static void add_method(Names *names, const Profile__ObfuscatedClass *type,
                       const Profile__ObfuscatedMember *member) {
  Store *store = names->store;
  StringId obfuscated = strings_find(
      &store->strings, qualified(&names->text, type->obfuscated_name, member->obfuscated_name));
  if (!obfuscated) return;  // No frame has that name, as is so for most.
  Text name = text_of_binary(member->deobfuscated_name);
  if (!text_contains(name, TEXT(".")))
    name = qualified(&names->text, type->deobfuscated_name, member->deobfuscated_name);
  size_t index = *map_slot(&names->indexes, obfuscated, names->candidates.count);
  if (index == names->candidates.count) vec_push(&names->candidates, (Candidates){0});
  vec_push(&names->candidates.items[index].methods, (Method){store_intern(store, name), member});
}

static int compare_texts(const void *a, const void *b) {
  return text_compare(*(const Text *)a, *(const Text *)b);
}

static StringId summary(Names *names, Candidates *candidates) {
  if (candidates->summary) return candidates->summary;
  VEC(Text) sorted = {0};
  VEC_EACH (method, &candidates->methods) vec_push(&sorted, store_text(names->store, method->name));
  vec_sort(&sorted, compare_texts);
  buffer_truncate(&names->text, 0);
  for (size_t i = 0; i < sorted.count; i++) {
    if (i && text_equal(sorted.items[i], sorted.items[i - 1])) continue;
    if (i) buffer_add_string(&names->text, " | ");
    buffer_add(&names->text, sorted.items[i]);
  }
  vec_free(&sorted);
  return candidates->summary = store_intern(names->store, buffer_text(&names->text));
}

static bool holds_line(const Profile__ObfuscatedMember *member, int64_t line) {
  return line != NO_INT && member->has_obfuscated_line_start &&
         line >= member->obfuscated_line_start &&
         (!member->has_obfuscated_line_end || line <= member->obfuscated_line_end);
}

// Adds a symbol set of the methods inlined at `line`, and gives the outermost; NO_ID if none is.
static Id add_inline_chain(Store *store, Candidates *candidates, int64_t line) {
  Id set = stack_profile_symbol_rows(store), symbol = NO_ID;
  VEC_EACH (method, &candidates->methods) {
    const Profile__ObfuscatedMember *member = method->member;
    if (!holds_line(member, line)) continue;
    symbol = stacks_add_symbol(store, set, method->name, NO_STRING,
                               member->has_source_line_start ? member->source_line_start : NO_INT);
    stack_profile_symbol_set_inlined(store, symbol, true);
  }
  if (symbol != NO_ID) stack_profile_symbol_set_inlined(store, symbol, false);
  return symbol;
}

static void rename_frame(Names *names, Id frame, Candidates *candidates) {
  Store *store = names->store;
  Id old_set = stack_profile_frame_symbol_set_id(store, frame),
     set = stack_profile_symbol_rows(store);
  int64_t line = old_set == NO_ID ? NO_INT : stack_profile_symbol_line_number(store, old_set);
  Id outermost = add_inline_chain(store, candidates, line);
  StringId name =
      outermost == NO_ID ? summary(names, candidates) : stack_profile_symbol_name(store, outermost);
  stack_profile_frame_set_deobfuscated_name(store, frame, name);
  // A symbol's name is shown before the frame's, so it must not stay obfuscated.
  if (outermost == NO_ID && old_set != NO_ID &&
      stack_profile_symbol_name(store, old_set) == stack_profile_frame_name(store, frame)) {
    outermost =
        stacks_add_symbol(store, set, name, stack_profile_symbol_source_file(store, old_set), line);
  }
  if (outermost != NO_ID) stack_profile_frame_set_symbol_set_id(store, frame, set);
}

static void rename_frames(Names *names, Text package) {
  Store *store = names->store;
  bool *in_package = frames_of_package(store, package);
  for (Id frame = 0; frame < stack_profile_frame_rows(store); frame++) {
    Id index = map_get_id(&names->indexes, stack_profile_frame_name(store, frame));
    // Once renamed, a frame's line is no longer one that a mapping knows.
    if (index == NO_ID || !in_package[frame] || stack_profile_frame_deobfuscated_name(store, frame))
      continue;
    rename_frame(names, frame, &names->candidates.items[index]);
  }
  free(in_package);
}

void deobfuscation_apply(Importer *importer, Text message) {
  const Profile__DeobfuscationMapping *mapping =
      importer_unpack(importer, &profile__deobfuscation_mapping__descriptor, message);
  if (!mapping || !mapping->package_name.len) return;
  Names names = {.store = importer->store};
  for (size_t i = 0; i < mapping->n_obfuscated_classes; i++) {
    const Profile__ObfuscatedClass *type = mapping->obfuscated_classes[i];
    for (size_t j = 0; j < type->n_obfuscated_methods; j++)
      add_method(&names, type, type->obfuscated_methods[j]);
  }
  if (names.candidates.count) rename_frames(&names, text_of_binary(mapping->package_name));
  VEC_EACH (candidates, &names.candidates) vec_free(&candidates->methods);
  vec_free(&names.candidates);
  map_free(&names.indexes);
  buffer_free(&names.text);
}
