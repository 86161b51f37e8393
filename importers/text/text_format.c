// A file of kernel events as text, from the kernel itself, atrace or trace-cmd.
#include "importers/text/call_graph.h"
#include "importers/text/text_import.h"

static bool is_event(Text text) {
  Line line;
  GraphLayout layout = {0};
  bool is_event = line_parse(text, &line) || graph_parse_line(&layout, text, &line) == GRAPH_EVENT;
  map_free(&layout.running);
  return is_event;
}

static Match recognise(Text start) {
  // JSON and HTML may hold the same lines. Their own formats are sure of them.
  Text trimmed = text_trim(start), rest = trimmed;
  Line first;
  if (line_parse(text_trim(text_cut(&rest, '\n')), &first) &&
      !text_contains(first.task, TEXT("\"")))
    return MATCH_SURE;
  if (text_starts_with(trimmed, TEXT("{"))) return MATCH_NONE;
  bool may_hold = text_starts_with(trimmed, TEXT("<")) || text_starts_with(trimmed, TEXT("["));
  while (start.length) {
    Text line = text_trim(text_cut(&start, '\n'));
    if (text_starts_with(line, TEXT("# tracer")) || text_equal(line, TEXT("TRACE:")) ||
        text_starts_with(line, TEXT("cpus=")) || is_event(line)) {
      return may_hold ? MATCH_POSSIBLE : MATCH_SURE;
    }
    if (line.length && memchr(line.data, '\0', line.length)) break;
  }
  return MATCH_NONE;
}

typedef struct {
  Store *store;
  KernelText *text;
} Reading;

// An editor may leave the last line without its end, and so may a cut.
static void read_last_line(const Reading *reading, Text window, uint64_t end) {
  const char *newline = window.length ? memrchr(window.data, '\n', window.length) : NULL;
  Text earlier = {window.data, newline ? (size_t)(newline + 1 - window.data) : 0};
  Text last = text_trim(text_skip(window, earlier.length));
  Line line;
  bool is_event = line_parse(last, &line);
  bool is_whole = text_ends_with(window, TEXT("\r")) || text_ends_with(last, TEXT("*/")) ||
                  (is_event && line_is_whole(&line, earlier));
  size_t unfinished = kernel_text_end(reading->text, !is_whole);
  if (!unfinished || is_whole || stat_get(reading->store, STAT_trace_truncated)) return;
  damage_note(reading->store, STAT_trace_truncated, end - unfinished);
  if (is_event) damage_note(reading->store, STAT_text_last_line_unended, end - unfinished);
}

static size_t read_window(void *context, Text window, int64_t end) {
  const Reading *reading = context;
  // Some transfers pad a file with zeros.
  for (; end != NO_INT && window.length && !window.data[window.length - 1]; end--) window.length--;
  kernel_text_read(reading->text, window);
  if (end != NO_INT) read_last_line(reading, window, (uint64_t)end);
  return 0;
}

static bool read_text(const Input *input, Trackers *trackers, KernelText *text, Progress *progress,
                      Error *error) {
  return text_import_read(input, trackers->store, progress, error, read_window,
                          &(Reading){trackers->store, text});
}

static bool import_text(const Import *import, Error *error) {
  Trackers *trackers = trackers_new(import->store);
  KernelText *text = kernel_text_new(trackers, import->progress);
  bool imported = read_text(import->input, trackers, text, import->progress, error);
  if (imported) kernel_text_apply(text, INT64_MAX);
  imported = imported && text_import_finish(import, trackers, text, read_text, error);
  kernel_text_free(text);
  trackers_free(trackers);
  return imported;
}

const Format text_format = {"ftrace text", recognise, import_text};
