// What can be told from a function's name alone.
#pragma once

#include "sql/base/buffer.h"

// Appends a demangled name without its return type, template arguments and parameters:
// "std::vector<>::push_back()". Other names are appended as they are.
void function_add_bare_name(Buffer *out, Text name);

// These take a bare name.
// A frame of the heap profiler itself, with which stacks recorded on Linux end.
bool function_is_profiler(Text name);
// A function that only allocates for its caller: malloc, operator new, a standard container.
bool function_is_allocator(Text name);
