// Functions, inlines and lines from the ELF files under a directory, found by build id.
#pragma once

#include "sql/analysis/callstack_frames.h"

typedef struct ElfSymbols ElfSymbols;

// Finds the files that have the build id of one of the store's mappings.
ElfSymbols *elf_symbols_open(Store *store, const char *directory, Progress *progress, Error *error);
// Pushes the frame's locations onto `chains`. False, with none pushed, if no file knows more about
// the frame than the trace does.
bool elf_symbols_resolve(ElfSymbols *symbols, Id frame, FrameChains *chains);
void elf_symbols_close(ElfSymbols *symbols);
