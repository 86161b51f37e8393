#include "tests/support/traces.h"

#include <inttypes.h>
#include <unistd.h>

#include "importers/import.h"
#include "tests/support/testing.h"

Store *built_store(Builder *builder) {
  Store *store = store_new();
  Error error;
  if (!import_bytes(store, builder_bytes(builder), NULL, &error)) fail_msg("%s", error.message);
  builder_free(builder);
  return store;
}

const char *built_file(Builder *builder) {
  Buffer name = {0};
  buffer_add_string(&name, "test.pftrace");
  for (int number = 2; access(temporary_path(name.data), F_OK) == 0; number++) {
    buffer_truncate(&name, 0);
    buffer_format(&name, "test%d.pftrace", number);
  }
  const char *path = temporary_file(name.data, builder_bytes(builder));
  buffer_free(&name);
  builder_free(builder);
  return path;
}

char *store_problems(const Store *store) {
  Buffer lines = {0};
  for (Id row = 0; row < stats_rows(store); row++) {
    int64_t value = stats_value(store, row), index = stats_idx(store, row);
    if (!value || text_equal(store_text(store, stats_severity(store, row)), TEXT("info"))) continue;
    buffer_add(&lines, store_text(store, stats_name(store, row)));
    if (index != NO_INT) buffer_format(&lines, "[%" PRId64 "]", index);
    buffer_format(&lines, "=%" PRId64 "\n", value);
  }
  return buffer_take(&lines);
}

void assert_loaded_cleanly(const Store *store) {
  char *problems = store_problems(store);
  assert_string_equal(problems, "");
  free(problems);
}
