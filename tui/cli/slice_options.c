#include "tui/cli/slice_options.h"

#include <inttypes.h>

const Option slice_options[] = {
    {"name", OPTION_TEXT, "GLOB", "only slices whose whole name matches"},
    {"search", OPTION_TEXT, "RE", "only slices with this text or expression in their name"},
    {"thread", OPTION_TEXT, "NAME|TID", "only this thread's slices; the name may be a glob"},
    {"slice", OPTION_NUMBER, "ID", "only this slice and those inside it"},
    {"nesting", OPTION_CHOICE, "all|outermost", "whether to list slices that lie in a listed one"},
    {"tracks", OPTION_CHOICE, "all|threads", "whether to list slices that are on no thread"},
    {"finished", OPTION_FLAG, NULL, "leave out slices that never ended"},
    {"by", OPTION_CHOICE, "name|cpu|function",
     "a row for each slice name, each CPU, or each kernel function blocked in"},
    {"measure", OPTION_CHOICE, "total|self", "whether the states include the time of children"},
    {"sort", OPTION_CHOICE, SLICE_KEY_NAMES, "the order of the rows"},
    {"reverse", OPTION_FLAG, NULL, "reverse that order"},
    {0},
};

const Option why_options[] = {
    {"slice", OPTION_NUMBER, "ID", "the slice to explain, as `tracedig slices` numbers it"},
    {"by", OPTION_CHOICE, "cause", "a row for each cause, largest first, in place of each stretch"},
    {0},
};

bool check_slice_options(const Request *request, Error *error) {
  SliceListing listing = request_listing(request);
  if (listing > LIST_NAMES && (request_has(request, "sort") || request_has(request, "reverse"))) {
    return FAIL(error, "--by %s has one order, largest first", request_text(request, "by"));
  }
  if (listing != LIST_NAMES && request_number(request, "sort", 0) >= SLICE_BY_COUNT) {
    return FAIL(error, "--sort %s needs --by name", request_text(request, "sort"));
  }
  return true;
}

static char *copy_option(const Request *request, const char *name) {
  const char *text = request_text(request, name);
  return text ? xstrdup(text) : NULL;
}

bool request_slice_query(const Request *request, const Store *store, SliceQuery *query,
                         Error *error) {
  *query = ALL_SLICES;
  query->glob = copy_option(request, "name");
  query->search = copy_option(request, "search");
  query->outermost = request_number(request, "nesting", 0) != 0;
  query->threads_only = request_number(request, "tracks", 0) != 0;
  query->finished_only = request_has(request, "finished");
  query->self = request_number(request, "measure", 0) != 0;
  query->key = (int)request_number(request, "sort", slice_usual_order(query));
  query->reverse = request_has(request, "reverse");
  const char *thread = request_text(request, "thread");
  return request_slice(request, store, &query->within, error) &&
         (!thread || slice_query_set_thread(query, store, thread, error));
}

bool request_slice(const Request *request, const Store *store, Id *slice, Error *error) {
  *slice = NO_ID;
  if (!request_has(request, "slice")) return true;
  int64_t id = request_number(request, "slice", 0);
  *slice = slice_from_public_id(store, id);
  if (*slice == NO_ID) {
    return FAIL(error, "this trace has no slice %" PRId64 "; `tracedig slices` lists their ids",
                id);
  }
  return true;
}

Id request_selected_slice(const Request *request, const Store *store) {
  int64_t id;
  bool is_id = text_to_int(text_of(request_text(request, "select")), &id);
  return is_id ? slice_from_public_id(store, id) : NO_ID;
}

void describe_slice_query(const SliceQuery *query, const Store *store, bool grouped,
                          const char *search, Buffer *flags) {
  Id utid = slice_query_only_thread(query, store);
  if (utid != NO_ID) buffer_format(flags, " --thread %" PRId64, thread_tid(store, utid));
  if (query->within != NO_ID)
    buffer_format(flags, " --slice %u", slice_public_id(store, query->within));
  add_flag(flags, "name", query->glob);
  add_flag(flags, "search", search);
  add_flag(flags, "by", grouped ? "name" : NULL);
  add_flag(flags, "measure", query->self ? "self" : NULL);
  add_flag(flags, "tracks", query->threads_only ? NULL : "all");
  if (query->outermost != (!grouped && !query->self)) {
    add_flag(flags, "nesting", query->outermost ? "outermost" : "all");
  }
  if (query->key != slice_usual_order(query)) {
    Text names = TEXT(SLICE_KEY_NAMES), name = text_cut(&names, '|');
    for (int key = 0; key < query->key; key++) name = text_cut(&names, '|');
    buffer_format(flags, " --sort %.*s", TEXT_ARGS(name));
  }
  if (query->reverse) buffer_add_string(flags, " --reverse");
  if (query->finished_only) buffer_add_string(flags, " --finished");
}
