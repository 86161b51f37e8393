// An open trace: its tables, and the SQL engine over them.
#pragma once

#include "importers/options.h"
#include "sql/engine/engine.h"

typedef struct {
  Store *store;
  char *path;  // As the user gave it.
  Engine *engine;
} Trace;

// NULL on failure. "-" is standard input.
Trace *trace_open(const char *path, ImportOptions options, Progress *progress, Error *error);
Trace *trace_open_bytes(Text bytes, const char *name, Progress *progress, Error *error);
Trace *trace_open_demo(Progress *progress, Error *error);
void trace_close(Trace *trace);

typedef struct {
  const char *name, *detail;  // The name is for ImportOptions.member.
} ArchiveMember;

typedef struct {
  VEC(ArchiveMember) traces;
  Arena arena;
} Archive;

// It has no traces if the file is no archive, or cannot be read twice.
Archive archived_traces_list(const char *path, Progress *progress);
void archived_traces_free(Archive *archive);

// The engine that runs the user's SQL, opened on first use. It serves one thread at a time.
Engine *trace_engine(Trace *trace);

// Writes the demo trace to a new file, or to standard output for "-".
bool write_demo(const char *path, Error *error);
