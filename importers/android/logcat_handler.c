// Logcat. A packet holds many lines, each with its own wall-clock time.
#include <android.pb-c.h>

#include "importers/android/logs.h"
#include "importers/perfetto/handler.h"
#include "importers/trackers/process.h"

enum { ANDROID_LOG = 39, PRIORITY_INFO = 4 };

typedef struct {
  uint32_t pid, tid;
  int32_t priority;
  StringId tag, message;
} NotedLine;

void logs_add(Store *store, const LogLine *line) {
  Id row = android_logs_add(store);
  android_logs_set_ts(store, row, line->ts);
  android_logs_set_utid(store, row, line->utid);
  android_logs_set_prio(store, row, line->priority ? line->priority : PRIORITY_INFO);
  android_logs_set_tag(store, row, line->tag);
  android_logs_set_msg(store, row, line->message);
}

static void add_argument(Buffer *message, const Android__LogArg *arg) {
  if (!arg->has_name) return;
  buffer_add_byte(message, ' ');
  buffer_add(message, text_of_binary(arg->name));
  buffer_add_byte(message, '=');
  if (arg->has_string_value) {
    buffer_format(message, "\"%.*s\"", TEXT_ARGS(text_of_binary(arg->string_value)));
  } else if (arg->has_int_value) {
    buffer_add_int(message, arg->int_value);
  } else if (arg->has_float_value) {
    buffer_format(message, "%f", arg->float_value);
  }
}

// Lines of the binary event log have named values in place of, or after, their text.
static StringId intern_message(Store *store, const Android__LogEvent *event) {
  if (!event->n_args) return store_intern(store, text_of_binary(event->message));
  Buffer message = {0};
  buffer_add(&message, text_of_binary(event->message));
  for (size_t i = 0; i < event->n_args; i++) add_argument(&message, event->args[i]);
  StringId id = store_intern(store, buffer_text(&message));
  buffer_free(&message);
  return id;
}

static void read_line(Importer *importer, const Packet *packet, const Android__LogEvent *event) {
  Store *store = importer->store;
  int64_t ts;
  if (!importer_trace_time(importer, TRACE_CLOCK_REALTIME, event->timestamp, &ts)) {
    stat_count(store, STAT_clock_sync_failure);
    return;
  }
  NotedLine line = {event->pid, event->tid, event->prio,
                    store_intern(store, text_of_binary(event->tag)), intern_message(store, event)};
  importer_queue(importer, packet, QUEUE_PACKETS, ts, (Text){0},
                 (Text){(const char *)&line, sizeof line});
}

static void read_log(Importer *importer, const Packet *packet) {
  const Android__LogPacket *log =
      importer_unpack(importer, &android__log_packet__descriptor, packet->payload);
  if (!log) return;
  for (size_t i = 0; i < log->n_events; i++) read_line(importer, packet, log->events[i]);
  if (!log->stats) return;
  stat_set(importer->store, STAT_android_log_num_total, log->stats->num_total);
  stat_set(importer->store, STAT_android_log_num_failed, log->stats->num_failed);
  stat_set(importer->store, STAT_android_log_num_skipped, log->stats->num_skipped);
}

static void apply_line(Importer *importer, const Item *item) {
  NotedLine line;
  memcpy(&line, item->note.data, sizeof line);
  Id utid = threads_bind(importer->trackers, line.tid, line.pid);
  logs_add(importer->store, &(LogLine){item->ts, utid, line.priority, line.tag, line.message});
}

const PacketHandler logcat_handler = {
    .fields = {ANDROID_LOG}, .read = read_log, .apply = apply_line};
