// Missed frames by cause, and the worst one's main wait.
#include "sql/analysis/frames.h"
#include "model/android/android_lists.h"
#include "model/summary/evidence.h"

enum { NAMED_CAUSES = 4 };

typedef struct {
  const Listing *listing;
  IdVec rows;
} Frames;

// A wrong prediction of the vsync, or a queue of buffers, is no sign that anything took too long.
static bool blames_work(const char *causes) {
  for (Text rest = text_of(causes); rest.length;) {
    Text cause = text_trim(text_cut(&rest, ','));
    if (!text_equal(cause, TEXT("Prediction Error")) && !text_ends_with(cause, TEXT("Stuffing")))
      return true;
  }
  return false;
}

// What a missed frame cost. One that the display reports as missed then waited for the next vsync,
// which is half a frame away on average.
static int64_t time_lost(const Listing *listing, Id row) {
  const DrawnFrame *frame = &drawn_frames(listing->store)->items[row];
  const ListItem *item = &listing->items.items[row];
  if (!frame->is_janky || !blames_work(list_text(listing, "jank", row))) return 0;
  int64_t over = subtract_clamped(subtract_clamped(item->end, item->start),
                                  frame->budget == NO_INT ? FRAME_TIME : frame->budget);
  return add_clamped(MAX(over, 0), frame->timeline == NO_ID ? 0 : FRAME_TIME / 2);
}

// A process that has no name goes by the package in its layer's, "TX - com.a.b/com.a.b.Main#12".
static const char *drawer_of(Inquiry *inquiry, const Listing *listing, Id row, Map *names) {
  Id upid = listing->items.items[row].upid;
  uint64_t *name = map_slot(names, upid, 0);
  if (!*name && !process_short_name(inquiry->store, upid)) {
    Text layer = text_of(list_text(listing, "layer", row)), package, activity;
    if (text_starts_with(layer, TEXT("TX - "))) layer = text_skip(layer, sizeof "TX - " - 1);
    if (text_split(layer, TEXT("/"), &package, &activity) && !text_contains(package, TEXT(" ")))
      *name = store_intern_string(inquiry->store, brief(package).text);
  }
  return *name ? store_string(inquiry->store, (StringId)*name) : subject_of_process(inquiry, upid);
}

typedef struct {
  Text cause;
  int64_t count;
} CauseCount;

typedef struct {
  int64_t drawn, missed, blameless;
  VEC(CauseCount) causes;
} FrameCounts;

static void count_causes(FrameCounts *counts, const char *causes) {
  for (Text rest = text_of(causes); rest.length;) {
    Text cause = text_trim(text_cut(&rest, ','));
    size_t at = 0;
    while (at < counts->causes.count && !text_equal(counts->causes.items[at].cause, cause)) at++;
    if (at == counts->causes.count) vec_push(&counts->causes, (CauseCount){cause, 0});
    counts->causes.items[at].count++;
  }
}

static int commonest_first(const void *left, const void *right) {
  const CauseCount *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : text_compare(a->cause, b->cause);
}

static FrameCounts count_frames(const Frames *frames, Id upid) {
  FrameCounts counts = {0};
  VEC_EACH (row, &frames->rows) {
    const ListItem *item = &frames->listing->items.items[*row];
    if (item->upid != upid) continue;
    counts.drawn++;
    if (!item->is_notable) continue;
    const char *causes = list_text(frames->listing, "jank", *row);
    counts.blameless += !blames_work(causes);
    if (!blames_work(causes)) continue;
    counts.missed++;
    count_causes(&counts, causes);
  }
  vec_sort(&counts.causes, commonest_first);
  return counts;
}

static Id main_thread_of(Store *store, Id upid) {
  Rows threads = groups_get(threads_by_process(store), upid);
  for (size_t i = 0; i < threads.count; i++) {
    if (thread_is_main_thread(store, threads.rows[i]) == 1) return threads.rows[i];
  }
  return NO_ID;
}

