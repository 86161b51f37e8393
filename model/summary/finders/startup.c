// Each app start, and the slices that took most of it.
#include <ctype.h>
#include <inttypes.h>

#include "model/android/android_lists.h"
#include "model/summary/apps.h"
#include "model/summary/evidence.h"

// A start is expected to take a while, so it weighs less than a freeze of the same length.
enum { MOST_STARTS = 50, PATIENCE = 2 };

static const char *kind_of_start(Inquiry *inquiry, const Startup *startup) {
  const char *type = startup_type_name(startup->type);
  return say(inquiry, "%s%sstart of %s", type ? type : "", type ? " " : "",
             startup->package ? brief(store_text(inquiry->store, startup->package)).text
                              : "an unknown app");
}

static void add_outcome(Inquiry *inquiry, Finding *finding, const Startup *startup, int64_t total) {
  if (finding->count > 1) {
    add_detail(inquiry, finding, "It is the slowest of %s, which took %s on average",
               counted(finding->count, "such start").text,
               format_duration(total / finding->count).text);
  }
  if (startup->dur >= 0 && !startup->is_confirmed)
    add_detail(inquiry, finding, "Android did not report it as a completed launch");
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  const Startup *startup = &startups(store)->items[candidate->worst.row];
  int64_t dur = candidate->worst.size, end = add_clamped(startup->ts, dur);
  Id utid = main_thread_of_startup(store, startup);
  SliceShares shares = slice_shares(store, utid, startup->ts, end, ANY_STATE);
  finding->title =
      say(inquiry, "%c%s %s %s%s", toupper(finding->subject[0]), finding->subject + 1,
          startup->dur < 0 ? "was still unfinished after" : "took", format_duration(dur).text,
          main_share_phrase(inquiry, finding, &shares, dur));
  add_shares_detail(inquiry, finding, "Most of its main thread's time", &shares);
  if (!shares.count)
    add_detail(inquiry, finding,
               "The trace has no slices of its main thread: add it to atrace_apps");
  if (has_scheduling(store))
    add_states_detail(inquiry, finding, "Its states",
                      thread_times(thread_states(store), utid, startup->ts, end));
  add_outcome(inquiry, finding, startup, finding->size);
  if (shares.count) {
    set_link(inquiry, finding, "slices", "--thread %" PRId64, thread_tid(store, utid));
    select_slice(inquiry, finding, shares.items->longest);
  } else {
    set_link(inquiry, finding, "android", "--list startups");
    select_slice(inquiry, finding, startup->slice);
  }
  // So that a trace with more starts is no worse for that.
  finding->size /= finding->count;
  finding->impact = candidate->worst.impact;
  vec_free(&shares);
}

static void find(Inquiry *inquiry) {
  const Listing *listing = startup_list.get(inquiry->store);
  IdVec rows = rows_in_scope(inquiry, listing);
  VEC_EACH (row, &rows) {
    const ListItem *item = &listing->items.items[*row];
    int64_t dur = subtract_clamped(item->end, item->start);
    if (!dur) continue;  // The trace ends as it begins.
    const char *subject = kind_of_start(inquiry, &startups(inquiry->store)->items[*row]);
    Sighting sighting = {subject, *row, item->upid, item->start, dur, delay_impact(dur) / PATIENCE};
    inquiry_note(inquiry, sighting)->is_notable = true;
  }
  inquiry_describe(inquiry, describe, NULL);
  vec_free(&rows);
}

static bool applies(Store *store) { return startups(store)->count; }

const Finder startup_finder = {"startup", FINDING_STARTUP, SIZE_NS, MOST_STARTS, applies, find};
