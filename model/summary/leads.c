#include "model/summary/leads.h"

#include "model/android/lists.h"
#include "model/callstacks/suspect.h"
#include "model/slices/slices.h"
#include "sql/analysis/slice_search.h"

#define MS 1e6
#define MIB 1048576.0
// A notable row, such as a wait on a main thread, weighs this many times as much as another.
enum { NOTABLE_FACTOR = 4 };

const char *command_line_for(Summary *summary, const Trace *trace, const char *command,
                             const char *flags) {
  Buffer path = {0};
  buffer_add_shell_word(&path, trace->path);
  const char *line = arena_format(&summary->arena, "tracedig %s %s%s%s", command, path.data,
                                  *flags ? " " : "", flags);
  buffer_free(&path);
  return line;
}

static void add_leak(Summary *summary, const Trace *trace, const Scope *scope, Progress *progress) {
  LeakSuspect suspect;
  if (!heap_profile_allocation_rows(trace->store) ||
      !find_leak_suspect(trace->store, scope, progress, &suspect))
    return;
  Arena *arena = &summary->arena;
  bool grows = suspect.growth.kind == GROWTH_STEADY;
  const char *trend =
      grows ? arena_format(arena, "It grows by about %s a dump over %u dumps.",
                           format_size(suspect.growth.per_dump).text, suspect.dump_count)
            : "There is only one dump, so growth cannot be told.";
  vec_push(&summary->findings,
           (Finding){FINDING_LEAD, grows ? "leak" : "heap",
                     arena_format(arena, "%s%s in %s", format_size(suspect.unreleased).text,
                                  grows ? " and growing" : " held", suspect.function),
                     arena_format(arena, "At %s, in %s. %s", suspect.position,
                                  process_label(trace->store, suspect.upid).text, trend),
                     command_line_for(summary, trace, "heap", "--leaks"), "heap", "leaks", NO_ID,
                     (double)suspect.unreleased / ((grows ? 1 : 32) * MIB)});
  leak_suspect_free(&suspect);
}

typedef struct {
  const ListSource *source;
  const char *kind, *command;
  bool only_notable;
  double noticeable;  // The size or duration that weighs 1.
} ListLead;

static ListTotals totals_of(const Listing *listing, const Scope *scope, bool notable_only,
                            Progress *progress) {
  ListFilter filter = {.scope = *scope, .notable_only = notable_only, .live_at = NO_INT};
  IdVec rows = listing_select(listing, &filter, progress);
  ListTotals totals = listing_totals(listing, &rows);
  vec_free(&rows);
  return totals;
}

// The longest or largest row of a list.
static void add_list_lead(Summary *summary, const Trace *trace, const Scope *scope,
                          const ListLead *lead, Progress *progress) {
  const Listing *listing = lead->source->get(trace->store);
  ListTotals all = totals_of(listing, scope, false, progress),
             notable = totals_of(listing, scope, true, progress);
  bool is_notable =
      lead->only_notable ||
      (notable.count && notable.heaviest_weight >= all.heaviest_weight / NOTABLE_FACTOR);
  ListTotals top = is_notable ? notable : all;
  if (top.heaviest == NO_ID) return;
  Buffer text = {0};
  lead->source->describe(trace->store, top.heaviest, &text);
  Text rest = buffer_text(&text);
  Finding finding = {
      FINDING_LEAD,
      lead->kind,
      arena_copy(&summary->arena, text_cut(&rest, '\n')),
      .command = command_line_for(summary, trace, lead->command, ""),
      .view = "android",
      .part = lead->command,
      .slice = listing->items.items[top.heaviest].slice,
      .weight = (double)top.heaviest_weight / lead->noticeable / (is_notable ? 1 : NOTABLE_FACTOR)};
  Buffer totals = {0};
  list_describe_totals(listing->kind, &all, &totals);
  finding.detail =
      arena_format(&summary->arena, "%.*sIn all: %s.", TEXT_ARGS(rest), buffer_string(&totals));
  if (lead->source == &dmabuf_list) {
    finding.title = arena_copy(&summary->arena, buffer_text(&totals));
    finding.detail =
        arena_format(&summary->arena, "The largest still live: %s", buffer_string(&text));
    finding.view = "dmabuf";
    finding.slice = NO_ID;
    finding.weight = (double)top.weight / lead->noticeable;
  }
  vec_push(&summary->findings, finding);
  buffer_free(&totals);
  buffer_free(&text);
}

static void add_longest_slice(Summary *summary, const Trace *trace, const Scope *scope) {
  Store *store = trace->store;
  Id longest = NO_ID;
  int64_t most = 0;
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    int64_t dur = slice_dur(store, slice), ts;
    if (dur <= most) continue;
    Id utid = thread_of_slice(store, slice);
    ts = slice_ts(store, slice);
    if (utid == NO_ID || !scope_has_thread(scope, store, utid) ||
        !scope_overlaps(scope, ts, add_clamped(ts, dur)))
      continue;
    longest = slice;
    most = dur;
  }
  if (longest == NO_ID) return;
  Arena *arena = &summary->arena;
  vec_push(&summary->findings,
           (Finding){
               FINDING_LEAD, "slice",
               arena_format(arena, "%s in %s", format_duration(most).text,
                            store_string_or(store, slice_name(store, longest), "an unnamed slice")),
               arena_format(arena, "The longest finished slice of any thread, on %s at %s.",
                            slice_place_label(store, longest).text,
                            list_time_label(store, slice_ts(store, longest)).text),
               command_line_for(summary, trace, "why", arena_format(arena, "--slice %u", longest)),
               "slices", NULL, longest, 0});
}

void add_leads(Summary *summary, const Trace *trace, const Scope *scope, Progress *progress) {
  static const ListLead lists[] = {
      {&startup_list, "startup", "startups", false, 100 * MS},
      {&frame_list, "jank", "frames", true, 50 * MS},
      {&lock_list, "lock", "locks", false, 16 * MS},
      {&binder_list, "binder", "binder", false, 50 * MS},
      {&dmabuf_list, "dmabuf", "dmabuf", true, 32 * MIB},
  };
  add_leak(summary, trace, scope, progress);
  for (size_t i = 0; i < COUNT_OF(lists) && !progress_cancelled(progress); i++) {
    progress_report(progress, i + 1, COUNT_OF(lists) + 1);
    add_list_lead(summary, trace, scope, &lists[i], progress);
  }
  add_longest_slice(summary, trace, scope);
}
