// An app's main thread that waited on the disk.
#include <inttypes.h>

#include "model/summary/apps.h"
#include "model/summary/evidence.h"

enum { MOST_APPS = 5 };

typedef struct {
  int64_t count;
  StateSpan longest;
  StringId function;  // Where the kernel blocked it for longest in all.
  int64_t function_ns;
} DiskWaits;

static int64_t length_of(StateSpan span) { return subtract_clamped(span.end, span.start); }

static DiskWaits disk_waits(Store *store, Id utid, int64_t from, int64_t to) {
  DiskWaits waits = {0};
  Map by_function = {0};
  StateCursor cursor = thread_spans(thread_states(store), utid, from, to);
  for (StateSpan span; state_next(&cursor, &span);) {
    if (span.kind != STATE_IO) continue;
    waits.count++;
    if (length_of(span) > length_of(waits.longest)) waits.longest = span;
    StringId function = thread_state_blocked_function(store, span.row);
    int64_t ns = (int64_t)(*map_slot(&by_function, function, 0) += (uint64_t)length_of(span));
    if (ns <= waits.function_ns) continue;
    waits.function = function;
    waits.function_ns = ns;
  }
  map_free(&by_function);
  return waits;
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  Id utid = candidate->worst.row;
  int64_t from = scope_start(inquiry->scope, store), to = scope_end(inquiry->scope, store);
  int64_t total = candidate->worst.size, tid = thread_tid(store, utid);
  SliceShares shares = slice_shares(store, utid, from, to, STATE_IO);
  DiskWaits waits = disk_waits(store, utid, from, to);
  finding->ts = waits.longest.start;
  finding->title =
      say(inquiry, "%s's main thread waited %s on disk%s", finding->subject,
          format_duration(total).text, main_share_phrase(inquiry, finding, &shares, total));
  add_shares_detail(inquiry, finding, "By slice", &shares);
  add_detail(inquiry, finding, "%s; the longest took %s, at %s", counted(waits.count, "wait").text,
             format_duration(length_of(waits.longest)).text,
             list_time_label(store, waits.longest.start).text);
  if (waits.function) {
    add_detail(inquiry, finding, "%s of it was in the kernel's %s",
               format_duration(waits.function_ns).text,
               brief(store_text(store, waits.function)).text);
  }
  if (finding->count > 1) {
    add_detail(inquiry, finding, "%" PRId64 " processes of that name waited %s in all",
               finding->count, format_duration(finding->size).text);
  }
  if (shares.count) {
    set_link(inquiry, finding, "slices", "--thread %" PRId64 " --sort io", tid);
    select_slice(inquiry, finding, shares.items->longest);
  } else {
    set_link(inquiry, finding, "timeline", "--tid %" PRId64 " --at %" PRId64 "ns", tid,
             subtract_clamped(waits.longest.start, store->start_ts));
  }
  vec_free(&shares);
}

static void find(Inquiry *inquiry) {
  Store *store = inquiry->store;
  const Scope *scope = inquiry->scope;
  const ThreadRole *roles = thread_roles(store);
  const ThreadStates *states = thread_states(store);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (roles[utid] == THREAD_BACKGROUND || !scope_has_thread(scope, store, utid)) continue;
    int64_t ns =
        thread_times(states, utid, scope_start(scope, store), scope_end(scope, store)).ns[STATE_IO];
    if (!ns) continue;
    Id upid = thread_upid(store, utid);
    Sighting sighting = {
        subject_of_process(inquiry, upid), utid, upid, NO_INT, ns, delay_impact(ns)};
    inquiry_note(inquiry, sighting)->is_notable |= ns >= FRAME_TIME;
  }
  inquiry_describe(inquiry, describe, NULL);
}

// Only sched_blocked_reason tells a wait for the disk from any other that cannot be interrupted.
static bool applies(Store *store) {
  const Column *column = &store->tables[TABLE_thread_state].columns[COLUMN_thread_state_io_wait];
  uint64_t cells[BLOCK_ROWS], any = 0;
  for (Id first = 0; first < thread_state_rows(store) && !any; first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, thread_state_rows(store) - first);
    column_read(column, first, count, cells);
    for (Id i = 0; i < count; i++) any |= cells[i];
  }
  return any;
}

const Finder io_finder = {"io", FINDING_IO, SIZE_NS, MOST_APPS, applies, find};
