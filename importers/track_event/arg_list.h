// Gathers the arguments of one event, flattening nested values into keys such as `debug.a[2].b`.
#pragma once

#include "importers/json/value.h"
#include "sql/store/store.h"

// Where a value goes. A `key` of NO_STRING is nowhere: the path grew too long.
typedef struct {
  StringId key, flat_key;
} ArgPath;

enum { DEEPEST_ARG = 64, LONGEST_ARG_KEY = 1024 };

// A zeroed list is empty, once it has its store.
typedef struct {
  Store *store;
  ArgVec args;
  Map paths;             // Paths that have been built, by their parent and last part.
  Map array_ends;        // For the keys of this event that hold arrays, the next index.
  Map slice_array_ends;  // The same for the begins of slices, by pair_key(slice, key).
  Id continued;          // The slice whose arrays this event adds to, or NO_ID.
  Buffer text;
  JsonScanner scanner;
} ArgList;

// Starts on another event.
static inline void arg_list_clear(ArgList *list, Id continued) {
  list->continued = continued;
  list->args.count = 0;
  if (list->array_ends.count) map_free(&list->array_ends);
}

// Lets a later event continue the arrays of this one, which began `slice`.
void arg_list_keep_arrays(ArgList *list, Id slice);
void arg_list_free(ArgList *list);

static inline ArgPath arg_path(StringId key) { return (ArgPath){key, key}; }
// With `escape`, the characters of `name` that would read as nesting become '_'.
ArgPath arg_path_member(ArgList *list, ArgPath parent, StringId name, bool escape);
// The next element of the array at `parent`.
ArgPath arg_path_element(ArgList *list, ArgPath parent);

// Sets the keys of `arg` and adds it.
void arg_list_put(ArgList *list, ArgPath path, Arg arg);

// Flattens a JSON value, which must be present. Nulls and empty containers give nothing.
void arg_list_put_json(ArgList *list, ArgPath path, JsonValue value);
// The same from its text. False if that is not JSON.
bool arg_list_put_json_text(ArgList *list, ArgPath path, Text json);
