#include "importers/text/kernel_text.h"

#include "importers/text/call_graph.h"
#include "importers/text/line_events.h"
#include "importers/text/process_list.h"
#include "importers/text/scan.h"
#include "importers/trackers/process.h"

// The kernel's own limit is a page or two.
enum { LONGEST_LINE = 1 << 20 };

struct KernelText {
  Trackers *trackers;
  Progress *progress;
  LineEvents *events;  // NULL until the first.
  void (*take)(void *context, const Line *line);
  void *context;
  Buffer partial;         // The start of a line, up to just over the limit.
  size_t partial_length;  // Without the limit.
  Buffer later_processes;
  GraphLayout graph;
  size_t count, unreadable;
  int64_t clock_lead;
  bool has_begun;  // Until the header or an event, lines are what a recorder or a shell printed.
};

KernelText *kernel_text_new(Trackers *trackers, Progress *progress) {
  KernelText *text = NEW(KernelText);
  *text = (KernelText){.trackers = trackers, .progress = progress};
  return text;
}

KernelText *kernel_text_new_lister(Trackers *trackers, void (*take)(void *context, const Line *),
                                   void *context) {
  KernelText *text = kernel_text_new(trackers, NULL);
  text->take = take;
  text->context = context;
  return text;
}

void kernel_text_free(KernelText *text) {
  line_events_free(text->events);
  buffer_free(&text->partial);
  buffer_free(&text->later_processes);
  map_free(&text->graph.running);
  free(text);
}

static int64_t take_count(Text *rest) {
  uint64_t count;
  take_digits(rest, &count);
  return (int64_t)MIN(count, UINT32_MAX);
}

// `# entries-in-buffer/entries-written: 5/9`, and `##### CPU 2 buffer started ####`, which the
// kernel prints only if some buffer has wrapped round.
static void read_comment(KernelText *text, Text line) {
  Store *store = text->trackers->store;
  text->has_begun |= text_starts_with(line, TEXT("# tracer"));
  if (take_prefix(&line, TEXT("# entries-in-buffer/entries-written: "))) {
    int64_t kept = take_count(&line), written = take_byte(&line, '/') ? take_count(&line) : 0;
    if (written > kept) stat_add(store, STAT_text_events_overwritten, written - kept);
  } else if (take_prefix(&line, TEXT("##### CPU "))) {
    int64_t cpu = take_count(&line);
    if (cpu < MAX_CPUS) stat_set_at(store, STAT_text_cpu_started_late, cpu, 1);
  }
}

// The kernel's `CPU:2 [LOST 9 EVENTS]` or trace-cmd's `CPU:2 [9 EVENTS DROPPED]`. Either may lack
// the number.
static bool read_loss(Store *store, Text line) {
  if (!take_prefix(&line, TEXT("CPU:"))) return false;
  int64_t cpu = take_count(&line);
  if (cpu >= MAX_CPUS || !take_prefix(&line, TEXT(" [")) || !text_contains(line, TEXT("EVENTS"))) {
    return false;
  }
  take_prefix(&line, TEXT("LOST "));
  int64_t count = take_count(&line);
  stat_set_at(store, STAT_ftrace_cpu_has_data_loss, cpu, 1);
  if (count) stat_add_at(store, STAT_text_events_lost, cpu, count);
  return true;
}

// What starts another capture, or continues an event with its kernel stack.
static bool is_harmless(Text line) {
  return text_equal(line, TEXT("TRACE:")) || text_starts_with(line, TEXT("capturing trace")) ||
         text_starts_with(line, TEXT("cpus=")) || text_starts_with(line, TEXT("=> "));
}

// False if the line is no event.
static bool read_unusual_line(KernelText *text, Text bytes, Line *line, bool may_be_cut) {
  Store *store = text->trackers->store;
  if (!bytes.length || read_loss(store, bytes) || is_harmless(bytes)) return false;
  if (*bytes.data == '#') {
    read_comment(text, bytes);
    return false;
  }
  GraphLine kind = graph_parse_line(&text->graph, bytes, line);
  text->has_begun |= text_contains(bytes, TEXT("] "));
  if (kind == GRAPH_FOREIGN && text->has_begun && !may_be_cut) {
    text->unreadable++;
    stat_count(store, STAT_text_line_unreadable);
  }
  return kind == GRAPH_EVENT;
}

