#include "importers/wire/unpack.h"

static void *allocate(void *arena, size_t size) { return arena_alloc(arena, size); }

static void keep(void *arena, void *memory) {
  (void)arena;
  (void)memory;
}

void *unpack_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor, Text bytes) {
  ProtobufCAllocator allocator = {allocate, keep, arena};
  return protobuf_c_message_unpack(descriptor, &allocator, bytes.length,
                                   (const uint8_t *)bytes.data);
}
