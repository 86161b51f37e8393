#include "model/summary/inquiry.h"

enum { NAMED_OTHERS = 6, TREND_POINTS = 48 };

void inquiry_free(Inquiry *inquiry) {
  vec_free(&inquiry->candidates);
  strings_free(&inquiry->subjects);
  free(inquiry->process_names);
}

Candidate *inquiry_note(Inquiry *inquiry, Sighting sighting) {
  Id index = strings_intern(&inquiry->subjects, text_of(sighting.subject)) - 1;
  if (index == inquiry->candidates.count) {
    const Finder *finder = inquiry->finder;
    vec_push(&inquiry->candidates,
             (Candidate){{finder->kind, finder->name, say(inquiry, "%s", sighting.subject),
                          .detail = "", .unit = finder->unit},
                         .worst = sighting});
  }
  Candidate *candidate = &inquiry->candidates.items[index];
  Finding *finding = &candidate->finding;
  if (sighting.impact > candidate->worst.impact) candidate->worst = sighting;
  candidate->worst.subject = finding->subject;
  finding->size = add_clamped(finding->size, sighting.size);
  finding->impact += sighting.impact;
  finding->count++;
  return candidate;
}

static int notable_first(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  return a->is_notable != b->is_notable ? COMPARE(b->is_notable, a->is_notable)
                                        : finding_order(&a->finding, &b->finding);
}

static void name_the_others(Inquiry *inquiry, size_t notable) {
  Candidate *all = inquiry->candidates.items;
  size_t first = inquiry->described, end = MIN(notable, first + NAMED_OTHERS);
  Buffer list = {0};
  for (size_t i = first; i < end; i++) {
    const Finding *other = &all[i].finding;
    buffer_format(&list, "%s%s (%s)", i > first ? ", " : "", brief(text_of(other->subject)).text,
                  size_label(other->unit, other->size).text);
  }
  if (end < notable) buffer_format(&list, " and %zu more", notable - end);
  add_detail(inquiry, &all[first - 1].finding, "Likewise %s", buffer_string(&list));
  buffer_free(&list);
}

static bool has_room(const Inquiry *inquiry) {
  enum { COMPARED_FACTOR = 10 };  // What changed most need not be among the largest.
  size_t next = inquiry->described, most = inquiry->finder->most;
  if (inquiry->describes_all) return next < most * COMPARED_FACTOR;
  return next < most && (!next || most != FINDINGS_OF_A_KIND ||
                         inquiry->candidates.items[next].finding.impact >= 1);
}

void inquiry_describe(Inquiry *inquiry, void (*describe)(Inquiry *, Candidate *, void *context),
                      void *context) {
  vec_sort(&inquiry->candidates, notable_first);
  size_t notable = 0;
  VEC_EACH (candidate, &inquiry->candidates) {
    Id upid = candidate->worst.upid;
    candidate->finding.upid = upid;
    candidate->finding.ts = candidate->worst.ts;
    candidate->finding.pid = upid == NO_ID ? NO_INT : process_pid(inquiry->store, upid);
    notable += candidate->is_notable;
  }
  while (inquiry->described < notable && has_room(inquiry)) {
    if (progress_cancelled(inquiry->progress)) return;
    describe(inquiry, &inquiry->candidates.items[inquiry->described++], context);
  }
  if (notable > inquiry->described) name_the_others(inquiry, notable);
}

const char *subject_of_process(Inquiry *inquiry, Id upid) {
  Store *store = inquiry->store;
  if (upid == NO_ID) return "an unknown process";
  if (!inquiry->process_names)
    inquiry->process_names = NEW_ARRAY(const char *, process_rows(store));
  const char **name = &inquiry->process_names[upid];
  if (!*name) {
    const char *known = process_short_name(store, upid);
    *name = say(inquiry, "%s", (known ? brief(text_of(known)) : process_label(store, upid)).text);
  }
  return *name;
}

IdVec rows_in_scope(const Inquiry *inquiry, const Listing *listing) {
  ListFilter filter = EVERY_ROW;
  filter.scope = *inquiry->scope;
  return listing_select(listing, &filter, inquiry->progress);
}

const char *list_text(const Listing *listing, const char *column, Id row) {
  Value value = listing_value(listing, list_column(listing->kind, column), row);
  return value.type == VALUE_TEXT ? value.text.data : NULL;
}

void set_trend(Inquiry *inquiry, Finding *finding, const Series *series, const Scope *scope) {
  int64_t *values = arena_alloc(inquiry->arena, TREND_POINTS * sizeof *values);
  series_sample(series, scope_start(scope, inquiry->store), scope_end(scope, inquiry->store),
                values, TREND_POINTS);
  finding->trend = (Trend){values, TREND_POINTS};
}
