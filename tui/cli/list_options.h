// The flags that the commands and views of the Android, DMA-BUF and process lists share, and their
// output.
#pragma once

#include "model/lists/lists.h"
#include "tui/cli/command.h"

extern const Option startup_options[], frame_options[], binder_options[], lock_options[],
    dmabuf_options[], process_options[];

// Those of the four Android lists, and --list to choose one.
extern const Option android_view_options[];

// The list of buffers or, with --events, of their events.
const ListSource *request_dmabuf_source(const Request *request);

// The list that --list or --kill asks for.
const ListSource *request_process_source(const Request *request);

// Rejects a --by or a --sort that the list lacks.
bool check_list_options(const ListSource *source, const Request *request, Error *error);
// What the flags ask for. It borrows `scope`, and the request's strings. What --in and --kill
// name is left for list_query_resolve().
ListQuery request_list_query(const ListSource *source, const Request *request, const Store *store,
                             const Scope *scope);

bool report_list(const Invocation *invocation, const ListSource *source, Error *error);

// Defines the command that prints a list.
#define LIST_COMMAND(command, source, list_options, text)                                \
  static bool check(const Request *request, Error *error) {                              \
    return check_list_options(&(source), request, error);                                \
  }                                                                                      \
  static bool run(const Invocation *invocation, Error *error) {                          \
    return report_list(invocation, &(source), error);                                    \
  }                                                                                      \
  const Command command##_command = {.name = #command,                                   \
                                     .operands = "TRACE",                                \
                                     .summary = (text),                                  \
                                     .options = (list_options),                          \
                                     .takes = TAKES_PROCESS | TAKES_TIME | TAKES_REPORT, \
                                     .check = check,                                     \
                                     .run = run}
