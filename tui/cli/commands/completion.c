// Completion scripts, made from the tables of commands, views and options. Each script finds the
// subject of the line, a command or a view, and has one branch of a `case` for each subject.
#include "tui/app/explorer.h"
#include "tui/cli/arguments.h"
#include "tui/cli/command.h"

typedef struct {
  const char *name;
  const char *before_commands, *before_branches, *ending;
  void (*print_command)(const Command *command);
  void (*print_option)(const Option *option, const char *flag, const char *choices);
} Shell;

static bool takes_folder(const Option *option) {
  return text_starts_with(text_of(option->value), TEXT("DIR"));
}

static bool takes_file(const Option *option) {
  return strcmp(option->value, "FILE") == 0 || strcmp(option->name, "base") == 0;
}

static void print_word(const char *word) {
  Buffer quoted = {0};
  buffer_add_shell_word(&quoted, word);
  printf("      %s\n", buffer_string(&quoted));
  buffer_free(&quoted);
}

static void print_bash_command(const Command *command) { print_word(command->name); }

// An option is its flag and, if it takes a value, compgen's arguments for that.
static void print_bash_option(const Option *option, const char *flag, const char *choices) {
  const char *values = !option->value         ? ""
                       : takes_folder(option) ? ":-d"
                       : takes_file(option)   ? ":-f"
                                              : ":-W";
  char *word = xformat("%s%s%s", flag, values, choices);
  print_word(word);
  free(word);
}

static void print_zsh_command(const Command *command) {
  char *word = xformat("%s:%s", command->name, command->summary);
  print_word(word);
  free(word);
}

static void print_zsh_option(const Option *option, const char *flag, const char *choices) {
  Buffer word = {0};
  buffer_format(&word, "*%s%s[", flag, option->value && flag[1] == '-' ? "=" : "");
  for (const char *at = option->help; *at; at++) {
    if (strchr("[]\\", *at)) buffer_add_byte(&word, '\\');
    buffer_add_byte(&word, *at);
  }
  buffer_add_byte(&word, ']');
  if (*choices) {
    buffer_format(&word, ":%s:(%s)", option->name, choices);
  } else if (option->value) {
    buffer_format(&word, ":%s:%s", option->name,
                  takes_folder(option) ? "_files -/"
                  : takes_file(option) ? "_files"
                                       : " ");
  }
  print_word(buffer_string(&word));
  buffer_free(&word);
}

static const Shell shells[] = {
    {"bash",
     "_tracedig() {\n"
     "  local current=${COMP_WORDS[COMP_CWORD]} word previous= subject= flags\n"
     "  local commands=(\n",
     "  )\n"
     "  [[ $current != = ]] || current=\n"
     "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
     "    [[ $word != = ]] || continue\n"
     "    if [[ $previous == --view ]]; then subject=view-$word\n"
     "    elif [[ -z $subject && $word != demo && \" ${commands[*]} \" == *\" $word \"* ]]; then\n"
     "      subject=$word\n"
     "    fi\n"
     "    previous=$word\n"
     "  done\n"
     "  case $subject in\n",
     "  esac\n"
     "  local ask=(-f)\n"
     "  ((COMP_CWORD > 1)) || ask+=(-W \"${commands[*]}\")\n"
     "  [[ $current != -* ]] || ask=(-W \"${flags[*]%%:*}\")\n"
     "  for word in \"${flags[@]}\"; do\n"
     "    [[ $word == \"$previous\":* ]] || continue\n"
     "    word=${word#*:}\n"
     "    if [[ $word == -W* ]]; then ask=(-W \"${word#-W}\"); else ask=(\"$word\"); fi\n"
     "    break\n"
     "  done\n"
     "  if [[ ${ask[*]} == -f ]]; then\n"
     "    compopt -o default  # Readline's own, which knows quoting.\n"
     "  else\n"
     "    mapfile -t COMPREPLY < <(compgen \"${ask[@]}\" -- \"$current\")\n"
     "  fi\n"
     "}\n"
     "complete -o filenames -F _tracedig tracedig\n",
     print_bash_command, print_bash_option},
    {"zsh",
     "#compdef tracedig\n"
     "_tracedig() {\n"
     "  local word previous subject context state state_descr line\n"
     "  local -A opt_args\n"
     "  local -a flags subcommands=(\n",
     "  )\n"
     "  for word in ${words[2,CURRENT-1]}; do\n"
     "    if [[ $previous == --view || $word == --view=* ]]; then subject=view-${word#--view=}\n"
     "    elif [[ -z $subject && $word != demo && -n ${subcommands[(r)${(b)word}:*]} ]]; then\n"
     "      subject=$word\n"
     "    fi\n"
     "    previous=$word\n"
     "  done\n"
     "  case $subject in\n",
     "  esac\n"
     "  _arguments $flags '1: :->first' '*:file:_files' && return\n"
     "  [[ $state == first ]] || return\n"
     "  _describe command subcommands\n"
     "  _files\n"
     "}\n"
     "if [[ $funcstack[1] == _tracedig ]]; then _tracedig \"$@\"; else compdef _tracedig tracedig; "
     "fi\n",
     print_zsh_command, print_zsh_option},
};

