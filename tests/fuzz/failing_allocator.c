// A library for LD_PRELOAD that makes one request for memory fail: the one whose number, from 1, is
// in FAIL_ALLOCATION. Mappings and threads count too. If there were fewer, it says so at the exit.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-*,readability-inconsistent-*): glibc's own names.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static long doomed;
static atomic_long requests;

__attribute__((constructor)) static void start(void) {
  const char *number = getenv("FAIL_ALLOCATION");
  doomed = number ? strtol(number, NULL, 10) : 0;
}

__attribute__((destructor)) static void finish(void) {
  if (requests < doomed) fprintf(stderr, "allocations: %ld\n", (long)requests);
}

// libarchive crashes at some failures of its own, which archives.c forestalls.
static bool is_spared(void *caller) {
  Dl_info library;
  return dladdr(caller, &library) && strstr(library.dli_fname, "libarchive");
}

#define fails() request_fails(__builtin_return_address(0))

static bool request_fails(void *caller) {
  if (!doomed || ++requests != doomed || is_spared(caller)) return false;
  errno = ENOMEM;
  return true;
}

void *malloc(size_t size) { return fails() ? NULL : __libc_malloc(size); }

void *calloc(size_t count, size_t size) { return fails() ? NULL : __libc_calloc(count, size); }

void *realloc(void *memory, size_t size) {
  return size && fails() ? NULL : __libc_realloc(memory, size);
}

void *mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
  __typeof__(mmap) *real = (__typeof__(mmap) *)dlsym(RTLD_NEXT, "mmap64");
  return fails() ? MAP_FAILED : real(address, length, protection, flags, file, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
  __typeof__(pthread_create) *real =
      (__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create");
  return fails() ? EAGAIN : real(thread, attributes, run, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-*,readability-inconsistent-*)
