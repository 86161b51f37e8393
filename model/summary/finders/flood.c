// An app's main thread that makes binder call after binder call.
#include <math.h>

#include "model/summary/main_calls.h"

// Time in many short calls is noticed less than in one long one.
enum { PATIENCE = 2 };

// A thread's calls, of which those from `first` began within FLOOD_SECONDS of the last.
typedef struct {
  IdVec calls;
  size_t first;
  int64_t waited;  // In those.
} Window;

// Slow calls are a finding of their own.
static int64_t short_wait(const MainCall *call) { return call->dur < FRAME_TIME ? call->dur : 0; }

static bool makes_flood(Window *window, const MainCalls *calls, const MainCall *call) {
  const int64_t length = FLOOD_SECONDS * 1000 * MILLISECOND;
  vec_push(&window->calls, (Id)(call - calls->items));
  window->waited += short_wait(call);
  for (;; window->first++) {
    const MainCall *oldest = &calls->items[window->calls.items[window->first]];
    if (subtract_clamped(call->ts, oldest->ts) <= length) break;
    window->waited -= short_wait(oldest);
  }
  return window->calls.count - window->first >= FLOOD_CALLS ||
         window->waited >= length / 100 * NOTICED_PERCENT;
}

// By call, whether it is the last of a flood. To free().
static bool *find_floods(const Inquiry *inquiry, const MainCalls *calls) {
  bool *floods = NEW_ARRAY(bool, calls->count);
  Window *windows = NEW_ARRAY(Window, thread_rows(inquiry->store));
  VEC_EACH (call, calls) {
    if (main_call_is_in_scope(inquiry, call))
      floods[call - calls->items] = makes_flood(&windows[call->utid], calls, call);
  }
  for (Id utid = 0; utid < thread_rows(inquiry->store); utid++) vec_free(&windows[utid].calls);
  free(windows);
  return floods;
}

// The calls that have most in common: the same value of some key.
typedef struct {
  Map counts;
  const MainCall *example;
  int64_t count;
} Commonest;

static void vote(Commonest *commonest, uint64_t key, const MainCall *call) {
  int64_t count = (int64_t)++ * map_slot(&commonest->counts, key, 0);
  if (count <= commonest->count) return;
  commonest->count = count;
  commonest->example = call;
}

typedef struct {
  Commonest caller, callee;
  int64_t count, total, first, last;
} Flood;

static Flood survey_flood(Inquiry *inquiry, Id utid) {
  Store *store = inquiry->store;
  Flood flood = {0};
  VEC_EACH (call, main_calls(store)) {
    if (call->utid != utid || !main_call_is_in_scope(inquiry, call)) continue;
    if (!flood.count++) flood.first = call->ts;
    flood.last = add_clamped(call->ts, call->dur);
    flood.total = add_clamped(flood.total, call->dur);
    Id caller = main_call_caller(store, call);
    if (caller != NO_ID) vote(&flood.caller, slice_name(store, caller), call);
    vote(&flood.callee, pair_key(process_of_thread(store, call->server), call->method), call);
  }
  map_free(&flood.caller.counts);
  map_free(&flood.callee.counts);
  return flood;
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  Flood flood = survey_flood(inquiry, main_calls(store)->items[candidate->worst.row].utid);
  const MainCall *typical = flood.caller.count * 2 > flood.count ? flood.caller.example : NULL;
  const char *source = "";
  if (typical) {
    finding->culprit =
        say(inquiry, "%s", brief(slice_name_text(store, main_call_caller(store, typical))).text);
    source = say(inquiry, ", %s from %s", flood.caller.count == flood.count ? "all" : "most",
                 finding->culprit);
  }
  finding->title = say(inquiry, "%s's main thread made %s in %s%s", finding->subject,
                       counted(flood.count, "binder call").text,
                       format_duration(subtract_clamped(flood.last, flood.first)).text, source);
  const char *method = main_call_method(inquiry, flood.callee.example);
  const char *server = main_call_server(inquiry, flood.callee.example, method ? " in " : "");
  add_detail(inquiry, finding, "It waited %s for them, %s for each",
             format_duration(flood.total).text,
             format_duration(flood.total / MAX(flood.count, 1)).text);
  if (method || *server) {
    add_detail(inquiry, finding, "%s went to %s%s",
               flood.callee.count == flood.count ? "All" : format_count(flood.callee.count).text,
               method ? method : "", server);
  }
  link_to_call(inquiry, finding, typical ? typical : flood.callee.example);
}

static void find(Inquiry *inquiry) {
  const MainCalls *calls = main_calls(inquiry->store);
  bool *floods = find_floods(inquiry, calls);
  VEC_EACH (call, calls) {
    if (!main_call_is_in_scope(inquiry, call)) continue;
    Id upid = thread_upid(inquiry->store, call->utid), row = (Id)(call - calls->items);
    Sighting sighting = {subject_of_process(inquiry, upid), row, upid, call->ts, 1,
                         delay_impact(call->dur) / PATIENCE};
    Candidate *candidate = inquiry_note(inquiry, sighting);
    if (!floods[row] || candidate->is_notable) continue;
    candidate->is_notable = true;
    candidate->worst = sighting;
    candidate->worst.impact = INFINITY;  // Processes may share a name, and this one floods.
  }
  inquiry_describe(inquiry, describe, NULL);
  free(floods);
}

const Finder flood_finder = {
    "flood", FINDING_BINDER, SIZE_COUNT, FINDINGS_OF_A_KIND, has_main_calls, find};
