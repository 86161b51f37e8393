// Why something failed, in words for the user. Nothing needs freeing.
#pragma once

#include <stdbool.h>

typedef struct {
  char message[2048];
} Error;

// The arguments may point into the present message, to put context before it.
__attribute__((format(printf, 2, 3))) void error_set(Error *error, const char *format, ...);

// Sets the message and gives false, for `return FAIL(error, ...)`.
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
