// The arguments of extensions' functions, among them the rows that `_rows()` collects.
#pragma once

#include <sqlite3.h>

#include "sql/engine/extension.h"

enum { MOST_ARGUMENTS = 16 };

// Checks each value against its parameter.
bool arguments_read(const char *function, const Parameter *parameters, size_t count,
                    sqlite3_value **values, Argument *arguments, Error *error);
// Appends bytes that are the same only for the same arguments.
void arguments_sign(const Argument *arguments, size_t count, Buffer *signature);
// As CREATE PERFETTO FUNCTION spells it.
const char *parameter_type_name(ParameterType type);

void install_rows_aggregate(sqlite3 *db, Store *store);
