#include "model/android/dmabuf_total.h"

#include "model/android/listing.h"
#include "sql/analysis/dmabuf.h"

enum { RUN = 256 };

static size_t events_up_to(const Dmabufs *all, int64_t ts) {
  size_t low = 0, high = all->events.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (all->events.items[middle].ts <= ts) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

int64_t dmabuf_total_at(Store *store, int64_t ts) {
  const Dmabufs *all = dmabufs(store);
  size_t count = events_up_to(all, ts);
  return count ? all->events.items[count - 1].total : all->first_total;
}

// For each RUN of events, the first with its greatest total.
static void *find_run_peaks(Store *store) {
  const Dmabufs *all = dmabufs(store);
  const DmabufEvent *events = all->events.items;
  Id *peaks = NEW_ARRAY(Id, all->events.count / RUN + 1);
  for (Id i = 0; i < all->events.count; i++) {
    if (i % RUN == 0 || events[i].total > events[peaks[i / RUN]].total) peaks[i / RUN] = i;
  }
  return peaks;
}

DmabufPeak dmabuf_peak(Store *store, int64_t from, int64_t to) {
  static const Derivation derivation = {find_run_peaks, free};
  const Id *peaks = store_derive(store, &derivation);
  const Dmabufs *all = dmabufs(store);
  DmabufPeak peak = {dmabuf_total_at(store, from), from};
  for (size_t at = events_up_to(all, from), end = events_up_to(all, to); at < end;) {
    bool is_whole_run = at % RUN == 0 && at + RUN <= end;
    const DmabufEvent *event = &all->events.items[is_whole_run ? peaks[at / RUN] : at];
    if (event->total > peak.bytes) peak = (DmabufPeak){event->total, event->ts};
    at += is_whole_run ? RUN : 1;
  }
  return peak;
}

bool dmabuf_has_unpaired(Store *store) { return dmabufs(store)->has_unpaired; }

void dmabuf_describe_total(Store *store, const Scope *scope, int64_t ts, Buffer *out) {
  const Dmabufs *all = dmabufs(store);
  int64_t to = CLAMP(scope->to, store->start_ts, store->end_ts);
  if (ts == NO_INT) ts = to;
  size_t count = events_up_to(all, ts);
  DmabufPeak peak = dmabuf_peak(store, CLAMP(scope->from, store->start_ts, to), to);
  buffer_format(out, "Peak %s at %s; %s at %s", format_size(peak.bytes).text,
                list_time_label(store, peak.ts).text, format_size(dmabuf_total_at(store, ts)).text,
                ts == store->end_ts ? "the end" : list_time_label(store, ts).text);
  if (all->has_unpaired) return;
  buffer_format(out, " (%s allocated in the trace)",
                format_size(count ? all->events.items[count - 1].owned : 0).text);
}

int64_t dmabuf_event_beside(Store *store, int64_t ts, bool after) {
  const Dmabufs *all = dmabufs(store);
  size_t count = events_up_to(all, after ? ts : subtract_clamped(ts, 1));
  if (after) return count < all->events.count ? all->events.items[count].ts : ts;
  return count ? all->events.items[count - 1].ts : ts;
}
