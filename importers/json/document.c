// Walks the two outer levels of a document, so that only one event at a time has to be whole, and
// finds the next event after damage.
#include "importers/input/feed.h"
#include "importers/json/importer.h"

typedef struct {
  JsonImport *json;
  Document *document;
  Text rest;
  bool last;
  uint64_t end_offset;
  bool has_run_ahead;
} Reading;

static const struct {
  const char *key;
  char opener;
  Section section;
} SECTIONS[] = {
    {"traceEvents", '[', SECTION_EVENTS}, {"systemTraceEvents", '"', SECTION_KERNEL_TEXT},
    {"samples", '[', SECTION_SAMPLES},    {"stackFrames", '{', SECTION_FRAMES},
    {"metadata", '{', SECTION_METADATA},  {"otherData", '{', SECTION_METADATA},
};

static uint64_t offset_of(const Reading *reading, Text rest) {
  return reading->end_offset - rest.length;
}

static Section section_of(Text key, char opener) {
  for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
    if (opener == SECTIONS[i].opener && text_equal(key, text_of(SECTIONS[i].key))) {
      return SECTIONS[i].section;
    }
  }
  return SECTION_OTHER;
}

static void enter(Reading *reading, Section section) {
  reading->document->section = section;
  reading->document->closer = *reading->rest.data == '[' ? ']' : '}';
  reading->document->has_trace |=
      section == SECTION_EVENTS || section == SECTION_KERNEL_TEXT || section == SECTION_SAMPLES;
  reading->rest = text_skip(reading->rest, 1);
}

static void leave(Reading *reading) {
  Document *document = reading->document;
  bool is_inner = document->is_object_form && document->section != SECTION_DOCUMENT;
  document->section = is_inner ? SECTION_DOCUMENT : SECTION_NONE;
  document->closer = '}';
  reading->rest = text_skip(reading->rest, 1);
}

// ---- Damage

// Passes what begins at `reading->rest`, which was tokenised up to `end`. A good event may start
// inside it, so it is searched, for as long as that keeps the work linear.
static void pass(Reading *reading, Text end) {
  enum { MOST_TIMES_OVER = 8, FREE_BYTES = 1 << 20 };
  Document *document = reading->document;
  document->searched += reading->rest.length - end.length;
  bool is_costly = document->searched > FREE_BYTES + MOST_TIMES_OVER * offset_of(reading, end);
  reading->rest =
      is_costly && end.length < reading->rest.length ? end : text_skip(reading->rest, 1);
}

static void note_loss(const Reading *reading) {
  const Document *document = reading->document;
  damage_note(reading->json->store,
              document->lost_by == JSON_PAST_LIMIT ? STAT_json_past_limit : STAT_json_damaged,
              document->lost_at);
}

static void resume(Reading *reading, Section section) {
  Document *document = reading->document;
  note_loss(reading);
  document->is_lost = false;
  document->has_trace |= section == SECTION_EVENTS;
  document->section = section;
  document->closer = section == SECTION_EVENTS ? ']' : '}';
}

// Whether `rest`, which starts at a quote, is the key of a section that only the document has.
static bool starts_section(Text rest) {
  rest = text_skip(rest, 1);
  for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
    Text key = text_of(SECTIONS[i].key);
    bool is_ambiguous =
        SECTIONS[i].section == SECTION_SAMPLES || SECTIONS[i].section == SECTION_METADATA;
    if (!is_ambiguous && text_starts_with(rest, key) &&
        text_starts_with(text_skip(rest, key.length), TEXT("\""))) {
      return true;
    }
  }
  return false;
}

// Tries the object at `reading->rest`. False if more bytes are needed.
static bool try_event(Reading *reading) {
  Text rest = reading->rest;
  JsonValue value;
  JsonStatus status = json_scan(&reading->document->scanner, &rest, reading->last, &value);
  if (status == JSON_CUT && !reading->last) return false;
  if (status == JSON_WHOLE && json_member(value, TEXT("ph")).token) {
    resume(reading, SECTION_EVENTS);
  } else {
    pass(reading, rest);
  }
  return true;
}

// This and the other steps are false when they can read no further.
static bool search(Reading *reading) {
  enum { LOOK_AHEAD = 32 };
  Text *rest = &reading->rest;
  for (; rest->length > (reading->last ? 0 : LOOK_AHEAD); *rest = text_skip(*rest, 1)) {
    if (*rest->data == '{') return try_event(reading);
    if (*rest->data == '"' && reading->document->is_object_form && starts_section(*rest)) {
      resume(reading, SECTION_DOCUMENT);
      return true;
    }
  }
  return false;
}

static bool fail(Reading *reading, Text failed, JsonStatus status) {
  if (status == JSON_CUT && !reading->last) return false;
  reading->document->is_lost = true;
  reading->document->lost_by = status;
  reading->document->lost_at = offset_of(reading, reading->rest);
  pass(reading, failed);
  return true;
}

// ---- Steps

// Takes a key and its colon off `rest`, into `document->key`.
static JsonStatus take_key(Reading *reading, Text *rest) {
  Document *document = reading->document;
  JsonValue key;
  JsonStatus status = json_scan(&document->scanner, rest, reading->last, &key);
  if (status != JSON_WHOLE) return status;
  if (!json_is(key, JSMN_STRING)) return JSON_MALFORMED;
  buffer_truncate(&document->key, 0);
  buffer_add(&document->key, json_string(key, &reading->json->scratch));
  if (!json_skip_to_value(rest, ' ')) return JSON_CUT;
  if (*rest->data != ':') return JSON_MALFORMED;
  return json_skip_to_value(rest, ':') ? JSON_WHOLE : JSON_CUT;
}

