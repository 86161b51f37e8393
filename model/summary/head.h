// What a trace is of and what went on in it, whether or not anything is wrong.
#pragma once

#include "model/scope.h"
#include "model/summary/finding.h"

// In the order in which they are shown.
typedef enum {
  FACT_DEVICE,
  FACT_RECORDED,
  FACT_HEALTH,
  FACT_CPU,
  FACT_MEMORY,
  FACT_BUSIEST,
  FACT_SLICES,
  FACT_COUNT
} FactKind;

enum { CHART_POINTS = 240, SHOWN_SHARES = 5 };

typedef struct {
  const char *name;
  int64_t size;
} Share;

typedef VEC(Share) Shares;

typedef struct {
  const char *text;  // NULL if the trace does not tell.
  Link link;
  int64_t size, base_size;  // NO_INT if there is none.
  SizeUnit unit;
  // A chart over the scope's time, with NO_INT where nothing is known, and the ends of its scale.
  Trend chart;
  int64_t floor, ceiling;
  // Largest first. Against a base they are the changes, and `text` names those.
  Shares shares;
} Fact;

typedef enum { HEALTH_WHOLE, HEALTH_FLAWED, HEALTH_LOSSY } Health;

typedef struct {
  int64_t duration, base_duration;  // Of the scope's time. The second is NO_INT without a base.
  Health health;
  Fact facts[FACT_COUNT];
  Arena arena;
} Head;

Head head_of(Store *store, const Scope *scope);
// Restates the head as changes from the base trace's.
void head_compare(Head *head, const Head *base);
void head_free(Head *head);

// For scripts, and never the name of a kind of finding: "device", "cpu-use".
const char *fact_name(FactKind kind);
// For people: "Device", "CPU".
const char *fact_label(FactKind kind);
// "12.3 ms", or "+12.3 ms" against a base.
Label share_label(const Head *head, const Fact *fact, const Share *share);
