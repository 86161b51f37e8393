#include "model/names.h"
#include "sql/analysis/slice_search.h"
#include "tui/cli/command.h"
#include "tui/cli/log_options.h"

static const Field fields[] = {{"ts", UNIT_TIME, 0},
                               {"pid", UNIT_NONE, FIELD_DATA_ONLY},
                               {"process", UNIT_NONE, FIELD_ELASTIC},
                               {"tid", UNIT_NONE, 0},
                               {"prio", UNIT_NONE, FIELD_DATA_ONLY},
                               {"level", UNIT_NONE, 0},
                               {"tag", UNIT_NONE, FIELD_ELASTIC},
                               {"msg", UNIT_NONE, FIELD_ELASTIC}};

static bool report_message(Report *report, Store *store, Id row) {
  Id utid = android_logs_utid(store, row), upid = process_of_thread(store, log_writer(store, row));
  bool for_people = report_format(report) == FORMAT_TABLE;
  Value values[] = {value_int(android_logs_ts(store, row)),
                    value_optional(upid == NO_ID ? NO_INT : process_pid(store, upid)),
                    value_string(process_short_name(store, upid)),
                    value_optional(utid == NO_ID ? NO_INT : thread_tid(store, utid)),
                    value_optional(android_logs_prio(store, row)),
                    value_string(log_level_name(log_level(store, row))),
                    value_text(store_text(store, android_logs_tag(store, row))),
                    value_text(for_people ? log_message(store, row)
                                          : store_text(store, android_logs_msg(store, row)))};
  return report_row(report, values);
}

static bool run(const Invocation *invocation, Error *error) {
  (void)error;
  Store *store = invocation->trace->store;
  LogFilter filter = request_log_filter(invocation->request, invocation->scope);
  if (!android_logs_rows(store)) {
    warn_user("this trace has no logs; the data source android.log records them");
  }
  IdVec rows = logs_select(store, &filter, invocation->progress);
  report_begin(invocation->report, fields, COUNT_OF(fields));
  VEC_EACH (row, &rows) {
    if (!report_message(invocation->report, store, *row)) break;
  }
  report_end(invocation->report, (int64_t)rows.count);
  vec_free(&rows);
  return true;
}

const Command logs_command = {.name = "logs",
                              .operands = "TRACE",
                              .summary = "logcat, by level, tag, process and text",
                              .options = log_options,
                              .takes = TAKES_PROCESS | TAKES_TIME | TAKES_REPORT,
                              .run = run};