static void note_other_key(Document *document) {
  enum { LISTED_BYTES = 200 };
  if (document->other_keys.length > LISTED_BYTES) return;
  buffer_format(&document->other_keys, "%s%.40s", document->other_keys.length ? ", " : "",
                buffer_string(&document->key));
}

// Enters the member of the document whose value is at `rest`, if it is one that can be streamed.
static bool enter_member(Reading *reading, Text rest) {
  Section section = section_of(buffer_text(&reading->document->key), *rest.data);
  if (section == SECTION_OTHER && *rest.data != '[' && *rest.data != '{') return false;
  note_other_key(reading->document);
  reading->rest = rest;
  enter(reading, section);
  return true;
}

static void use_scalar_member(Reading *reading, Text key, JsonValue value) {
  JsonImport *json = reading->json;
  note_other_key(reading->document);
  if (text_equal(key, TEXT("androidProcessDump")) && json_is(value, JSMN_STRING)) {
    kernel_text_add_processes(json->kernel_text, json_string(value, &json->scratch));
  }
}

static void use_value(Reading *reading, JsonValue value) {
  Text key = buffer_text(&reading->document->key);
  switch (reading->document->section) {
    case SECTION_EVENTS: json_read_event(reading->json, value); break;
    case SECTION_SAMPLES: json_read_sample(reading->json, value); break;
    case SECTION_FRAMES: json_read_frame(reading->json, key, value); break;
    case SECTION_METADATA: json_read_metadata(reading->json, key, value); break;
    case SECTION_DOCUMENT: use_scalar_member(reading, key, value); break;
    default: break;
  }
}

static void run_ahead(Reading *reading) {
  enum { WORTH_A_THREAD = 128 << 10 };
  reading->has_run_ahead = true;
  if (reading->rest.length < WORTH_A_THREAD) return;
  json_scanner_run_ahead(&reading->document->scanner, reading->rest);
}

// Reads an element or a member of the section, or its end.
static bool read_item(Reading *reading) {
  Document *document = reading->document;
  if (!json_skip_to_value(&reading->rest, ',')) return false;
  if (*reading->rest.data == document->closer) {
    leave(reading);
    return true;
  }
  if (document->section == SECTION_EVENTS && !reading->has_run_ahead) run_ahead(reading);
  Text rest = reading->rest;
  JsonStatus status = document->closer == '}' ? take_key(reading, &rest) : JSON_WHOLE;
  if (status != JSON_WHOLE) return fail(reading, rest, status);
  if (document->section == SECTION_DOCUMENT && enter_member(reading, rest)) return true;
  JsonValue value;
  status = json_scan(&document->scanner, &rest, reading->last, &value);
  if (status != JSON_WHOLE) return fail(reading, rest, status);
  if (document->section == SECTION_EVENTS && !json_is(value, JSMN_OBJECT)) {
    return fail(reading, rest, JSON_MALFORMED);
  }
  use_value(reading, value);
  reading->rest = rest;
  return true;
}

static bool read_kernel_text(Reading *reading) {
  Buffer *lines = &reading->json->scratch;
  buffer_truncate(lines, 0);
  json_unescape(&reading->rest, lines);
  kernel_text_read(reading->json->kernel_text, buffer_text(lines));
  if (!text_starts_with(reading->rest, TEXT("\""))) return false;
  kernel_text_end(reading->json->kernel_text, false);
  leave(reading);
  return true;
}

static bool start_document(Reading *reading) {
  if (!json_skip_to_value(&reading->rest, '\0')) return false;
  char opener = *reading->rest.data;
  if (opener != '[' && opener != '{') return fail(reading, reading->rest, JSON_MALFORMED);
  reading->document->is_object_form = opener == '{';
  enter(reading, opener == '{' ? SECTION_DOCUMENT : SECTION_EVENTS);
  return true;
}

// The array form needs no closing bracket, so that a program can write it as it runs.
static void end_input(Reading *reading) {
  Document *document = reading->document;
  Store *store = reading->json->store;
  if (document->section == SECTION_KERNEL_TEXT) kernel_text_end(reading->json->kernel_text, true);
  if (document->is_lost && document->lost_by == JSON_CUT) {
    damage_note(store, STAT_trace_truncated, document->lost_at);
  } else if (document->is_lost) {
    note_loss(reading);
  } else if (document->section != SECTION_NONE && document->is_object_form) {
    damage_note(store, STAT_trace_truncated, offset_of(reading, reading->rest));
  }
  document->section = SECTION_NONE;
  document->is_lost = false;
  document->searched = 0;
}

static bool step(Reading *reading) {
  if (reading->document->is_lost) return search(reading);
  if (reading->document->section == SECTION_NONE) return start_document(reading);
  if (reading->document->section == SECTION_KERNEL_TEXT) return read_kernel_text(reading);
  return read_item(reading);
}

size_t json_read(JsonImport *json, Text bytes, uint64_t offset, bool last) {
  Reading reading = {json, &json->document, bytes, last, offset + bytes.length, false};
  while (step(&reading) && !progress_cancelled(json->progress)) continue;
  json_scanner_reset(&json->document.scanner);
  if (last) end_input(&reading);
  return last ? 0 : reading.rest.length;
}
