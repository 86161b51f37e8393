// From argv to a Request.
#pragma once

#include "tui/cli/request.h"

// Lists of options, each ending with a zeroed entry. The first to have a name defines it.
typedef VEC(const Option *) OptionLists;

// Appends the common options that a set of TAKES_ bits stands for, and --help.
void add_common_options(OptionLists *lists, unsigned takes);

// Reads `arguments`, which ends with NULL and must outlive the request. With `check` false it only
// tells operands from options, and cannot fail.
bool parse_arguments(char **arguments, const OptionLists *lists, bool check, Request *request,
                     Error *error);
void request_free(Request *request);
