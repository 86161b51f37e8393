#include "model/processes/process_lists.h"
#include "tui/cli/list_options.h"

enum { SHOWN_KILLS = 5 };

static bool check(const Request *request, Error *error) {
  if (request_has(request, "kill") && request_has(request, "list"))
    return FAIL(error, "--kill does not go with --list");
  return check_list_options(request_process_source(request), request, error);
}

static void add_kills(const Invocation *invocation) {
  ListQuery query = {&kill_list, .filter = {invocation->scope, .live_at = NO_INT}};
  ListResult result = list_run(invocation->trace->store, &query, NULL);
  const Listing *list = result.listing;
  for (size_t i = 0; i < MIN(result.rows.count, SHOWN_KILLS); i++) {
    Id row = result.rows.items[i];
    Text victim = listing_value(list, list_column(list->kind, "victim"), row).text;
    const Kill *kill = &kills(list->store)->items[row];
    report_heading(invocation->report, "Killed at %s: %.*s, %s",
                   list_time_label(list->store, kill->ts).text, TEXT_ARGS(victim),
                   kill_reason_words(kill));
  }
  if (result.rows.count > SHOWN_KILLS) {
    report_heading(invocation->report, "--list kills has all %s kills",
                   format_count(result.totals.count).text);
  }
  list_result_free(&result);
}

static bool run(const Invocation *invocation, Error *error) {
  const ListSource *source = request_process_source(invocation->request);
  if (source == &process_list && report_format(invocation->report) == FORMAT_TABLE) {
    Buffer memory = {0};
    describe_system_memory(invocation->trace->store, &invocation->scope, &memory);
    if (memory.length) report_heading(invocation->report, "Memory: %s", buffer_string(&memory));
    buffer_free(&memory);
    add_kills(invocation);
  }
  return report_list(invocation, source, error);
}

const Command processes_command = {.name = "processes",
                                   .operands = "TRACE",
                                   .summary = "CPU time, memory and kills by process",
                                   .options = process_options,
                                   .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
                                   .check = check,
                                   .run = run};
