#include "importers/import.h"

#include "importers/ftrace/event_table.h"
#include "importers/input/shell.h"
#include "importers/perfetto/reader.h"

// Takes over the file.
static bool import(Store *store, TraceFile *file, Progress *progress, Error *error) {
  Text mapping;
  if (!shell_undo_damage(file, progress, error) || !trace_file_map(file, &mapping, error)) {
    trace_file_close(file);
    return false;
  }
  Reader *reader = reader_new(store, progress, NULL);
  bool imported =
      reader_read(reader, mapping, error) && (reader_apply(reader) || FAIL(error, "cancelled"));
  if (imported) {
    Trackers *trackers = reader->importer.trackers;
    reader_finish(reader);
    trackers->machine = 0;
    metadata_set(trackers, "trace_type", value_string("proto"));
    metadata_set(trackers, "trace_size_bytes", value_int((int64_t)mapping.length));
    metadata_set(trackers, "trace_time_clock_id", value_int(clocks_trace_clock(reader->clocks)));
    store->event_source = event_table_source(*file, threads_take_history(trackers));
  } else {
    trace_file_close(file);
  }
  reader_free(reader);
  trace_file_unmap(mapping);
  if (imported) store_freeze(store);
  return imported;
}

bool import_file(Store *store, const char *path, ImportOptions options, Progress *progress,
                 Error *error) {
  (void)options;
  TraceFile file;
  if (trace_file_open(&file, path, progress, error) && import(store, &file, progress, error)) {
    return true;
  }
  return FAIL(error, "%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, error->message);
}

bool import_bytes(Store *store, Text bytes, Progress *progress, Error *error) {
  TraceFile file;
  return trace_file_from_bytes(&file, bytes, error) && import(store, &file, progress, error);
}
