// Ftrace, atrace and trace-cmd text, and systrace's HTML.
#include "importers/format.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Text bytes = {(const char *)data, size};
  if (!perfetto_format.recognise(bytes)) fuzz_trace(bytes);
  return 0;
}
