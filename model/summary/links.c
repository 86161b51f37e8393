// The view and flags that open a finding.
#include <inttypes.h>

#include "model/summary/inquiry.h"

static void add_time_flag(Buffer *flags, const Store *store, const char *name, int64_t ts) {
  buffer_format(flags, " --%s %" PRId64 "ns", name, MAX(subtract_clamped(ts, store->start_ts), 0));
}

void set_link(Inquiry *inquiry, Finding *finding, const char *view, const char *format, ...) {
  const Scope *scope = inquiry->scope;
  Buffer flags = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&flags, format, arguments);
  va_end(arguments);
  if (scope->processes && finding->pid != NO_INT && !strstr(buffer_string(&flags), "--process"))
    buffer_format(&flags, " --process %" PRId64, finding->pid);
  if (scope->from != INT64_MIN) add_time_flag(&flags, inquiry->store, "from", scope->from);
  if (scope->to != INT64_MAX) add_time_flag(&flags, inquiry->store, "to", scope->to);
  finding->link = (Link){view, say(inquiry, " %s", buffer_string(&flags))};
  buffer_free(&flags);
}

void add_link_flag(Inquiry *inquiry, Finding *finding, const char *name, const char *value) {
  Buffer word = {0};
  buffer_add_shell_word(&word, value);
  finding->link.flags = say(inquiry, "%s --%s %s", finding->link.flags, name, word.data);
  buffer_free(&word);
}

void select_slice(Inquiry *inquiry, Finding *finding, Id slice) {
  add_link_flag(inquiry, finding, "select",
                say(inquiry, "%u", slice_public_id(inquiry->store, slice)));
}
