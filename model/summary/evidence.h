// Where a thread's time went, in a finding's words.
#pragma once

#include "model/summary/inquiry.h"

// The self time of the slices of one name.
typedef struct {
  StringId name;
  int64_t ns;
  Id longest;  // The slice with the longest stretch of it.
  int64_t longest_ns;
} SliceShare;

typedef VEC(SliceShare) SliceShares;

#define ANY_STATE STATE_COUNT

// What the thread's slices spent in `state` over [from, to), largest first. To vec_free.
SliceShares slice_shares(Store *store, Id utid, int64_t from, int64_t to, StateKind state);
// ", 1.20 s of it in ImageLoader.init", which makes that the culprit; or "" if the first is only a
// small part of `whole`.
const char *main_share_phrase(Inquiry *inquiry, Finding *finding, const SliceShares *shares,
                              int64_t whole);
// Adds "LEAD: a 1.20 s, b 801 ms, c 551 ms", unless the title has said it all.
void add_shares_detail(Inquiry *inquiry, Finding *finding, const char *lead,
                       const SliceShares *shares);
// Sets the finding's states and adds "LEAD: sleeping 2.55 s, running 281 ms", if they are known.
void add_states_detail(Inquiry *inquiry, Finding *finding, const char *lead, StateTimes times);
// Adds the longest wait in the slice, and what lay behind it, as `why` tells them.
void add_wait_detail(Inquiry *inquiry, Finding *finding, Id slice);

// How long a slice that is a wait lasted. One that never ended lasted to the trace's end, unless
// its thread went on to other work: its end was then lost, and it counts as 0.
int64_t wait_length(Store *store, Id slice);

bool has_scheduling(Store *store);
