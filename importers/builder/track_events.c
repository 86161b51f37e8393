// Track descriptors and track events.
#include "importers/builder/internal.h"

enum { SLICE_BEGIN = 1, SLICE_END, INSTANT, COUNTER };

Writer *builder_track(Builder *builder, uint64_t uuid, uint64_t parent, const char *name) {
  Writer *track = writer_begin(builder_stateful_packet(builder, 0, BUILDER_TRACK_SEQUENCE), 60);
  writer_uint(track, 1, uuid);
  writer_string(track, 2, name);
  if (parent) writer_uint(track, 5, parent);
  return track;
}

Writer *builder_process_track(Builder *builder, uint64_t uuid, int32_t pid, const char *name) {
  Writer *track = writer_begin(builder_track(builder, uuid, 0, NULL), 3);
  writer_int(track, 1, pid);
  writer_string(track, 6, name);
  writer_end(track);
  return track;
}

Writer *builder_thread_track(Builder *builder, uint64_t uuid, int32_t tid, int32_t pid,
                             const char *name) {
  builder_declare_thread(builder, tid, pid, name);
  Writer *track = writer_begin(builder_track(builder, uuid, 0, NULL), 4);
  writer_int(track, 1, pid);
  writer_int(track, 2, tid);
  writer_string(track, 5, name);
  writer_end(track);
  return track;
}

Writer *builder_counter_track(Builder *builder, uint64_t uuid, uint64_t parent, const char *name) {
  return writer_begin(builder_track(builder, uuid, parent, name), 8);
}

static Writer *open_event(Builder *builder, int64_t ts, uint64_t uuid, int type, const char *name) {
  Writer *event = writer_begin(builder_stateful_packet(builder, ts, BUILDER_TRACK_SEQUENCE), 11);
  writer_int(event, 9, type);
  writer_uint(event, 11, uuid);
  writer_string(event, 23, name);
  return event;
}

Writer *builder_track_begin(Builder *builder, int64_t ts, uint64_t uuid, const char *name) {
  return open_event(builder, ts, uuid, SLICE_BEGIN, name);
}

Writer *builder_track_end(Builder *builder, int64_t ts, uint64_t uuid) {
  return open_event(builder, ts, uuid, SLICE_END, NULL);
}

Writer *builder_track_instant(Builder *builder, int64_t ts, uint64_t uuid, const char *name) {
  return open_event(builder, ts, uuid, INSTANT, name);
}

Writer *builder_track_counter(Builder *builder, int64_t ts, uint64_t uuid, double value) {
  Writer *event = open_event(builder, ts, uuid, COUNTER, NULL);
  writer_double(event, 44, value);
  return event;
}

void builder_track_slice(Builder *builder, int64_t ts, int64_t dur, uint64_t uuid,
                         const char *name) {
  builder_track_begin(builder, ts, uuid, name);
  builder_track_end(builder, ts + dur, uuid);
}

void builder_annotate_int(Writer *event, const char *name, int64_t value) {
  writer_string(writer_begin(event, 4), 10, name);
  writer_int(event, 4, value);
  writer_end(event);
}

void builder_annotate_string(Writer *event, const char *name, const char *value) {
  writer_string(writer_begin(event, 4), 10, name);
  writer_string(event, 6, value);
  writer_end(event);
}

void builder_add_flow(Writer *event, uint64_t id, bool terminates) {
  writer_fixed64(event, terminates ? 48 : 47, id);
}
