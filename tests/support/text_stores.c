#include "tests/support/text_stores.h"

#include "importers/import.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

Store *text_store(Text text) {
  Store *store = store_new();
  Error error;
  if (!import_bytes(store, text, NULL, &error)) fail_at(error.message, __FILE__, __LINE__);
  return store;
}

void check_text(Text text, const char *script, const char *rows, const char *file, int line) {
  Store *store = text_store(text);
  check_sql(store, NULL, script, rows, file, line);
  store_free(store);
}

void check_text_refused(const char *text, const char *part_of_message, const char *file, int line) {
  Store *store = store_new();
  Error error;
  if (import_bytes(store, text_of(text), NULL, &error)) fail_at("it is refused", file, line);
  check_contains(error.message, part_of_message, true, file, line);
  store_free(store);
}
