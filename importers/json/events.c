// Turns an event's members into a record, as the file is read.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "importers/json/importer.h"
#include "importers/trackers/slice.h"

// clang-format off
#define MEMBERS(EACH)                                                                     \
  EACH(ph) EACH(ts) EACH(pid) EACH(tid) EACH(name) EACH(cat) EACH(args) EACH(dur)         \
  EACH(tts) EACH(tdur) EACH(id) EACH(s) EACH(bp) EACH(id2) EACH(scope) EACH(bind_id)      \
  EACH(flow_in) EACH(flow_out) EACH(sf) EACH(stack)
// clang-format on

#define AS_CONSTANT(name) MEMBER_##name,
typedef enum { MEMBERS(AS_CONSTANT) MEMBER_OTHER } Member;

typedef struct {
  const char *base;
  uint32_t present;
  const jsmntok_t *values[MEMBER_OTHER + 1];  // Only those that are present are set.
} Members;

// With the lengths known when it is compiled, this comes to a few comparisons of integers.
static inline Member member_named(Text key) {
#define AS_TEST(name)                                                               \
  if (key.length == sizeof #name - 1 && !memcmp(key.data, #name, sizeof #name - 1)) \
    return MEMBER_##name;
  MEMBERS(AS_TEST)
  return MEMBER_OTHER;
}

static inline JsonValue get(const Members *members, Member member) {
  return (JsonValue){members->base,
                     members->present >> member & 1 ? members->values[member] : NULL};
}

static inline char first_letter(JsonValue value) {
  if (!json_is(value, JSMN_STRING)) return '\0';
  return *json_raw(value).data;  // The closing quote if it is empty.
}

StringId json_intern(JsonImport *json, JsonValue value) {
  Text text = json_string(value, &json->scratch);
  return text.length ? store_intern(json->store, text) : NO_STRING;
}

// Most events repeat the arguments of a recent one, letter for letter.
static Id stored_set(JsonImport *json, JsonValue args) {
  XXH128_hash_t hash = XXH3_128bits(json_raw(args).data, json_raw(args).length);
  CachedArgs *cached = &json->cached_args[hash.low64 % CACHED_ARGS];
  if (cached->hash[0] != hash.low64 || cached->hash[1] != hash.high64) {
    arg_list_clear(&json->args, NO_ID);
    arg_list_put_json(&json->args, arg_path(json->args_key), args);
    *cached = (CachedArgs){{hash.low64, hash.high64},
                           slices_store_args(json->trackers, &json->args.args)};
  }
  return cached->set;
}

static Id read_args(JsonImport *json, char phase, JsonValue args) {
  bool is_used = json_is(args, JSMN_OBJECT) && args.token->size;
  if (json_args_are_stored(phase)) return is_used ? stored_set(json, args) : NO_ID;
  return is_used ? strings_intern(&json->kept_args, json_raw(args)) : NO_STRING;
}

JsonValue json_kept_args(JsonImport *json, const JsonEvent *event) {
  if (!event->args) return (JsonValue){0};
  return json_parse(&json->args.scanner, strings_text(&json->kept_args, event->args));
}

static bool is_id(JsonValue value) {
  return json_is(value, JSMN_STRING) ||
         (json_is(value, JSMN_PRIMITIVE) && json_number(json_raw(value)).type);
}

static uint64_t hash_id(JsonValue id, uint64_t seed) {
  return XXH3_64bits_withSeed(json_raw(id).data, json_raw(id).length, seed + id.token->type);
}

// A flow keeps its id in the tables, if that can be read as a number.
static uint64_t flow_id(JsonValue id) {
  uint64_t number;
  return json_hexadecimal(id, &number) ? number : hash_id(id, 0);
}

static void read_id(const Members *members, JsonEvent *event, bool is_flow) {
  JsonValue id = get(members, MEMBER_id), scope = get(members, MEMBER_scope);
  if (!is_id(id)) id = json_member(get(members, MEMBER_id2), TEXT("global"));
  if (!is_id(id)) {
    id = json_member(get(members, MEMBER_id2), TEXT("local"));
    event->flags |= HAS_LOCAL_ID;
  }
  if (!is_id(id)) return;
  event->flags |= HAS_ID;
  uint64_t scope_hash = json_is(scope, JSMN_STRING) ? hash_id(scope, 0) : 0;
  event->id = is_flow && !scope_hash ? flow_id(id) : hash_id(id, scope_hash);
}

static void read_binding(const Members *members, JsonEvent *event) {
  if (!is_id(get(members, MEMBER_bind_id))) return;
  event->flags |= HAS_BIND_ID;
  event->bind_id = flow_id(get(members, MEMBER_bind_id));
  if (json_is_word(get(members, MEMBER_flow_in), TEXT("true"))) event->flow_direction |= FLOW_IN;
  if (json_is_word(get(members, MEMBER_flow_out), TEXT("true"))) event->flow_direction |= FLOW_OUT;
}

// Counters of one name with different ids are different counters.
static StringId counter_name(JsonImport *json, StringId name, JsonValue id) {
  if (!is_id(id)) return name;
  buffer_truncate(&json->scratch, 0);
  buffer_format(&json->scratch, "%.200s id: %.*s", store_string_or(json->store, name, ""),
                (int)MIN(json_raw(id).length, 50), json_raw(id).data);
  return store_intern(json->store, buffer_text(&json->scratch));
}

static void read_instant(const Members *members, JsonEvent *event) {
  char scope = first_letter(get(members, MEMBER_s));
  event->phase = 'i';
  if (scope == 'g') event->flags |= IS_GLOBAL_INSTANT;
  if (scope == 'p') event->flags |= IS_PROCESS_INSTANT;
}

// False if the event lacks what its phase needs.
static bool read_async(const Members *members, JsonEvent *event) {
  read_id(members, event, false);
  if (event->flags & HAS_ID) {
    if (event->phase == 'T') event->phase = 'p';  // Both are steps.
    return true;
  }
  event->dur = json_time(get(members, MEMBER_dur));  // A T with no id is a state of its thread.
  return event->phase == 'T' && event->dur >= 0;
}

static bool drop(JsonImport *json, Stat reason) {
  stat_count(json->store, reason);
  return false;
}

// Reads what is particular to the phase. False if the event needs no record.
static inline bool read_phase(JsonImport *json, const Members *members, JsonEvent *event,
                              int64_t ts) {
  switch (event->phase) {
    case 'X':
      event->dur = json_time(get(members, MEMBER_dur));
      event->thread_dur = json_time(get(members, MEMBER_tdur));
      json->has_completes = true;
      return event->dur >= 0 || drop(json, event->dur == NO_INT ? STAT_json_parser_failure
                                                                : STAT_slice_negative_duration);
    case 'B': json->has_begins = true; return true;
    case 'E': event->begin = NO_ID; return true;
    case 'M': return true;
    case 'i':
    case 'I':
    case 'R': read_instant(members, event); return true;
    case 'b':
    case 'n':
    case 'e':
    case 'S':
    case 'T':
    case 'p':
    case 'F': return read_async(members, event) || drop(json, STAT_json_parser_failure);
    case 's':
    case 't':
    case 'f':
      read_id(members, event, true);
      if (first_letter(get(members, MEMBER_bp)) == 'e') event->flags |= BINDS_TO_ENCLOSING;
      return event->flags & HAS_ID || drop(json, STAT_flow_invalid_id);
    case 'C': event->name = counter_name(json, event->name, get(members, MEMBER_id)); return true;
    case 'v': read_id(members, event, false); return true;
    case 'P':
      read_id(members, event, false);
      if (!get(members, MEMBER_sf).token && !get(members, MEMBER_stack).token) return true;
      json_read_sample_event(json, ts, event->thread, get(members, MEMBER_sf),
                             get(members, MEMBER_stack));
      return false;
    default: return drop(json, STAT_json_phase_skipped);
  }
}

static inline void find_members(JsonValue event, Members *members) {
  members->base = event.base;
  members->present = 0;
  JsonValue key, value;
  for (JsonCursor cursor = json_members(event); json_next_member(&cursor, &key, &value);) {
    Member member = member_named(json_raw(key));
    members->present |= 1u << member;
    members->values[member] = value.token;
  }
}

void json_read_event(JsonImport *json, JsonValue value) {
  Members members;
  find_members(value, &members);
  char phase = first_letter(get(&members, MEMBER_ph));
  int64_t ts = json_time(get(&members, MEMBER_ts));
  if (ts == NO_INT && phase == 'M') ts = 0;
  if (!phase || ts == NO_INT) {
    if (members.present) drop(json, STAT_json_tokenizer_failure);
    return;
  }
  JsonEvent event = {
      .thread_ts = json_time(get(&members, MEMBER_tts)),
      .thread_dur = NO_INT,
      .name = json_intern(json, get(&members, MEMBER_name)),
      .category = json_intern(json, get(&members, MEMBER_cat)),
      .thread = json_find_thread(json, get(&members, MEMBER_pid), get(&members, MEMBER_tid)),
      .phase = phase};
  if (!read_phase(json, &members, &event, ts)) return;
  read_binding(&members, &event);
  event.args = read_args(json, event.phase, get(&members, MEMBER_args));
  json->threads.items[event.thread].has_events |= phase != 'M' && phase != 'v' && phase != 'C';
  vec_push(&json->order, (SortItem){signed_key(ts), (Id)json->events.count});
  vec_push(&json->events, event);
}

void json_read_metadata(JsonImport *json, Text key, JsonValue value) {
  if (json_is_word(value, TEXT("null"))) return;
  Value fact = json_is(value, JSMN_PRIMITIVE) ? json_number(json_raw(value)) : value_null();
  if (json_is_word(value, TEXT("true")) || json_is_word(value, TEXT("false"))) {
    fact = value_int(json_is_word(value, TEXT("true")));
  } else if (fact.type != VALUE_INT) {
    Text text = json_string(value, &json->scratch);
    fact = value_text(text.data ? text : json_raw(value));
  }
  char *name = xformat("json_metadata.%.*s", TEXT_ARGS(key));
  metadata_set(json->trackers, name, fact);
  free(name);
}
