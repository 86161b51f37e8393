#include "model/why/why.h"
#include "model/names.h"
#include "tui/cli/command.h"
#include "tui/cli/slice_options.h"

#include "sql/base/units.h"

enum { HEADLINE_CAUSES = 5 };

enum { COUNT_FIELD = 12 };
static const Field fields[] = {
    {"ts", UNIT_TIME, 0},
    {"dur", UNIT_DURATION, 0},
    {"tid", UNIT_NONE, 0},
    {"thread", UNIT_NONE, 0},
    {"state", UNIT_NONE, 0},
    {"reason", UNIT_NONE, FIELD_ELASTIC},
    {"pid", UNIT_NONE, FIELD_DATA_ONLY},
    {"slice_id", UNIT_NONE, FIELD_DATA_ONLY},
    {"slice", UNIT_NONE, FIELD_DATA_ONLY},
    {"cpu", UNIT_NONE, FIELD_DATA_ONLY},
    {"other_tid", UNIT_NONE, FIELD_DATA_ONLY},
    {"blocked_function", UNIT_NONE, FIELD_DATA_ONLY},
    [COUNT_FIELD] = {"count", UNIT_COUNT, FIELD_DATA_ONLY},
};

static Value tid_of(const Store *store, Id utid) {
  return value_optional(utid == NO_ID ? NO_INT : thread_tid(store, utid));
}

static bool add_row(Report *report, const Store *store, const Cause *cause, WhyStep step,
                    const char *reason) {
  const CauseKey *key = &cause->key;
  Id upid = process_of_thread(store, key->utid);
  const Value values[COUNT_OF(fields)] = {
      value_int(step.ts),
      value_int(step.dur),
      tid_of(store, key->utid),
      value_text(store_text(store, key->utid == NO_ID ? NO_STRING : thread_name(store, key->utid))),
      value_string(state_name(key->state == STATE_PREEMPTED ? STATE_RUNNABLE : key->state)),
      value_string(reason),
      value_optional(upid == NO_ID ? NO_INT : process_pid(store, upid)),
      value_id(slice_public_id(store, step.slice)),
      value_text(step.slice == NO_ID ? (Text){0} : slice_name_text(store, step.slice)),
      value_id(step.cpu),
      tid_of(store, key->other),
      value_text(store_text(store, key->function)),
      value_int(cause->count),
  };
  return report_row(report, values);
}

// To free().
static char *reason_for(Store *store, const Why *why, const Cause *cause) {
  Buffer reason = {0};
  cause_explain(store, why, cause, &reason);
  return buffer_take(&reason);
}

static void list_steps(const Invocation *invocation, const Why *why) {
  Store *store = invocation->trace->store;
  char **reasons = NEW_ARRAY(char *, why->causes.count);
  report_begin(invocation->report, fields, COUNT_FIELD);
  VEC_EACH (step, &why->steps) {
    const Cause *cause = &why->causes.items[step->cause];
    if (!reasons[step->cause]) reasons[step->cause] = reason_for(store, why, cause);
    if (progress_cancelled(invocation->progress)) break;
    if (!add_row(invocation->report, store, cause, *step, reasons[step->cause])) break;
  }
  report_end(invocation->report, (int64_t)why->steps.count);
  for (size_t i = 0; i < why->causes.count; i++) free(reasons[i]);
  free(reasons);
}

// Each row is its cause's longest stretch, with the duration of them all.
static void list_causes(const Invocation *invocation, const Why *why) {
  Store *store = invocation->trace->store;
  Causes ranked = why_ranked(why);
  report_begin(invocation->report, fields, COUNT_OF(fields));
  VEC_EACH (cause, &ranked) {
    WhyStep step = cause->longest;
    step.dur = cause->total;
    char *reason = reason_for(store, why, cause);
    bool taken = add_row(invocation->report, store, cause, step, reason);
    free(reason);
    if (!taken) break;
  }
  report_end(invocation->report, (int64_t)ranked.count);
  vec_free(&ranked);
}

static void add_headline(Report *report, Store *store, const Why *why) {
  Causes ranked = why_ranked(why);
  for (size_t i = 0; i < MIN(ranked.count, HEADLINE_CAUSES); i++) {
    const Cause *cause = &ranked.items[i];
    char *reason = reason_for(store, why, cause);
    report_heading(report, "%9s %5s  %s: %s", format_duration(cause->total).text,
                   format_percent(cause->total, why->dur).text,
                   thread_label(store, cause->key.utid).text, reason);
    free(reason);
  }
  if (ranked.count > HEADLINE_CAUSES) {
    report_heading(report, "These are the largest of %zu causes; --by cause lists them all.",
                   ranked.count);
  }
  vec_free(&ranked);
}

static bool check(const Request *request, Error *error) {
  return request_has(request, "slice") ||
         FAIL(error, "why needs --slice ID; `tracedig slices` lists the ids");
}

static bool run(const Invocation *invocation, Error *error) {
  Store *store = invocation->trace->store;
  Report *report = invocation->report;
  Id slice;
  if (!request_slice(invocation->request, store, &slice, error)) return false;
  Why why = why_explain(store, slice, &invocation->scope, invocation->progress);
  Buffer title = {0};
  why_describe(store, &why, &title);
  report_heading(report, "%s", buffer_string(&title));
  buffer_free(&title);
  if (request_has(invocation->request, "by")) {
    list_causes(invocation, &why);
  } else {
    if (report_format(report) == FORMAT_TABLE) add_headline(report, store, &why);
    list_steps(invocation, &why);
  }
  why_free(&why);
  return true;
}

const Command why_command = {
    .name = "why",
    .operands = "TRACE",
    .summary = "who and what a slice waited for",
    .options = why_options,
    .takes = TAKES_TIME | TAKES_REPORT,
    .check = check,
    .run = run,
};
