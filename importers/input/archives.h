// Zip and tar: which of an archive's files are traces, and their bytes.
#pragma once

#include "importers/input/unwrap.h"

typedef enum {
  ENTRY_OTHER,
  ENTRY_ARCHIVE,
  ENTRY_MAYBE_TRACE,
  ENTRY_TRACE,
  ENTRY_SYMBOLS
} EntryKind;

typedef struct {
  PackedTrace member;
  EntryKind kind;
  bool encrypted;
} ArchiveEntry;

// The regular files, in the archive's order.
typedef VEC(ArchiveEntry) ArchiveEntries;

bool archives_survey(Text bytes, Unwrapping *unwrapping, ArchiveEntries *entries);
void archives_free_entries(ArchiveEntries *entries);
// Appends as much of that entry as is sound to `file`.
bool archives_extract(Text bytes, size_t index, Unwrapping *unwrapping, TraceFile *file);
