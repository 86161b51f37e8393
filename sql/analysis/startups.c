#include "sql/analysis/startups.h"

#include "sql/analysis/frames.h"
#include "sql/analysis/packages.h"
#include "sql/analysis/slice_search.h"

#define LAUNCHING TEXT("launching: ")
#define NUMBERED TEXT("launchingActivity#")
#define METRICS TEXT("MetricsLogger:")
#define INTENT TEXT("MetricsLogger:launchObserverNotifyIntentStarted")
#define FINISHED TEXT("MetricsLogger:launchObserverNotifyActivityLaunchFinished")
#define BIND TEXT("bindApplication")
#define START TEXT("activityStart")
#define RESUME TEXT("activityResume")

// The slices of each kind, in time order.
typedef struct {
  Store *store;
  IdVec launching, numbered, completions, intents, finishes;
  IdVec steps;  // BIND, START and RESUME on main threads.
  bool has_outcomes, has_metrics;
} Markers;

const char *startup_type_name(StartupType type) {
  static const char *const names[] = {NULL, "cold", "hot", "warm"};
  return names[type];
}

static bool names_step(Text name) {
  return text_equal(name, BIND) || text_equal(name, START) || text_equal(name, RESUME);
}

bool startup_names_marker(Text name) {
  return text_starts_with(name, LAUNCHING) || text_starts_with(name, NUMBERED) ||
         text_starts_with(name, METRICS) || names_step(name);
}

static bool is_on_system_server(const Store *store, Id slice) {
  Id upid = track_upid(store, slice_track_id(store, slice));
  if (upid == NO_ID) return false;
  Text name = store_text(store, process_name(store, upid));
  return !name.data || text_equal(name, TEXT("system_server"));
}

static void add_marker(Markers *markers, Id slice) {
  const Store *store = markers->store;
  Text name = slice_name_text(store, slice);
  Id utid = thread_of_slice(store, slice);
  if (names_step(name)) {
    bool on_main =
        process_of_thread(store, utid) != NO_ID && thread_is_main_thread(store, utid) == 1;
    if (on_main) vec_push(&markers->steps, slice);
  } else if (text_starts_with(name, LAUNCHING)) {
    if (is_on_system_server(store, slice)) vec_push(&markers->launching, slice);
  } else if (text_starts_with(name, METRICS)) {
    markers->has_metrics = true;
    if (text_equal(name, INTENT)) vec_push(&markers->intents, slice);
    if (text_equal(name, FINISHED)) vec_push(&markers->finishes, slice);
  } else if (text_contains(name, TEXT(":"))) {
    markers->has_outcomes = true;
    if (text_contains(name, TEXT(":completed"))) vec_push(&markers->completions, slice);
  } else if (slice_dur(store, slice)) {
    vec_push(&markers->numbered, slice);
  }
}

// Those of `slices` that start in [from, to).
static Rows starting_in(const Store *store, const IdVec *slices, int64_t from, int64_t to) {
  if (!slices->items) return (Rows){0};
  Rows all = {slices->items, slices->count};
  const Table *table = &store->tables[TABLE_slice];
  size_t first = rows_up_to(all, table, COLUMN_slice_ts, subtract_clamped(from, 1));
  size_t end = rows_up_to(all, table, COLUMN_slice_ts, subtract_clamped(to, 1));
  return end > first ? (Rows){all.rows + first, end - first} : (Rows){0};
}

static Rows starting_during(const Store *store, const IdVec *slices, const Startup *startup) {
  return starting_in(store, slices, startup->ts, store_span_end(store, startup->ts, startup->dur));
}

static StringId launched_package(Store *store, Id launching) {
  return store_intern(store, text_skip(slice_name_text(store, launching), LAUNCHING.length));
}

static Startup startup_of_slice(const Store *store, Id slice) {
  return (Startup){.id = NO_INT,
                   .ts = slice_ts(store, slice),
                   .dur = slice_dur(store, slice),
                   .slice = slice,
                   .main_thread = NO_ID};
}

static void confirm(Startup *startup, int64_t id) {
  startup->id = id;
  startup->is_confirmed = true;
}

// Reads the N of "launchingActivity#N", and leaves in `rest` what follows its colon.
static int64_t launch_number(const Store *store, Id slice, Text *rest) {
  int64_t number;
  *rest = text_skip(slice_name_text(store, slice), NUMBERED.length);
  return text_to_int(text_cut(rest, ':'), &number) ? number : 0;
}

