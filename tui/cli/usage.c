#include "tui/cli/usage.h"

#include "tui/app/explorer.h"

enum { TERM_WIDTH = 26 };

static void print_entry(const char *term, const char *meaning) {
  if (strlen(term) < TERM_WIDTH) {
    printf("  %-*s%s\n", TERM_WIDTH, term, meaning);
  } else {
    printf("  %s\n  %*s%s\n", term, TERM_WIDTH, "", meaning);
  }
}

static void print_options(const OptionLists *lists) {
  VEC_EACH (list, lists) {
    for (const Option *option = *list; option && option->name; option++) {
      char *term = xformat("%s%s%s%s", option_dashes(option), option->name,
                           option->value ? " " : "", option->value ? option->value : "");
      print_entry(term, option->help);
      free(term);
    }
  }
}

void print_usage(const char *synopsis, const char *summary, const OptionLists *options) {
  printf("Usage: tracedig %s [options]\n%s\n\nOptions:\n", synopsis, summary);
  print_options(options);
}

void print_overview(void) {
  puts(
      "tracedig explores Perfetto traces in a terminal.\n\n"
      "Usage: tracedig TRACE [--view NAME]   open the explorer; - reads standard input\n"
      "       tracedig demo [OUT]            explore a made-up trace, or write it to OUT\n"
      "       tracedig COMMAND ...           print a table, CSV or JSON\n\n"
      "Commands:");
  for (const Command *const *command = commands; *command; command++) {
    char *term = xformat("%s %s", (*command)->name, (*command)->operands);
    print_entry(term, (*command)->summary);
    free(term);
  }
  fputs("\nViews:", stdout);
  TabOrder tabs = tab_order();
  for (size_t i = 0; i < tabs.count; i++) printf(" %s", tabs.classes[i]->name);
  puts("\n\nCommon options:");
  OptionLists common = {0};
  add_common_options(&common, ~0u);
  print_options(&common);
  vec_free(&common);
  print_entry("--version", "show the version");
  puts("\n`tracedig COMMAND --help` lists a command's own options. In the explorer, press ?.");
}
