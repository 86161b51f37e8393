// Allocation that never returns NULL: when memory runs out, the program says so and exits with 1.
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

ALLOCATES void *xmalloc(size_t size);
ALLOCATES void *xcalloc(size_t count, size_t size);
ALLOCATES void *xrealloc(void *memory, size_t count, size_t size);
ALLOCATES char *xstrdup(const char *string);
ALLOCATES __attribute__((format(printf, 1, 2))) char *xformat(const char *format, ...);

// Both give zeroed memory, to be released with free().
#define NEW(Type) ((Type *)xcalloc(1, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)xcalloc(count, sizeof(Type)))

#define LESS_MEMORY_ADVICE "to load only part of a trace, give --from and --to"

// Ends the program over a limit that no caller can recover from. Runs the hook first, if any.
_Noreturn void die(const char *reason);
// Both die, and say how to do with less.
_Noreturn void out_of_memory(void);
_Noreturn void out_of_threads(void);
void set_die_hook(void (*hook)(void));