// Reads "launchingActivity#N:completed[-TYPE]:PACKAGE".
static void complete(Store *store, Startup *startup, Id completion) {
  Text package;
  int64_t number = launch_number(store, completion, &package);
  Text outcome = text_cut(&package, ':');
  if (!package.length) return;
  startup->package = store_intern(store, text_cut(&package, ':'));
  // A second activity of an app that is already on screen.
  if (text_equal(outcome, TEXT("completed-same-process"))) return;
  if (startup->dur > 0) confirm(startup, number);
  text_cut(&outcome, '-');
  for (StartupType type = STARTUP_COLD; type <= STARTUP_WARM; type++) {
    if (text_equal(outcome, text_of(startup_type_name(type)))) startup->type = type;
  }
}

// From Android 13: a numbered slice, and an instant that says how it ended.
static void add_numbered(const Markers *markers, Startups *out) {
  Store *store = markers->store;
  Map completions = {0};
  Text rest;
  VEC_EACH (slice, &markers->completions) {
    (void)map_slot(&completions, (uint64_t)launch_number(store, *slice, &rest), *slice);
  }
  VEC_EACH (slice, &markers->numbered) {
    Startup startup = startup_of_slice(store, *slice);
    Id completion = map_get_id(&completions, (uint64_t)launch_number(store, *slice, &rest));
    Rows launching = starting_during(store, &markers->launching, &startup);
    if (launching.count) startup.package = launched_package(store, launching.rows[0]);
    if (completion != NO_ID) complete(store, &startup, completion);
    if (startup.package) vec_push(out, startup);
  }
  map_free(&completions);
}

// Android 10 to 12: from an intent to the end of the only launch before the next intent.
static bool start_at_intent(const Markers *markers, Startup *startup) {
  const Store *store = markers->store;
  const IdVec *intents = &markers->intents;
  size_t next = starting_in(store, intents, -INT64_MAX, add_clamped(startup->ts, 1)).count;
  if (!next || startup->dur < 0) return false;
  int64_t from = slice_ts(store, intents->items[next - 1]);
  int64_t to = next < intents->count ? slice_ts(store, intents->items[next]) : store->end_ts;
  int64_t end = add_clamped(startup->ts, startup->dur), past = add_clamped(to, 1);
  if (end > to || starting_in(store, &markers->launching, from, past).count != 1 ||
      !starting_in(store, &markers->finishes, from, past).count) {
    return false;
  }
  startup->ts = from;
  startup->dur = subtract_clamped(end, from);
  return true;
}

// The first frame that a process started after `ts`, or NULL.
static const DrawnFrame *next_frame(Store *store, Id upid, int64_t ts, size_t *first) {
  const DrawnFrames *frames = drawn_frames(store);
  while (*first < frames->count && frames->items[*first].ts <= ts) ++*first;
  for (size_t i = *first; i < frames->count; i++) {
    if (frames->items[i].upid == upid) return &frames->items[i];
  }
  return NULL;
}

// Up to Android 9 a hot start has no `launching` slice: it runs from a resume to the next frame.
static void add_hot_starts(const Markers *markers, Startups *out) {
  Store *store = markers->store;
  size_t launch = 0, first_frame = 0;
  int64_t launching_until = INT64_MIN;
  VEC_EACH (step, &markers->steps) {
    Startup startup = startup_of_slice(store, *step);
    const Id *launches = markers->launching.items;
    for (; launch < markers->launching.count && slice_ts(store, launches[launch]) <= startup.ts;
         launch++) {
      launching_until = MAX(launching_until, end_of_slice(store, launches[launch]));
    }
    if (!slice_is_named(store, *step, RESUME) || startup.ts <= launching_until) continue;
    Id utid = thread_of_slice(store, *step), upid = thread_upid(store, utid);
    const DrawnFrame *frame = next_frame(store, upid, startup.ts, &first_frame);
    if (!frame || frame->dur < 0) continue;
    startup.dur = subtract_clamped(add_clamped(frame->ts, frame->dur), startup.ts);
    startup.package =
        process_name(store, upid) ? process_name(store, upid) : thread_name(store, utid);
    startup.type = STARTUP_HOT;
    startup.is_confirmed = true;
    vec_push(out, startup);
  }
}

static int compare_starts(const void *left, const void *right) {
  const Startup *a = left, *b = right;
  return a->ts != b->ts ? COMPARE(a->ts, b->ts) : COMPARE(a->slice, b->slice);
}

