// From the ids by which samples name their callstacks to rows of stack_profile_callsite.
#pragma once

#include <profile.pb-c.h>

#include "importers/perfetto/handler.h"

// The callstacks of InternedData, as one process has them. Rows are made on first use.
typedef struct InternedStacks InternedStacks;

// Lasts as long as the generation.
InternedStacks *interned_stacks(Generation *generation, Id upid);
// NO_ID, which is counted, if the callstack or any part of it is not defined.
Id interned_callsite(Importer *importer, InternedStacks *stacks, uint64_t iid);

// The callstacks that the ProfilePackets of one dump carry themselves, as on Android 10.
typedef struct DumpStacks DumpStacks;

DumpStacks *dump_stacks_new(void);
void dump_stacks_add(DumpStacks *stacks, Store *store, const Profile__ProfilePacket *packet);
// Makes the rows of all that was added, used or not.
void dump_stacks_resolve(DumpStacks *stacks, Importer *importer);
// After resolving. NO_ID if the dump has no such callstack.
Id dump_callsite(const DumpStacks *stacks, uint64_t id);
void dump_stacks_free(DumpStacks *stacks);
