// Values, names and errors on their way to and from SQLite.
#pragma once

#include <sqlite3.h>

#include "sql/base/buffer.h"
#include "sql/base/error.h"
#include "sql/store/table.h"

// Its text lasts as long as `value` stays as it is.
Value value_from_sqlite(sqlite3_value *value);
// The same, but text that spells a number becomes it, as in a comparison with a numeric column.
Value value_as_number(sqlite3_value *value);
// Text and blobs are copied.
void result_copy(sqlite3_context *context, Value value);
// For a value whose text, if any, is in a StringPool that outlives the statement.
void result_pooled(sqlite3_context *context, Value value);
// "an integer", "text".
const char *value_type_phrase(ValueType type);

// FNV-1a, continuing from `hash`.
#define HASH_SEED UINT64_C(0xCBF29CE484222325)
static inline uint64_t hash_bytes(uint64_t hash, Text bytes) {
  for (size_t i = 0; i < bytes.length; i++) {
    hash = (hash ^ (uint8_t)bytes.data[i]) * UINT64_C(0x100000001B3);
  }
  return hash;
}

// LONG, DOUBLE or STRING.
const char *column_type_name(ColumnType type);
// A name for the type that gives a column the right affinity.
const char *sqlite_type(ColumnType type);
// Appends `name` as a quoted identifier.
void buffer_add_identifier(Buffer *buffer, const char *name);

// Whether a constraint compares text by its bytes, as opposed to by another collation.
static inline bool compares_bytes(sqlite3_index_info *info, int constraint) {
  return sqlite3_stricmp(sqlite3_vtab_collation(info, constraint), "BINARY") == 0;
}

// Gives SQLITE_ERROR, for a virtual table's method to return.
int vtab_fail(sqlite3_vtab *vtab, const char *message);
// Appends a hidden column for each argument of a table function.
void vtab_add_arguments(Buffer *columns, size_t count);
// Declares the table that `columns`, a comma-separated list, defines, and frees the list.
int vtab_declare(sqlite3 *db, Buffer *columns, char **message);
// Passes a table function's arguments, its `count` hidden columns from `first` on, to xFilter
// first. Gives what xBestIndex must return if that is not SQLITE_OK.
int vtab_take_arguments(sqlite3_index_info *info, int first, int count);
