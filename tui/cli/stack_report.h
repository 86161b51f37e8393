// What `heap` and `cpu` print.
#pragma once

#include "model/callstacks/source.h"
#include "tui/cli/command.h"

bool report_stacks(ProfileKind kind, const Invocation *invocation, Error *error);
