#include "tui/cli/arguments.h"

#include "sql/base/memory_limit.h"
#include "sql/base/units.h"
#include "tui/cli/command.h"
#include "tui/cli/packages.h"

const Option explorer_options[] = {
    {"view", OPTION_TEXT, "NAME", "the view to open first"},
    {"select", OPTION_TEXT, "KEY", "the row to select there, as `y` and the summary name it"},
    {"symbols", OPTION_TEXT, "DIR", "resolve callstacks from the ELF files under DIR"},
    PACKAGE_OPTION,
    {"version", OPTION_FLAG, NULL, "show the version"},
    {0},
};

void add_common_options(OptionLists *lists, unsigned takes) {
  static const struct {
    unsigned needs;
    Option options[3];
  } groups[] = {
      {TAKES_PROCESS, {{"process", OPTION_TEXT, "NAME|PID", "only this process"}}},
      {TAKES_TIME,
       {{"from", OPTION_TIME, "TIME", "only from this time after the trace's start: 1.5s, 250ms"},
        {"to", OPTION_TIME, "TIME", "only up to this time"}}},
      {TAKES_BASE, {{"base", OPTION_TEXT, "OTHER", "the signed difference from another trace"}}},
      {TAKES_REPORT,
       {{"format", OPTION_CHOICE, "table|csv|json", "the form of the output"},
        {"limit", OPTION_NUMBER, "N", "at most N rows; 0 is all"}}},
      {TAKES_TRACE,
       {{"member", OPTION_TEXT, "NAME", "which trace to read, of an archive that has several"},
        {"max-memory", OPTION_TEXT, "SIZE", "stop past this much memory, not what is free: 2G"}}},
      {0, {{"help", OPTION_FLAG, NULL, "show this help"}}},
  };
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    if ((takes & groups[i].needs) == groups[i].needs) vec_push(lists, &groups[i].options[0]);
  }
}

static const Option *find_option(const OptionLists *lists, Text name) {
  if (text_equal(name, TEXT("h"))) name = TEXT("help");
  VEC_EACH (list, lists) {
    for (const Option *option = *list; option && option->name; option++) {
      if (text_equal(text_of(option->name), name)) return option;
    }
  }
  return NULL;
}

static bool find_choice(const char *choices, const char *wanted, int64_t *position) {
  *position = 0;
  for (Text rest = text_of(choices); rest.length; ++*position) {
    if (text_equal(text_cut(&rest, '|'), text_of(wanted))) return true;
  }
  return false;
}

static bool read_value(Setting *setting, Error *error) {
  const Option *option = setting->option;
  const char *expected = NULL;
  if (option->kind == OPTION_NUMBER &&
      (!text_to_int(text_of(setting->text), &setting->number) || setting->number < 0)) {
    expected = "a whole number from 0";
  } else if (option->kind == OPTION_TIME && !parse_duration(setting->text, &setting->number)) {
    expected = "a time with its unit, such as 1.5s or 250ms";
  } else if (option->kind == OPTION_CHOICE &&
             !find_choice(option->value, setting->text, &setting->number)) {
    expected = option->value;
  }
  return !expected || FAIL(error, "--%s takes %s, not '%s'", option->name, expected, setting->text);
}

// SQL may begin with a "--" comment, which has a space or a line break where an option cannot.
static bool is_option(const char *argument) {
  return argument[0] == '-' && argument[1] && strcspn(argument, " \t\n") >= strcspn(argument, "=");
}

// Reads the option at `*next`, and moves past it and its value.
static bool read_option(char ***next, const OptionLists *lists, Request *request, Error *error) {
  const char *argument = *(*next)++, *equals = strchr(argument, '=');
  Text spelling = {argument, strcspn(argument, "=")};
  const Option *option = find_option(lists, text_skip(spelling, argument[1] == '-' ? 2 : 1));
  if (!option) return FAIL(error, "unknown option '%.*s'", TEXT_ARGS(spelling));
  Setting setting = {option, equals ? equals + 1 : "", option->kind == OPTION_FLAG};
  if (option->kind == OPTION_FLAG && equals) {
    return FAIL(error, "%.*s takes no value", TEXT_ARGS(spelling));
  }
  if (option->kind != OPTION_FLAG && !equals) {
    if (!**next) return FAIL(error, "%s needs a value: %s", argument, option->value);
    setting.text = *(*next)++;
  }
  if (!read_value(&setting, error)) return false;
  vec_push(&request->settings, setting);
  return true;
}

bool parse_arguments(char **arguments, const OptionLists *lists, bool check, Request *request,
                     Error *error) {
  for (bool options_ended = false; *arguments;) {
    if (options_ended || !is_option(*arguments)) {
      vec_push(&request->operands, (const char *)*arguments);
      arguments++;
    } else if (strcmp(*arguments, "--") == 0) {
      options_ended = true;
      arguments++;
    } else if (!read_option(&arguments, lists, request, error) && check) {
      return false;
    }
  }
  if (check && request_number(request, "from", 0) > request_number(request, "to", INT64_MAX)) {
    return FAIL(error, "--from is later than --to");
  }
  uint64_t bytes;
  const char *memory = check ? request_text(request, "max-memory") : NULL;
  return !memory || memory_size_parse(memory, &bytes, error);
}

void request_free(Request *request) {
  vec_free(&request->operands);
  vec_free(&request->settings);
}

// Unquotes the word at `from` in place, and gives what follows it.
static char *cut_word(char *from) {
  char *to = from;
  for (bool quoted = false; *from && (quoted || *from != ' '); from++) {
    if (!quoted && strncmp(from, "$'\\", 3) == 0) {  // One byte, as $'\033'.
      *to++ = (char)strtol(from + 3, &from, 8);
      if (!*from) break;
      continue;
    }
    if (*from == '\'') {
      quoted = !quoted;
      continue;
    }
    if (!quoted && *from == '\\' && from[1]) from++;
    *to++ = *from;
  }
  char *rest = from + (*from != '\0');
  *to = '\0';
  return rest;
}

bool parse_command_line(const char *flags, const OptionLists *lists, CommandLine *line,
                        Error *error) {
  *line = (CommandLine){.words = xstrdup(flags)};
  VEC(char *) words = {0};
  for (char *word = line->words; *(word += strspn(word, " ")); word = cut_word(word))
    vec_push(&words, word);
  vec_push(&words, NULL);
  bool parsed = parse_arguments(words.items, lists, true, &line->request, error);
  vec_free(&words);
  return parsed;
}

void command_line_free(CommandLine *line) {
  request_free(&line->request);
  free(line->words);
}
