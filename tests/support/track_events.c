#include "tests/support/track_events.h"

Writer *clear_sequence(Builder *builder) {
  Writer *packet = builder_packet(builder, 0, TEST_SEQUENCE);
  writer_int(packet, 13, 1);
  return packet;
}

void start_thread_sequence(Builder *builder, int32_t tid, int32_t pid, int64_t reference_us) {
  Writer *thread = writer_begin(clear_sequence(builder), 44);
  writer_int(thread, 1, pid);
  writer_int(thread, 2, tid);
  writer_int(thread, 6, reference_us);
}

Writer *open_track_event(Builder *builder, int64_t ts) {
  return writer_begin(builder_packet(builder, ts, TEST_SEQUENCE), 11);
}

Writer *open_legacy_event(Builder *builder, int64_t ts, char phase, const char *name) {
  Writer *event = open_track_event(builder, ts);
  writer_string(event, 22, "cat");
  writer_string(event, 23, name);
  writer_int(writer_begin(event, 6), 2, phase);
  return event;
}

void intern_on_sequence(Builder *builder, uint32_t field, uint64_t iid, const char *string) {
  Writer *entry = writer_begin(writer_begin(builder_packet(builder, 0, TEST_SEQUENCE), 12), field);
  writer_uint(entry, 1, iid);
  writer_string(entry, 2, string);
}