static void add_causes(Inquiry *inquiry, Finding *finding, const FrameCounts *counts) {
  Buffer list = {0};
  for (size_t i = 0; i < MIN(counts->causes.count, NAMED_CAUSES); i++) {
    const CauseCount *cause = &counts->causes.items[i];
    buffer_format(&list, "%s%.*s (%s)", i ? ", " : "", TEXT_ARGS(cause->cause),
                  format_count(cause->count).text);
  }
  add_detail(inquiry, finding, "Late frames by cause: %s", buffer_string(&list));
  if (counts->blameless) {
    add_detail(inquiry, finding, "Left out: %s with only a wrong prediction or a full queue",
               counted(counts->blameless, "frame").text);
  }
  buffer_free(&list);
}

// Without the slices that drew it, whatever its main thread did meanwhile.
static SliceShares shares_of_frame(Store *store, const ListItem *item) {
  if (item->work == NO_ID)
    return slice_shares(store, main_thread_of(store, item->upid), item->start, item->end,
                        ANY_STATE);
  return slice_shares(store, thread_of_slice(store, item->work), slice_ts(store, item->work),
                      end_of_slice(store, item->work), ANY_STATE);
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  const Frames *frames = context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  const ListItem *item = &frames->listing->items.items[candidate->worst.row];
  const DrawnFrame *frame = &drawn_frames(store)->items[candidate->worst.row];
  int64_t dur = subtract_clamped(item->end, item->start);
  SliceShares shares = shares_of_frame(store, item);
  FrameCounts counts = count_frames(frames, item->upid);
  finding->count = counts.missed;
  finding->title = say(inquiry, "%s missed %s of %s; %s took %s%s", finding->subject,
                       format_count(counts.missed).text, counted(counts.drawn, "frame").text,
                       counts.missed > 1 ? "the worst" : "it", format_duration(dur).text,
                       main_share_phrase(inquiry, finding, &shares, dur));
  add_causes(inquiry, finding, &counts);
  const char *worst = say(inquiry, "The worst, at %s", list_time_label(store, item->start).text);
  StateTimes states = listing_states(frames->listing, candidate->worst.row);
  if (item->work == NO_ID && has_scheduling(store))
    states = thread_times(thread_states(store), main_thread_of(store, item->upid), item->start,
                          item->end);
  add_states_detail(inquiry, finding, worst, states);
  add_wait_detail(inquiry, finding, item->work);
  add_shares_detail(inquiry, finding,
                    state_times_total(&finding->states) ? "Most of its time" : worst, &shares);
  if (frame->timeline == NO_ID) {
    add_detail(inquiry, finding, "The trace has no frame timeline, so this is an estimate");
  } else if (!shares.count) {
    add_detail(inquiry, finding,
               "To see why, record the atrace categories gfx and view, and the app");
  }
  set_link(inquiry, finding, "android", "--list frames --janky");
  select_slice(inquiry, finding, item->slice);
  vec_free(&counts.causes);
  vec_free(&shares);
}

static void find(Inquiry *inquiry) {
  Frames frames = {frame_list.get(inquiry->store), {0}};
  frames.rows = rows_in_scope(inquiry, frames.listing);
  Map names = {0};
  VEC_EACH (row, &frames.rows) {
    const ListItem *item = &frames.listing->items.items[*row];
    int64_t lost = time_lost(frames.listing, *row);
    if (!lost) continue;
    Candidate *candidate =
        inquiry_note(inquiry, (Sighting){drawer_of(inquiry, frames.listing, *row, &names), *row,
                                         item->upid, item->start, lost, delay_impact(lost)});
    candidate->is_notable = candidate->finding.size >= FRAME_TIME;
  }
  inquiry_describe(inquiry, describe, &frames);
  map_free(&names);
  vec_free(&frames.rows);
}

static bool applies(Store *store) { return drawn_frames(store)->count; }

const Finder frames_finder = {"frames", FINDING_JANK, SIZE_NS, FINDINGS_OF_A_KIND, applies, find};
