// What the tests of files, wrappers and damage share.
#pragma once

#include "importers/builder/writer.h"
#include "sql/store/store.h"
#include "tests/support/wrappers.h"

// A trace of `count` slices that last 5 ns each, 10 ns apart, a hundred to a packet.
Buffer slices_from(int64_t start, int count);

typedef void Compressor(Buffer *out, Text bytes);
// Leaves off the last `cut` of the compressed bytes.
void add_compressed_packet(Writer *trace, Text packets, Compressor *compress, size_t cut);

// Fails the test if the bytes do not load.
Store *loaded_store(Text bytes);
// They load with no problem, as `count` slices of slices_from() and their kernel events.
void assert_whole(Text bytes, int count);
// The file is refused in one line that has its path and `cause`.
void assert_refused(const char *path, const char *cause);
