// Shorthand for the tables in which the built-in functions are described.
#pragma once

#include "sql/engine/extension.h"

// The `parameters` and `parameter_count` of a function.
#define PARAMETERS(...) \
  (const Parameter[]){__VA_ARGS__}, sizeof((Parameter[]){__VA_ARGS__}) / sizeof(Parameter)
#define NO_PARAMETERS NULL, 0

// Begins the `call` of a ScalarFunction.
#define SCALAR(name)                                                                 \
  static bool name(__attribute__((unused)) const Call *call,                         \
                   __attribute__((unused)) const Argument *arguments, Value *result, \
                   __attribute__((unused)) Buffer *scratch)

static inline bool is_null(Argument argument) { return argument.value.type == VALUE_NULL; }
