// The worst wait for a lock in each process, and its owner.
#include "model/summary/apps.h"
#include "model/summary/evidence.h"
#include "sql/analysis/contention.h"

// describe() of the list begins with the wait's length and its two threads, as the title does.
enum { TITLE_LINES = 2 };

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  const Listing *listing = context;
  Store *store = inquiry->store;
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

static void find(Inquiry *inquiry) {
  Store *store = inquiry->store;
  const Listing *listing = lock_list.get(store);
  const ThreadRole *roles = thread_roles(store);
  IdVec rows = rows_in_scope(inquiry, listing);
  VEC_EACH (row, &rows) {
    const ListItem *item = &listing->items.items[*row];
    int64_t dur = wait_length(store, item->slice);
    double impact = delay_impact(dur);
    if (roles[item->second] == THREAD_BACKGROUND) impact /= BACKGROUND_DISCOUNT;
    Candidate *candidate =
        inquiry_note(inquiry, (Sighting){subject_of_process(inquiry, item->upid), *row, item->upid,
                                         item->start, dur, impact});
    candidate->is_notable |=
        dur >= FRAME_TIME || candidate->finding.impact >= delay_impact(FRAME_TIME);
  }
  inquiry_describe(inquiry, describe, (void *)listing);
  vec_free(&rows);
}

static bool applies(Store *store) { return contention_slices(store)->count; }

const Finder lock_finder = {"lock", FINDING_LOCK, SIZE_NS, FINDINGS_OF_A_KIND, applies, find};
