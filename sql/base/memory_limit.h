// Keeps the program within the memory that it may use, so that it can stop with a message where the
// system would kill it without one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sql/base/error.h"

// What the program could use now, in bytes: the least of what the system has available and what
// each control group around the program has left, less a margin.
uint64_t memory_available(void);
// The same, with /proc and /sys looked for under `root`.
uint64_t memory_available_under(const char *root);

// From now on the program dies if it holds more than `bytes`, whoever allocated them. Pages of
// files on a disk do not count, since the system can take them back. Call it once in a process: a
// child of fork() has no limit until it sets its own.
void memory_limit_set(uint64_t bytes);
// Reads a size such as 500M, 1.5G or 2GiB, for --max-memory.
bool memory_size_parse(const char *text, uint64_t *bytes, Error *error);

// Counts memory that the process holds outside its address space. Negative to give it back.
void memory_charge(int64_t bytes);
