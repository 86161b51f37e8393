#include "model/callstacks/notes.h"

#include "model/callstacks/choices.h"
#include "model/names.h"
#include "model/recording.h"
#include "sql/base/units.h"

#define SAY(phrases, ...) vec_push(&(phrases)->all, arena_format(&(phrases)->arena, __VA_ARGS__))

void phrases_free(Phrases *phrases) {
  vec_free(&phrases->all);
  arena_free(&phrases->arena);
}

static Store *store_of(const StackTree *tree) { return tree->source->sides[SIDE_TRACE].store; }

// Names the one choice there is, or counts them.
static void say_choices(Phrases *phrases, StackChoices choices, const char *plural) {
  if (choices.all.count == 1) {
    SAY(phrases, "%s", choices.all.items[0].label.text);
  } else {
    SAY(phrases, "%zu %s", choices.all.count, plural);
  }
  stack_choices_free(&choices);
}

static void say_dumps(Phrases *phrases, const Coverage *coverage) {
  DumpRange dumps = coverage->dumps;
  if (!dumps.last) {
    SAY(phrases, "no dump");
  } else if (dumps.since) {
    SAY(phrases, "dump %u/%u minus %u", dumps.last, coverage->dump_count, dumps.since);
  } else {
    SAY(phrases, "dump %u/%u", dumps.last, coverage->dump_count);
  }
}

static void say_times(Phrases *phrases, const Store *store, const Scope *scope) {
  int64_t from = subtract_clamped(MAX(scope->from, store->start_ts), store->start_ts);
  int64_t to =
      subtract_clamped(scope->to == INT64_MAX ? store->end_ts : scope->to, store->start_ts);
  int64_t resolution = MAX(magnitude_of(subtract_clamped(to, from)) / 100, 1);
  if (from > to) {
    SAY(phrases, "from %s", format_time(from, resolution).text);
    return;
  }
  SAY(phrases, "%s to %s", format_time(from, resolution).text, format_time(to, resolution).text);
}

static const char *shape_name(const StackQuery *query) {
  static const char *const names[] = {"top-down", "bottom-up", "flat", "callers and callees",
                                      "leaks"};
  if (query->shape == SHAPE_NEIGHBOURS && !query->callees_of) return "callers";
  if (query->shape == SHAPE_NEIGHBOURS && !query->callers_of) return "callees";
  return names[query->shape];
}

Phrases stack_heading(const StackTree *tree) {
  const StackQuery *query = &tree->query;
  Phrases phrases = {0};
  say_choices(&phrases, stack_choices(tree->source, query, CHOOSE_PROCESS), "processes");
  if (tree->source->kind == PROFILE_HEAP) {
    say_choices(&phrases, stack_choices(tree->source, query, CHOOSE_HEAP), "heaps");
    SAY(&phrases, "%s", measure_name(query->measure));
    say_dumps(&phrases, &tree->paths.coverage);
  } else {
    say_choices(&phrases, stack_choices(tree->source, query, CHOOSE_THREAD), "threads");
    SAY(&phrases, "samples");
  }
  if (scope_narrows_time(&query->scope)) say_times(&phrases, store_of(tree), &query->scope);
  SAY(&phrases, "%s%s", shape_name(query),
      query->grouping == GROUP_LINE      ? " by line"
      : query->grouping == GROUP_LIBRARY ? " by library"
                                         : "");
  return phrases;
}

bool profile_is_absent(ProfileKind kind, const Store *store) {
  if (kind == PROFILE_CPU) return !cpu_sample_count(store);
  return !heap_profile_rows(store) && !heap_profile_allocation_rows(store);
}

const char *profile_config(ProfileKind kind) {
  return kind == PROFILE_HEAP ? HEAP_CONFIG : CPU_SAMPLE_CONFIG;
}

// The first value of a fact about the trace's config that is `wanted`, or with NULL, any.
static const char *config_value(const Store *store, const char *name, const char *wanted) {
  for (Id row = 0; row < metadata_rows(store); row++) {
    if (strcmp(store_string_or(store, metadata_name(store, row), ""), name) != 0) continue;
    const char *value = store_string_or(store, metadata_str_value(store, row), "");
    if (!wanted || strcmp(value, wanted) == 0) return value;
  }
  return NULL;
}

static void say_why_absent(Phrases *notes, ProfileKind kind, Store *store) {
  const char *what = kind == PROFILE_HEAP ? "heap profile" : "CPU samples";
  const char *data_source = kind == PROFILE_HEAP ? "android.heapprofd" : "linux.perf";
  const char *target =
      kind == PROFILE_HEAP ? config_value(store, "config_heapprofd_process", NULL) : NULL;
  if (config_value(store, "config_data_source", data_source)) {
    SAY(notes,
        "No %s, though %s was on: no running process matched %s, or the app is "
        "neither profileable nor debuggable.",
        what, data_source, target ? target : "its config");
  } else {
    SAY(notes, "No %s in this trace: it needs the data source %s.", what, data_source);
  }
}

