// Perfetto traces, and the wrappers around any trace.
#include "tests/fuzz/harness.h"
#include "tests/support/mutation.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_trace((Text){(const char *)data, size});
  return 0;
}

// Half of the changes keep the protobuf well-formed, which libFuzzer's own seldom do.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  Random random = {seed};
  if (random_chance(&random, 50)) return LLVMFuzzerMutate(data, size, max_size);
  Buffer changed = {0};
  if (random_chance(&random, 2)) {
    seed_trace(&changed);
  } else {
    mutate_fields(&random, (Text){(const char *)data, size}, 3, &changed);
  }
  size = MIN(changed.length, max_size);
  memcpy(data, buffer_string(&changed), size);
  buffer_free(&changed);
  return size;
}
