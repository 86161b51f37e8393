// The text of --help.
#pragma once

#include "tui/cli/arguments.h"
#include "tui/cli/command.h"

void print_overview(void);
// `synopsis` is what follows "tracedig".
void print_usage(const char *synopsis, const char *summary, const OptionLists *options);
