#include "model/scope.h"

#include <fnmatch.h>

#include "model/names.h"

static bool matches_exactly(Store *store, Id upid, const char *wanted) {
  int64_t pid;
  if (text_to_int(text_of(wanted), &pid)) return process_pid(store, upid) == pid;
  const char *name = process_short_name(store, upid);
  return name && (strcmp(name, wanted) == 0 ||
                  strcmp(store_string_or(store, process_name(store, upid), name), wanted) == 0);
}

static bool matches_loosely(Store *store, Id upid, const char *wanted) {
  int64_t pid;
  const char *name = process_short_name(store, upid);
  if (!name || text_to_int(text_of(wanted), &pid)) return false;
  const char *whole = store_string_or(store, process_name(store, upid), name);
  return fnmatch(wanted, whole, 0) == 0 || fnmatch(wanted, name, 0) == 0 ||
         strcasestr(whole, wanted);
}

static bool mark_matches(bool *processes, Store *store, const char *wanted,
                         bool (*matches)(Store *, Id, const char *)) {
  bool any = false;
  for (Id upid = 0; upid < process_rows(store); upid++) {
    any |= processes[upid] = matches(store, upid, wanted);
  }
  return any;
}

bool scope_set_process(Scope *scope, Store *store, const char *wanted, Error *error) {
  bool *processes = NEW_ARRAY(bool, process_rows(store));
  if (!mark_matches(processes, store, wanted, matches_exactly) &&
      !mark_matches(processes, store, wanted, matches_loosely)) {
    free(processes);
    return FAIL(error, "no process in the trace matches '%s'", wanted);
  }
  free(scope->processes);
  scope->processes = processes;
  return true;
}

void scope_set_upid(Scope *scope, const Store *store, Id upid) {
  scope_free(scope);
  if (upid == NO_ID) return;
  scope->processes = NEW_ARRAY(bool, process_rows(store));
  scope->processes[upid] = true;
}

Id scope_only_process(const Scope *scope, const Store *store) {
  Id only = NO_ID;
  for (Id upid = 0; scope->processes && upid < process_rows(store); upid++) {
    if (!scope->processes[upid]) continue;
    if (only != NO_ID) return NO_ID;
    only = upid;
  }
  return only;
}

Scope scope_copy(const Scope *scope, const Store *store) {
  Scope copy = *scope;
  if (scope->processes) {
    copy.processes = NEW_ARRAY(bool, process_rows(store));
    memcpy(copy.processes, scope->processes, process_rows(store) * sizeof(bool));
  }
  return copy;
}

// What tells a process in another trace: its name, or its pid if it has none.
static uint64_t process_key(Store *store, Id upid, StringPool *names) {
  const char *name = process_short_name(store, upid);
  if (name) return strings_intern(names, text_of(name));
  return pair_key(1, (uint32_t)process_pid(store, upid));
}

static bool *same_processes(const Scope *scope, Store *store, Store *base) {
  StringPool names;
  strings_init(&names);
  Map wanted = {0};
  for (Id upid = 0; upid < process_rows(store); upid++) {
    if (scope->processes[upid]) map_put(&wanted, process_key(store, upid, &names), 1);
  }
  bool *processes = NEW_ARRAY(bool, process_rows(base));
  for (Id upid = 0; upid < process_rows(base); upid++) {
    processes[upid] = map_find(&wanted, process_key(base, upid, &names)) != NULL;
  }
  map_free(&wanted);
  strings_free(&names);
  return processes;
}

Scope scope_in_base(const Scope *scope, Store *store, Store *base) {
  Scope same = *scope;
  int64_t shift = subtract_clamped(base->start_ts, store->start_ts);
  if (same.from != INT64_MIN) same.from = add_clamped(same.from, shift);
  if (same.to != INT64_MAX) same.to = add_clamped(same.to, shift);
  if (same.processes) same.processes = same_processes(scope, store, base);
  return same;
}

bool scope_equal(const Scope *a, const Scope *b, const Store *store) {
  if (a->from != b->from || a->to != b->to || !a->processes != !b->processes) return false;
  return !a->processes ||
         memcmp(a->processes, b->processes, process_rows(store) * sizeof(bool)) == 0;
}

void scope_free(Scope *scope) {
  free(scope->processes);
  scope->processes = NULL;
}
