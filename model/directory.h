// Every process and thread by name, for choosing one.
#pragma once

#include "sql/store/store.h"

typedef struct {
  Id id;                 // An upid or a utid.
  const char *label;     // A thread's names its process too.
  const char *activity;  // "1.20 s CPU"; NULL if it did nothing.
} DirectoryEntry;

typedef VEC(DirectoryEntry) DirectoryEntries;

typedef struct {
  DirectoryEntries processes, threads;  // Busiest first, without the idle ones.
  Arena arena;
} Directory;

// Built once, and kept with the store.
const Directory *store_directory(Store *store);