// The values to offer, with spaces between; empty if they cannot be listed.
static void append_choices(Buffer *out, const Option *option) {
  if (strcmp(option->name, "view") == 0) {
    for (const ViewClass *const *class = view_classes; *class; class ++)
      buffer_format(out, "%s%s", out->length ? " " : "", (*class)->name);
  } else if (option->kind == OPTION_CHOICE) {
    for (const char *at = option->value; *at; at++)
      buffer_add_byte(out, (char)(*at == '|' ? ' ' : *at));
  }
}

static void print_options(const Shell *shell, const Option *options) {
  for (const Option *option = options; option && option->name; option++) {
    char *flag = xformat("%s%s", option_dashes(option), option->name);
    Buffer choices = {0};
    append_choices(&choices, option);
    shell->print_option(option, flag, buffer_string(&choices));
    buffer_free(&choices);
    free(flag);
  }
}

// `command` is NULL for the explorer.
static void print_branch(const Shell *shell, const char *subject, const Command *command,
                         const Option *own) {
  printf("    %s%s) flags=(\n", command || *subject == '*' ? "" : "view-", subject);
  OptionLists lists = {0};
  if (!command) vec_push(&lists, &explorer_options[0]);
  vec_push(&lists, own);
  add_common_options(&lists, command ? command->takes : ~(unsigned)TAKES_REPORT);
  VEC_EACH (list, &lists) print_options(shell, *list);
  vec_free(&lists);
  puts("    ) ;;");
}

static const Shell *find_shell(const Request *request) {
  for (size_t i = 0; i < COUNT_OF(shells); i++) {
    if (strcmp(shells[i].name, request->operands.items[0]) == 0) return &shells[i];
  }
  return NULL;
}

static bool check(const Request *request, Error *error) {
  return find_shell(request) || FAIL(error, "SHELL is bash or zsh");
}

static bool run(const Invocation *invocation, Error *error) {
  (void)error;
  const Shell *shell = find_shell(invocation->request);
  fputs(shell->before_commands, stdout);
  for (const Command *const *command = commands; *command; command++)
    shell->print_command(*command);
  fputs(shell->before_branches, stdout);
  for (const Command *const *command = commands; *command; command++)
    print_branch(shell, (*command)->name, *command, (*command)->options);
  for (const ViewClass *const *class = view_classes; *class; class ++)
    print_branch(shell, (*class)->name, NULL, (*class)->options);
  print_branch(shell, "*", NULL, NULL);
  fputs(shell->ending, stdout);
  return true;
}

const Command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .summary = "print the completion script for bash or zsh",
    .check = check,
    .run = run,
};
