#include "importers/builder/writer.h"

#include "sql/base/varint.h"

enum { TYPE_VARINT = 0, TYPE_FIXED64 = 1, TYPE_BYTES = 2, TYPE_FIXED32 = 5 };

void writer_varint(Writer *writer, uint64_t value) {
  uint8_t bytes[LONGEST_VARINT];
  buffer_append(&writer->bytes, bytes, (size_t)(varint_put(bytes, value) - bytes));
}

static void write_tag(Writer *writer, uint32_t field, unsigned type) {
  writer_varint(writer, (uint64_t)field << 3 | type);
}

static void write_little_endian(Writer *writer, uint64_t value, size_t length) {
  for (size_t i = 0; i < length; i++) buffer_add_byte(&writer->bytes, (char)(value >> 8 * i));
}

void writer_uint(Writer *writer, uint32_t field, uint64_t value) {
  write_tag(writer, field, TYPE_VARINT);
  writer_varint(writer, value);
}

void writer_int(Writer *writer, uint32_t field, int64_t value) {
  writer_uint(writer, field, (uint64_t)value);
}

void writer_nonzero(Writer *writer, uint32_t field, int64_t value) {
  if (value) writer_int(writer, field, value);
}

void writer_fixed64(Writer *writer, uint32_t field, uint64_t value) {
  write_tag(writer, field, TYPE_FIXED64);
  write_little_endian(writer, value, sizeof value);
}

void writer_double(Writer *writer, uint32_t field, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  writer_fixed64(writer, field, bits);
}

void writer_float(Writer *writer, uint32_t field, float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  write_tag(writer, field, TYPE_FIXED32);
  write_little_endian(writer, bits, sizeof bits);
}

void writer_bytes(Writer *writer, uint32_t field, Text bytes) {
  write_tag(writer, field, TYPE_BYTES);
  writer_varint(writer, bytes.length);
  buffer_add(&writer->bytes, bytes);
}

void writer_string(Writer *writer, uint32_t field, const char *string) {
  if (string) writer_bytes(writer, field, text_of(string));
}

Writer *writer_begin(Writer *writer, uint32_t field) {
  writer_bytes(writer, field, TEXT(""));
  vec_push(&writer->open, writer->bytes.length);
  return writer;
}

// One byte was left for the length, so a longer one moves the body along.
void writer_end(Writer *writer) {
  size_t start = vec_pop(&writer->open), body = writer->bytes.length - start;
  uint8_t length[LONGEST_VARINT];
  size_t extra = (size_t)(varint_put(length, body) - length) - 1;
  buffer_append(&writer->bytes, length, extra);
  char *data = writer->bytes.data;
  if (extra) memmove(data + start + extra, data + start, body);
  memcpy(data + start - 1, length, extra + 1);
}

void writer_end_all(Writer *writer) {
  while (writer->open.count) writer_end(writer);
}

void writer_free(Writer *writer) {
  buffer_free(&writer->bytes);
  vec_free(&writer->open);
}
