#include "model/summary/evidence.h"

#include "model/summary/apps.h"
#include "model/thread_names.h"
#include "model/why/why.h"
#include "sql/analysis/contention.h"

enum { NAMED_SHARES = 4, NAMED_STATES = 3, MAIN_PART = 5, SMALL_PART = 50 };

typedef struct {
  Store *store;
  Id utid, hint;
  int64_t from, to;
  StateKind state;
  const ThreadStates *states;
  PieceWalk walk;
  Map places;  // By name, in `shares`.
  SliceShares shares;
} Sharer;

static void add_piece(Sharer *sharer, SlicePiece piece) {
  int64_t start = MAX(piece.start, sharer->from), end = MIN(piece.end, sharer->to);
  int64_t ns = subtract_clamped(end, start);
  if (sharer->states) {
    ns = thread_times_hinted(sharer->states, sharer->utid, start, end, &sharer->hint)
             .ns[sharer->state];
  }
  if (ns <= 0) return;
  StringId name = slice_name(sharer->store, piece.slice);
  size_t place = *map_slot(&sharer->places, name, sharer->shares.count);
  if (place == sharer->shares.count) vec_push(&sharer->shares, (SliceShare){.name = name});
  SliceShare *share = &sharer->shares.items[place];
  share->ns = add_clamped(share->ns, ns);
  if (ns > share->longest_ns) *share = (SliceShare){name, share->ns, piece.slice, ns};
}

static Id outermost(const Store *store, Id slice) {
  while (slice_parent_id(store, slice) != NO_ID) slice = slice_parent_id(store, slice);
  return slice;
}

static void share_track(Sharer *sharer, Rows slices) {
  const Store *store = sharer->store;
  size_t begun = rows_up_to(slices, &store->tables[TABLE_slice], COLUMN_slice_ts, sharer->from);
  for (size_t at = begun ? begun - 1 : 0; at < slices.count; at++) {
    Id slice = at + 1 == begun ? outermost(store, slices.rows[at]) : slices.rows[at];
    if (slice_ts(store, slice) >= sharer->to) break;
    if (slice_parent_id(store, slice) != NO_ID) continue;
    pieces_start(&sharer->walk, slice);
    for (SlicePiece piece; pieces_next(&sharer->walk, &piece) && piece.start < sharer->to;)
      add_piece(sharer, piece);
  }
}

static int largest_first(const void *left, const void *right) {
  const SliceShare *a = left, *b = right;
  return a->ns != b->ns ? COMPARE(b->ns, a->ns) : COMPARE(a->longest, b->longest);
}

SliceShares slice_shares(Store *store, Id utid, int64_t from, int64_t to, StateKind state) {
  Rows tracks = groups_get(tracks_by_thread(store), utid);
  if (!tracks.count) return (SliceShares){0};
  Sharer sharer = {store, utid, 0, from, to, state, .walk = pieces_new(store, true)};
  if (state != ANY_STATE) sharer.states = thread_states(store);
  for (size_t i = 0; i < tracks.count; i++) {
    if (thread_of_own_track(store, tracks.rows[i]) != NO_ID)
      share_track(&sharer, groups_get(slices_by_track(store), tracks.rows[i]));
  }
  pieces_free(&sharer.walk);
  map_free(&sharer.places);
  vec_sort(&sharer.shares, largest_first);
  return sharer.shares;
}

static Name name_of_share(const Store *store, const SliceShare *share) {
  Text name = store_text(store, share->name);
  Contention wait;
  return contention_parse(name, &wait) ? (Name){"a wait for a lock"} : brief(name);
}

const char *main_share_phrase(Inquiry *inquiry, Finding *finding, const SliceShares *shares,
                              int64_t whole) {
  if (!shares->count || shares->items->ns < whole / MAIN_PART) return "";
  Name name = name_of_share(inquiry->store, shares->items);
  finding->culprit = say(inquiry, "%s", name.text);
  if (shares->items->ns >= whole - whole / SMALL_PART) return say(inquiry, ", in %s", name.text);
  return say(inquiry, ", %s of it in %s", format_duration(shares->items->ns).text, name.text);
}

void add_shares_detail(Inquiry *inquiry, Finding *finding, const char *lead,
                       const SliceShares *shares) {
  bool is_alone = shares->count < 2 || shares->items[1].ns < shares->items->ns / SMALL_PART;
  if (is_alone && finding->culprit) return;
  Buffer list = {0};
  for (size_t i = 0; i < MIN(shares->count, NAMED_SHARES); i++) {
    const SliceShare *share = &shares->items[i];
    if (share->ns < shares->items->ns / SMALL_PART) break;
    buffer_format(&list, "%s%s %s", i ? ", " : "", name_of_share(inquiry->store, share).text,
                  format_duration(share->ns).text);
  }
  if (list.length) add_detail(inquiry, finding, "%s: %s", lead, list.data);
  buffer_free(&list);
}

