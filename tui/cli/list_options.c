#include "tui/cli/list_options.h"

#include "model/android/android_lists.h"
#include "model/processes/process_lists.h"

// clang-format off
#define LIST_OPTIONS(groupings)                                                        \
  {"by", OPTION_CHOICE, groupings, "one row for each group, with its count and total"}, \
  {"in", OPTION_TEXT, "GROUP", "with --by, the rows of one group: its pid, tid, size or name"}, \
  ORDER_OPTIONS
#define ORDER_OPTIONS \
  {"grep", OPTION_TEXT, "RE", "only rows with a text that matches, or with this id"},  \
  {"sort", OPTION_TEXT, "COLUMN", "sort by this key of the JSON"},                     \
  {"reverse", OPTION_FLAG, NULL, "reverse the order"},                                 \
  {0}
// clang-format on

const Option startup_options[] = {{"cold", OPTION_FLAG, NULL, "only cold starts"},
                                  LIST_OPTIONS("package|type")};
const Option frame_options[] = {{"janky", OPTION_FLAG, NULL, "only frames with jank"},
                                LIST_OPTIONS("process|jank|layer")};
const Option binder_options[] = {
    {"on-main", OPTION_FLAG, NULL, "only calls that a main thread made"},
    LIST_OPTIONS("call|process|thread|server")};
const Option lock_options[] = {{"on-main", OPTION_FLAG, NULL, "only waits of a main thread"},
                               LIST_OPTIONS("lock|owner|process|thread")};
const Option android_view_options[] = {
    {"list", OPTION_CHOICE, "startups|frames|binder|locks", "the list to show first"},
    {"cold", OPTION_FLAG, NULL, "only cold starts"},
    {"janky", OPTION_FLAG, NULL, "only frames with jank"},
    {"on-main", OPTION_FLAG, NULL, "only a main thread's binder calls or lock waits"},
    LIST_OPTIONS("package|type|process|jank|layer|call|thread|server|lock|owner")};
const Option dmabuf_options[] = {
    {"live", OPTION_FLAG, NULL, "only buffers that are live at the end"},
    {"at", OPTION_TIME, "TIME", "only buffers that are live at this time"},
    {"never-freed", OPTION_FLAG, NULL, "only buffers that the trace never frees"},
    {"events", OPTION_FLAG, NULL, "one row for each allocation and release"},
    LIST_OPTIONS("process|size|thread|attribution")};
const Option process_options[] = {
    {"list", OPTION_CHOICE, "processes|kills|system", "list kills, or /proc/meminfo, instead"},
    {"measure", OPTION_CHOICE, PROCESS_MEASURES,
     "what to sort by, and show the peak and growth of"},
    {"killed", OPTION_FLAG, NULL, "only processes that were killed for memory"},
    {"kill", OPTION_TEXT, "PID", "the kill of this process, and who grew just before it"},
    ORDER_OPTIONS};

const ListSource *request_process_source(const Request *request) {
  static const ListSource *const lists[] = {&process_list, &kill_list, &meminfo_list};
  return request_has(request, "kill") ? &grower_list : lists[request_number(request, "list", 0)];
}

const ListSource *request_dmabuf_source(const Request *request) {
  return request_has(request, "events") ? &dmabuf_event_list : &dmabuf_list;
}

static const ListGrouping *request_grouping(const ListKind *kind, const Request *request) {
  const char *name = request_text(request, "by");
  // Single buffers cannot be matched with another trace's.
  if (!name && kind->is_held && request_has(request, "base")) name = "process";
  for (size_t i = 0; name && i < kind->grouping_count; i++) {
    if (strcmp(kind->groupings[i].name, name) == 0) return &kind->groupings[i];
  }
  return NULL;
}

static bool check_sort(const ListKind *kind, const char *sort, Error *error) {
  size_t column = list_column(kind, sort);
  if (column < kind->column_count && kind->columns[column].audience & FOR_ALL) return true;
  Buffer names = {0};
  for (size_t i = 0; i < kind->column_count; i++) {
    if (kind->columns[i].audience & FOR_SCRIPTS)
      buffer_format(&names, " %s", kind->columns[i].name);
  }
  error_set(error, "--sort takes one of:%s", buffer_string(&names));
  buffer_free(&names);
  return false;
}

// The Android view takes the flags of all its lists.
static bool check_notable(const ListKind *kind, const Request *request, Error *error) {
  static const char *const flags[] = {"cold", "janky", "on-main", "killed"};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    if (request_has(request, flags[i]) && strcmp(flags[i], list_notable_label(kind, '-').text) != 0)
      return FAIL(error, "--%s does not apply to %s", flags[i], kind->plural);
  }
  return true;
}

static bool is_of_comparison(const char *column) {
  return strcmp(column, "presence") == 0 || strcmp(column, "before") == 0 ||
         strcmp(column, "after") == 0;
}

bool check_list_options(const ListSource *source, const Request *request, Error *error) {
  bool needs_buffers =
      request_has(request, "by") || request_has(request, "live") || request_has(request, "at");
  if (request_has(request, "events") && needs_buffers) {
    return FAIL(error, "--events does not go with --by, --live or --at");
  }
  const char *sort = request_text(request, "sort");
  const ListGrouping *grouping = request_grouping(source->kind, request);
  if (!grouping && request_has(request, "by")) {
    return FAIL(error, "%s cannot be grouped by %s", source->kind->plural,
                request_text(request, "by"));
  }
  if (!request_has(request, "by") && request_has(request, "in"))
    return FAIL(error, "--in needs --by");
  if (!check_notable(source->kind, request, error)) return false;
  if (request_has(request, "measure") && source != &process_list)
    return FAIL(error, "--measure does not apply to %s", source->kind->plural);
  if (!sort || (request_has(request, "base") && is_of_comparison(sort))) return true;
  if (!grouping || request_has(request, "in")) return check_sort(source->kind, sort, error);
  GroupKind groups;
  describe_groups(&groups, source->kind, grouping);
  return check_sort(&groups.kind, sort, error);
}

ListQuery request_list_query(const ListSource *source, const Request *request, const Store *store,
                             const Scope *scope) {
  ListQuery query = {source,
                     EVERY_ROW,
                     request_grouping(source->kind, request),
                     request_text(request, "sort"),
                     request_has(request, "reverse"),
                     .measure = request_text(request, "measure")};
  if (request_has(request, "in")) {
    query.filter.within = query.grouping;
    query.grouping = NULL;
  }
  query.filter.scope = *scope;
  query.filter.search = request_text(request, "grep");
  query.filter.notable_only = request_has(request, list_notable_label(source->kind, '-').text);
  int64_t end = request_has(request, "live") ? MIN(scope->to, store->end_ts) : NO_INT;
  // The timeline, which `processes` stands in for without a terminal, has an --at of its own.
  query.filter.live_at = source->kind->is_held ? request_time(request, "at", store, end) : NO_INT;
  return query;
}
