// The rows of a statement, fetched as they are wanted and kept compactly.
//
// A worker fetches while the screen reads: rows that result_fetch() adds are the worker's alone
// until result_publish(), which runs when no work does.
#pragma once

#include "sql/base/pattern.h"
#include "sql/engine/engine.h"

typedef struct ResultPage ResultPage;
typedef VEC(ResultPage *) ResultPages;

typedef struct {
  VEC(char *) names;
  char *statement;  // The last of the script, which gave the rows.
  size_t rows;      // Published so far.
  bool complete;    // There are no more.
  bool cut_short;   // There were more, but the query failed or was stopped.
  ResultPages pages;

  Query *query;  // NULL once it has ended.
  ResultPages fresh;
  size_t fetched;
  bool finished;
} Result;

// Runs the script and fetches its first rows. `progress` must outlive the result. NULL on failure.
Result *result_open(Engine *engine, const char *script, Progress *progress, Error *error);
// Runs the statement of `result` again, ordered by a column.
Result *result_sorted(Engine *engine, const Result *result, size_t column, bool descending,
                      Progress *progress, Error *error);
// Ends the query, which another statement may need. The rows stay.
void result_stop(Result *result);
void result_free(Result *result);

// Fetches until there are `wanted` rows in all, or no more.
bool result_fetch(Result *result, size_t wanted, Error *error);
void result_publish(Result *result);
// Sets a value for each column. Their text lasts as long as the result.
void result_row(const Result *result, size_t row, Value *values);

// Moves `*row` to the next that has a match, in the directions of a view's search, fetching as it
// goes; SIZE_MAX if there is none. For the worker.
bool result_find(Result *result, Pattern *pattern, int direction, size_t *row, Progress *progress,
                 Error *error);
