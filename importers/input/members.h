// Which file of an archive is the trace.
#pragma once

#include "importers/input/archives.h"

// Chooses the file that `unwrapping->member` names, and leaves there what it names inside that
// file; with no name, the only trace. A failure lists what there is to choose from.
bool members_choose(const ArchiveEntries *entries, Unwrapping *unwrapping, size_t *index);
// Makes the names of choices that were found inside `outer` lead there.
void members_prefix(PackedTraces *members, const char *outer);
// Says that one of the choices must be named. Gives false.
bool members_ask(const PackedTraces *choices, const char *missed, Error *error);
