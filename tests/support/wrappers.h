// Compressed files and archives. Each function appends to `out`.
#pragma once

#include "sql/base/buffer.h"

void add_gzip(Buffer *out, Text bytes);
void add_zlib(Buffer *out, Text bytes);
void add_zstd(Buffer *out, Text bytes);

typedef enum { PACK_ZIP, PACK_TAR } Packing;

typedef struct {
  const char *name;
  Text content;
} PackedFile;

void add_archive(Buffer *out, Packing packing, const PackedFile *files, size_t count);
// ADD_ARCHIVE(&out, PACK_ZIP, {"a", TEXT("one")}, {"b", TEXT("two")});
#define ADD_ARCHIVE(out, packing, ...)                   \
  add_archive(out, packing, (PackedFile[]){__VA_ARGS__}, \
              sizeof((PackedFile[]){__VA_ARGS__}) / sizeof(PackedFile))
