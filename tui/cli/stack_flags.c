#include "tui/cli/stack_flags.h"

// clang-format off
#define SHARED_OPTIONS                                                                            \
  {"bottom-up", OPTION_FLAG, NULL, "start from the innermost frames, and unfold into callers"},   \
  {"flat", OPTION_FLAG, NULL, "each function once, with recursion counted once"},                 \
  {"callers", OPTION_TEXT, "RE", "the callers of the functions that match"},                      \
  {"callees", OPTION_TEXT, "RE", "the callees of the functions that match"},                      \
  {"by", OPTION_CHOICE, "function|line|library", "what frames are merged by"},                    \
  {"focus", OPTION_TEXT, "RE", "only stacks with a frame that matches; may repeat"},              \
  {"hide", OPTION_TEXT, "RE", "give matching frames' weight to their callers; may repeat"},       \
  {"hide-stack", OPTION_TEXT, "RE", "drop stacks with a frame that matches; may repeat"},         \
  {"start-from", OPTION_TEXT, "RE", "cut stacks to start at a frame that matches; may repeat"},   \
  {"fold-recursion", OPTION_FLAG, NULL, "merge a recursive call into the earlier one"},           \
  {"fold-chains", OPTION_FLAG, NULL, "show only the ends of a chain of single calls"},            \
  {"depth", OPTION_NUMBER, "N", "only the first N levels; 0 is all"},                             \
  {"sort", OPTION_CHOICE, "cumulative|self|name", "the order among siblings"},                    \
  {"reverse", OPTION_FLAG, NULL, "reverse that order"},                                           \
  {"symbols", OPTION_TEXT, "DIR", "resolve frames from the ELF files under DIR, by build id"}

#define HEAP_OPTIONS                                                                              \
  {"measure", OPTION_CHOICE, MEASURE_CHOICES, "what to add up"},                                  \
  {"leaks", OPTION_FLAG, NULL, "rank functions by steady growth over the dumps"},                 \
  {"heap", OPTION_TEXT, "NAME", "only this heap, such as libc.malloc"},                           \
  {"dump", OPTION_NUMBER, "N", "as of dump N, counted from 1, instead of the last"},              \
  {"since", OPTION_NUMBER, "N", "only the change since dump N"},                                  \
  {"profiler-frames", OPTION_FLAG, NULL, "keep the heap profiler's own frames"}

#define CPU_OPTIONS {"thread", OPTION_TEXT, "NAME|TID", "only this thread"}

#define COMMAND_OPTIONS                                                                           \
  {"missing-symbols", OPTION_FLAG, NULL, "list the libraries and build ids that lack symbols"},   \
  {"folded", OPTION_FLAG, NULL, "print folded stacks, as flame graph tools take them"},           \
  {"pprof", OPTION_TEXT, "FILE", "write a pprof profile; - is standard output"}

#define VIEW_OPTIONS                                                                              \
  {"flame", OPTION_FLAG, NULL, "show a flame graph"},                                             \
  {"callsite", OPTION_NUMBER, "ID", "select this row of stack_profile_callsite"}
// clang-format on

const Option heap_options[] = {HEAP_OPTIONS, SHARED_OPTIONS, COMMAND_OPTIONS, {0}};
const Option cpu_options[] = {CPU_OPTIONS, SHARED_OPTIONS, COMMAND_OPTIONS, {0}};
const Option heap_view_options[] = {HEAP_OPTIONS, SHARED_OPTIONS, VIEW_OPTIONS, {0}};
const Option cpu_view_options[] = {CPU_OPTIONS, SHARED_OPTIONS, VIEW_OPTIONS, {0}};

// Each flag, then those that it would leave without effect.
static const char *const conflicts[][14] = {
    {"bottom-up", "flat", "leaks", "callers", "callees"},
    {"flat", "leaks", "callers", "callees"},
    {"leaks", "callers", "callees"},
    {"flame", "flat", "leaks", "callers", "callees"},
    {"folded", "pprof", "format", "limit", "depth", "bottom-up", "flat", "leaks", "callers",
     "callees", "sort", "reverse", "fold-chains"},
    {"pprof", "format", "limit", "depth", "bottom-up", "flat", "leaks", "callers", "callees",
     "sort", "reverse", "fold-chains"},
    {"missing-symbols", "folded", "pprof", "depth", "bottom-up", "flat", "leaks", "callers",
     "callees", "sort", "reverse", "process", "base"},
};

