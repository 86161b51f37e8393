// Writes the protobuf wire format. A zeroed writer is empty.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/vec.h"

typedef struct {
  Buffer bytes;
  VEC(size_t) open;  // Where the body of each unfinished message starts.
} Writer;

// Any varint field: bool, enum, int32, int64, uint32, uint64.
void writer_int(Writer *writer, uint32_t field, int64_t value);
void writer_uint(Writer *writer, uint32_t field, uint64_t value);
// Writes nothing for 0.
void writer_nonzero(Writer *writer, uint32_t field, int64_t value);
void writer_fixed64(Writer *writer, uint32_t field, uint64_t value);
void writer_double(Writer *writer, uint32_t field, double value);
void writer_float(Writer *writer, uint32_t field, float value);
void writer_bytes(Writer *writer, uint32_t field, Text bytes);
// Writes nothing for NULL.
void writer_string(Writer *writer, uint32_t field, const char *string);

// Opens a nested message or a packed field. Returns `writer`.
Writer *writer_begin(Writer *writer, uint32_t field);
// An element of a packed field: a varint with no tag.
void writer_varint(Writer *writer, uint64_t value);
// Closes the innermost open message.
void writer_end(Writer *writer);
void writer_end_all(Writer *writer);

static inline Text writer_text(const Writer *writer) { return buffer_text(&writer->bytes); }
// Leaves the writer empty and usable.
void writer_free(Writer *writer);
