// Messages unpacked by protobuf-c into an arena, so that nothing is freed piece by piece.
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "sql/base/arena.h"

// NULL if the bytes are not such a message.
void *unpack_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor, Text bytes);

// The text of a `bytes` field. Its data is NULL if the field is absent.
#define BYTES_FIELD(message, name) \
  ((message)->has_##name ? text_of_binary((message)->name) : (Text){0})

static inline Text text_of_binary(ProtobufCBinaryData binary) {
  return (Text){binary.len ? (const char *)binary.data : "", binary.len};
}
