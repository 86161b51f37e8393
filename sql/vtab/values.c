#include "sql/vtab/values.h"

Value value_from_sqlite(sqlite3_value *value) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER: return value_int(sqlite3_value_int64(value));
    case SQLITE_FLOAT: return value_real(sqlite3_value_double(value));
    case SQLITE_TEXT: {
      const char *text = (const char *)sqlite3_value_text(value);
      return value_text((Text){text, (size_t)sqlite3_value_bytes(value)});
    }
    case SQLITE_BLOB: {
      const char *bytes = sqlite3_value_blob(value);
      return (Value){VALUE_BLOB, .text = {bytes ? bytes : "", (size_t)sqlite3_value_bytes(value)}};
    }
    default: return value_null();
  }
}

Value value_as_number(sqlite3_value *value) {
  if (sqlite3_value_type(value) != SQLITE_TEXT) return value_from_sqlite(value);
  sqlite3_value *copy = sqlite3_value_dup(value);
  if (!copy) out_of_memory();
  Value number = value_from_sqlite(sqlite3_value_numeric_type(copy) == SQLITE_TEXT ? value : copy);
  sqlite3_value_free(copy);
  return number;
}

void result_copy(sqlite3_context *context, Value value) {
  switch (value.type) {
    case VALUE_NULL: sqlite3_result_null(context); break;
    case VALUE_INT: sqlite3_result_int64(context, value.integer); break;
    case VALUE_REAL: sqlite3_result_double(context, value.real); break;
    case VALUE_TEXT:
      sqlite3_result_text64(context, value.text.data, value.text.length, SQLITE_TRANSIENT,
                            SQLITE_UTF8);
      break;
    case VALUE_BLOB:
      sqlite3_result_blob64(context, value.text.data, value.text.length, SQLITE_TRANSIENT);
  }
}

void result_pooled(sqlite3_context *context, Value value) {
  // Only text that SQLite has measured itself is known to end in NUL, and so is never copied.
  if (value.type == VALUE_TEXT && !memchr(value.text.data, '\0', value.text.length)) {
    sqlite3_result_text(context, value.text.data, -1, SQLITE_STATIC);
  } else {
    result_copy(context, value);
  }
}

const char *value_type_phrase(ValueType type) {
  static const char *const phrases[] = {"NULL", "an integer", "a real", "text", "a blob"};
  return phrases[type];
}

const char *column_type_name(ColumnType type) {
  return type == COLUMN_STRING ? "STRING" : type == COLUMN_REAL ? "DOUBLE" : "LONG";
}

const char *sqlite_type(ColumnType type) {
  return type == COLUMN_STRING ? "TEXT" : type == COLUMN_REAL ? "DOUBLE" : "BIGINT";
}

void buffer_add_identifier(Buffer *buffer, const char *name) {
  buffer_add_byte(buffer, '"');
  for (; *name; name++) {
    if (*name == '"') buffer_add_byte(buffer, '"');
    buffer_add_byte(buffer, *name);
  }
  buffer_add_byte(buffer, '"');
}

int vtab_fail(sqlite3_vtab *vtab, const char *message) {
  sqlite3_free(vtab->zErrMsg);
  vtab->zErrMsg = sqlite3_mprintf("%s", message);
  return SQLITE_ERROR;
}

void vtab_add_arguments(Buffer *columns, size_t count) {
  for (size_t i = 0; i < count; i++) buffer_format(columns, ",\"$%zu\" HIDDEN", i + 1);
}

int vtab_declare(sqlite3 *db, Buffer *columns, char **message) {
  char *declaration = xformat("CREATE TABLE x(%s)", buffer_string(columns));
  int status = sqlite3_declare_vtab(db, declaration);
  if (status != SQLITE_OK) *message = sqlite3_mprintf("%s", sqlite3_errmsg(db));
  free(declaration);
  buffer_free(columns);
  return status;
}

int vtab_take_arguments(sqlite3_index_info *info, int first, int count) {
  for (int argument = 0; argument < count; argument++) {
    int given = -1;
    for (int i = 0; i < info->nConstraint; i++) {
      const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
      if (constraint->iColumn != first + argument) continue;
      if (constraint->op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
      if (given < 0 || constraint->usable) given = i;
    }
    // This is no error yet: SQLite also asks about each side of an OR alone, with no arguments.
    if (given < 0 || !info->aConstraint[given].usable) return SQLITE_CONSTRAINT;
    info->aConstraintUsage[given] = (struct sqlite3_index_constraint_usage){argument + 1, true};
  }
  return SQLITE_OK;
}
