// The key-value arguments of slices, counters and tracks. They are many and rarely read, so each
// set is a few packed bytes, decoded when asked for.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/map.h"
#include "sql/base/value.h"
#include "sql/base/vec.h"
#include "sql/store/numbering.h"
#include "sql/store/strings.h"

typedef enum {
  ARG_NULL,
  ARG_INT,
  ARG_UINT,
  ARG_BOOL,
  ARG_POINTER,
  ARG_REAL,
  ARG_STRING,
  ARG_JSON,
} ArgType;

typedef struct {
  StringId key;
  StringId flat_key;  // The key without array indexes. When adding, NO_STRING means the same.
  ArgType type;
  union {
    int64_t integer;  // INT, UINT, BOOL and POINTER.
    double real;
    StringId string;  // STRING and JSON.
  };
} Arg;

typedef VEC(Arg) ArgVec;

// `type` is one of those that hold an integer.
static inline Arg arg_of(StringId key, ArgType type, int64_t integer) {
  return (Arg){.key = key, .type = type, .integer = integer};
}

static inline Arg arg_of_string(StringId key, StringId string) {
  return (Arg){.key = key, .type = ARG_STRING, .string = string};
}

// A zeroed ArgSets is empty.
typedef struct {
  Numbering numbering;
  Buffer bytes;
  VEC(size_t) ends;
  Map shared;  // The ids that arg_sets_share has given, by the hash of their bytes.
} ArgSets;

typedef struct {
  const uint8_t *at, *end;
} ArgCursor;

// The new set's id; NO_ID if there are no arguments.
Id arg_sets_add(ArgSets *sets, const Arg *args, size_t count);
// The same, but equal sets get one id: slower, and worth it where most repeat.
Id arg_sets_share(ArgSets *sets, const Arg *args, size_t count);
// An id that is not in `sets`, NO_ID included, gives a cursor with nothing to read.
ArgCursor arg_sets_read(const ArgSets *sets, Id id);
bool arg_next(ArgCursor *cursor, Arg *arg);
// Leaves the sets whose place is set in `kept`, and those that were shared.
void arg_sets_keep(ArgSets *sets, bool *kept);
void arg_sets_free(ArgSets *sets);

// The name that `args.value_type` shows.
const char *arg_type_name(ArgType type);
Value arg_value(const StringPool *strings, const Arg *arg);
// Appends the value as `args.display_value` shows it.
void arg_display(const StringPool *strings, const Arg *arg, Buffer *out);
