#include "tests/support/tour.h"

#include "tui/cli/arguments.h"

// `line` is to be freed either way.
static bool parse_stop(const TourStop *stop, CommandLine *line, Error *error) {
  const Command *command = stop->command;
  OptionLists lists = {0};
  vec_push(&lists, command->options);
  add_common_options(&lists, command->takes);
  bool parsed = parse_command_line(stop->flags, &lists, line, error) &&
                (!command->check || command->check(&line->request, error));
  vec_free(&lists);
  return parsed;
}

// Leaves out flags that make no sense alone.
static void add_stop(Tour *tour, const Command *command, const char *option, Text choice) {
  TourStop stop = {command, ""};
  snprintf(stop.flags, sizeof stop.flags, "%s%s%s%s%.*s",
           strcmp(command->name, "why") == 0 ? "--slice 1 " : "", *option ? "--" : "", option,
           choice.length ? " " : "", TEXT_ARGS(choice));
  CommandLine line = {0};
  Error error;
  if (parse_stop(&stop, &line, &error)) vec_push(tour, stop);
  command_line_free(&line);
}

Tour tour_of_commands(void) {
  Tour tour = {0};
  for (const Command *const *each = commands; *each; each++) {
    const Command *command = *each;
    bool needs_more = strchr(command->operands, ' ');
    if (!text_starts_with(text_of(command->operands), TEXT("TRACE")) || needs_more) continue;
    add_stop(&tour, command, "", (Text){0});
    for (const Option *option = command->options; option && option->name; option++) {
      if (option->kind == OPTION_FLAG) add_stop(&tour, command, option->name, (Text){0});
      for (Text rest = text_of(option->value); option->kind == OPTION_CHOICE && rest.length;) {
        add_stop(&tour, command, option->name, text_cut(&rest, '|'));
      }
    }
  }
  return tour;
}

bool tour_visit(const TourStop *stop, Trace *trace, Format format, Progress *progress,
                Error *error) {
  enum { MOST_ROWS = 200 };
  CommandLine line = {0};
  int status = 0;
  Invocation invocation = {.request = &line.request,
                           .trace = trace,
                           .scope = WHOLE_TRACE,
                           .report = report_new(stdout, format, MOST_ROWS, trace->store->start_ts),
                           .progress = progress,
                           .status = &status};
  bool done = parse_stop(stop, &line, error) && stop->command->run(&invocation, error);
  report_free(invocation.report);
  command_line_free(&line);
  return done;
}
