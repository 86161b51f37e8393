#include "importers/track_event/arg_list.h"

void arg_list_free(ArgList *list) {
  vec_free(&list->args);
  map_free(&list->slice_array_ends);
  map_free(&list->paths);
  map_free(&list->array_ends);
  buffer_free(&list->text);
  json_scanner_free(&list->scanner);
}

void arg_list_keep_arrays(ArgList *list, Id slice) {
  MAP_EACH (end, &list->array_ends) {
    map_put(&list->slice_array_ends, pair_key(slice, (StringId)end->key), end->value);
  }
}

typedef enum { PART_NAME, PART_ESCAPED_NAME, PART_INDEX } PartKind;

static StringId extend(ArgList *list, StringId parent, PartKind kind, uint32_t part) {
  Text start = store_text(list->store, parent);
  Text name = kind == PART_INDEX ? TEXT("") : store_text(list->store, part);
  if (!parent || start.length + name.length > LONGEST_ARG_KEY) return NO_STRING;
  Buffer *text = &list->text;
  buffer_truncate(text, 0);
  buffer_add(text, start);
  if (kind == PART_INDEX) {
    buffer_format(text, "[%u]", part);
  } else {
    buffer_add_byte(text, '.');
    buffer_add(text, name);
  }
  for (size_t i = start.length + 1; kind == PART_ESCAPED_NAME && i < text->length; i++) {
    if (text->data[i] == '.' || text->data[i] == '[' || text->data[i] == ']') text->data[i] = '_';
  }
  return store_intern(list->store, buffer_text(text));
}

static StringId child_key(ArgList *list, StringId parent, PartKind kind, uint32_t part) {
  uint64_t key = pair_key(parent << 2 | kind, part);
  const uint64_t *known = map_find(&list->paths, key);
  if (known) return (StringId)*known;
  StringId child = extend(list, parent, kind, part);
  map_put(&list->paths, key, child);
  return child;
}

ArgPath arg_path_member(ArgList *list, ArgPath parent, StringId name, bool escape) {
  PartKind kind = escape ? PART_ESCAPED_NAME : PART_NAME;
  StringId key = child_key(list, parent.key, kind, name);
  if (parent.flat_key == parent.key) return arg_path(key);
  return (ArgPath){key, child_key(list, parent.flat_key, kind, name)};
}

ArgPath arg_path_element(ArgList *list, ArgPath parent) {
  uint64_t first = map_get(&list->slice_array_ends, pair_key(list->continued, parent.key), 0);
  uint32_t index = (uint32_t)(*map_slot(&list->array_ends, parent.key, first))++;
  return (ArgPath){child_key(list, parent.key, PART_INDEX, index), parent.flat_key};
}

void arg_list_put(ArgList *list, ArgPath path, Arg arg) {
  if (!path.key) {
    stat_count(list->store, STAT_track_event_argument_dropped);
    return;
  }
  arg.key = path.key;
  arg.flat_key = path.flat_key;
  vec_push(&list->args, arg);
}
