// The summary as a page for people, which reads as its screen does.
#pragma once

#include "model/summary/summary.h"
#include "tui/cli/command.h"

// Appends the command that opens a finding, in the base trace if only that has it.
void add_finding_command(Buffer *out, const Invocation *invocation, const Finding *finding);

void print_summary_page(const Invocation *invocation, const Head *head, const Verdict *verdict);
