// Gathers the arguments of one event, flattening nested values into keys such as `debug.a[2].b`.
#pragma once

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
  IdVec positions;  // By key, where in `args` it was last put.
  Map paths;        // Paths that have been built, by their parent and last part.
  Map array_ends;   // For the keys of this event that hold arrays, the next index.
  Buffer text;
} ArgList;

static inline void arg_list_clear(ArgList *list) {
  list->args.count = 0;
  if (list->array_ends.count) map_free(&list->array_ends);
}

void arg_list_free(ArgList *list);

static inline ArgPath arg_path(StringId key) { return (ArgPath){key, key}; }
// With `escape`, the characters of `name` that would read as nesting become '_'.
ArgPath arg_path_member(ArgList *list, ArgPath parent, StringId name, bool escape);
// The next element of the array at `parent`.
ArgPath arg_path_element(ArgList *list, ArgPath parent);

// Sets the keys of `arg` and adds it, in place of any earlier one at that path.
void arg_list_put(ArgList *list, ArgPath path, Arg arg);

// Flattens a JSON value. False if it is malformed or too deep; what came before is kept.
bool arg_list_put_json(ArgList *list, ArgPath path, Text json);
