// The summary as a page for people, which reads as its screen does.
#pragma once

#include "model/summary/summary.h"
#include "tui/cli/command.h"

void print_summary_page(const Invocation *invocation, const Head *head, const Verdict *verdict);
