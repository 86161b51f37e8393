// The flags of `memory`, which its view takes too, as a query and back.
#pragma once

#include "model/memory/tree.h"
#include "tui/cli/request.h"

extern const Option memory_options[], memory_view_options[];

bool check_memory_flags(const Request *request, Error *error);
// The query gets a copy of `scope`, and is to be freed even after a failure.
bool memory_query_of_flags(const Request *request, Store *store, const Scope *scope,
                           MemoryQuery *query, Error *error);
// The key of the entry that a flag names. It fails if no node has one.
bool find_memory_entry(Store *store, const char *name, StringId *key, Error *error);
// Appends the flags that give this query but for its scope.
void memory_query_add_flags(const MemoryQuery *query, const Store *store, Buffer *flags);
