// Writes a trace of a million dma_heap_stat events, each allocation inside a binder call to
// gralloc, to time the ledger with.
//
//   million_dmabufs >million.pftrace
#include <stdio.h>

#include "importers/builder/builder.h"
#include "sql/base/memory.h"
#include "tests/support/testing.h"

enum { EVENTS = 1000000, INODES = 20000, APPS = 200, FIRST_APP = 1000, GRALLOC = 300 };

static void add_apps(Builder *builder) {
  builder_process(builder, GRALLOC, "/vendor/bin/hw/vendor.qti.hardware.display.allocator-service");
  for (int32_t app = 0; app < APPS; app++) {
    char *name = xformat("com.example.app%d", app);
    builder_process(builder, FIRST_APP + app, name);
    free(name);
  }
}

int main(void) {
  Builder *builder = builder_new();
  add_apps(builder);
  Random random = {1};
  int64_t *sizes = NEW_ARRAY(int64_t, INODES);
  for (int64_t i = 1; i <= EVENTS; i++) {
    int64_t ts = i * 100000;
    uint64_t inode = random_next(&random) % INODES;
    int32_t app = FIRST_APP + (int32_t)(random_next(&random) % APPS);
    int64_t change = sizes[inode] ? -sizes[inode] : random_between(&random, 1, 256) * 4096;
    sizes[inode] += change;
    if (change > 0) {
      builder_slice(builder, ts - 3000, 6000, app, "dequeueBuffer");
      builder_binder_call(builder, ts - 2000, 4000, app, ts - 1000, 2000, GRALLOC);
    }
    builder_dmabuf(builder, ts, change > 0 ? GRALLOC : app, inode + 1, change);
  }
  Text bytes = builder_bytes(builder);
  bool is_written = fwrite(bytes.data, 1, bytes.length, stdout) == bytes.length;
  free(sizes);
  builder_free(builder);
  return !is_written;
}