static void say_how_it_ended(Phrases *notes, Store *store, const Scope *scope) {
  static const struct {
    Stat stat;
    const char *outcome;
  } endings[] = {
      {STAT_heapprofd_rejected_concurrent, "was rejected: another session was profiling it"},
      {STAT_heapprofd_buffer_overran,
       "was cut short by a buffer overrun: raise shmem_size_bytes or set block_client"},
      {STAT_heapprofd_buffer_corrupted, "was cut short: its buffer was corrupted"},
      {STAT_heapprofd_hit_guardrail, "was cut short: the profiler hit its CPU or memory guardrail"},
      {STAT_heapprofd_client_error, "was cut short by an error in the profiled process"},
  };
  Map seen = {0};
  for (Id upid = process_rows(store); upid-- > 0;) {
    int64_t pid = process_pid(store, upid);
    if (!scope_has_process(scope, upid) || (*map_slot(&seen, (uint64_t)pid, 0))++) continue;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
      if (!stat_get_at(store, endings[i].stat, pid)) continue;
      SAY(notes, "The profile of %s %s.", process_label(store, upid).text, endings[i].outcome);
      break;
    }
  }
  map_free(&seen);
}

static void say_of_heap(Phrases *notes, const StackTree *tree, const Heap *heap) {
  Store *store = store_of(tree);
  const StackQuery *query = &tree->query;
  DumpRange range = stack_query_dumps(query, &query->scope, heap);
  Id row = range.last ? heap->dumps.items[range.last - 1].row : NO_ID;
  Name process = process_label(store, heap->upid);
  if (row != NO_ID && heap_profile_incomplete(store, row) == 1) {
    SAY(notes, "Dump %u of %s is incomplete: packets of it are missing.", range.last, process.text);
  }
  if (row != NO_ID && heap_profile_at_max(store, row) == 1) {
    SAY(notes, "%s was dumped at its largest (dump_at_max), not at the dump's time.", process.text);
  }
  bool unreleased = measure_is_unreleased(query->measure);
  if (heap_records_frees(heap) || !unreleased || !scope_has_process(&query->scope, heap->upid))
    return;
  if (range.last) {
    SAY(notes, "%s of %s records no frees, so all of it counts as unreleased.", heap->name,
        process.text);
  } else if (!query->heap && query->shape == SHAPE_LEAKS) {
    SAY(notes, "%s of %s records no frees, so it is left out of the ranking.", heap->name,
        process.text);
  }
}

static void say_of_samples(Phrases *notes, const StackTree *tree) {
  Store *store = store_of(tree);
  int64_t lost = 0, stackless = tree->paths.coverage.stackless_samples;
  MAP_EACH (entry, &store->stats.indexed[STAT_perf_cpu_lost_records]) {
    lost = add_clamped(lost, (int64_t)entry->value);
  }
  if (lost) {
    SAY(notes, "The kernel lost %s samples: raise ring_buffer_pages or sample less often.",
        format_count(lost).text);
  }
  if (stackless) {
    SAY(notes, "Samples with no callstack are left out: %s.", format_count(stackless).text);
  }
}

static const char *why_empty(const StackTree *tree) {
  const StackQuery *query = &tree->query;
  const Coverage *coverage = &tree->paths.coverage;
  bool heap = tree->source->kind == PROFILE_HEAP;
  if (heap && !coverage->dumps.last) return "No heap dump lies in this process, heap and time.";
  if (!coverage->stack_count) {
    return heap ? "The dumps hold no samples: less was allocated than the sampling interval."
                : "No sample with a callstack lies in this process, thread and time.";
  }
  if (stack_node(tree, TREE_ROOT)->magnitude)
    return "No function that has any weight here matches.";
  if (query->filters.count && (coverage->total || !tree->paths.stacks.count)) {
    return "No stack with any weight passes the filters.";
  }
  if (stack_tree_is_signed(tree)) return "Nothing changed.";
  return "Nothing is unreleased at this dump; the measure 'allocated' shows what was freed.";
}

Phrases stack_notes(const StackTree *tree) {
  const StackSource *source = tree->source;
  Store *store = store_of(tree);
  Phrases notes = {0};
  if (source->kind == PROFILE_HEAP) say_how_it_ended(&notes, store, &tree->query.scope);
  if (profile_is_absent(source->kind, store) && source->side_count == 1) {
    if (!notes.all.count) say_why_absent(&notes, source->kind, store);
    return notes;
  }
  if (!stack_node(tree, TREE_ROOT)->child_count) SAY(&notes, "%s", why_empty(tree));
  if (source->side_count > 1 && !tree->paths.coverage.base_stack_count) {
    SAY(&notes, "The base trace has no samples here, so everything counts as new.");
  }
  if (source->kind == PROFILE_HEAP) {
    VEC_EACH (heap, &heaps_of(store)->all) say_of_heap(&notes, tree, heap);
  } else {
    say_of_samples(&notes, tree);
  }
  if (tree->query.shape == SHAPE_LEAKS && tree->paths.coverage.point_count == 1) {
    SAY(&notes,
        "One dump cannot show growth, so rows rank by size; continuous_dump_config records more.");
  }
  const Symbols *symbols = source->sides[SIDE_TRACE].symbols;
  if (symbols->directory && !symbols->resolved_frames) {
    SAY(&notes, "No file under %s adds symbols to this trace.", symbols->directory);
  }
  return notes;
}

Phrases stack_missing_symbols(const StackSource *source) {
  const StackSide *side = &source->sides[SIDE_TRACE];
  Phrases lines = {0};
  VEC_EACH (missing, &side->symbols->missing) {
    const char *build_id = store_string_or(side->store, missing->build_id, "");
    SAY(&lines, "%s (build id %s)", path_basename(store_string(side->store, missing->mapping)),
        *build_id ? build_id : "unknown");
  }
  return lines;
}
