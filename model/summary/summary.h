// What a trace is of, and what is wrong in it. It is made in steps, so that a screen can show each
// as it is ready.
#pragma once

#include "model/summary/head.h"

typedef struct {
  Store *store;
  Store *base;  // To compare with, or NULL.
  const Scope *scope;
  const char *symbols;  // A folder of ELF files, or NULL.
} SummaryQuery;

typedef struct {
  KindSet checked;  // Those that the trace recorded the data for.
  KindSet found;
  KindSet base_checked, base_found;
} SummaryKinds;

enum { SUMMARY_STEPS = 16 };

// A zeroed one is empty.
typedef struct {
  Findings findings;  // Ranked.
  SummaryKinds kinds;
  const char *remarks[SUMMARY_STEPS];  // Of steps that found nothing; may be NULL.
  const char *failure;                 // Why a step could not be taken, or NULL.
  VEC(Arena) arenas;
} Verdict;

Head summary_head(const SummaryQuery *query);
// The findings of one step. `kinds` are those of the steps before it. Here and below, a cancelled
// result is only good to free.
Verdict summary_step(const SummaryQuery *query, size_t step, SummaryKinds kinds,
                     Progress *progress);
// Moves `part` into `whole`.
void verdict_merge(Verdict *whole, Verdict *part);
void verdict_free(Verdict *verdict);

// The head and every step, on two threads.
Verdict summarize(const SummaryQuery *query, Head *head, Progress *progress);

// The kinds that have a finding or, against a base, one that is new or worse.
KindSet verdict_failures(const Verdict *verdict);
// Appends "7 findings", "No findings" or, against a base, "2 new, 1 worse, 4 the same".
void verdict_describe(const Verdict *verdict, bool has_base, Buffer *out);
// Whether the trace recorded anything that findings come from.
static inline bool verdict_has_data(const Verdict *verdict) {
  return verdict->kinds.checked & ~KIND(DATA_LOSS);
}
// What having no findings means, as a sentence.
const char *verdict_all_clear(const Verdict *verdict);
// Appends a line each for the remarks, what was looked for in vain, and what the trace cannot show.
void verdict_describe_checks(const Verdict *verdict, Buffer *out);
