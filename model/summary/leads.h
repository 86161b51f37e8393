// The findings of a summary that point at something worth a look.
#pragma once

#include "model/summary/summary.h"

// Adds them in no order.
void add_leads(Summary *summary, const Trace *trace, const Scope *scope, Progress *progress);

// "tracedig COMMAND TRACE FLAGS", in the summary's arena.
const char *command_line_for(Summary *summary, const Trace *trace, const char *command,
                             const char *flags);
