// PerfettoSQL over a frozen store. An engine and its queries serve one thread at a time.
#pragma once

#include "sql/store/store.h"

typedef struct Engine Engine;
typedef struct Query Query;
typedef enum { STEP_ROW, STEP_DONE, STEP_FAILED } Step;

Engine *engine_open(Store *store);
void engine_close(Engine *engine);

// Makes FOLDER/a/b.sql the module `NAME.a.b`, where NAME is the folder's own name.
bool engine_add_package(Engine *engine, const char *folder, Error *error);

// Runs every statement of `script` but the last, whose rows the query gives. `source` names the
// script in errors. Cancelling `progress`, which must outlive the query, stops it. NULL on failure.
Query *engine_query(Engine *engine, const char *script, const char *source, Progress *progress,
                    Error *error);

size_t query_column_count(const Query *query);
const char *query_column_name(const Query *query, size_t column);
Step query_step(Query *query, Error *error);
// Its text lasts until the next step.
Value query_value(const Query *query, size_t column);
void query_close(Query *query);
