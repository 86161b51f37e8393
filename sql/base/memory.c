#include "sql/base/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void (*die_hook)(void);

void set_die_hook(void (*hook)(void)) { die_hook = hook; }

void die(const char *reason) {
  static atomic_flag dying;
  while (atomic_flag_test_and_set(&dying)) pause();  // One message, whole.
  if (die_hook) die_hook();
  fprintf(stderr, "tracedig: %s\n", reason);
  _exit(1);  // Other threads are still running, so exit handlers are not safe.
}

void out_of_memory(void) { die("out of memory; " LESS_MEMORY_ADVICE); }

void out_of_threads(void) {
  die("cannot start a thread: out of memory, or at the limit on processes; " LESS_MEMORY_ADVICE);
}

static void *checked(void *memory) {
  if (!memory) out_of_memory();
  return memory;
}

void *xmalloc(size_t size) { return checked(malloc(size ? size : 1)); }

void *xcalloc(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

void *xrealloc(void *memory, size_t count, size_t size) {
  return checked(reallocarray(memory, count ? count : 1, size));
}

char *xstrdup(const char *string) { return checked(strdup(string)); }

char *xformat(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *string = NULL;
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : string);
}
