// Processes killed for want of memory, by Android's lmkd or by the kernel.
#pragma once

#include "sql/store/store.h"

typedef enum {
  KILLER_LMKD,
  KILLER_KERNEL_LMK,  // The low-memory killer of Android kernels before 4.12.
  KILLER_OOM,
} Killer;

typedef struct {
  int64_t ts;
  int64_t pid;
  Id upid;   // NO_ID if the trace knows no such process at that time.
  Id slice;  // The slice that reports it, or NO_ID.
  StringId name;
  Killer killer;
  int64_t reason;  // lmkd's number for it, or NO_INT.
  int64_t score;   // The victim's oom_score_adj, or NO_INT.
} Kill;

typedef VEC(Kill) Kills;

// In time order. A kill that the trace reports in several ways is here once, as the most telling
// of them has it.
const Kills *kills(Store *store);

// "lmkd", "kernel_lmk" or "oom_killer".
const char *killer_name(Killer killer);
// The same for a sentence: "the kernel's OOM killer".
const char *killer_words(Killer killer);
// lmkd's name for a reason, "LOW_MEM_AND_SWAP", or "UNKNOWN".
const char *kill_reason_name(int64_t reason);
// Why, in words: "low on memory and swap".
const char *kill_reason_words(const Kill *kill);
