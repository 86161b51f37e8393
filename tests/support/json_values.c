#include "tests/support/json_values.h"

#include "sql/base/buffer.h"
#include "tests/support/testing.h"

const char *output_of(Run run) {
  assert_int_equal(run.status, 0);
  assert_string_equal(run.err, "");
  return run.out;
}

void assert_values(const char *json, const char *key, const char *expected) {
  Buffer found = {0};
  char *mark = xformat("\"%s\":", key);
  for (const char *at = json; (at = strstr(at, mark));) {
    at += strlen(mark);
    at += strspn(at, " ");
    buffer_format(&found, "%s%.*s", found.length ? " " : "", (int)strcspn(at, ",}"), at);
  }
  assert_string_equal(buffer_string(&found), expected);
  buffer_free(&found);
  free(mark);
}
