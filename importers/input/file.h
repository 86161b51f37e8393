// A trace's bytes as something that can be mapped, and mapped again later. What comes from a pipe
// or from memory is first copied to a temporary file.
#pragma once

#include "sql/base/error.h"
#include "sql/base/progress.h"
#include "sql/base/text.h"

typedef struct {
  int descriptor;
  size_t size;           // What is written after these bytes is not read.
  uint64_t fingerprint;  // Tells a file that has grown from one that was written anew.
  bool temporary;
  size_t charged;  // To the memory limit, for a temporary file that no disk holds.
} TraceFile;

// The messages give the cause alone, for the caller to say what it was reading.
// "-" is standard input. A pipe may never end, so once it has given a megabyte, `check_start` is
// asked whether to go on.
typedef bool StartCheck(Text start, Error *error);
bool trace_file_open(TraceFile *file, const char *path, StartCheck *check_start, Progress *progress,
                     Error *error);
void trace_file_close(TraceFile *file);

// An empty file with no name, on a disk if there is one to write to. Lack of room for it ends the
// program, as lack of memory does.
TraceFile trace_file_temporary(void);
void trace_file_append(TraceFile *file, Text bytes);
// `offset` is a multiple of the page size. The part need not have been written yet.
Text trace_file_map_part(const TraceFile *file, size_t offset, size_t length);

// Fails if the file has changed since it was opened, other than by growing.
bool trace_file_check(const TraceFile *file, Error *error);
// Fails as that does, and if the file is empty. Should the file shrink later, what has gone reads
// as zeros.
bool trace_file_map(const TraceFile *file, Text *bytes, Error *error);
void trace_file_unmap(Text bytes);
// Gives these pages of a mapped file, and some before them, back to the system. All stay readable.
void trace_file_release(Text part);
