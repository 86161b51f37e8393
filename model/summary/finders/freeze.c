// A thread that draws, held up by one long task. Start-ups, frames, locks and binder calls have
// findings of their own.
#include <inttypes.h>

#include "model/summary/apps.h"
#include "model/summary/evidence.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/frames.h"

static SliceShares shares_of(Store *store, Id slice) {
  return slice_shares(store, thread_of_slice(store, slice), slice_ts(store, slice),
                      end_of_slice(store, slice), ANY_STATE);
}

// Slices come in time order, so `latest` is filled as far as each one's end.
typedef struct {
  size_t next;
  Map latest;  // By main thread, the end of its latest start-up.
} StartupReader;

static bool is_in_startup(Store *store, StartupReader *reader, Id slice) {
  const Startups *all = startups(store);
  for (; reader->next < all->count && all->items[reader->next].ts < end_of_slice(store, slice);
       reader->next++) {
    const Startup *startup = &all->items[reader->next];
    map_put(&reader->latest, main_thread_of_startup(store, startup),
            signed_key(store_span_end(store, startup->ts, startup->dur)));
  }
  return map_get(&reader->latest, thread_of_slice(store, slice), 0) >
         signed_key(slice_ts(store, slice));
}

static bool has_own_finding(Store *store, Id slice) {
  if (text_starts_with(slice_name_text(store, slice), TEXT("Choreographer#doFrame")) &&
      drawn_frames(store)->count)
    return true;
  SliceShares shares = shares_of(store, slice);
  bool is_mostly_one = shares.count && shares.items->ns >= slice_dur(store, slice) / 2;
  Text name = is_mostly_one ? store_text(store, shares.items->name) : TEXT("");
  vec_free(&shares);
  Contention wait;
  return text_equal(name, BINDER_CALL) || contention_parse(name, &wait);
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  Id slice = candidate->worst.row, utid = thread_of_slice(store, slice);
  int64_t ts = candidate->worst.ts, dur = candidate->worst.size;
  SliceShares shares = shares_of(store, slice);
  const char *times =
      finding->count == 1 ? "for" : say(inquiry, "%s, for up to", how_often(finding->count).text);
  finding->title =
      say(inquiry, "%s's main thread froze %s %s%s", finding->subject, times,
          format_duration(dur).text, main_share_phrase(inquiry, finding, &shares, dur));
  add_detail(inquiry, finding, "%s was %s, at %s",
             finding->count == 1 ? "The task" : "The longest task",
             brief(slice_name_text(store, slice)).text, list_time_label(store, ts).text);
  add_shares_detail(inquiry, finding, "Most of its time", &shares);
  if (has_scheduling(store)) {
    add_states_detail(inquiry, finding, "Its states",
                      thread_times(thread_states(store), utid, ts, add_clamped(ts, dur)));
    add_wait_detail(inquiry, finding, slice);
  } else if (slice_thread_dur(store, slice) >= 0) {
    add_detail(inquiry, finding, "It was on a CPU for %s of that",
               format_duration(slice_thread_dur(store, slice)).text);
  }
  set_link(inquiry, finding, "slices", "--thread %" PRId64, thread_tid(store, utid));
  select_slice(inquiry, finding, slice);
  vec_free(&shares);
}

static void find(Inquiry *inquiry) {
  Store *store = inquiry->store;
  const ThreadRole *roles = thread_roles(store);
  StartupReader reader = {0};
  Map busy_until = {0};  // A thread may have several tracks, which tell of the same tasks.
  for (Id slice = 0; slice < slice_rows(store) && !progress_cancelled(inquiry->progress); slice++) {
    int64_t dur = slice_dur(store, slice);
    if (dur < NOTICED_DELAY || slice_parent_id(store, slice) != NO_ID) continue;
    Id utid = thread_of_own_track(store, slice_track_id(store, slice));
    Id upid = process_of_thread(store, utid);
    int64_t ts = slice_ts(store, slice), end = end_of_slice(store, slice);
    if (utid == NO_ID || roles[utid] != THREAD_UI || !scope_has_process(inquiry->scope, upid) ||
        !scope_overlaps(inquiry->scope, ts, end) || map_get(&busy_until, utid, 0) > signed_key(ts))
      continue;
    map_put(&busy_until, utid, signed_key(end));
    if (is_in_startup(store, &reader, slice) || has_own_finding(store, slice)) continue;
    Sighting sighting = {
        subject_of_process(inquiry, upid), slice, upid, ts, dur, delay_impact(dur)};
    inquiry_note(inquiry, sighting)->is_notable = true;
  }
  inquiry_describe(inquiry, describe, NULL);
  map_free(&reader.latest);
  map_free(&busy_until);
}

static bool applies(Store *store) {
  const ThreadRole *roles = thread_roles(store);
  for (Id track = 0; track < track_rows(store); track++) {
    Id utid = track_utid(store, track);
    if (utid != NO_ID && roles[utid] == THREAD_UI && track_is_counter(store, track) != 1)
      return true;
  }
  return false;
}

const Finder freeze_finder = {"freeze", FINDING_JANK, SIZE_NS, FINDINGS_OF_A_KIND, applies, find};
