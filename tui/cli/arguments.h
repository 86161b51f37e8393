// From argv to a Request.
#pragma once

#include "tui/cli/request.h"

// Lists of options, each ending with a zeroed entry. The first to have a name defines it.
typedef VEC(const Option *) OptionLists;

// The explorer's flags, whichever view it opens.
extern const Option explorer_options[];

// Appends the common options that a set of TAKES_ bits stands for, and --help.
void add_common_options(OptionLists *lists, unsigned takes);

// Reads `arguments`, which ends with NULL and must outlive the request. With `check` false it only
// tells operands from options, and cannot fail.
bool parse_arguments(char **arguments, const OptionLists *lists, bool check, Request *request,
                     Error *error);
void request_free(Request *request);

// A request, and the words that it points into.
typedef struct {
  char *words;
  Request request;
} CommandLine;

// Parses flags that buffer_add_shell_word has quoted. It is to be freed even after a failure.
bool parse_command_line(const char *flags, const OptionLists *lists, CommandLine *line,
                        Error *error);
void command_line_free(CommandLine *line);
