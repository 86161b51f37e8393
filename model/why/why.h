// Why a slice took as long as it did: its duration, covered by what it really waited for.
#pragma once

#include "model/scope.h"
#include "sql/analysis/slice_times.h"

typedef enum {
  // Links, whose time is that of the causes under them.
  CAUSE_WAKER,    // Asleep until `other` woke it.
  CAUSE_LOCK,     // Waiting for a lock that `other` held.
  CAUSE_BINDER,   // Waiting for `other` to serve a binder call.
  CAUSE_CREATOR,  // Not yet started by `other`.
  CAUSE_CPU,      // Waiting for a CPU.
  // Ends of a chain.
  CAUSE_RUNNING,
  CAUSE_CPU_HELD,  // By `other`.
  CAUSE_CPU_IDLE,
  CAUSE_CPU_UNKNOWN,
  CAUSE_IO,
  CAUSE_INTERRUPT,    // Asleep until an interrupt, such as a timer's.
  CAUSE_NO_WAKER,     // The trace lacks the wake-up.
  CAUSE_NEVER_WOKEN,  // Still asleep at the trace's end.
  CAUSE_CYCLE,        // Waiting for `other`, which is already in the chain.
  CAUSE_TOO_DEEP,     // Waiting for `other`, at the limit of a chain's length.
  CAUSE_NO_STATE,
  CAUSE_NO_THREAD,
} CauseKind;

enum { LONGEST_CHAIN = 256 };

// Time with the same key counts as one cause. It has no padding, so its bytes identify it.
typedef struct {
  Id parent;  // The link it lies under, or NO_ID.
  CauseKind kind;
  Id utid;  // The thread in `state`.
  StateKind state;
  Id other;
  StringId slice_name;  // Of the slice that the thread was in.
  StringId function;    // Where the kernel blocked it.
  StringId detail;      // The binder method, or the interrupt.
} CauseKey;

// A stretch of time with one cause.
typedef struct {
  int64_t ts, dur;
  Id cause;
  Id slice;  // The deepest slice that the cause's thread was in, or NO_ID.
  Id cpu;    // That it ran on or waited for, or NO_ID.
} WhyStep;

typedef struct {
  CauseKey key;
  int64_t total, count;
  WhyStep longest;
  Id depth;  // How many links it lies under.
} Cause;

typedef VEC(Cause) Causes;

typedef struct {
  Id slice;
  int64_t ts, dur;     // The part of it that is explained.
  VEC(WhyStep) steps;  // In time order. They cover that part, and each is the end of a chain.
  Causes causes;       // A link comes before the causes under it.
} Why;

// Explains the part of the slice that lies in the scope's time. A cancelled result is only good to
// free.
Why why_explain(Store *store, Id slice, const Scope *scope, Progress *progress);
void why_free(Why *why);

// For a slice of the frame timeline, which is on no thread: the longer of the slices that prepared
// and drew that frame. Any other slice stands for itself.
Id why_subject(Store *store, Id slice);

static inline bool cause_is_link(const Cause *cause) { return cause->key.kind < CAUSE_RUNNING; }

// The causes as a tree: depth first, and largest first under each link.
IdVec why_tree_order(const Why *why);
// The ends of the chains, largest first. Those that differ only in the chain that led to them are
// one, whose `key.parent` and `longest.cause` are those of its longest step.
Causes why_ranked(const Why *why);

// Appends "2.62 s on app (main): bindApplication", or "200 ms of 2.62 s on ..." for a part.
void why_describe(Store *store, const Why *why, Buffer *out);
// Appends what the cause's thread was doing or waiting for: "running in inflate".
void cause_describe(Store *store, const Cause *cause, Buffer *out);
// Appends that, and then how it held up the slice: "...; woke main (4211)".
void cause_explain(Store *store, const Why *why, const Cause *cause, Buffer *out);
