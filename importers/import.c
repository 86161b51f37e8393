#include "importers/import.h"

#include <sys/stat.h>

#include "importers/input/layers.h"
#include "importers/input/unwrap.h"

// Takes over the file.
static bool import(Store *store, TraceFile file, ImportOptions options, Progress *progress,
                   Error *error) {
  Input input = {.file = file};
  Unwrapping unwrapping = {store, options.member, progress, .error = error};
  const Format *format = unwrap(&input, &unwrapping);
  packed_traces_free(&unwrapping.choices);
  bool imported = format && format->import(&(Import){store, &input, options, progress}, error);
  input_close(&input);
  if (imported) store_freeze(store);
  return imported;
}

bool import_file(Store *store, const char *path, ImportOptions options, Progress *progress,
                 Error *error) {
  TraceFile file;
  if (trace_file_open(&file, path, layer_check, progress, error) &&
      import(store, file, options, progress, error)) {
    return true;
  }
  return FAIL(error, "%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, error->message);
}

bool import_bytes(Store *store, Text bytes, Progress *progress, Error *error) {
  TraceFile file = trace_file_temporary();
  trace_file_append(&file, bytes);
  return import(store, file, IMPORT_ALL, progress, error);
}

PackedTraces import_members(const char *path, Progress *progress) {
  struct stat status;
  Input input = {0};
  Error ignored;
  if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      !status.st_size || !trace_file_open(&input.file, path, layer_check, progress, &ignored)) {
    return (PackedTraces){0};
  }
  Unwrapping unwrapping = {store_new(), .progress = progress, .error = &ignored,
                           .only_lists = true};
  unwrap(&input, &unwrapping);
  input_close(&input);
  store_free(unwrapping.store);
  return unwrapping.choices;
}
