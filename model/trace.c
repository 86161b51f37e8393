#include "model/trace.h"

#include "importers/import.h"

static Trace *finish_opening(Store *store, bool imported, const char *path) {
  if (!imported) {
    store_free(store);
    return NULL;
  }
  Trace *trace = NEW(Trace);
  *trace = (Trace){.store = store, .path = xstrdup(path)};
  return trace;
}

Trace *trace_open(const char *path, ImportOptions options, Progress *progress, Error *error) {
  Store *store = store_new();
  return finish_opening(store, import_file(store, path, options, progress, error), path);
}

Trace *trace_open_bytes(Text bytes, const char *name, Progress *progress, Error *error) {
  Store *store = store_new();
  return finish_opening(store, import_bytes(store, bytes, progress, error), name);
}

void trace_close(Trace *trace) {
  if (!trace) return;
  if (trace->engine) engine_close(trace->engine);
  store_free(trace->store);
  free(trace->path);
  free(trace);
}

Engine *trace_engine(Trace *trace) {
  if (!trace->engine) trace->engine = engine_open(trace->store);
  return trace->engine;
}
