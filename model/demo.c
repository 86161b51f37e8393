#include <errno.h>
#include <stdio.h>

#include "importers/demo/demo.h"
#include "model/trace.h"

Trace *trace_open_demo(Progress *progress, Error *error) {
  Buffer bytes = {0};
  demo_trace(&bytes);
  Trace *trace = trace_open_bytes(buffer_text(&bytes), "demo", progress, error);
  buffer_free(&bytes);
  return trace;
}

bool write_demo(const char *path, Error *error) {
  FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wbe");
  if (!file) return FAIL(error, "%s: %s", path, strerror(errno));
  Buffer bytes = {0};
  demo_trace(&bytes);
  bool written = fwrite(bytes.data, 1, bytes.length, file) == bytes.length;
  written &= (file == stdout ? fflush(file) : fclose(file)) == 0;
  buffer_free(&bytes);
  return written || FAIL(error, "%s: %s", path, strerror(errno));
}
