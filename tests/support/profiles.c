#include "tests/support/profiles.h"

#include <inttypes.h>

#include "tests/support/testing.h"

void describe_stack(Buffer *out, const Store *store, const FrameChains *chains, Id callsite) {
  VEC(const Location *) path = {0};
  for (; callsite != NO_ID; callsite = stack_profile_callsite_parent_id(store, callsite)) {
    Id frame = stack_profile_callsite_frame_id(store, callsite);
    for (Id i = 0; i < chain_length(chains, frame); i++) {
      vec_push(&path, &chains->locations.items[chain_start(chains, frame) + i]);
    }
  }
  while (path.count) {
    const Location *location = vec_pop(&path);
    buffer_add(out, store_text(store, location->name));
    if (location->file || location->line) {
      buffer_format(out, "(%s:%u)", store_string_or(store, location->file, ""), location->line);
    }
    if (path.count) buffer_add_byte(out, ';');
  }
  vec_free(&path);
}

void check_allocations(Store *store, const char *lines, const char *file, int line) {
  Buffer found = {0};
  for (Id row = 0; row < heap_profile_allocation_rows(store); row++) {
    buffer_format(&found, "%" PRId64 " ", heap_profile_allocation_ts(store, row));
    describe_stack(&found, store, frame_chains(store),
                   heap_profile_allocation_callsite_id(store, row));
    buffer_format(&found, " %" PRId64 " %" PRId64 "\n", heap_profile_allocation_count(store, row),
                  heap_profile_allocation_size(store, row));
  }
  _assert_string_equal(buffer_string(&found), lines, file, line);
  buffer_free(&found);
}

void check_problems(const Store *store, const char *lines, const char *file, int line) {
  char *found = store_problems(store);
  _assert_string_equal(found, lines, file, line);
  free(found);
}

void raw_string(Writer *out, uint32_t field, uint64_t iid, const char *string) {
  writer_uint(writer_begin(out, field), 1, iid);
  writer_string(out, 2, string);
  writer_end(out);
}

Writer *raw_definitions(Builder *builder, int64_t ts) {
  Writer *out = builder_packet(builder, ts, RAW_SEQUENCE);
  writer_uint(out, 13, 1);
  writer_begin(out, 12);
  raw_string(out, 17, 1, "libraw.so");
  writer_uint(writer_begin(out, 19), 1, 1);
  writer_uint(out, 4, 0x1000);
  writer_uint(out, 5, 0x2000);
  writer_uint(out, 7, 1);
  writer_end(out);
  for (uint64_t id = 1; id <= 26; id++) {
    raw_string(out, 5, id, (char[]){(char)('a' + id - 1), '\0'});
    writer_uint(writer_begin(out, 6), 1, id);
    writer_uint(out, 2, id);
    writer_uint(out, 3, 1);
    writer_uint(out, 4, id * 16);
    writer_end(out);
  }
  return out;
}

void raw_callstack(Writer *out, uint32_t field, uint64_t iid, const char *frames) {
  writer_uint(writer_begin(out, field), 1, iid);
  for (; *frames; frames++) writer_int(out, 2, *frames - 'a' + 1);
  writer_end(out);
}
