// A track event's debug annotations, source locations and log message, as arguments.
#include <inttypes.h>

#include "importers/android/logs.h"
#include "importers/track_event/event.h"

// The fields of DebugAnnotation.
enum {
  ANNOTATION_NAME_IID = 1,
  ANNOTATION_BOOL = 2,
  ANNOTATION_UINT = 3,
  ANNOTATION_INT = 4,
  ANNOTATION_DOUBLE = 5,
  ANNOTATION_STRING = 6,
  ANNOTATION_POINTER = 7,
  ANNOTATION_NESTED = 8,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,
  ANNOTATION_ENTRIES = 11,
  ANNOTATION_ELEMENTS = 12,
  ANNOTATION_PROTO = 14,
  ANNOTATION_STRING_IID = 17,
};

// The fields of NestedValue.
enum {
  NESTED_KEYS = 2,
  NESTED_VALUES = 3,
  NESTED_ELEMENTS = 4,
  NESTED_INT = 5,
  NESTED_DOUBLE = 6,
  NESTED_BOOL = 7,
  NESTED_STRING = 8,
};

typedef struct {
  unsigned field;
  ArgType type;
} Scalar;

static void count_dropped(const Event *event) {
  stat_count(event->store, STAT_track_event_argument_dropped);
}

static void put_string(Event *event, ArgPath path, StringId string) {
  arg_list_put(&event->memory->args, path, (Arg){.type = ARG_STRING, .string = string});
}

// Adds the first of `scalars` that the message has. False if it has none.
static bool put_scalar(Event *event, ArgPath path, const Fields *fields, const Scalar *scalars) {
  while (scalars->field && !fields_has(fields, scalars->field)) scalars++;
  if (!scalars->field) return false;
  Arg arg = {.type = scalars->type, .integer = fields_int(fields, scalars->field)};
  if (arg.type == ARG_BOOL) arg.integer = arg.integer != 0;
  if (arg.type == ARG_STRING) {
    arg.string = store_intern(event->store, fields_text(fields, scalars->field));
  }
  arg_list_put(&event->memory->args, path, arg);
  return true;
}

static void put_nested(Event *event, ArgPath path, Text message, int depth) {
  static const Scalar SCALARS[] = {{NESTED_BOOL, ARG_BOOL},
                                   {NESTED_INT, ARG_INT},
                                   {NESTED_DOUBLE, ARG_REAL},
                                   {NESTED_STRING, ARG_STRING},
                                   {0}};
  ArgList *list = &event->memory->args;
  Fields fields;
  if (depth > DEEPEST_ARG || !fields_decode(&fields, message)) {
    count_dropped(event);
    return;
  }
  if (put_scalar(event, path, &fields, SCALARS)) return;
  Repeated keys = fields_each(&fields, NESTED_KEYS), values = fields_each(&fields, NESTED_VALUES);
  for (Text key, value; repeated_next_text(&values, &value);) {
    StringId name = repeated_next_text(&keys, &key) ? store_intern(event->store, key) : NO_STRING;
    put_nested(event, name ? arg_path_member(list, path, name, true) : (ArgPath){0}, value,
               depth + 1);
  }
  Repeated elements = fields_each(&fields, NESTED_ELEMENTS);
  for (Text value; repeated_next_text(&elements, &value);) {
    put_nested(event, arg_path_element(list, path), value, depth + 1);
  }
}

static void put_annotations(Event *event, ArgPath path, Repeated annotations, int depth);

static void put_annotation_value(Event *event, ArgPath path, const Fields *fields, int depth) {
  static const Scalar SCALARS[] = {{ANNOTATION_INT, ARG_INT},
                                   {ANNOTATION_STRING, ARG_STRING},
                                   {ANNOTATION_UINT, ARG_UINT},
                                   {ANNOTATION_BOOL, ARG_BOOL},
                                   {ANNOTATION_DOUBLE, ARG_REAL},
                                   {ANNOTATION_POINTER, ARG_POINTER},
                                   {0}};
  if (put_scalar(event, path, fields, SCALARS)) return;
  if (fields_has(fields, ANNOTATION_STRING_IID)) {
    StringId string = interned_string(event->store, event->generation, INTERNED_ANNOTATION_STRINGS,
                                      fields_uint(fields, ANNOTATION_STRING_IID));
    put_string(event, string ? path : (ArgPath){0}, string);
  } else if (fields_has(fields, ANNOTATION_JSON)) {
    Text json = fields_text(fields, ANNOTATION_JSON);
    if (!arg_list_put_json_text(&event->memory->args, path, json)) {
      put_string(event, path, store_intern(event->store, json));
    }
  } else if (fields_has(fields, ANNOTATION_NESTED)) {
    put_nested(event, path, fields_text(fields, ANNOTATION_NESTED), depth + 1);
  } else if (fields_has(fields, ANNOTATION_PROTO)) {
    stat_count(event->store, STAT_track_event_typed_argument_skipped);
  } else {
    put_annotations(event, path, fields_each(fields, ANNOTATION_ENTRIES), depth + 1);
    put_annotations(event, path, fields_each(fields, ANNOTATION_ELEMENTS), depth + 1);
  }
}

