// From text to something to test.
#pragma once

#include "sql/store/store.h"

// Fails the test if it does not load. To release with store_free().
Store *text_store(Text text);
// Loads the text, checks a query's rows as assert_sql() does, and frees it.
#define assert_text_gives(text, script, rows) \
  check_text(text_of(text), script, rows, __FILE__, __LINE__)
void check_text(Text text, const char *script, const char *rows, const char *file, int line);
#define assert_text_refused(text, part) check_text_refused(text, part, __FILE__, __LINE__)
void check_text_refused(const char *text, const char *part_of_message, const char *file, int line);

// Every counter that is not 0, as rows of `name|index|value`.
#define COUNTED_STATS \
  "SELECT name, idx, value FROM stats WHERE value AND severity != 'info' ORDER BY 1, 2"
