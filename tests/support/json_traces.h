// JSON traces for tests. They are written with ' for ", which C makes hard to read.
#pragma once

#include "sql/store/store.h"

// The text with its quotes put right. To free().
char *json_text(const char *quoted);
// Fails the test if the trace does not load. To release with store_free().
Store *json_store(const char *quoted);

// Loads the trace, checks one query as assert_sql() does, and frees it.
#define assert_json(quoted, script, rows) check_json(quoted, script, rows, __FILE__, __LINE__)
void check_json(const char *quoted, const char *script, const char *rows, const char *file,
                int line);
