// Threads that hog a CPU, or starve for one: those that run, or wait to, for most of some stretch.
#include <inttypes.h>

#include "model/summary/apps.h"
#include "model/summary/stretches.h"
#include "model/thread_names.h"

// However long it lasts, work in the background has no more impact than this.
enum { MOST_BACKGROUND_IMPACT = 2 };

typedef VEC(Stretch) Stretches;

// A short trace is judged by its own length.
static int64_t sustained_time(const Inquiry *inquiry, int percent) {
  return CLAMP(scope_length(inquiry) / 100 * percent, NOTICED_DELAY, SUSTAINED_TIME);
}

static Stretch stretch_of(const Inquiry *inquiry, Id utid, StretchRule rule) {
  Store *store = inquiry->store;
  if (thread_is_idle(store, utid) == 1 || !scope_has_thread(inquiry->scope, store, utid))
    return (Stretch){0};
  Stretch stretch = densest_stretch(store, inquiry->scope, utid, rule);
  return stretch.ns && stretch_witness(store, &stretch, rule.state).is_sound ? stretch
                                                                             : (Stretch){0};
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
  if (thread_roles(store)[utid] == THREAD_BACKGROUND)
    return say(inquiry, "%s", process_label(store, thread_upid(store, utid)).text);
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
  if (shares.count && shares.items->ns >= stretch->ns / 100 * NOTICED_PERCENT)
    add_shares_detail(inquiry, &candidate->finding, "It ran most in", &shares);
  finish_description(inquiry, candidate, stretch);
  if (candidate->finding.culprit) {
    set_link(inquiry, &candidate->finding, "slices", "--thread %" PRId64 " --sort running",
             thread_tid(inquiry->store, stretch->utid));
    select_slice(inquiry, &candidate->finding, shares.items->longest);
  }
  vec_free(&shares);
}

static void find_hogs(Inquiry *inquiry) {
  Stretches stretches = {0};
  int64_t least = sustained_time(inquiry, HOG_PERCENT);
  for (Id utid = 0; utid < thread_rows(inquiry->store); utid++) {
    if (progress_cancelled(inquiry->progress)) break;
    Stretch stretch = stretch_of(inquiry, utid, (StretchRule){STATE_RUNNING, HOG_PERCENT, least});
    if (stretch.ns) note_stretch(inquiry, &stretches, stretch, false);
  }
  inquiry_describe(inquiry, describe_hog, &stretches);
  vec_free(&stretches);
}

static void describe_starved(Inquiry *inquiry, Candidate *candidate, void *context) {
  const Stretch *stretch = &((Stretches *)context)->items[candidate->worst.row];
  candidate->finding.title =
      say(inquiry, "%s starved: it waited for a CPU for %s out of %s",
          name_thread(inquiry, stretch->utid), format_duration(stretch->ns).text,
          format_duration(subtract_clamped(stretch->end, stretch->start)).text);

  add_detail(inquiry, &candidate->finding, "Its CPU was most often held by %s",
             name_thread(inquiry, stretch_witness(inquiry->store, stretch, STATE_RUNNABLE).holder));
  finish_description(inquiry, candidate, stretch);
}

static void find_starved(Inquiry *inquiry) {
  Store *store = inquiry->store;
  const ThreadRole *roles = thread_roles(store);
  Stretches stretches = {0};
  for (Id utid = 0; utid < thread_rows(store) && !progress_cancelled(inquiry->progress); utid++) {
    bool draws = roles[utid] == THREAD_UI;
    int64_t least = draws ? NOTICED_DELAY : sustained_time(inquiry, STARVED_PERCENT);
    Stretch stretch =
        stretch_of(inquiry, utid, (StretchRule){STATE_RUNNABLE, STARVED_PERCENT, least});
    if (stretch.ns) note_stretch(inquiry, &stretches, stretch, draws);
  }
  inquiry_describe(inquiry, describe_starved, &stretches);
  vec_free(&stretches);
}

const Finder hog_finder = {"hog",          FINDING_CPU, SIZE_NS, FINDINGS_OF_A_KIND,
                           has_scheduling, find_hogs};
const Finder starvation_finder = {"starved",          FINDING_CPU,    SIZE_NS,
                                  FINDINGS_OF_A_KIND, has_scheduling, find_starved};
