// A trace's bytes as something that can be mapped, and mapped again later. What comes from a pipe
// or from memory is first copied to an anonymous file.
#pragma once

#include <sys/stat.h>

#include "sql/base/error.h"
#include "sql/base/progress.h"
#include "sql/base/text.h"

typedef struct {
  int descriptor;
  struct stat opened;
} TraceFile;

// The messages give the cause alone, for the caller to say what it was reading.
// "-" is standard input.
bool trace_file_open(TraceFile *file, const char *path, Progress *progress, Error *error);
bool trace_file_from_bytes(TraceFile *file, Text bytes, Error *error);
// Adds to a file that was made from bytes.
bool trace_file_append(TraceFile *file, Text bytes, Error *error);
void trace_file_close(TraceFile *file);

// Fails if the file is empty, or has changed since it was opened.
bool trace_file_map(const TraceFile *file, Text *bytes, Error *error);
void trace_file_unmap(Text bytes);
// Gives the pages back to the system. Those of a mapped file stay readable.
void trace_file_release(Text part);
