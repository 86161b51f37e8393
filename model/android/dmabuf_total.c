#include "model/android/dmabuf_total.h"

#include "model/lists/listing.h"
#include "sql/analysis/dmabuf.h"
#include "sql/base/search.h"

static size_t events_up_to(const Dmabufs *all, int64_t ts) {
  size_t count = 0;
  BISECT(count, all->events.count, all->events.items[count].ts <= ts);
  return count;
}

static void *build_totals(Store *store) {
  const Dmabufs *all = dmabufs(store);
  Series *totals = NEW(Series);
  vec_reserve(&totals->points, all->events.count + 1);
  series_push(totals, INT64_MIN, all->first_total);
  VEC_EACH (event, &all->events) series_push(totals, event->ts, event->total);
  return totals;
}

static void free_totals(void *totals) {
  series_free(totals);
  free(totals);
}

const Series *dmabuf_totals(Store *store) {
  static const Derivation derivation = {build_totals, free_totals};
  return store_derive(store, &derivation);
}

int64_t dmabuf_total_at(Store *store, int64_t ts) { return series_at(dmabuf_totals(store), ts); }

DmabufPeak dmabuf_peak(Store *store, int64_t from, int64_t to) {
  SeriesPoint peak = series_peak(dmabuf_totals(store), from, to);
  return (DmabufPeak){peak.value, peak.ts};
}

bool dmabuf_has_unpaired(Store *store) { return dmabufs(store)->has_unpaired; }

DmabufBalance dmabuf_balance(Store *store, int64_t ts) {
  const Dmabufs *all = dmabufs(store);
  size_t count = events_up_to(all, ts);
  if (!count) return (DmabufBalance){all->first_total, .older = all->first_total};
  const DmabufEvent *event = &all->events.items[count - 1];
  return (DmabufBalance){event->total, event->owned, event->older,
                         subtract_clamped(event->total, add_clamped(event->owned, event->older))};
}

void dmabuf_describe_peak(Store *store, const Scope *scope, Buffer *out) {
  DmabufPeak peak = dmabuf_peak(store, scope_start(scope, store), scope_end(scope, store));
  buffer_format(out, "Peak %s at %s", format_size(peak.bytes).text,
                list_time_label(store, peak.ts).text);
}

void dmabuf_describe_total(Store *store, const Scope *scope, int64_t ts, Buffer *out) {
  if (ts == NO_INT) ts = scope_end(scope, store);
  DmabufBalance balance = dmabuf_balance(store, ts);
  buffer_format(out, "%s at %s: ", format_size(balance.total).text,
                ts == store->end_ts ? "the end" : list_time_label(store, ts).text);
  if (dmabuf_has_unpaired(store)) {
    int64_t first = dmabufs(store)->first_total, change = subtract_clamped(balance.total, first);
    buffer_format(out, "%s from before the trace, %s since", format_size(first).text,
                  with_sign(format_size(change), change).text);
    return;
  }
  buffer_format(out, "%s attributed, %s from before%s", format_size(balance.attributed).text,
                format_size(balance.older).text, balance.unexplained ? ", " : " the trace");
  if (balance.unexplained)
    buffer_format(out, "%s in lost events",
                  with_sign(format_size(balance.unexplained), balance.unexplained).text);
}

int64_t dmabuf_event_beside(Store *store, int64_t ts, bool after) {
  const Dmabufs *all = dmabufs(store);
  size_t count = events_up_to(all, after ? ts : subtract_clamped(ts, 1));
  if (after) return count < all->events.count ? all->events.items[count].ts : ts;
  return count ? all->events.items[count - 1].ts : ts;
}