// The marker gives the monotonic clock's reading. atrace passes that through a float, so a
// difference within a float's error is none. False for the made-up one with which old systrace ends
// a trace.
static bool read_clock_sync(KernelText *text, const Line *line) {
  enum { NANOSECOND_PLACES = 9, FLOAT_BITS = 23 };
  Text reading = line->body;
  text_cut(&reading, '=');
  int64_t monotonic;
  if (take_decimal(&reading, NANOSECOND_PLACES, &monotonic) && monotonic && !text->clock_lead &&
      llabs(line->ts - monotonic) > monotonic >> FLOAT_BITS) {
    text->clock_lead = line->ts - monotonic;
  }
  return line->ts;
}

static inline bool is_blank(char byte) { return byte == ' ' || byte == '\r' || byte == '\t'; }

static inline void read_line(KernelText *text, Text bytes, bool may_be_cut) {
  if (bytes.length > LONGEST_LINE) bytes = TEXT("?");
  bool is_comment = bytes.length && *bytes.data == '#';
  while (bytes.length && is_blank(bytes.data[bytes.length - 1])) bytes.length--;
  skip_spaces(&bytes);
  while (bytes.length && is_blank(*bytes.data)) bytes = text_skip(bytes, 1);
  Line line;
  if ((is_comment || !line_parse(bytes, &line)) &&
      !read_unusual_line(text, bytes, &line, may_be_cut))
    return;
  if (may_be_cut && !text_ends_with(bytes, TEXT("*/")) && !line_salvage(&line)) return;
  if (text_starts_with(line.body, TEXT("trace_event_clock_sync: parent_ts=")) &&
      !read_clock_sync(text, &line))
    return;
  text->has_begun = true;
  text->count++;
  if (text->take) {
    text->take(text->context, &line);
    return;
  }
  if (!text->events) text->events = line_events_new(text->trackers);
  if (!line_events_add(text->events, &line) && !may_be_cut) {
    stat_count(text->trackers->store, STAT_ftrace_event_malformed);
  }
}

static void extend_partial(KernelText *text, Text bytes) {
  buffer_append(&text->partial, bytes.data,
                MIN(bytes.length, LONGEST_LINE + 1 - text->partial.length));
  text->partial_length += bytes.length;
}

static void read_partial(KernelText *text, bool may_be_cut) {
  read_line(text, buffer_text(&text->partial), may_be_cut);
  buffer_truncate(&text->partial, 0);
  text->partial_length = 0;
}

void kernel_text_read(KernelText *text, Text bytes) {
  for (const char *end; bytes.length && (end = memchr(bytes.data, '\n', bytes.length));) {
    Text line = {bytes.data, (size_t)(end - bytes.data)};
    bytes = text_skip(bytes, line.length + 1);
    if (text->partial_length) {
      extend_partial(text, line);
      read_partial(text, false);
    } else {
      read_line(text, line, false);
    }
  }
  extend_partial(text, bytes);
}

size_t kernel_text_end(KernelText *text, bool cut) {
  Text last = buffer_text(&text->partial);
  size_t length = text_trim(last).length ? text->partial_length : 0;
  read_partial(text, cut && !text_ends_with(last, TEXT("\r")));
  text->has_begun = false;
  return length;
}

void kernel_text_add_processes(KernelText *text, Text dump) {
  buffer_add(&text->later_processes, process_list_apply(text->trackers, dump));
}

size_t kernel_text_count(const KernelText *text) { return text->count; }

int64_t kernel_text_clock_lead(const KernelText *text) { return text->clock_lead; }

bool kernel_text_is_unreadable(const KernelText *text) { return text->unreadable && !text->count; }

// Text seldom has a list of processes, but the kernel names each after its main thread.
static void name_processes(Trackers *trackers) {
  Store *store = trackers->store;
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    Id upid = threads_process(trackers, utid);
    if (upid == NO_ID || process_name(store, upid) || thread_is_idle(store, utid) ||
        !threads_in_process(trackers, utid, thread_tid(store, utid))) {
      continue;
    }
    processes_name(trackers, upid, thread_name(store, utid), PROCESS_NAME_OTHER);
  }
}

int64_t kernel_text_apply(KernelText *text, int64_t ts) {
  int64_t next = text->events ? line_events_apply(text->events, ts, text->progress) : INT64_MAX;
  if (ts != INT64_MAX) return next;
  for (Text rest = buffer_text(&text->later_processes); rest.length;) {
    rest = process_list_apply(text->trackers, rest);
  }
  buffer_free(&text->later_processes);
  if (text->events) name_processes(text->trackers);
  return next;
}
