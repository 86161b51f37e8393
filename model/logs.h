// Logcat: which messages pass a filter, and which tags there are.
#pragma once

#include "model/scope.h"
#include "sql/base/pattern.h"

typedef enum { LOG_VERBOSE, LOG_DEBUG, LOG_INFO, LOG_WARN, LOG_ERROR, LOG_FATAL } LogLevel;
enum { LOG_LEVEL_COUNT = LOG_FATAL + 1 };
// In the order of LogLevel.
#define LOG_LEVEL_CHOICES "verbose|debug|info|warn|error|fatal"

// A priority outside logcat's range counts as the nearest level.
LogLevel log_level(const Store *store, Id row);
const char *log_level_name(LogLevel level);
// As logcat prints it: V, D, I, W, E or F.
const char *log_level_letter(LogLevel level);
// The writer's thread. NO_ID if it is not known, for which the log daemon gives tid 0.
Id log_writer(const Store *store, Id row);
// The message without the line breaks that end it.
Text log_message(const Store *store, Id row);
// Whether the pattern matches the message or its tag.
bool log_matches(const Store *store, Id row, Pattern *pattern);

typedef struct {
  Scope scope;
  LogLevel level;    // The lowest to keep.
  const char *tag;   // A whole tag or, if no message has it, a search among the tags. May be NULL.
  const char *text;  // A search in the message and its tag. May be NULL.
  int64_t tid;       // NO_INT for every thread.
} LogFilter;

// The rows of android_logs that pass, in time order. Incomplete if cancelled.
IdVec logs_select(Store *store, const LogFilter *filter, Progress *progress);
// The place among such `rows` of `row` or, if it is not there, of the first message from `ts` on.
size_t logs_position(const Store *store, const IdVec *rows, Id row, int64_t ts);

typedef struct {
  StringId id;
  const char *name;
  int64_t count;
} LogTag;

typedef VEC(LogTag) LogTags;

// The tags of `rows`, the most used first.
LogTags logs_tags(const Store *store, const IdVec *rows);
