// Something that is wrong in a trace: a sentence, its evidence, and the view that proves it.
#pragma once

#include "sql/analysis/thread_states.h"
#include "sql/base/units.h"

typedef enum {
  FINDING_LEAK,
  FINDING_DMABUF,
  FINDING_MEMORY,
  FINDING_KILL,
  FINDING_STARTUP,
  FINDING_JANK,
  FINDING_LOCK,
  FINDING_IO,
  FINDING_BINDER,
  FINDING_CPU,
  FINDING_DATA_LOSS,
  FINDING_KIND_COUNT
} FindingKind;

// A set of kinds.
typedef unsigned KindSet;
#define KIND(name) (1u << FINDING_##name)
#define ALL_KINDS (KIND(KIND_COUNT) - 1)

// "leak", "data-loss".
const char *finding_kind_name(FindingKind kind);
// Appends the names, with commas between them.
void add_kind_names(Buffer *out, KindSet kinds);
// Reads such a list. Fails, naming the kinds that there are, on any other word.
bool parse_kinds(const char *list, KindSet *kinds, Error *error);

typedef enum { SIZE_COUNT, SIZE_BYTES, SIZE_NS } SizeUnit;

// "count", "bytes" or "ns".
const char *size_unit_name(SizeUnit unit);
Label size_label(SizeUnit unit, int64_t size);

// A view, and the flags that follow `--view NAME`, each after a space.
typedef struct {
  const char *view, *flags;
} Link;

// Appends "tracedig TRACE --view NAME FLAGS". `member` is the trace in an archive, or NULL.
void add_link_command(Buffer *out, const char *path, const char *member, Link link);

typedef struct {
  const int64_t *values;
  size_t count;
} Trend;

// How a finding differs from the base trace's.
typedef enum {
  CHANGE_NONE,  // There is no base.
  CHANGE_NEW,
  CHANGE_WORSE,
  CHANGE_BETTER,
  CHANGE_GONE,  // Its words and link are then the base's, and it is no finding of this trace.
  CHANGE_SAME,
} Change;

// "new", "worse", "better", "gone" or "same"; NULL for none.
const char *change_name(Change change);

typedef struct {
  FindingKind kind;
  const char *finder;
  const char *subject;  // The function or process. With `finder`, it identifies it in any trace.
  const char *culprit;  // The name in the title to look at first; NULL if that is the subject.
  const char *title;
  const char *detail;  // Sentences, each on a line of its own.
  Link link;
  // These three are summed over the repeats that it stands for.
  int64_t size, count;
  double impact;  // 1 is about what a user of the device would notice.
  SizeUnit unit;
  // These three are those of the worst repeat: NO_INT and NO_ID if it has none.
  int64_t ts, pid;
  Id upid;
  Trend trend;        // How the size came about, if that is known.
  StateTimes states;  // What the thread did meanwhile, if that is known.
  Change change;
  int64_t base_size;
} Finding;

typedef VEC(Finding) Findings;

typedef enum { SEVERITY_LOW, SEVERITY_MEDIUM, SEVERITY_HIGH } Severity;

Severity finding_severity(const Finding *finding);
// "low", "medium" or "high".
const char *severity_name(Severity severity);
// Appends "finder:subject", which --select takes.
void add_finding_key(Buffer *out, const Finding *finding);
// "+1.20 s".
Label finding_change_label(const Finding *finding);
// For qsort: by impact or, against a base, by the impact of the change.
int finding_order(const void *left, const void *right);
