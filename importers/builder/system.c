// Packets about the device, its processes, its logs and its frames.
#include "importers/builder/internal.h"

static Writer *open_payload(Builder *builder, int64_t ts, uint32_t field) {
  return writer_begin(builder_packet(builder, ts, BUILDER_SYSTEM_SEQUENCE), field);
}

void builder_thread_at(Builder *builder, int64_t ts, int32_t tid, int32_t pid, const char *name) {
  builder_declare_thread(builder, tid, pid, name);
  Writer *thread = writer_begin(open_payload(builder, ts, 2), 2);
  writer_int(thread, 1, tid);
  writer_string(thread, 2, name);
  writer_int(thread, 3, pid);
}

void builder_process_at(Builder *builder, int64_t ts, int32_t pid, int32_t ppid, int32_t uid,
                        const char *name) {
  Writer *process = writer_begin(open_payload(builder, ts, 2), 1);
  writer_int(process, 1, pid);
  writer_int(process, 2, ppid);
  writer_string(process, 3, name);
  if (uid >= 0) writer_int(process, 5, uid);
  builder_thread_at(builder, ts, pid, pid, name);
}

void builder_process(Builder *builder, int32_t pid, const char *name) {
  builder_process_at(builder, 0, pid, 0, -1, name);
}

void builder_thread(Builder *builder, int32_t tid, int32_t pid, const char *name) {
  builder_thread_at(builder, 0, tid, pid, name);
}

void builder_package(Builder *builder, const char *name, int32_t uid, int64_t version) {
  Writer *package = writer_begin(open_payload(builder, 0, 47), 1);
  writer_string(package, 1, name);
  writer_int(package, 2, uid);
  writer_int(package, 5, version);
}

void builder_system_info(Builder *builder, const char *kernel_release, const char *fingerprint) {
  Writer *info = open_payload(builder, 0, 45);
  writer_string(info, 2, fingerprint);
  Writer *utsname = writer_begin(info, 1);
  writer_string(utsname, 1, "Linux");
  writer_string(utsname, 2, "#1 SMP PREEMPT");
  writer_string(utsname, 3, kernel_release);
  writer_string(utsname, 4, "aarch64");
}

static void write_words(Writer *writer, uint32_t field, const char *words) {
  for (Text rest = text_of(words); rest.length;) writer_bytes(writer, field, text_cut(&rest, ' '));
}

void builder_trace_config(Builder *builder, const char *data_sources, const char *ftrace_events,
                          const char *atrace_categories) {
  Writer *config = open_payload(builder, 0, 33);
  for (Text rest = text_of(data_sources); rest.length;) {
    Text name = text_cut(&rest, ' ');
    writer_begin(writer_begin(config, 2), 1);
    writer_bytes(config, 1, name);
    if (text_equal(name, TEXT("linux.ftrace"))) {
      writer_begin(config, 100);
      write_words(config, 1, ftrace_events);
      write_words(config, 2, atrace_categories);
      writer_int(config, 13, true);
      writer_end(config);
    }
    writer_end(config);
    writer_end(config);
  }
}

void builder_clock_snapshot(Builder *builder, int64_t boottime, int64_t monotonic,
                            int64_t realtime) {
  const int64_t readings[][2] = {{1, realtime}, {3, monotonic}, {4, monotonic}, {6, boottime}};
  Writer *snapshot = open_payload(builder, NO_INT, 6);
  for (size_t i = 0; i < COUNT_OF(readings); i++) {
    writer_begin(snapshot, 1);
    writer_int(snapshot, 1, readings[i][0]);
    writer_int(snapshot, 2, readings[i][1]);
    writer_end(snapshot);
  }
}

void builder_process_stats(Builder *builder, int64_t ts, int32_t pid, BuilderProcessStats stats) {
  Writer *process = writer_begin(open_payload(builder, ts, 9), 1);
  writer_int(process, 1, pid);
  writer_nonzero(process, 3, stats.rss_kb);
  writer_nonzero(process, 4, stats.anon_kb);
  writer_nonzero(process, 5, stats.file_kb);
  writer_nonzero(process, 6, stats.shmem_kb);
  writer_nonzero(process, 7, stats.swap_kb);
  writer_int(process, 10, stats.oom_score_adj);
}

void builder_meminfo(Builder *builder, int64_t ts, int key, int64_t kb) {
  Writer *value = writer_begin(open_payload(builder, ts, 7), 1);
  writer_int(value, 1, key);
  writer_int(value, 2, kb);
}

void builder_log(Builder *builder, int64_t ts, int32_t tid, char priority, const char *tag,
                 const char *message) {
  static const char LETTERS[] = "??VDIWEF";
  const char *letter = strchr(LETTERS, priority);
  Writer *event = writer_begin(open_payload(builder, NO_INT, 39), 1);
  writer_int(event, 2, builder_find_thread(builder, tid)->pid);
  writer_int(event, 3, tid);
  writer_int(event, 5, ts);
  writer_string(event, 6, tag);
  if (letter) writer_int(event, 7, letter - LETTERS);
  writer_string(event, 8, message);
}

// The outcome's five fields are numbered from `first` in both kinds of actual frame.
static void write_frame_outcome(Writer *event, uint32_t first, const BuilderFrame *frame) {
  enum { NO_JANK = 1, ON_TIME = 1, LATE = 2, VALID_PREDICTION = 1 };
  bool janky = frame->jank_type > NO_JANK;
  int32_t usual_present_type = janky ? LATE : ON_TIME;
  writer_int(event, first, frame->present_type ? frame->present_type : usual_present_type);
  writer_int(event, first + 1, !janky);
  writer_int(event, first + 2, false);
  writer_int(event, first + 3, janky ? frame->jank_type : NO_JANK);
  writer_int(event, first + 4, VALID_PREDICTION);
}

void builder_frame(Builder *builder, BuilderFrame frame) {
  int64_t cookie = ++builder->last_frame_cookie;
  uint32_t kind = (frame.surface_token ? 3u : 1u) + frame.actual;
  Writer *event = writer_begin(open_payload(builder, frame.ts, 76), kind);
  writer_int(event, 1, cookie);
  if (frame.surface_token) {
    writer_int(event, 2, frame.surface_token);
    writer_int(event, 3, frame.display_token);
    writer_int(event, 4, frame.pid);
    writer_string(event, 5, frame.layer);
  } else {
    writer_int(event, 2, frame.display_token);
    writer_int(event, 3, frame.pid);
  }
  if (frame.actual) write_frame_outcome(event, frame.surface_token ? 6 : 4, &frame);
  if (frame.dur < 0) return;
  writer_int(writer_begin(open_payload(builder, frame.ts + frame.dur, 76), 5), 1, cookie);
}