void add_states_detail(Inquiry *inquiry, Finding *finding, const char *lead, StateTimes times) {
  static const char *const words[STATE_COUNT] = {
      "running", "waiting for a CPU", NULL, "sleeping", "on I/O", "blocked", "inactive", "unknown"};
  int64_t total = state_times_total(&times);
  if (times.ns[STATE_UNKNOWN] == total) return;
  finding->states = times;
  times.ns[STATE_RUNNABLE] = state_times_runnable(&times);
  times.ns[STATE_PREEMPTED] = times.ns[STATE_UNKNOWN] = 0;
  Buffer list = {0};
  for (int i = 0; i < NAMED_STATES; i++) {
    StateKind most = STATE_RUNNING;
    for (StateKind kind = 0; kind < STATE_COUNT; kind++)
      most = times.ns[kind] > times.ns[most] ? kind : most;
    if (times.ns[most] <= total / SMALL_PART) break;
    buffer_format(&list, "%s%s %s", i ? ", " : "", format_duration(times.ns[most]).text,
                  words[most]);
    times.ns[most] = 0;
  }
  if (list.length) add_detail(inquiry, finding, "%s: %s", lead, list.data);
  buffer_free(&list);
}

static Id root_of(const Why *why, Id cause) {
  while (why->causes.items[cause].key.parent != NO_ID) cause = why->causes.items[cause].key.parent;
  return cause;
}

// With a `root` of NO_ID, the largest outermost wait; else the largest end of a chain under it.
static Id largest_cause(const Why *why, Id root) {
  Id largest = NO_ID;
  for (Id id = 0; id < why->causes.count; id++) {
    const Cause *cause = &why->causes.items[id];
    if (largest != NO_ID && cause->total <= why->causes.items[largest].total) continue;
    bool is_wait = cause->key.kind != CAUSE_RUNNING && cause->key.kind < CAUSE_NO_STATE;
    if (root == NO_ID ? !cause->depth && is_wait
                      : cause->depth && !cause_is_link(cause) && root_of(why, id) == root)
      largest = id;
  }
  return largest;
}

static void add_cause(Inquiry *inquiry, Finding *finding, const char *lead, const Cause *cause) {
  Buffer words = {0};
  cause_describe(inquiry->store, cause, &words);
  add_detail(inquiry, finding, "%s %s, %s", lead, format_duration(cause->total).text,
             buffer_string(&words));
  buffer_free(&words);
}

void add_wait_detail(Inquiry *inquiry, Finding *finding, Id slice) {
  Store *store = inquiry->store;
  if (slice == NO_ID || !has_scheduling(store)) return;
  Why why = why_explain(store, slice, &WHOLE_TRACE, inquiry->progress);
  Id wait = progress_cancelled(inquiry->progress) ? NO_ID : largest_cause(&why, NO_ID);
  if (wait != NO_ID && why.causes.items[wait].total >= why.dur / MAIN_PART / 2) {
    add_cause(inquiry, finding, "Its main wait:", &why.causes.items[wait]);
    Id behind = largest_cause(&why, wait);
    if (behind != NO_ID && why.causes.items[behind].total >= why.dur / MAIN_PART) {
      const Cause *cause = &why.causes.items[behind];
      bool is_own = cause->key.utid == why.causes.items[wait].key.utid;
      add_cause(
          inquiry, finding,
          is_own ? "Of that:"
                 : say(inquiry, "Behind that, %s:", thread_full_label(store, cause->key.utid).text),
          cause);
    }
  }
  why_free(&why);
}

int64_t wait_length(Store *store, Id slice) {
  if (slice_dur(store, slice) >= 0) return slice_dur(store, slice);
  Rows all = groups_get(slices_by_track(store), slice_track_id(store, slice));
  Id last = all.rows[all.count - 1];  // A monitor's wait has one for its mutex inside.
  if (last != slice && (slice_parent_id(store, last) != slice || slice_dur(store, last) >= 0))
    return 0;
  StateTimes times = thread_times(thread_states(store), thread_of_slice(store, slice),
                                  slice_ts(store, slice), store->end_ts);
  return times.ns[STATE_RUNNING] < MILLISECOND ? slice_length(store, slice) : 0;
}

bool has_scheduling(Store *store) { return sched_rows(store); }