static ArgPath named_path(Event *event, ArgPath parent, const Fields *fields) {
  StringId name = fields_has(fields, ANNOTATION_NAME_IID)
                      ? interned_string(event->store, event->generation, INTERNED_ANNOTATION_NAMES,
                                        fields_uint(fields, ANNOTATION_NAME_IID))
                      : store_intern(event->store, fields_text(fields, ANNOTATION_NAME));
  return name ? arg_path_member(&event->memory->args, parent, name, true) : (ArgPath){0};
}

static void put_annotations(Event *event, ArgPath path, Repeated annotations, int depth) {
  for (Text message; repeated_next_text(&annotations, &message);) {
    Fields fields;
    if (depth > DEEPEST_ARG || !fields_decode(&fields, message)) {
      count_dropped(event);
      continue;
    }
    ArgPath child = annotations.number == ANNOTATION_ELEMENTS
                        ? arg_path_element(&event->memory->args, path)
                        : named_path(event, path, &fields);
    put_annotation_value(event, child, &fields, depth);
  }
}

static StringId with_forward_slashes(Event *event, Text file) {
  if (!file.length || !memchr(file.data, '\\', file.length))
    return store_intern(event->store, file);
  char *path = arena_copy(&event->importer->scratch, file);
  for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
  return store_intern_string(event->store, path);
}

static SourceLocation decode_location(Event *event, Text message) {
  enum { FILE_NAME = 2, FUNCTION_NAME, LINE_NUMBER };
  Fields fields;
  fields_decode(&fields, message);
  return (SourceLocation){with_forward_slashes(event, fields_text(&fields, FILE_NAME)),
                          store_intern(event->store, fields_text(&fields, FUNCTION_NAME)),
                          (uint32_t)fields_uint(&fields, LINE_NUMBER)};
}

// False, which is counted, if the iid is not defined.
static bool find_location(Event *event, uint64_t iid, SourceLocation *location) {
  EventMemory *memory = event->memory;
  Interned *entry = interned_find(event->generation, INTERNED_SOURCE_LOCATIONS, iid);
  if (!entry) {
    count_dropped(event);
    return false;
  }
  if (!entry->memo) {
    vec_push(&memory->locations, decode_location(event, interned_bytes(entry)));
    entry->memo = (uint32_t)memory->locations.count;
  }
  *location = memory->locations.items[entry->memo - 1];
  return true;
}

static void put_location(Event *event, LocationUse use, SourceLocation location) {
  static const char *const PREFIXES[] = {"source", "task.posted_from", "track_event.log_message"};
  static const char *const PARTS[] = {"file_name", "function_name", "line_number"};
  StringId *keys = event->memory->location_keys[use];
  for (size_t i = 0; i < COUNT_OF(PARTS) && !keys[i]; i++) {
    const char *key = arena_format(&event->importer->scratch, "%s.%s", PREFIXES[use], PARTS[i]);
    keys[i] = store_intern_string(event->store, key);
  }
  if (location.file) put_string(event, arg_path(keys[0]), location.file);
  if (location.function) put_string(event, arg_path(keys[1]), location.function);
  arg_list_put(&event->memory->args, arg_path(keys[2]),
               (Arg){.type = ARG_UINT, .integer = location.line});
}

static void put_log_message(Event *event) {
  enum { LOCATION_IID = 1, BODY_IID, PRIORITY };
  Store *store = event->store;
  Fields fields;
  fields_decode(&fields, fields_text(&event->fields, EVENT_LOG_MESSAGE));
  LogLine line = {.ts = event->ts, .utid = event->utid, .priority = fields_int(&fields, PRIORITY)};
  line.message = interned_string(store, event->generation, INTERNED_LOG_BODIES,
                                 fields_uint(&fields, BODY_IID));
  if (!line.message) {
    count_dropped(event);
    return;
  }
  put_string(event, arg_path(store_intern_string(store, "track_event.log_message.message")),
             line.message);
  SourceLocation location;
  if (fields_has(&fields, LOCATION_IID) &&
      find_location(event, fields_uint(&fields, LOCATION_IID), &location)) {
    put_location(event, LOCATION_OF_LOG, location);
    line.tag = store_intern_string(
        store, arena_format(&event->importer->scratch, "%.1024s:%" PRIu32,
                            store_string_or(store, location.file, ""), location.line));
  }
  logs_add(store, &line);
}

void event_gather_args(Event *event) {
  enum { POSTED_FROM_IID = 1 };
  const Fields *fields = &event->fields;
  SourceLocation location;
  Field posted_from;
  put_annotations(event, arg_path(event->memory->debug), fields_each(fields, EVENT_ANNOTATIONS), 0);
  if (fields_has(fields, EVENT_SOURCE_LOCATION)) {
    put_location(event, LOCATION_OF_EVENT,
                 decode_location(event, fields_text(fields, EVENT_SOURCE_LOCATION)));
  }
  if (fields_has(fields, EVENT_SOURCE_LOCATION_IID) &&
      find_location(event, fields_uint(fields, EVENT_SOURCE_LOCATION_IID), &location)) {
    put_location(event, LOCATION_OF_EVENT, location);
  }
  if (wire_find(fields_text(fields, EVENT_TASK_EXECUTION), POSTED_FROM_IID, &posted_from) &&
      find_location(event, posted_from.value, &location)) {
    put_location(event, LOCATION_OF_POST, location);
  }
  if (fields_has(fields, EVENT_LOG_MESSAGE)) put_log_message(event);
}
