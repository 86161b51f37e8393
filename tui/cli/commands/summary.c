#include "model/summary/summary.h"

#include "tui/cli/command.h"

static bool run(const Invocation *invocation, Error *error) {
  (void)error;
  static const Field fields[] = {{"kind", UNIT_NONE, 0},
                                 {"title", UNIT_NONE, FIELD_ELASTIC},
                                 {"detail", UNIT_NONE, FIELD_DATA_ONLY},
                                 {"command", UNIT_NONE, FIELD_ELASTIC}};
  Summary summary = summarize(invocation->trace, &invocation->scope, invocation->progress);
  Report *report = invocation->report;
  report_heading(report, "%s · %s", path_basename(invocation->trace->path), summary.headline);
  report_begin(report, fields, COUNT_OF(fields));
  VEC_EACH (finding, &summary.findings) {
    report_row(report, (Value[]){value_string(finding->kind), value_string(finding->title),
                                 value_string(finding->detail), value_string(finding->command)});
  }
  report_end(report, (int64_t)summary.findings.count);
  summary_free(&summary);
  return true;
}

const Command summary_command = {
    .name = "summary",
    .operands = "TRACE",
    .summary = "what deserves a look, what is in the trace, what is wrong with it",
    .takes = TAKES_PROCESS | TAKES_TIME | TAKES_REPORT,
    .run = run,
};
