// Who still holds graphics buffers that were allocated in the trace, and the peak.
#include <inttypes.h>

#include "model/android/dmabuf_total.h"
#include "model/summary/inquiry.h"
#include "sql/analysis/dmabuf.h"

static bool is_held(const Inquiry *inquiry, const Dmabuf *buffer) {
  int64_t end = scope_end(inquiry->scope, inquiry->store);
  return buffer->ts != NO_INT && scope_overlaps(inquiry->scope, buffer->ts, buffer->ts) &&
         buffer->start <= end && buffer->end > end &&
         scope_has_thread(inquiry->scope, inquiry->store, buffer->owner);
}

static DmabufPeak peak_in_scope(const Inquiry *inquiry) {
  Store *store = inquiry->store;
  return dmabuf_peak(store, scope_start(inquiry->scope, store), scope_end(inquiry->scope, store));
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  const Scope *scope = inquiry->scope;
  Finding *finding = &candidate->finding;
  const Dmabuf *largest = &dmabufs(store)->buffers.items[candidate->worst.row];
  DmabufPeak peak = peak_in_scope(inquiry);
  finding->title = say(inquiry, "%s still holds %s in %s; all buffers peaked at %s",
                       finding->subject, format_size(finding->size).text,
                       counted(finding->count, "new buffer").text, format_size(peak.bytes).text);
  add_detail(inquiry, finding, "The largest, %s, was requested at %s by %s",
             format_size(largest->size).text, list_time_label(store, largest->ts).text,
             thread_label(store, largest->owner).text);
  add_detail(inquiry, finding, "The peak was at %s, and %s were allocated at the end",
             list_time_label(store, peak.ts).text,
             format_size(dmabuf_total_at(store, scope_end(scope, store))).text);
  if (largest->attribution == ATTRIBUTION_NO_BINDER) {
    add_detail(inquiry, finding,
               "The allocator is charged for its clients' buffers, since the trace has no binder "
               "events: record the atrace category binder_driver");
  } else if (largest->attribution == ATTRIBUTION_NO_NAME) {
    add_detail(inquiry, finding,
               "It may be the allocator, charged for its clients' buffers: to tell, record the "
               "processes' names");
  }
  set_trend(inquiry, finding, process_gauge(store, candidate->worst.upid, GAUGE_DMABUF), scope);
  set_link(inquiry, finding, "dmabuf", "%s --by process",
           scope->to == INT64_MAX ? "--never-freed" : "--live");
  if (finding->pid != NO_INT)
    add_link_flag(inquiry, finding, "select", say(inquiry, "%" PRId64, finding->pid));
}

// The greatest holder is always a finding, so that CI can insist on none.
static void find(Inquiry *inquiry) {
  const Dmabufs *all = dmabufs(inquiry->store);
  VEC_EACH (buffer, &all->buffers) {
    if (!is_held(inquiry, buffer)) continue;
    Id upid = process_of_thread(inquiry->store, buffer->owner);
    inquiry_note(inquiry,
                 (Sighting){subject_of_process(inquiry, upid), (Id)(buffer - all->buffers.items),
                            upid, buffer->ts, buffer->size, memory_impact(buffer->size)});
  }
  int64_t most = 0;
  VEC_EACH (holder, &inquiry->candidates) most = MAX(most, holder->finding.size);
  VEC_EACH (holder, &inquiry->candidates)
    holder->is_notable = holder->finding.size >= CLAMP(most, 1, LEAST_GROWTH);
  inquiry_describe(inquiry, describe, NULL);
  inquiry->is_blind = !most && all->has_unpaired;
  inquiry->remark = say(
      inquiry, "Graphics buffers peaked at %s. %s", format_size(peak_in_scope(inquiry).bytes).text,
      inquiry->is_blind ? "This kernel gives them no ids, so who holds them cannot be told"
                        : "All that were allocated were freed");
}

static bool applies(Store *store) { return dmabufs(store)->events.count; }

const Finder dmabuf_finder = {"dmabuf",           FINDING_DMABUF, SIZE_BYTES,
                              FINDINGS_OF_A_KIND, applies,        find};
