#include "model/android/android_lists.h"
#include "model/android/dmabuf_total.h"
#include "tui/cli/list_options.h"

static bool check(const Request *request, Error *error) {
  return check_list_options(request_dmabuf_source(request), request, error);
}

static bool run(const Invocation *invocation, Error *error) {
  Store *store = invocation->trace->store;
  const ListSource *source = request_dmabuf_source(invocation->request);
  int64_t at =
      request_list_query(source, invocation->request, store, &invocation->scope).filter.live_at;
  if (dmabuf_list.get(store)->items.count) {
    Buffer heading = {0};
    dmabuf_describe_peak(store, &invocation->scope, &heading);
    report_heading(invocation->report, "%s", buffer_string(&heading));
    buffer_truncate(&heading, 0);
    dmabuf_describe_total(store, &invocation->scope, at, &heading);
    report_heading(invocation->report, "%s", buffer_string(&heading));
    buffer_free(&heading);
  }
  if (at != NO_INT && dmabuf_has_unpaired(store)) {
    warn_user("this kernel's ION events have no buffer id, so none of them counts as live");
  }
  return report_list(invocation, source, error);
}

const Command dmabuf_command = {.name = "dmabuf",
                                .operands = "TRACE",
                                .summary = "graphics buffers, with who asked for each",
                                .options = dmabuf_options,
                                .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
                                .check = check,
                                .run = run};
