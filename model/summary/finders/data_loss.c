// What is missing from the trace, and which findings that weakens.
#include <ctype.h>

#include "model/problems.h"
#include "model/summary/inquiry.h"

enum { NAMED_PROBLEMS = 4 };

static KindSet kinds_resting_on(unsigned data) {
  static const unsigned needs[FINDING_KIND_COUNT] = {
      [FINDING_LEAK] = DATA_HEAP,
      [FINDING_DMABUF] = DATA_DMABUF,
      [FINDING_MEMORY] = DATA_COUNTERS | DATA_MEMORY_GRAPH,
      [FINDING_KILL] = DATA_COUNTERS,
      [FINDING_STARTUP] = DATA_SLICES | DATA_SCHEDULING,
      [FINDING_JANK] = DATA_FRAMES | DATA_SLICES,
      [FINDING_LOCK] = DATA_SLICES,
      [FINDING_IO] = DATA_SCHEDULING,
      [FINDING_BINDER] = DATA_SLICES,
      [FINDING_CPU] = DATA_SCHEDULING | DATA_SAMPLES,
  };
  KindSet kinds = 0;
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
    kinds |= (unsigned)((needs[kind] & data) != 0) << kind;
  return kinds;
}

static const char *capitalised(Inquiry *inquiry, const char *clause) {
  return say(inquiry, "%c%s", toupper((unsigned char)clause[0]), clause + (clause[0] != '\0'));
}

static void add_consequence(Inquiry *inquiry, Finding *finding, unsigned touched) {
  KindSet resting = kinds_resting_on(touched), weakened = resting & inquiry->found;
  Buffer names = {0};
  add_kind_names(&names, weakened);
  if (weakened) {
    finding->title =
        say(inquiry, "%s, which weakens the findings on %s", finding->title, names.data);
  }
  buffer_truncate(&names, 0);
  add_kind_names(&names, resting & inquiry->checked & ~inquiry->found);
  if (names.length) add_detail(inquiry, finding, "It may hide findings on %s", names.data);
  buffer_free(&names);
}

static const char *query_for(Inquiry *inquiry, const Problems *problems) {
  Buffer names = {0};
  VEC_EACH (problem, problems)
    buffer_format(&names, "%s'%s'", names.length ? ", " : "", problem->name);
  const char *query = say(
      inquiry, "SELECT name, idx, value, description FROM stats WHERE value > 0 AND name IN (%s)",
      buffer_string(&names));
  buffer_free(&names);
  return query;
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  const Problems *problems = context;
  Finding *finding = &candidate->finding;
  const Problem *worst = &problems->items[candidate->worst.row];
  unsigned touched = 0;
  size_t named = 0;
  finding->culprit = finding->title = capitalised(inquiry, worst->words);
  if (worst->advice) add_detail(inquiry, finding, "To avoid it, %s", worst->advice);
  VEC_EACH (problem, problems) {
    touched |= problem->touches;
    if (problem == worst || ++named > NAMED_PROBLEMS) continue;
    add_detail(inquiry, finding, "Also, %s%s%s", problem->words, problem->advice ? "; " : "",
               problem->advice ? problem->advice : "");
  }
  if (named > NAMED_PROBLEMS)
    add_detail(inquiry, finding, "And %s",
               counted((int64_t)named - NAMED_PROBLEMS, "more problem").text);
  add_consequence(inquiry, finding, touched);
  finding->impact = candidate->worst.impact;
  finding->link = (Link){"sql", ""};
  add_link_flag(inquiry, finding, "sql", query_for(inquiry, problems));
}

// One lost context switch can misplace seconds, while a few other events that could not be read
// change little.
static bool is_serious(const Problem *problem) {
  return problem->data_loss || problem->touches & DATA_SCHEDULING ||
         (problem->touches && problem->count >= MANY_ERRORS);
}

// All problems make one finding.
static void find(Inquiry *inquiry) {
  Problems problems = trace_problems(inquiry->store);
  VEC_EACH (problem, &problems) {
    if (!is_serious(problem)) continue;
    Sighting sighting = {"trace", (Id)(problem - problems.items),
                         NO_ID,   NO_INT,
                         1,       problem->data_loss ? 1 : 1.0 / BACKGROUND_DISCOUNT};
    inquiry_note(inquiry, sighting)->is_notable = true;
  }
  inquiry_describe(inquiry, describe, &problems);
  vec_free(&problems);
}

static bool applies(Store *store) {
  (void)store;
  return true;
}

const Finder data_loss_finder = {"data-loss", FINDING_DATA_LOSS, SIZE_COUNT, 1, applies, find};
