// One ELF file: its build id, its symbol table and its DWARF.
#pragma once

#include "model/symbols/debug_info.h"
#include "sql/base/buffer.h"

typedef struct ElfFile ElfFile;

// How much a file can tell, least first.
typedef enum { ELF_EXPORTS, ELF_SYMBOL_TABLE, ELF_DWARF } ElfDetail;

// NULL unless `path` is an ELF file that can be read. This reads only the headers.
ElfFile *elf_file_open(const char *path);
void elf_file_close(ElfFile *file);

// Appends the build id in hexadecimal; nothing if there is none.
void elf_file_build_id(const ElfFile *file, Buffer *out);
ElfDetail elf_file_detail(const ElfFile *file);
// The address less the file offset, for the code mapped from `offset`; 0 if it cannot be told.
uint64_t elf_file_load_bias(const ElfFile *file, uint64_t offset);
// Sets `chain` to the functions at `address`, the innermost inlined one first; empty if unknown.
void elf_file_find(ElfFile *file, uint64_t address, DebugChain *chain);
