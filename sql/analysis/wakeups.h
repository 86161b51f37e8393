// Who or what ended a thread's wait.
#pragma once

#include "sql/analysis/thread_states.h"

typedef struct {
  int64_t ts;
  Id waker;  // NO_ID unless a thread is known to have done it.
  bool is_interrupt;
  StringId interrupt;  // Its handler, if the trace records handlers.
} Wakeup;

typedef struct Wakeups Wakeups;

// Built on first use and kept with the store.
const Wakeups *store_wakeups(Store *store);

// The wake-up of the thread at exactly `ts`, where one of its spans ends. It counts as an
// interrupt's if the trace flags it so, if it falls in a recorded handler, or if the CPU was idle.
// `hint` is as for thread_state_hinted.
Wakeup wakeup_at(const Wakeups *wakeups, Id utid, int64_t ts, Id *hint);
