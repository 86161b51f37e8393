// The flags of `heap` and `cpu`, which their views take too, as a query and back.
#pragma once

#include "model/callstacks/query.h"
#include "tui/cli/request.h"

extern const Option heap_options[], heap_view_options[];
extern const Option cpu_options[], cpu_view_options[];

bool check_stack_flags(const Request *request, Error *error);
// The query has a copy of `scope`.
StackQuery stack_query_of_flags(const Request *request, const Store *store, const Scope *scope);
// Appends, each after a space, the shell words that give this query but for its scope.
void stack_query_add_flags(const StackQuery *query, Buffer *out);
