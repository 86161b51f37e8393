#include "model/problems.h"

#include <fnmatch.h>
#include <stdio.h>

#include "sql/base/units.h"

enum { DATA_OF_KERNEL = DATA_SCHEDULING | DATA_SLICES | DATA_DMABUF | DATA_COUNTERS };
enum { DATA_OF_BUFFER = DATA_ALL + 1 };  // Whatever the config sends to the buffer at `idx`.

// What stands for the # in a wording.
typedef enum { SAYS_COUNT, SAYS_SIZE, SAYS_INDEXES } Figure;

typedef struct {
  const char *pattern;  // Of names in `stats`.
  unsigned touches;
  const char *words;  // NULL for the counter's own description, and only if it is a loss or error.
  Figure figure;
  const char *advice;
} Wording;

// The worst come first.
static const Wording wordings[] = {
#include "model/problems.def"
};

static const Wording *wording_of(const char *name) {
  const Wording *wording = wordings;
  while (fnmatch(wording->pattern, name, 0) != 0) wording++;  // The last matches any.
  return wording;
}

static unsigned data_of_source(Text name) {
  static const struct {
    const char *source;
    unsigned kinds;
  } sources[] = {
      {"linux.ftrace", DATA_OF_KERNEL},
      {"linux.process_stats", DATA_COUNTERS},
      {"linux.sys_stats", DATA_COUNTERS},
      {"android.power", DATA_COUNTERS},
      {"linux.perf", DATA_SAMPLES},
      {"org.chromium.sampler_profiler", DATA_SAMPLES},
      {"android.heapprofd", DATA_HEAP},
      {"android.log", DATA_LOGS},
      {"android.surfaceflinger.frametimeline", DATA_FRAMES},
      {"org.chromium.memory_instrumentation", DATA_MEMORY_GRAPH},
      {"org.chromium.trace_event", DATA_SLICES | DATA_COUNTERS},
      {"track_event", DATA_SLICES | DATA_COUNTERS},
  };
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    if (text_equal(name, text_of(sources[i].source))) return sources[i].kinds;
  }
  return 0;
}

// By buffer. One that the config does not mention may hold anything.
static Map data_of_buffers(Store *store) {
  Map kinds = {0};
  StringId wanted = store_find_string(store, "config_buffer_source");
  for (Id row = 0; wanted && row < metadata_rows(store); row++) {
    if (metadata_name(store, row) != wanted) continue;
    Text source = store_text(store, metadata_str_value(store, row));
    int64_t buffer;
    if (!text_to_int(text_cut(&source, ' '), &buffer)) continue;
    *map_slot(&kinds, (uint64_t)buffer, 0) |= data_of_source(source);
  }
  return kinds;
}

// A problem while its rows of `stats` are gathered.
typedef struct {
  Problem problem;
  const Wording *wording;
  Buffer indexes;
  size_t index_count;
} Draft;

typedef VEC(Draft) Drafts;

static void add_index(Draft *draft, int64_t index) {
  enum { MOST_NAMED = 8 };
  if (++draft->index_count > MOST_NAMED + 1) return;
  if (draft->indexes.length) buffer_add_string(&draft->indexes, ", ");
  if (draft->index_count > MOST_NAMED) {
    buffer_add_string(&draft->indexes, "...");
  } else {
    buffer_add_int(&draft->indexes, index);
  }
}

static Draft draft_of(Store *store, Id row, const Wording *wording, bool is_error) {
  const Map *offsets = &store->stats.indexed[STAT_damage_offset];
  Problem problem = {
      store_string(store, stats_name(store, row)),
      store_string(store, stats_description(store, row)), .advice = wording->advice,
      .offset = (int64_t)map_get(offsets, (uint64_t)stats_key(store, row), (uint64_t)NO_INT),
      .data_loss = !is_error};
  return (Draft){problem, .wording = wording};
}

static void add_row(Drafts *drafts, Store *store, Id row, const Map *buffers) {
  const char *name = store_string(store, stats_name(store, row));
  const char *severity = store_string(store, stats_severity(store, row));
  if (!drafts->count || vec_last(drafts).problem.name != name) {
    const Wording *wording = wording_of(name);
    if (!wording->words && strcmp(severity, "info") == 0) return;
    vec_push(drafts, draft_of(store, row, wording, strcmp(severity, "error") == 0));
  }
  Draft *draft = &vec_last(drafts);
  unsigned touches = draft->wording->touches;
  int64_t index = stats_idx(store, row);
  if (touches == DATA_OF_BUFFER) touches = (unsigned)map_get(buffers, (uint64_t)index, DATA_ALL);
  draft->problem.touches |= touches;
  draft->problem.count = add_clamped(draft->problem.count, stats_value(store, row));
  add_index(draft, index);
}

