#include "model/logs.h"

#include "sql/base/sort.h"
#include "sql/store/groups.h"

enum { VERBOSE_PRIORITY = 2 };

LogLevel log_level(const Store *store, Id row) {
  int64_t above_verbose = subtract_clamped(android_logs_prio(store, row), VERBOSE_PRIORITY);
  return (LogLevel)CLAMP(above_verbose, LOG_VERBOSE, LOG_FATAL);
}

const char *log_level_name(LogLevel level) {
  static const char *const names[] = {"verbose", "debug", "info", "warn", "error", "fatal"};
  return names[level];
}

const char *log_level_letter(LogLevel level) {
  static const char *const letters[] = {"V", "D", "I", "W", "E", "F"};
  return letters[level];
}

Id log_writer(const Store *store, Id row) {
  Id utid = android_logs_utid(store, row);
  return utid != NO_ID && thread_is_idle(store, utid) == 1 ? NO_ID : utid;
}

Text log_message(const Store *store, Id row) {
  Text message = store_text(store, android_logs_msg(store, row));
  while (message.length && message.data[message.length - 1] == '\n') message.length--;
  return message;
}

bool log_matches(const Store *store, Id row, Pattern *pattern) {
  return pattern_matches(pattern, log_message(store, row)) ||
         pattern_matches(pattern, store_text(store, android_logs_tag(store, row)));
}

typedef struct {
  const Store *store;
  const LogFilter *filter;
  StringId whole_tag;
  Pattern *tag, *text;
} Matcher;

static StringId find_whole_tag(Store *store, const char *name) {
  StringId tag = store_find_string(store, name);
  for (Id row = 0; tag && row < android_logs_rows(store); row++) {
    if (android_logs_tag(store, row) == tag) return tag;
  }
  return NO_STRING;
}

static bool has_writer(const Matcher *matcher, Id utid) {
  int64_t tid = matcher->filter->tid;
  if (tid != NO_INT && (utid == NO_ID || thread_tid(matcher->store, utid) != tid)) return false;
  return scope_has_thread(&matcher->filter->scope, matcher->store, utid);
}

static bool passes(const Matcher *matcher, Id row) {
  const Store *store = matcher->store;
  int64_t ts = android_logs_ts(store, row);
  if (log_level(store, row) < matcher->filter->level) return false;
  if (!scope_overlaps(&matcher->filter->scope, ts, ts)) return false;
  if (!has_writer(matcher, android_logs_utid(store, row))) return false;
  StringId tag = android_logs_tag(store, row);
  if (matcher->whole_tag && tag != matcher->whole_tag) return false;
  if (matcher->tag && !pattern_matches(matcher->tag, store_text(store, tag))) return false;
  return !matcher->text || log_matches(store, row, matcher->text);
}

static void sort_by_time(const Store *store, IdVec *rows) {
  SortItem *items = NEW_ARRAY(SortItem, rows->count);
  for (size_t i = 0; i < rows->count; i++) {
    items[i] = (SortItem){signed_key(android_logs_ts(store, rows->items[i])), rows->items[i]};
  }
  sort_items(items, rows->count);
  for (size_t i = 0; i < rows->count; i++) rows->items[i] = items[i].id;
  free(items);
}

IdVec logs_select(Store *store, const LogFilter *filter, Progress *progress) {
  Matcher matcher = {.store = store, .filter = filter};
  if (filter->tag) matcher.whole_tag = find_whole_tag(store, filter->tag);
  if (filter->tag && !matcher.whole_tag) matcher.tag = pattern_for_search(filter->tag);
  if (filter->text) matcher.text = pattern_for_search(filter->text);
  IdVec rows = {0};
  for (Id row = 0; row < android_logs_rows(store) && !progress_cancelled(progress); row++) {
    if (row % BLOCK_ROWS == 0) progress_report(progress, row, android_logs_rows(store));
    if (passes(&matcher, row)) vec_push(&rows, row);
  }
  pattern_free(matcher.tag);
  pattern_free(matcher.text);
  sort_by_time(store, &rows);
  return rows;
}

size_t logs_position(const Store *store, const IdVec *rows, Id row, int64_t ts) {
  size_t first = rows_up_to((Rows){rows->items, rows->count}, &store->tables[TABLE_android_logs],
                            COLUMN_android_logs_ts, subtract_clamped(ts, 1));
  for (size_t at = first; at < rows->count && android_logs_ts(store, rows->items[at]) == ts; at++) {
    if (rows->items[at] == row) return at;
  }
  return first;
}

static int compare_tags(const void *left, const void *right) {
  const LogTag *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : strcmp(a->name, b->name);
}

LogTags logs_tags(const Store *store, const IdVec *rows) {
  Map counts = {0};
  VEC_EACH (row, rows) {
    StringId tag = android_logs_tag(store, *row);
    if (tag) ++*map_slot(&counts, tag, 0);
  }
  LogTags tags = {0};
  MAP_EACH (entry, &counts) {
    StringId tag = (StringId)entry->key;
    vec_push(&tags, (LogTag){tag, store_string(store, tag), (int64_t)entry->value});
  }
  map_free(&counts);
  vec_sort(&tags, compare_tags);
  return tags;
}
