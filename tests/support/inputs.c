#include "tests/support/inputs.h"

#include "importers/import.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

Buffer slices_from(int64_t start, int count) {
  Builder *builder = builder_new_bare();
  for (int i = 0; i < count; i++) {
    builder_slice(builder, start + 10 * i, 5, 7, "a slice with a name of some length");
    if (i % 100 == 99) builder_flush(builder);
  }
  Buffer bytes = {0};
  buffer_add(&bytes, builder_bytes(builder));
  builder_free(builder);
  return bytes;
}

void add_compressed_packet(Writer *trace, Text packets, Compressor *compress, size_t cut) {
  Buffer blob = {0};
  compress(&blob, packets);
  writer_bytes(writer_begin(trace, 1), compress == add_zstd ? 133 : 50,
               (Text){blob.data, blob.length - cut});
  writer_end(trace);
  buffer_free(&blob);
}

Store *loaded_store(Text bytes) {
  Store *store = store_new();
  Error error;
  if (!import_bytes(store, bytes, NULL, &error)) fail_msg("%s", error.message);
  return store;
}

void assert_whole(Text bytes, int count) {
  Store *store = loaded_store(bytes);
  assert_loaded_cleanly(store);
  char *rows = xformat("%d|%d|%d", count, count * 5, count * 2);
  assert_sql(store, "SELECT count(*), sum(dur), (SELECT count(*) FROM ftrace_event) FROM slice",
             rows);
  free(rows);
  store_free(store);
}

void assert_refused(const char *path, const char *cause) {
  Store *store = store_new();
  Error error;
  assert_false(import_file(store, path, IMPORT_ALL, NULL, &error));
  assert_contains(error.message, path);
  assert_contains(error.message, cause);
  assert_lacks(error.message, "\n");
  store_free(store);
}
