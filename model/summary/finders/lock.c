// The worst wait for a lock in each process, and its owner.
#include "model/android/android_lists.h"
#include "model/summary/apps.h"
#include "model/summary/evidence.h"
#include "sql/analysis/contention.h"

// describe() of the list begins with the wait's length and its two threads, as the title does.
enum { TITLE_LINES = 2 };

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  const Listing *listing = lock_list.get(store);
  Finding *finding = &candidate->finding;
  Id row = candidate->worst.row;
  const ListItem *item = &listing->items.items[row];
  const char *owner = list_text(listing, "held_by", row);
  finding->culprit = strcmp(owner, "unknown") == 0 ? "An unknown thread"
                                                   : say(inquiry, "%s", brief(text_of(owner)).text);
  const char *waiter =
      item->is_notable
          ? say(inquiry, "%s's main thread", finding->subject)
          : say(inquiry, "%s in %s", brief(text_of(list_text(listing, "waiter", row))).text,
                finding->subject);
  finding->title = say(inquiry, "%s held a lock that blocked %s for %s%s", finding->culprit, waiter,
                       format_duration(candidate->worst.size).text,
                       slice_dur(store, item->slice) < 0 ? ", until the trace ended" : "");
  if (candidate->worst.size < FRAME_TIME) {
    finding->title = say(inquiry, "%s, the worst of %s in all", finding->title,
                         format_duration(finding->size).text);
  }
  add_detail(inquiry, finding, "The wait began at %s. The lock: %s",
             list_time_label(store, item->start).text,
             brief(text_of(list_text(listing, "lock", row))).text);
  if (finding->count > 1) {
    add_detail(inquiry, finding, "The process had %s, of %s in all",
               counted(finding->count, "lock wait").text, format_duration(finding->size).text);
  }
  add_states_detail(inquiry, finding, "The owner meanwhile", listing_states(listing, row));
  add_list_detail(inquiry, finding, &lock_list, row, TITLE_LINES);
  set_link(inquiry, finding, "android", "--list locks");
  select_slice(inquiry, finding, item->slice);
}

static void note_wait(Inquiry *inquiry, Id row, Id slice, const ThreadRole *roles) {
  Store *store = inquiry->store;
  Id utid = thread_of_slice(store, slice), upid = process_of_thread(store, utid);
  int64_t ts = slice_ts(store, slice);
  if (!scope_has_process(inquiry->scope, upid) ||
      !scope_overlaps(inquiry->scope, ts, end_of_slice(store, slice)))
    return;
  bool is_awaited = utid != NO_ID && roles[utid] != THREAD_BACKGROUND;
  int64_t dur = wait_length(store, slice);
  double impact = delay_impact(dur) / (is_awaited ? 1 : BACKGROUND_DISCOUNT);
  Candidate *candidate = inquiry_note(
      inquiry, (Sighting){subject_of_process(inquiry, upid), row, upid, ts, dur, impact});
  if (is_awaited && dur >= MILLISECOND) candidate->awaited = add_clamped(candidate->awaited, dur);
  candidate->is_notable |= dur >= FRAME_TIME || candidate->awaited >= FRAME_TIME;
}

static void find(Inquiry *inquiry) {
  const IdVec *waits = contention_slices(inquiry->store);
  const ThreadRole *roles = thread_roles(inquiry->store);
  for (Id row = 0; row < waits->count; row++) note_wait(inquiry, row, waits->items[row], roles);
  // Short waits add up in any long trace, so they count only as a large part of its time.
  int64_t large_part = MAX(scope_length(inquiry) / 100 * NOTICED_PERCENT, NOTICED_DELAY);
  VEC_EACH (candidate, &inquiry->candidates) {
    if (candidate->is_notable) continue;
    candidate->is_notable = candidate->finding.size >= large_part;
    candidate->finding.impact = MIN(candidate->finding.impact, 1);
  }
  inquiry_describe(inquiry, describe, NULL);
}

static bool applies(Store *store) { return contention_slices(store)->count; }

const Finder lock_finder = {"lock", FINDING_LOCK, SIZE_NS, FINDINGS_OF_A_KIND, applies, find};
