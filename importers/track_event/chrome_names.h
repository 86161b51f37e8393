// Chrome leaves the names of its processes and threads out of some traces, and gives their types.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Both give NULL for an unspecified or unknown type.
const char *chrome_process_name(int32_t type);
const char *chrome_thread_name(int32_t type);

bool chrome_process_is_renderer(int32_t type);
