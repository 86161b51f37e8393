// The part of a trace that a question is about: some processes, some time.
#pragma once

#include "sql/store/store.h"

typedef struct {
  int64_t from, to;  // Trace times, ends included; INT64_MIN and INT64_MAX when not narrowed.
  bool *processes;   // By upid; NULL for all.
} Scope;

#define WHOLE_TRACE ((Scope){INT64_MIN, INT64_MAX, NULL})

// Narrows to the processes that `wanted` names: a pid, a whole name or a file's name without its
// folder or, failing those, a glob or part of a name. Fails if there is none.
bool scope_set_process(Scope *scope, Store *store, const char *wanted, Error *error);
// NO_ID means all processes.
void scope_set_upid(Scope *scope, const Store *store, Id upid);
// The upid if the scope holds exactly one process, else NO_ID.
Id scope_only_process(const Scope *scope, const Store *store);
Scope scope_copy(const Scope *scope, const Store *store);
// The same part of another trace: processes of the same names, and the same times from its start.
Scope scope_in_base(const Scope *scope, Store *store, Store *base);
bool scope_equal(const Scope *a, const Scope *b, const Store *store);
void scope_free(Scope *scope);

static inline bool scope_has_process(const Scope *scope, Id upid) {
  return !scope->processes || (upid != NO_ID && scope->processes[upid]);
}

static inline bool scope_has_thread(const Scope *scope, const Store *store, Id utid) {
  return !scope->processes || (utid != NO_ID && scope_has_process(scope, thread_upid(store, utid)));
}

static inline bool scope_narrows_time(const Scope *scope) {
  return scope->from != INT64_MIN || scope->to != INT64_MAX;
}

static inline bool scope_overlaps(const Scope *scope, int64_t start, int64_t end) {
  return start <= scope->to && end >= scope->from;
}
