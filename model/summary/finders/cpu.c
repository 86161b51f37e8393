// Threads that hog a CPU, or starve for one: those that run, or wait to, for most of some stretch.
#include <inttypes.h>

#include "model/summary/apps.h"
#include "model/summary/evidence.h"
#include "model/thread_names.h"
#include "model/why/cpu_holder.h"

// However long it lasts, work in the background has no more impact than this.
enum { MOST_BACKGROUND_IMPACT = 2 };

typedef struct {
  Id utid;
  int64_t start, end, ns;  // `ns` of it were in the state.
} Stretch;

typedef VEC(Stretch) Stretches;

static bool is_state(StateKind kind, StateKind wanted) {
  return (kind == STATE_PREEMPTED ? STATE_RUNNABLE : kind) == wanted;
}

// The stretch whose time in `state` most exceeds `percent` of its length.
static Stretch densest_stretch(const Inquiry *inquiry, Id utid, StateKind state, int percent) {
  const Scope *scope = inquiry->scope;
  Store *store = inquiry->store;
  StateCursor cursor =
      thread_spans(thread_states(store), utid, scope_start(scope, store), scope_end(scope, store));
  Stretch best = {.utid = utid}, open = best;
  double best_excess = 0, excess = 0;
  for (StateSpan span; state_next(&cursor, &span);) {
    int64_t length = subtract_clamped(span.end, span.start);
    if (!is_state(span.kind, state)) {
      excess -= (double)length * percent;
      continue;
    }
    if (excess <= 0) open = (Stretch){utid, span.start, 0, 0};
    excess = MAX(excess, 0) + (double)length * (100 - percent);
    open.end = span.end;
    open.ns = add_clamped(open.ns, length);
    if (excess <= best_excess) continue;
    best_excess = excess;
    best = open;
  }
  return best;
}

// A short trace is judged by its own length.
static int64_t sustained_time(const Inquiry *inquiry, int percent) {
  int64_t length = subtract_clamped(scope_end(inquiry->scope, inquiry->store),
                                    scope_start(inquiry->scope, inquiry->store));
  return CLAMP(length / 100 * percent, NOTICED_DELAY, SUSTAINED_TIME);
}

// The thread's densest stretch, if it has at least `least` of the state in all; else an empty one.
static Stretch stretch_of(const Inquiry *inquiry, Id utid, StateKind state, int percent,
                          int64_t least) {
  Store *store = inquiry->store;
  const Scope *scope = inquiry->scope;
  if (thread_is_idle(store, utid) == 1 || !scope_has_thread(scope, store, utid))
    return (Stretch){0};
  StateTimes times =
      thread_times(thread_states(store), utid, scope_start(scope, store), scope_end(scope, store));
  int64_t total = state == STATE_RUNNING ? times.ns[state] : state_times_runnable(&times);
  return total < least ? (Stretch){0} : densest_stretch(inquiry, utid, state, percent);
}

static void note_stretch(Inquiry *inquiry, Stretches *stretches, Stretch stretch, bool is_awaited) {
  Store *store = inquiry->store;
  Id upid = thread_upid(store, stretch.utid);
  double impact = delay_impact(stretch.ns) / (is_awaited ? 1 : BACKGROUND_DISCOUNT);
  const char *subject =
      upid != NO_ID
          ? subject_of_process(inquiry, upid)
          : say(inquiry, "%s", brief(store_text(store, thread_name(store, stretch.utid))).text);
  Candidate *candidate = inquiry_note(
      inquiry, (Sighting){subject, (Id)stretches->count, upid, stretch.start, stretch.ns, impact});
  candidate->is_notable = true;
  vec_push(stretches, stretch);
}

static void finish_description(Inquiry *inquiry, Candidate *candidate, const Stretch *stretch) {
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  add_states_detail(
      inquiry, finding,
      say(inquiry, "From %s to %s", list_time_label(store, stretch->start).text,
          list_time_label(store, stretch->end).text),
      thread_times(thread_states(store), stretch->utid, stretch->start, stretch->end));
  if (finding->count > 1) {
    add_detail(inquiry, finding, "%s of that process did so, for %s in all",
               counted(finding->count, "thread").text, format_duration(finding->size).text);
  }
  if (thread_roles(store)[stretch->utid] != THREAD_UI)
    finding->impact = MIN(finding->impact, MOST_BACKGROUND_IMPACT);
  set_link(inquiry, finding, "timeline", "--tid %" PRId64 " --at %" PRId64 "ns",
           thread_tid(store, stretch->utid), subtract_clamped(stretch->start, store->start_ts));
}

// "app's main thread", or "worker (11) in app".
static const char *name_thread(Inquiry *inquiry, Id utid) {
  Store *store = inquiry->store;
  if (thread_is_main_thread(store, utid) != 1)
    return say(inquiry, "%s", thread_full_label(store, utid).text);
  return say(inquiry, "%s's main thread", subject_of_process(inquiry, thread_upid(store, utid)));
}