static bool check_conflicts(const Request *request, Error *error) {
  for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
    const char *const *flags = conflicts[i];
    for (size_t other = 1; request_has(request, flags[0]) && flags[other]; other++) {
      if (request_has(request, flags[other]))
        return FAIL(error, "--%s and --%s cannot be used together", flags[0], flags[other]);
    }
  }
  return true;
}

bool check_stack_flags(const Request *request, Error *error) {
  int64_t dump = request_number(request, "dump", UINT32_MAX);
  int64_t since = request_number(request, "since", 0);
  if (dump < 1 || dump > UINT32_MAX) return FAIL(error, "--dump counts from 1");
  if (since < 0 || since >= dump) return FAIL(error, "--since needs a dump before --dump");
  if (request_number(request, "depth", 0) < 0) return FAIL(error, "--depth cannot be negative");
  Measure measure = (Measure)request_number(request, "measure", MEASURE_UNRELEASED);
  if (request_has(request, "leaks") && !measure_is_unreleased(measure)) {
    return FAIL(error, "--leaks ranks what is unreleased; use --flat for what is allocated");
  }
  return check_conflicts(request, error);
}

static char *copy_flag(const Request *request, const char *name) {
  return request_has(request, name) ? xstrdup(request_text(request, name)) : NULL;
}

static Shape shape_of_flags(const Request *request) {
  if (request_has(request, "bottom-up")) return SHAPE_BOTTOM_UP;
  if (request_has(request, "flat")) return SHAPE_FLAT;
  if (request_has(request, "leaks")) return SHAPE_LEAKS;
  bool neighbours = request_has(request, "callers") || request_has(request, "callees");
  return neighbours ? SHAPE_NEIGHBOURS : SHAPE_TOP_DOWN;
}

StackQuery stack_query_of_flags(const Request *request, const Store *store, const Scope *scope) {
  StackQuery query = {
      .scope = scope_copy(scope, store),
      .heap = copy_flag(request, "heap"),
      .thread = copy_flag(request, "thread"),
      .measure = (Measure)request_number(request, "measure", MEASURE_UNRELEASED),
      .dump = (uint32_t)request_number(request, "dump", 0),
      .since = (uint32_t)request_number(request, "since", 0),
      .shape = shape_of_flags(request),
      .callers_of = copy_flag(request, "callers"),
      .callees_of = copy_flag(request, "callees"),
      .grouping = (Grouping)request_number(request, "by", GROUP_FUNCTION),
      .fold_recursion = request_has(request, "fold-recursion"),
      .fold_chains = request_has(request, "fold-chains"),
      .profiler_frames = request_has(request, "profiler-frames"),
      .sort = (StackSort)request_number(request, "sort", STACK_SORT_CUMULATIVE),
      .reversed = request_has(request, "reverse"),
  };
  for (FilterKind kind = 0; kind < FILTER_KIND_COUNT; kind++) {
    const char *pattern;
    for (size_t i = 0; (pattern = request_text_at(request, filter_name(kind), i)); i++) {
      vec_push(&query.filters, (StackFilter){kind, xstrdup(pattern)});
    }
  }
  return query;
}

void stack_query_add_flags(const StackQuery *query, Buffer *out) {
  static const char *const shapes[] = {"", " --bottom-up", " --flat", "", " --leaks"};
  static const char *const groupings[] = {NULL, "line", "library"};
  static const char *const sorts[] = {NULL, "self", "name"};
  add_flag(out, "heap", query->heap);
  add_flag(out, "thread", query->thread);
  add_flag(out, "measure", query->measure ? measure_name(query->measure) : NULL);
  if (query->dump) buffer_format(out, " --dump %u", query->dump);
  if (query->since) buffer_format(out, " --since %u", query->since);
  buffer_add_string(out, shapes[query->shape]);
  if (query->shape == SHAPE_NEIGHBOURS) {
    add_flag(out, "callers", query->callers_of);
    add_flag(out, "callees", query->callees_of);
  }
  add_flag(out, "by", groupings[query->grouping]);
  VEC_EACH (filter, &query->filters) add_flag(out, filter_name(filter->kind), filter->pattern);
  if (query->fold_recursion) buffer_add_string(out, " --fold-recursion");
  if (query->fold_chains) buffer_add_string(out, " --fold-chains");
  if (query->profiler_frames) buffer_add_string(out, " --profiler-frames");
  add_flag(out, "sort", sorts[query->sort]);
  if (query->reversed) buffer_add_string(out, " --reverse");
}
