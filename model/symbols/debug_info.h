// What one ELF file's DWARF says about an address. Only that file is read: libdwfl, which would
// look for others and ask debuginfod servers, is not used.
#pragma once

#include <elfutils/libdw.h>

#include "sql/base/vec.h"

// The strings are the file's, and any may be NULL.
typedef struct {
  const char *name;              // Mangled if the compiler recorded that form.
  const char *directory, *file;  // `directory` is set when `file` is relative to it.
  uint32_t line;
} DebugFunction;

typedef VEC(DebugFunction) DebugChain;

typedef struct DebugInfo DebugInfo;

// `dwarf` must outlive the result.
DebugInfo *debug_info_new(Dwarf *dwarf);
// Sets `chain` to the functions at `address`, the innermost inlined one first; empty if unknown.
void debug_info_find(DebugInfo *info, uint64_t address, DebugChain *chain);
void debug_info_free(DebugInfo *info);