static void add_unnumbered(const Markers *markers, bool has_intents, Startups *out) {
  VEC_EACH (slice, &markers->launching) {
    Startup startup = startup_of_slice(markers->store, *slice);
    startup.package = launched_package(markers->store, *slice);
    startup.is_confirmed = !has_intents || start_at_intent(markers, &startup);
    vec_push(out, startup);
  }
  if (!has_intents) add_hot_starts(markers, out);
  vec_sort(out, compare_starts);
  int64_t count = 0;
  VEC_EACH (startup, out) {
    if (startup->is_confirmed) confirm(startup, count++);
  }
}

// Without a list of packages, a process's name has to do.
static bool runs_package(Store *store, Id upid, StringId package) {
  Id row = package_of_process(store, upid);
  if (row != NO_ID) return package_list_package_name(store, row) == package;
  // With no list of processes, the name is the kernel's: the last 15 bytes of the package's.
  enum { LONGEST_COMM = 15 };
  Text name = store_text(store, process_name(store, upid)), whole = store_text(store, package);
  return package && (text_starts_with(name, whole) ||
                     (name.length == LONGEST_COMM && text_ends_with(whole, name)));
}

static void add_processes(const Markers *markers, Startup *startup) {
  enum { BOUND = 1, STARTED = 2, RESUMED = 4 };
  Store *store = markers->store;
  Rows steps = starting_during(store, &markers->steps, startup);
  Map done = {0};
  IdVec threads = {0};
  for (size_t i = 0; i < steps.count; i++) {
    Id step = steps.rows[i], utid = thread_of_slice(store, step);
    if (!runs_package(store, thread_upid(store, utid), startup->package)) continue;
    uint64_t *bits = map_slot(&done, utid, 0);
    if (!*bits) vec_push(&threads, utid);
    *bits |= slice_is_named(store, step, BIND)    ? BOUND
             : slice_is_named(store, step, START) ? STARTED
                                                  : RESUMED;
  }
  VEC_EACH (utid, &threads) {
    uint64_t bits = map_get(&done, *utid, 0);
    if (bits & RESUMED || !startup->processes.count) startup->main_thread = *utid;
    if (!(bits & RESUMED)) continue;
    StartupType seen = !(bits & STARTED) ? STARTUP_HOT : bits & BOUND ? STARTUP_COLD : STARTUP_WARM;
    vec_push(&startup->processes, (StartupProcess){thread_upid(store, *utid), *utid,
                                                   startup->type ? startup->type : seen});
  }
  VEC_EACH (process, &startup->processes) startup->type = MAX(startup->type, process->type);
  map_free(&done);
  vec_free(&threads);
}

static int64_t without_trampoline(const Markers *markers, const Startup *startup) {
  Store *store = markers->store;
  Rows launches = starting_during(store, &markers->launching, startup);
  for (size_t i = launches.count; i-- > 1;) {
    Id launch = launches.rows[i];
    if (launched_package(store, launch) == startup->package) return slice_dur(store, launch);
  }
  return startup->dur;
}

static int64_t sdk_version(Store *store) {
  Id row = store_find_metadata(store, TEXT("android_sdk_version"));
  return row == NO_ID ? NO_INT : metadata_int_value(store, row);
}

static void *find_startups(Store *store) {
  Markers markers = {.store = store};
  IdVec slices = slices_named(store, startup_names_marker);
  VEC_EACH (slice, &slices) add_marker(&markers, *slice);
  Startups *out = NEW(Startups);
  int64_t sdk = sdk_version(store);
  if (sdk == NO_INT ? markers.has_outcomes : sdk >= 33) {
    add_numbered(&markers, out);
  } else {
    add_unnumbered(&markers, sdk == NO_INT ? markers.has_metrics : sdk >= 29, out);
  }
  VEC_EACH (startup, out) {
    add_processes(&markers, startup);
    startup->dur_without_trampoline = without_trampoline(&markers, startup);
  }
  IdVec *lists[] = {&slices,          &markers.launching, &markers.numbered, &markers.completions,
                    &markers.intents, &markers.finishes,  &markers.steps};
  for (size_t i = 0; i < COUNT_OF(lists); i++) vec_free(lists[i]);
  return out;
}

static void free_startups(void *result) {
  Startups *all = result;
  VEC_EACH (startup, all) vec_free(&startup->processes);
  vec_free(all);
  free(all);
}

const Startups *startups(Store *store) {
  static const Derivation derivation = {find_startups, free_startups};
  return store_derive(store, &derivation);
}
