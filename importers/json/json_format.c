// A file of Chrome JSON, and the life of an import.
#include "importers/json/importer.h"
#include "importers/text/text_import.h"

JsonImport *json_new(Trackers *trackers, KernelText *kernel_text, Progress *progress) {
  JsonImport *json = NEW(JsonImport);
  json->trackers = trackers;
  json->store = json->args.store = trackers->store;
  json->kernel_text = kernel_text;
  json->progress = progress;
  json->args_key = store_intern_string(json->store, "args");
  json->no_name = store_intern_string(json->store, "[No name]");
  json->flows = flows_of(trackers);
  strings_init(&json->thread_keys);
  strings_init(&json->kept_args);
  return json;
}

void json_free(JsonImport *json) {
  json_scanner_free(&json->document.scanner);
  buffer_free(&json->document.key);
  buffer_free(&json->document.other_keys);
  vec_free(&json->events);
  vec_free(&json->order);
  vec_free(&json->threads);
  strings_free(&json->thread_keys);
  map_free(&json->named_ids);
  arg_list_free(&json->args);
  strings_free(&json->kept_args);
  buffer_free(&json->scratch);
  map_free(&json->lane_of_begin);
  vec_free(&json->dumps);
  json_free_samples(json->samples);
  free(json);
}

void json_shift(JsonImport *json, int64_t ns) { json->shift = ns; }

static Match recognise(Text start) {
  start = text_trim(start);
  if (!start.length || (*start.data != '{' && *start.data != '[')) return MATCH_NONE;
  Text inside = text_trim(text_skip(start, 1));
  const char *openers = *start.data == '{' ? "\"}" : "{],";
  if (inside.length && (!*inside.data || !strchr(openers, *inside.data))) return MATCH_NONE;
  bool is_sure = text_contains(start, TEXT("\"traceEvents\"")) ||
                 text_contains(start, TEXT("\"systemTraceEvents\"")) ||
                 (text_contains(start, TEXT("\"ph\"")) && text_contains(start, TEXT("\"pid\""))) ||
                 (text_contains(start, TEXT("\"ph\"")) && text_contains(start, TEXT("\"ts\"")));
  return is_sure ? MATCH_SURE : MATCH_POSSIBLE;
}

typedef struct {
  JsonImport *json;
  uint64_t offset;
} Reading;

static size_t read_window(void *context, Text window, int64_t end) {
  Reading *reading = context;
  size_t unread = json_read(reading->json, window, reading->offset, end != NO_INT);
  reading->offset += window.length - unread;
  return unread;
}

static bool read_input(JsonImport *json, const Input *input, Error *error) {
  return text_import_read(input, json->store, json->progress, error, read_window,
                          &(Reading){json, 0});
}

static bool read_again(const Input *input, Trackers *trackers, KernelText *text, Progress *progress,
                       Error *error) {
  JsonImport *json = json_new(trackers, text, progress);
  bool complete = read_input(json, input, error);
  json_free(json);
  return complete;
}

// A file that is cut short before its first event is an empty trace, with a warning.
static bool check_is_trace(const JsonImport *json, Error *error) {
  const Document *document = &json->document;
  if (!json->events.count && stat_get(json->store, STAT_json_tokenizer_failure)) {
    return FAIL(error, "this is JSON, but not a trace: no event in it has a \"ph\" and a \"ts\"");
  }
  if (document->has_trace || stat_get(json->store, STAT_trace_truncated)) return true;
  return FAIL(error, "this is JSON, but not a trace: it has no \"traceEvents\"%s%s",
              document->other_keys.length ? ", only " : "", buffer_string(&document->other_keys));
}

static void finish(const Import *import, Trackers *trackers, const KernelText *text) {
  trackers_finish(trackers);
  metadata_set(trackers, "trace_type", value_string("json"));
  metadata_set(trackers, "trace_size_bytes", value_int((int64_t)import->input->given_size));
  if (kernel_text_count(text)) {
    import->store->event_source = event_list_source(import->input, trackers, read_again);
  }
}

static bool import_json(const Import *import, Error *error) {
  Trackers *trackers = trackers_new(import->store);
  KernelText *text = kernel_text_new(trackers, import->progress);
  JsonImport *json = json_new(trackers, text, import->progress);
  bool imported = read_input(json, import->input, error) && check_is_trace(json, error) &&
                  (json_apply(json) || FAIL(error, "cancelled"));
  json_free(json);
  if (imported) finish(import, trackers, text);
  kernel_text_free(text);
  trackers_free(trackers);
  return imported;
}

const Format json_format = {"Chrome JSON", recognise, import_json};
