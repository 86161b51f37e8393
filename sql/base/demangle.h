// C++ and Rust symbol names as their source spells them.
#pragma once

// A string to free(), with the parameter list; NULL if `symbol` is not mangled.
char *demangle(const char *symbol);
