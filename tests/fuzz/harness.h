// What the libFuzzer targets share.
#pragma once

#include <stddef.h>

#include "sql/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Imports the bytes, checks the tables, and runs the summary and a few other commands on them.
// Aborts at a fault.
void fuzz_trace(Text bytes);
