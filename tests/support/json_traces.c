#include "tests/support/json_traces.h"

#include "tests/support/inputs.h"
#include "tests/support/sql.h"

char *json_text(const char *quoted) {
  char *text = xstrdup(quoted);
  for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
  return text;
}

Store *json_store(const char *quoted) {
  char *text = json_text(quoted);
  Store *store = loaded_store(text_of(text));
  free(text);
  return store;
}

void check_json(const char *quoted, const char *script, const char *rows, const char *file,
                int line) {
  Store *store = json_store(quoted);
  check_sql(store, NULL, script, rows, file, line);
  store_free(store);
}
