#include "model/summary/summary.h"

#include "model/summary/compare.h"
#include "sql/base/parallel.h"

// The quickest come first. The last needs to know what the others found.
static const Finder *const finders[] = {
    &kill_finder,   &dmabuf_finder,       &allocator_finder,  &growth_finder,
    &leak_finder,   &hot_function_finder, &startup_finder,    &frames_finder,
    &lock_finder,   &slow_call_finder,    &io_finder,         &flood_finder,
    &freeze_finder, &hog_finder,          &starvation_finder, &data_loss_finder,
};
_Static_assert(COUNT_OF(finders) == SUMMARY_STEPS, "a step for each finder");

Head summary_head(const SummaryQuery *query) {
  Head head = head_of(query->store, query->scope);
  if (!query->base) return head;
  Scope scope = scope_in_base(query->scope, query->store, query->base);
  Head base = head_of(query->base, &scope);
  head_compare(&head, &base);
  head_free(&base);
  scope_free(&scope);
  return head;
}

// Runs the inquiry, and adds to its `checked` and `found`.
static void inquire(Inquiry *inquiry) {
  const Finder *finder = inquiry->finder;
  strings_init(&inquiry->subjects);
  if (!finder->applies(inquiry->store)) return;
  finder->find(inquiry);
  if (!inquiry->is_blind) inquiry->checked |= 1u << finder->kind;
  if (inquiry->described) inquiry->found |= 1u << finder->kind;
}

static void compare_with_base(const SummaryQuery *query, const Inquiry *inquiry, Verdict *verdict) {
  Scope scope = scope_in_base(query->scope, query->store, query->base);
  Inquiry base = {inquiry->finder,           query->base,           &scope,
                  inquiry->progress,         inquiry->arena,        verdict->kinds.base_checked,
                  verdict->kinds.base_found, .describes_all = true, .symbols = query->symbols};
  inquire(&base);
  compare_inquiries(inquiry, &base, &verdict->findings);
  verdict->kinds.base_checked = base.checked;
  verdict->kinds.base_found = base.found;
  inquiry_free(&base);
  scope_free(&scope);
}

Verdict summary_step(const SummaryQuery *query, size_t step, SummaryKinds kinds,
                     Progress *progress) {
  Arena arena = {0};
  Inquiry inquiry = {finders[step],
                     query->store,
                     query->scope,
                     progress,
                     &arena,
                     kinds.checked,
                     kinds.found,
                     .describes_all = query->base,
                     .symbols = query->symbols};

  inquire(&inquiry);
  Verdict verdict = {
      .kinds = {inquiry.checked, inquiry.found, kinds.base_checked, kinds.base_found}};
  if (query->base) {
    compare_with_base(query, &inquiry, &verdict);
  } else {
    for (size_t i = 0; i < inquiry.described; i++)
      vec_push(&verdict.findings, inquiry.candidates.items[i].finding);
  }
  verdict.failure = inquiry.failure;
  if (!inquiry.described) verdict.remarks[step] = inquiry.remark;
  inquiry_free(&inquiry);
  vec_push(&verdict.arenas, arena);
  return verdict;
}

void verdict_merge(Verdict *whole, Verdict *part) {
  VEC_EACH (finding, &part->findings) vec_push(&whole->findings, *finding);
  VEC_EACH (arena, &part->arenas) vec_push(&whole->arenas, *arena);
  for (size_t step = 0; step < SUMMARY_STEPS; step++) {
    if (part->remarks[step]) whole->remarks[step] = part->remarks[step];
  }
  if (part->failure) whole->failure = part->failure;
  vec_sort(&whole->findings, finding_order);
  whole->kinds.checked |= part->kinds.checked;
  whole->kinds.found |= part->kinds.found;
  whole->kinds.base_checked |= part->kinds.base_checked;
  whole->kinds.base_found |= part->kinds.base_found;
  vec_free(&part->findings);
  vec_free(&part->arenas);
}

void verdict_free(Verdict *verdict) {
  VEC_EACH (arena, &verdict->arenas) arena_free(arena);
  vec_free(&verdict->arenas);
  vec_free(&verdict->findings);
  *verdict = (Verdict){0};
}

typedef struct {
  const SummaryQuery *query;
  Progress *progress;
  atomic_size_t *next_step;
  Head *head;  // For the lane that makes it.
  Verdict verdict;
} Lane;

static void run_lane(void *context) {
  Lane *lane = context;
  if (lane->head) *lane->head = summary_head(lane->query);
  // The early steps would only wait for what the head is building, so they come last here.
  size_t first = 0;
  while (finders[first] != &startup_finder) first++;
  for (size_t turn; (turn = (*lane->next_step)++) < SUMMARY_STEPS - 1;) {
    size_t step = (first + turn) % (SUMMARY_STEPS - 1);
    Verdict part = summary_step(lane->query, step, (SummaryKinds){0}, lane->progress);
    verdict_merge(&lane->verdict, &part);
  }
}

Verdict summarize(const SummaryQuery *query, Head *head, Progress *progress) {
  atomic_size_t next_step = 0;
  Lane first = {query, progress, &next_step, .head = NULL};
  Lane second = {query, progress, &next_step, .head = head};
  run_together((Task){run_lane, &first}, (Task){run_lane, &second});
  verdict_merge(&first.verdict, &second.verdict);
  Verdict last = summary_step(query, SUMMARY_STEPS - 1, first.verdict.kinds, progress);
  verdict_merge(&first.verdict, &last);
  return first.verdict;
}

KindSet verdict_failures(const Verdict *verdict) {
  KindSet kinds = 0;
  VEC_EACH (finding, &verdict->findings) {
    if (finding->change <= CHANGE_WORSE) kinds |= 1u << finding->kind;
  }
  return kinds;
}

void verdict_describe(const Verdict *verdict, bool has_base, Buffer *out) {
  int64_t counts[CHANGE_SAME + 1] = {0};
  VEC_EACH (finding, &verdict->findings) counts[finding->change]++;
  if (!verdict->findings.count) {
    buffer_add_string(out, has_base ? "No findings in either trace" : "No findings");
  } else if (!has_base) {
    buffer_add_string(out, counted(counts[CHANGE_NONE], "finding").text);
  } else {
    const char *lead = counts[CHANGE_SAME] == (int64_t)verdict->findings.count
                           ? "No finding changed: "
                           : "Findings: ";
    for (Change change = CHANGE_NEW; change <= CHANGE_SAME; change++) {
      if (!counts[change]) continue;
      buffer_format(out, "%s%s %s%s", lead, format_count(counts[change]).text,
                    change == CHANGE_SAME ? "the " : "", change_name(change));
      lead = ", ";
    }
  }
}

const char *verdict_all_clear(const Verdict *verdict) {
  return verdict_has_data(verdict) ? "Healthy: nothing is wrong in what this trace recorded."
                                   : "The trace has none of the data that findings come from.";
}

void verdict_describe_checks(const Verdict *verdict, Buffer *out) {
  const struct {
    const char *lead;
    KindSet kinds;
  } lines[] = {{"Looked for, and not found", verdict->kinds.checked & ~verdict->kinds.found},
               {"No data to look for", ALL_KINDS & ~verdict->kinds.checked}};
  for (size_t step = 0; step < SUMMARY_STEPS; step++) {
    if (verdict->remarks[step]) buffer_format(out, "%s.\n", verdict->remarks[step]);
  }
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    if (!lines[i].kinds) continue;
    buffer_format(out, "%s: ", lines[i].lead);
    add_kind_names(out, lines[i].kinds);
    buffer_add_string(out, ".\n");
  }
}
