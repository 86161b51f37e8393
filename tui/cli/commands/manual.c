// The man page, made from the tables of commands, views, options and actions.
#include "tui/app/actions.h"
#include "tui/app/explorer.h"
#include "tui/cli/arguments.h"
#include "tui/cli/command.h"

static void print_roff(const char *string) {
  fputs("\\&", stdout);  // Keeps a leading dot or apostrophe from being a request.
  for (Text rest = text_of(string); rest.length;) {
    uint32_t code = text_next_character(&rest);
    if (code == '-') {
      fputs("\\-", stdout);
    } else if (code >= 0x7F || strchr("\\'`^~", (int)code)) {
      printf("\\[u%04X]", code);
    } else {
      putchar((int)code);
    }
  }
}

static void print_entry(const char *term, const char *detail, const char *meaning) {
  fputs(".TP\n\\fB", stdout);
  print_roff(term);
  if (detail && *detail) {
    fputs(" \\fI", stdout);
    print_roff(detail);
  }
  puts("\\fR");
  print_roff(meaning);
  putchar('\n');
}

static void print_options(const Option *options) {
  for (const Option *option = options; option && option->name; option++) {
    char *flag = xformat("%s%s", option_dashes(option), option->name);
    print_entry(flag, option->value, option->help);
    free(flag);
  }
}

static void print_common_options(void) {
  puts(
      ".SH COMMON OPTIONS\n"
      "They may stand before or after the operands.\n"
      "A command refuses one that it cannot honour.");
  OptionLists lists = {0};
  add_common_options(&lists, ~0u);
  VEC_EACH (list, &lists) print_options(*list);
  vec_free(&lists);
}

static void print_nested_options(const Option *options) {
  if (!options || !options->name) return;
  puts(".RS");
  print_options(options);
  puts(".RE");
}

static void print_commands(void) {
  puts(".SH COMMANDS");
  for (const Command *const *command = commands; *command; command++) {
    print_entry((*command)->name, (*command)->operands, (*command)->summary);
    print_nested_options((*command)->options);
  }
}

static void print_views(void) {
  puts(".SH THE EXPLORER");
  print_options(explorer_options);
  puts(".SS Views");
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    const ViewClass *view = *class;
    const Command *command = find_command(view->name);
    bool shares = command && command->options && command->options == view->options;
    char *meaning = xformat("%s%s%.1s.%s", view->title, view->key ? ", on key " : "", &view->key,
                            shares ? " It takes the options of the command of that name." : "");
    print_entry(view->name, NULL, meaning);
    if (!shares) print_nested_options(view->options);
    free(meaning);
  }
}

static void print_keys(void) {
  puts(".SS Keys\nA key means the same in every view.");
  for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
    print_entry(action_keys(action), NULL, action_description(action));
  }
}

static void print_environment(void) {
  puts(".SH ENVIRONMENT");
  print_entry("NO_COLOR", NULL, "If set, no colour is used.");
  print_entry("TRACEDIG_ASCII", NULL, "If set, only ASCII is drawn.");
  print_entry("LC_ALL, LC_CTYPE, LANG", NULL,
              "Say whether the terminal is UTF-8. If none does, the terminal is asked.");
  print_entry("TERM", NULL, "If unset or unknown, a built-in description is used.");
  print_entry("ESCDELAY", NULL, "Milliseconds to wait after Esc for the rest of a key (5).");
  print_entry("XDG_STATE_HOME", NULL,
              "Holds tracedig/history, the SQL console's. The default is ~/.local/state.");
}

static bool run(const Invocation *invocation, Error *error) {
  (void)invocation, (void)error;
  puts(".TH TRACEDIG 1 \"\" \"tracedig " TRACEDIG_VERSION
       "\" \"User Commands\"\n"
       ".SH NAME\n"
       "tracedig \\- explore Perfetto traces in a terminal\n"
       ".SH SYNOPSIS\n"
       "\\fBtracedig\\fR \\fITRACE\\fR [\\fB\\-\\-view\\fR \\fINAME\\fR] [\\fIOPTIONS\\fR]\n"
       ".br\n"
       "\\fBtracedig\\fR \\fICOMMAND\\fR [\\fIOPERANDS\\fR] [\\fIOPTIONS\\fR]\n"
       ".SH DESCRIPTION\n"
       "The first form opens the explorer, or prints the summary if standard output is no\n"
       "terminal. The second prints a table, CSV or JSON.\n"
       "A \\fITRACE\\fR of \\fB\\-\\fR is standard input, and \\fBdemo\\fR is a made-up trace\n"
       "that fills every view.");
  print_commands();
  print_common_options();
  print_views();
  print_keys();
  print_environment();
  puts(".SH EXIT STATUS");
  print_entry("0", NULL, "Success, also for a damaged trace that partly loaded.");
  print_entry("1", NULL, "Failure.");
  print_entry("2", NULL, "Wrong usage.");
  print_entry("3", NULL, "A finding matched --fail-on.");
  puts(".SH SEE ALSO\nThe manual, in the \\fIdoc/tracedig\\fR folder beside the man pages' own.");
  return true;
}

const Command manual_command = {
    .name = "manual",
    .operands = "",
    .summary = "print the man page, for `| man -l -`",
    .run = run,
};
