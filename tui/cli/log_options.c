#include "tui/cli/log_options.h"

const Option log_options[] = {
    {"level", OPTION_CHOICE, LOG_LEVEL_CHOICES, "only messages of this level or above"},
    {"tag", OPTION_TEXT, "TAG", "only this tag or, if there is none such, the tags it matches"},
    {"grep", OPTION_TEXT, "RE", "only messages whose text or tag matches"},
    {"tid", OPTION_NUMBER, "TID", "only messages of this thread"},
    {0}};

LogFilter request_log_filter(const Request *request, Scope scope) {
  return (LogFilter){.scope = scope,
                     .level = (LogLevel)request_number(request, "level", LOG_VERBOSE),
                     .tag = request_text(request, "tag"),
                     .text = request_text(request, "grep"),
                     .tid = request_number(request, "tid", NO_INT)};
}
