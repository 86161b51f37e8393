// Checks on what a command prints.
#pragma once

#include "tests/support/run.h"

#define json_of(...) output_of(run_tracedig(__VA_ARGS__, "--format", "json"))

// Fails the test unless the run succeeded with no warning.
const char *output_of(Run run);
// `expected` is the values of a key, in order and with spaces between.
void assert_values(const char *json, const char *key, const char *expected);
