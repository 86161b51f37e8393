// The parts of the JSON importer, and what passes between them.
#pragma once

#include "importers/json/json.h"
#include "importers/track_event/arg_list.h"
#include "importers/track_event/flows.h"
#include "sql/base/sort.h"

// ---- document.c finds the values in the file

typedef enum {
  SECTION_NONE,      // Before a document or after it.
  SECTION_DOCUMENT,  // Among the members of the outermost object.
  SECTION_EVENTS,
  SECTION_SAMPLES,
  SECTION_FRAMES,
  SECTION_METADATA,
  SECTION_KERNEL_TEXT,
  SECTION_OTHER,
} Section;

typedef struct {
  JsonScanner scanner;
  Section section;
  char closer;          // What ends the section.
  bool is_object_form;  // Rather than a bare array of events.
  Buffer key;           // Of the member being read.
  bool has_trace;       // Whether any section that holds a trace has been seen.
  Buffer other_keys;    // A few of the rest, for a message.
  bool is_lost;         // Looking for the next event after damage.
  JsonStatus lost_by;   // If JSON_CUT, the damage may be only the end of the file.
  uint64_t lost_at;
  uint64_t searched;  // How many bytes were tokenised in vain.
} Document;

// ---- events.c turns each event into a record

// A pid and a tid as the file gives them. A string is the complement of its id.
typedef struct {
  int64_t pid, tid;
  Id utid, upid, track;  // NO_ID until an event is applied.
  Id async_slice;        // The latest that it began, or NO_ID.
  bool has_events;       // Other than metadata.
} JsonThread;

enum {
  HAS_ID = 1 << 0,
  HAS_LOCAL_ID = 1 << 1,
  HAS_BIND_ID = 1 << 2,
  BINDS_TO_ENCLOSING = 1 << 3,
  IS_GLOBAL_INSTANT = 1 << 4,
  IS_PROCESS_INSTANT = 1 << 5,
};

// An event, less its time, which is its key in `order`.
typedef struct __attribute__((packed, aligned(4))) {
  union {
    int64_t dur;  // X and T; NO_INT if it has none. B: as far as is known, once events are paired.
    uint64_t id;  // With HAS_ID.
    Id begin;     // E: the record that it seems to end, or NO_ID.
  };
  int64_t thread_ts, thread_dur;
  uint64_t bind_id;
  StringId name, category;
  Id thread;
  Id args;  // See json_args_are_stored().
  char phase;
  uint8_t flags, flow_direction;
} JsonEvent;

// Whether the `args` of an event are a set in the store, or NO_ID. Otherwise they are text in
// `kept_args`, or NO_STRING: they are merged with others', or mean something else.
static inline bool json_args_are_stored(char phase) {
  return phase == 'X' || phase == 'i' || phase == 'n' || phase == 'p';
}

typedef struct {
  uint64_t hash[2];
  Id set;
} CachedArgs;

enum { CACHED_ARGS = 1 << 12 };
// Reading takes about this many times as long as applying.
enum { READING_SHARE = 4 };

struct JsonImport {
  Trackers *trackers;
  Store *store;
  KernelText *kernel_text;
  Progress *progress;
  Document document;

  VEC(JsonEvent) events;
  VEC(SortItem) order;
  int64_t shift;
  bool has_begins, has_completes;
  VEC(JsonThread) threads;
  StringPool thread_keys;  // Each is one more than the index in `threads`.
  Id last_thread;
  int64_t greatest_id;  // Of the pids and tids.
  Map named_ids;        // The pid or tid that each string was given.

  ArgList args;
  StringId args_key, no_name;
  StringPool kept_args;
  CachedArgs cached_args[CACHED_ARGS];
  Buffer scratch;

  Flows *flows;
  Map lane_of_begin;        // By record, the B events that went to an extra lane.
  VEC(SortItem) dumps;      // The `v` events, in time order.
  struct Samples *samples;  // NULL until there are any.
};

static inline int64_t json_time_of(const JsonImport *json, SortItem item) {
  return add_clamped((int64_t)signed_key((int64_t)item.key), json->shift);
}

// NO_STRING if the value is no string, or is empty.
StringId json_intern(JsonImport *json, JsonValue value);
// The arguments of an event that kept them as text; absent if it has none.
JsonValue json_kept_args(JsonImport *json, const JsonEvent *event);

void json_read_event(JsonImport *json, JsonValue value);
void json_read_metadata(JsonImport *json, Text key, JsonValue value);

// ---- threads.c

// The index in `threads` of a pid and a tid, either of which may be absent.
Id json_find_thread(JsonImport *json, JsonValue pid, JsonValue tid);
// Once all is read: the pid that a process has in the tables.
int64_t json_pid(JsonImport *json, Id thread);
// Once all is read: the thread, with its rows.
JsonThread *json_bind_thread(JsonImport *json, Id index);

// ---- order.c

// Sorts `order` by time, and events of one time so that they nest.
void json_sort(JsonImport *json);

// ---- samples.c

// A member of `stackFrames`, and an element of `samples`.
void json_read_frame(JsonImport *json, Text id, JsonValue frame);
void json_read_sample(JsonImport *json, JsonValue sample);
// A `P` event that has a stack of its own.
void json_read_sample_event(JsonImport *json, int64_t ts, Id thread, JsonValue frame_id,
                            JsonValue stack);
// A `P` event that is part of a V8 profile. `ts` is as the file gives it.
void json_apply_profile(JsonImport *json, const JsonEvent *event, int64_t ts);
void json_write_samples(JsonImport *json);
void json_free_samples(struct Samples *samples);

// ---- memory_dumps.c

void json_write_dumps(JsonImport *json);
