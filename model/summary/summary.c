#include "model/summary/summary.h"

#include "model/activity.h"
#include "model/names.h"
#include "model/problems.h"
#include "model/summary/leads.h"
#include "sql/base/units.h"

static const char *metadata_text(Store *store, const char *name) {
  Id row = store_find_metadata(store, text_of(name));
  return row == NO_ID ? NULL : store_string(store, metadata_str_value(store, row));
}

// A fingerprint reads brand/product/device:release/…
static const char *headline_of(Summary *summary, Store *store) {
  Buffer line = {0};
  buffer_add_string(&line, format_duration(subtract_clamped(store->end_ts, store->start_ts)).text);
  Text rest = text_of(metadata_text(store, "android_build_fingerprint"));
  Text brand = text_cut(&rest, '/');
  text_cut(&rest, '/');
  Text device = text_cut(&rest, ':'), release = text_cut(&rest, '/');
  if (release.length) {
    buffer_format(&line, " · %.*s %.*s · Android %.*s", TEXT_ARGS(brand), TEXT_ARGS(device),
                  TEXT_ARGS(release));
  }
  const char *system = metadata_text(store, "system_name"),
             *kernel = metadata_text(store, "system_release");
  if (system && kernel)
    buffer_format(&line, " · %s %.*s", system, (int)strcspn(kernel, "-+"), kernel);
  const char *machine = metadata_text(store, "system_machine");
  if (machine) buffer_format(&line, " %s", machine);
  const char *headline = arena_copy(&summary->arena, buffer_text(&line));
  buffer_free(&line);
  return headline;
}

static const char *busiest_processes(Summary *summary, Store *store) {
  enum { NAMED = 3 };
  Activities processes = process_activities(store);
  const char *list = "";
  for (size_t i = 0; i < MIN(processes.count, NAMED) && processes.items[i].cpu_ns; i++) {
    list = arena_format(&summary->arena, "%s%s %s",
                        i ? arena_format(&summary->arena, "%s, ", list) : "Most CPU time: ",
                        process_label(store, processes.items[i].id).text,
                        format_duration(processes.items[i].cpu_ns).text);
  }
  vec_free(&processes);
  return list;
}

static void add_contents(Summary *summary, const Trace *trace) {
  Store *store = trace->store;
  const struct {
    int64_t count;
    const char *kind, *noun, *detail, *view, *command, *flags;
  } contents[] = {
      {thread_state_rows(store), "scheduling", "thread state", busiest_processes(summary, store),
       "timeline", "query", "'SELECT * FROM thread_state'"},
      {slice_rows(store), "slices", "slice",
       "Named spans of work, with what their thread was doing.", "slices", "slices", ""},
      {counter_rows(store), "counters", "counter sample",
       "Frequencies, memory and the apps' own counters.", "timeline", "query",
       "'SELECT * FROM counter_track'"},
      {heap_profile_rows(store), "heap", "heap dump", "Native allocations by callstack.", "heap",
       "heap", ""},
      {(int64_t)perf_sample_rows(store) + cpu_profile_stack_sample_rows(store), "cpu", "CPU sample",
       "Callstacks sampled while threads ran.", "cpu", "cpu", ""},
      {android_logs_rows(store), "logs", "log line", "Logcat.", "logs", "logs", ""},
      {process_rows(store) - 1, "processes", "process", "Those that the trace names or that ran.",
       NULL, "query", "'SELECT * FROM process'"},
  };
  for (size_t i = 0; i < COUNT_OF(contents); i++) {
    int64_t count = contents[i].count;
    if (count <= 0) continue;
    const char *plural = count == 1                                             ? ""
                         : text_ends_with(text_of(contents[i].noun), TEXT("s")) ? "es"
                                                                                : "s";
    vec_push(&summary->findings,
             (Finding){FINDING_CONTENT, contents[i].kind,
                       arena_format(&summary->arena, "%s %s%s", format_count(count).text,
                                    contents[i].noun, plural),
                       contents[i].detail,
                       command_line_for(summary, trace, contents[i].command, contents[i].flags),
                       contents[i].view, NULL, NO_ID, 0});
  }
}

static void add_problems(Summary *summary, const Trace *trace) {
  Problems problems = trace_problems(trace->store);
  Arena *arena = &summary->arena;
  VEC_EACH (problem, &problems) {
    const char *query =
        arena_format(arena, "\"SELECT * FROM stats WHERE name = '%s'\"", problem->name);
    vec_push(
        &summary->findings,
        (Finding){FINDING_PROBLEM, problem->data_loss ? "data loss" : "error",
                  arena_copy(arena, text_of(problem->description)),
                  arena_format(arena, "%s = %s", problem->name, format_count(problem->count).text),
                  command_line_for(summary, trace, "query", query), NULL, NULL, NO_ID, 0});
  }
  vec_free(&problems);
}

static int weightiest_first(const void *left, const void *right) {
  const Finding *a = left, *b = right;
  return a->weight != b->weight ? COMPARE(b->weight, a->weight) : strcmp(a->kind, b->kind);
}

Summary summarize(const Trace *trace, const Scope *scope, Progress *progress) {
  Summary summary = {0};
  summary.headline = headline_of(&summary, trace->store);
  add_leads(&summary, trace, scope, progress);
  vec_sort(&summary.findings, weightiest_first);
  add_contents(&summary, trace);
  add_problems(&summary, trace);
  return summary;
}

void summary_free(Summary *summary) {
  vec_free(&summary->findings);
  arena_free(&summary->arena);
}
