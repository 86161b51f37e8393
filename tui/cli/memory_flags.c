#include "tui/cli/memory_flags.h"

// clang-format off
#define SHARED_OPTIONS                                                                            \
  {"dump", OPTION_NUMBER, "N", "snapshot N, counted from 1, instead of the last"},                \
  {"since", OPTION_NUMBER, "N", "the change since snapshot N; with --base, the base's snapshot N"}, \
  {"measure", OPTION_CHOICE, "effective|size", "what totals, trends and the order go by"},        \
  {"filter", OPTION_TEXT, "RE", "only the paths that match, with what lies above and below"},     \
  {"depth", OPTION_NUMBER, "N", "only the first N levels of each process; 0 is all"},             \
  {"sort", OPTION_TEXT, "BY", "order siblings by effective, size, name or the name of an entry"}, \
  {"reverse", OPTION_FLAG, NULL, "reverse that order"}
// clang-format on

const Option memory_options[] = {
    SHARED_OPTIONS,
    {"entry", OPTION_TEXT, "NAME", "add a column for an entry, such as object_count; may repeat"},
    {"entries", OPTION_FLAG, NULL, "add a column for every entry"},
    {0}};

const Option memory_view_options[] = {
    SHARED_OPTIONS,
    {"overview", OPTION_FLAG, NULL, "show the overview, even with --select, --depth or --filter"},
    {0}};

static const char *const SORT_NAMES[] = {"effective", "size", "name"};

bool check_memory_flags(const Request *request, Error *error) {
  static const char *const counted[] = {"dump", "since"};
  for (size_t i = 0; i < COUNT_OF(counted); i++) {
    if (request_number(request, counted[i], 1) < 1) {
      return FAIL(error, "--%s counts from 1", counted[i]);
    }
  }
  return request_number(request, "depth", 0) >= 0 || FAIL(error, "--depth cannot be negative");
}

bool find_memory_entry(Store *store, const char *name, StringId *key, Error *error) {
  *key = memory_entry_key(store, name);
  return *key || FAIL(error, "no node of the trace has an entry named '%s'", name);
}

static uint32_t snapshot_flag(const Request *request, const char *name) {
  return (uint32_t)MIN(request_number(request, name, 0), UINT32_MAX);
}

bool memory_query_of_flags(const Request *request, Store *store, const Scope *scope,
                           MemoryQuery *query, Error *error) {
  const char *filter = request_text(request, "filter"), *sort = request_text(request, "sort");
  MemoryMeasure measure = (MemoryMeasure)request_number(request, "measure", MEMORY_EFFECTIVE);
  *query = (MemoryQuery){.scope = scope_copy(scope, store),
                         .dump = snapshot_flag(request, "dump"),
                         .since = snapshot_flag(request, "since"),
                         .measure = measure,
                         .sort = (MemorySort)measure,
                         .reversed = request_has(request, "reverse"),
                         .filter = filter && *filter ? xstrdup(filter) : NULL};
  if (!sort) return true;
  for (query->sort = 0; query->sort < SORT_BY_ENTRY; query->sort++) {
    if (strcmp(sort, SORT_NAMES[query->sort]) == 0) return true;
  }
  return find_memory_entry(store, sort, &query->sort_entry, error);
}

void memory_query_add_flags(const MemoryQuery *query, const Store *store, Buffer *flags) {
  if (query->dump) buffer_format(flags, " --dump %u", query->dump);
  if (query->since) buffer_format(flags, " --since %u", query->since);
  if (query->measure == MEMORY_SIZE) buffer_add_string(flags, " --measure size");
  if (query->sort == SORT_BY_ENTRY) {
    char *name = xformat("%.*s", TEXT_ARGS(memory_entry_name(store, query->sort_entry)));
    add_flag(flags, "sort", name);
    free(name);
  } else if (query->sort != (MemorySort)query->measure) {
    add_flag(flags, "sort", SORT_NAMES[query->sort]);
  }
  if (query->reversed) buffer_add_string(flags, " --reverse");
  add_flag(flags, "filter", query->filter);
}
