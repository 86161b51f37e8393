// check_narrowing ROUNDS SWEEP_ROWS TRACE...
// Runs the property test of narrowed loads on real traces.
#include <stdio.h>

#include "tests/support/narrowed.h"

int main(int count, char **arguments) {
  int64_t rounds, sweep_rows;
  if (count < 4 || !text_to_int(text_of(arguments[1]), &rounds) ||
      !text_to_int(text_of(arguments[2]), &sweep_rows) || sweep_rows < 1) {
    fprintf(stderr, "usage: %s ROUNDS SWEEP_ROWS TRACE...\n", arguments[0]);
    return 2;
  }
  size_t total = 0;
  for (int i = 3; i < count; i++) {
    Error error;
    Trace *whole = trace_open(arguments[i], IMPORT_ALL, &(Progress){0}, &error);
    if (!whole) die(error.message);
    size_t differences = 0;
    Random random = {(uint64_t)i};
    for (int64_t round = 0; round < rounds; round++) {
      differences += narrowed_differences(whole, (Id)sweep_rows, &random);
    }
    printf("%s: %zu differences\n", arguments[i], differences);
    total += differences;
    trace_close(whole);
  }
  return total != 0;
}
