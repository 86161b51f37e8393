// The flags that the logs command and the logs view share.
#pragma once

#include "model/logs.h"
#include "tui/cli/request.h"

extern const Option log_options[];

// The filter that the flags ask for. It borrows from the request and the scope.
LogFilter request_log_filter(const Request *request, Scope scope);