static void describe_hog(Inquiry *inquiry, Candidate *candidate, void *context) {
  const Stretch *stretch = &((Stretches *)context)->items[candidate->worst.row];
  int64_t length = subtract_clamped(stretch->end, stretch->start);
  SliceShares shares =
      slice_shares(inquiry->store, stretch->utid, stretch->start, stretch->end, STATE_RUNNING);
  candidate->finding.title =
      say(inquiry, "%s used %s of a CPU for %s%s", name_thread(inquiry, stretch->utid),
          format_percent(stretch->ns, length).text, format_duration(length).text,
          main_share_phrase(inquiry, &candidate->finding, &shares, stretch->ns));
  add_shares_detail(inquiry, &candidate->finding, "It ran most in", &shares);
  finish_description(inquiry, candidate, stretch);
  vec_free(&shares);
}

static void find_hogs(Inquiry *inquiry) {
  Stretches stretches = {0};
  int64_t least = sustained_time(inquiry, HOG_PERCENT);
  for (Id utid = 0; utid < thread_rows(inquiry->store); utid++) {
    if (progress_cancelled(inquiry->progress)) break;
    Stretch stretch = stretch_of(inquiry, utid, STATE_RUNNING, HOG_PERCENT, least);
    if (stretch.ns >= least) note_stretch(inquiry, &stretches, stretch, false);
  }
  inquiry_describe(inquiry, describe_hog, &stretches);
  vec_free(&stretches);
}

typedef struct {
  int64_t held;  // How much of the wait some other thread had the CPU for.
  Id rival;
  int64_t rival_ns;
} Rivals;

// A waiting thread is taken to have wanted the CPU that it next ran on or, failing that, last did.
static Id awaited_cpu(Store *store, const Stretch *stretch, StateSpan wait) {
  const ThreadStates *states = thread_states(store);
  StateSpan whole = thread_state_at(states, stretch->utid, wait.start);
  StateSpan run = thread_state_at(states, stretch->utid, whole.end);
  if (run.kind != STATE_RUNNING)
    run = thread_state_at(states, stretch->utid, subtract_clamped(whole.start, 1));
  return run.kind == STATE_RUNNING ? thread_state_ucpu(store, run.row) : NO_ID;
}

static Rivals rivals_of(Store *store, const Stretch *stretch) {
  Rivals rivals = {.rival = NO_ID};
  Map times = {0};
  CpuReader reader = {.store = store, .states = thread_states(store)};
  StateCursor cursor = thread_spans(reader.states, stretch->utid, stretch->start, stretch->end);
  for (StateSpan span; state_next(&cursor, &span);) {
    if (!is_state(span.kind, STATE_RUNNABLE)) continue;
    Id cpu = awaited_cpu(store, stretch, span);
    for (int64_t at = span.start, until; at < span.end; at = until) {
      until = span.end;
      Id holder = cpu_holder(&reader, cpu, at, &until);
      if (holder == NO_ID || thread_is_idle(store, holder) == 1) continue;
      rivals.held += until - at;
      int64_t ns = (int64_t)(*map_slot(&times, holder, 0) += (uint64_t)(until - at));
      if (ns > rivals.rival_ns) rivals = (Rivals){rivals.held, holder, ns};
    }
  }
  vec_free(&reader.places);
  map_free(&times);
  return rivals;
}

static void describe_starved(Inquiry *inquiry, Candidate *candidate, void *context) {
  const Stretch *stretch = &((Stretches *)context)->items[candidate->worst.row];
  candidate->finding.title =
      say(inquiry, "%s starved: it waited for a CPU for %s out of %s",
          name_thread(inquiry, stretch->utid), format_duration(stretch->ns).text,
          format_duration(subtract_clamped(stretch->end, stretch->start)).text);
  Rivals rivals = rivals_of(inquiry->store, stretch);
  add_detail(inquiry, &candidate->finding, "Its CPU was held longest by %s, for %s",
             name_thread(inquiry, rivals.rival), format_duration(rivals.rival_ns).text);
  finish_description(inquiry, candidate, stretch);
}

static void find_starved(Inquiry *inquiry) {
  Store *store = inquiry->store;
  const ThreadRole *roles = thread_roles(store);
  Stretches stretches = {0};
  for (Id utid = 0; utid < thread_rows(store) && !progress_cancelled(inquiry->progress); utid++) {
    bool draws = roles[utid] == THREAD_UI;
    int64_t least = draws ? NOTICED_DELAY : sustained_time(inquiry, STARVED_PERCENT);
    Stretch stretch = stretch_of(inquiry, utid, STATE_RUNNABLE, STARVED_PERCENT, least);
    // A thread that seems to wait for an idle CPU has lost the event that ran it.
    if (stretch.ns >= least && rivals_of(store, &stretch).held > stretch.ns / 2)
      note_stretch(inquiry, &stretches, stretch, draws);
  }
  inquiry_describe(inquiry, describe_starved, &stretches);
  vec_free(&stretches);
}

const Finder hog_finder = {"hog",          FINDING_CPU, SIZE_NS, FINDINGS_OF_A_KIND,
                           has_scheduling, find_hogs};
const Finder starvation_finder = {"starved",          FINDING_CPU,    SIZE_NS,
                                  FINDINGS_OF_A_KIND, has_scheduling, find_starved};
