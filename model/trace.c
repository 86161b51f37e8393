#include "model/trace.h"

#include "importers/import.h"
#include "model/narrowing/narrowing.h"
#include "sql/base/units.h"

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
  Store *store = import_narrowed(path, options, progress, error);
  return finish_opening(store, store != NULL, path);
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

Archive archived_traces_list(const char *path, Progress *progress) {
  Archive archive = {0};
  PackedTraces members = import_members(path, progress);
  VEC_EACH (member, &members) {
    const char *detail = member->size < 0 ? member->format
                                          : arena_format(&archive.arena, "%s, %s", member->format,
                                                         format_size(member->size).text);
    vec_push(&archive.traces,
             (ArchiveMember){arena_copy(&archive.arena, text_of(member->name)), detail});
  }
  packed_traces_free(&members);
  return archive;
}

void archived_traces_free(Archive *archive) {
  vec_free(&archive->traces);
  arena_free(&archive->arena);
}

Engine *trace_engine(Trace *trace) {
  if (!trace->engine) trace->engine = engine_open(trace->store);
  return trace->engine;
}