static void add_figure(Buffer *words, const Draft *draft) {
  const Problem *problem = &draft->problem;
  switch (draft->wording->figure) {
    case SAYS_COUNT: buffer_add_string(words, format_count(problem->count).text); break;
    case SAYS_SIZE: buffer_add_string(words, format_size(problem->count).text); break;
    case SAYS_INDEXES: buffer_add(words, buffer_text(&draft->indexes));
  }
}

static void add_offset(Buffer *words, const Problem *problem) {
  if (problem->offset != NO_INT)
    buffer_format(words, " at byte %s", format_count(problem->offset).text);
}

static void spell_wording(Buffer *words, const Draft *draft) {
  bool plural =
      draft->wording->figure == SAYS_INDEXES ? draft->index_count > 1 : draft->problem.count > 1;
  for (const char *at = draft->wording->words; *at; at++) {
    if (*at == '#') {
      add_figure(words, draft);
    } else if (*at == '@') {
      add_offset(words, &draft->problem);
    } else if (*at != '~' || plural) {
      buffer_append(words, *at == '~' ? "s" : at, 1);
    }
  }
}

// "Slices dropped because ... ." becomes "slices dropped because ... (3)".
static void spell_description(Buffer *words, const Problem *problem) {
  Text sentence, rest;
  text_split(text_of(problem->description), TEXT(". "), &sentence, &rest);
  buffer_append(words, sentence.data, sentence.length - text_ends_with(sentence, TEXT(".")));
  if (words->data[1] >= 'a') words->data[0] |= 'a' - 'A';
  buffer_format(words, " (%s)", format_count(problem->count).text);
  add_offset(words, problem);
}

static Problem finish(Draft *draft) {
  Buffer words = {0};
  if (draft->wording->words) {
    spell_wording(&words, draft);
  } else {
    spell_description(&words, &draft->problem);
  }
  snprintf(draft->problem.words, sizeof draft->problem.words, "%s", words.data);
  buffer_free(&words);
  buffer_free(&draft->indexes);
  return draft->problem;
}

static int worst_first(const void *left, const void *right) {
  const Draft *a = left, *b = right;
  if (a->problem.data_loss != b->problem.data_loss) return b->problem.data_loss ? 1 : -1;
  return a->wording != b->wording ? COMPARE(a->wording, b->wording)
                                  : strcmp(a->problem.name, b->problem.name);
}

// Some counters only say in another way what a better one says.
static bool is_repetition(const Store *store, Id row) {
  switch (stats_key(store, row)) {
    case STAT_trace_truncated:
      return stat_get(store, STAT_gzip_damaged) || stat_get(store, STAT_archive_damaged) ||
             stat_get(store, STAT_text_last_line_unended);
    case STAT_traced_buf_bytes_overwritten:
      return stat_get_at(store, STAT_long_trace_mode_bytes_overwritten, stats_idx(store, row)) != 0;
    case STAT_ftrace_cpu_overrun_delta:
    case STAT_ftrace_cpu_dropped_events_delta:
      return stat_get_at(store, STAT_ftrace_cpu_has_data_loss, stats_idx(store, row)) != 0;
    default: return false;
  }
}

Problems trace_problems(Store *store) {
  Drafts drafts = {0};
  Map buffers = data_of_buffers(store);
  for (Id row = 0; row < stats_rows(store); row++) {
    if (stats_value(store, row) > 0 && !is_repetition(store, row))
      add_row(&drafts, store, row, &buffers);
  }
  vec_sort(&drafts, worst_first);
  Problems problems = {0};
  VEC_EACH (draft, &drafts) vec_push(&problems, finish(draft));
  vec_free(&drafts);
  map_free(&buffers);
  return problems;
}

size_t problems_describe(Store *store, unsigned kinds, bool advice, Buffer *out) {
  Problems problems = trace_problems(store);
  size_t count = 0;
  VEC_EACH (problem, &problems) {
    if (!(problem->touches & kinds) || count++) continue;
    buffer_add_string(out, problem->words);
    if (advice && problem->advice) buffer_format(out, "; %s", problem->advice);
  }
  if (count > 1) buffer_format(out, " (and %zu more problem%s)", count - 1, count > 2 ? "s" : "");
  vec_free(&problems);
  return count;
}
