// Chrome JSON.
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Text bytes = {(const char *)data, size}, start = text_trim(bytes);
  if (start.length && (*start.data == '[' || *start.data == '{')) fuzz_trace(bytes);
  return 0;
}
