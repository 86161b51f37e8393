// The process, and the allocator of Chrome's, that grew most.
#include "model/memory/growth.h"

#include <inttypes.h>

#include "model/processes/growers.h"
#include "model/summary/inquiry.h"

static void note_growth(Inquiry *inquiry, Sighting sighting, int64_t before) {
  bool is_large_part =
      sighting.size >= LEAST_GROWTH && sighting.size >= before / 100 * NOTICED_PERCENT;
  inquiry_note(inquiry, sighting)->is_notable |= sighting.size >= NOTICED_MEMORY || is_large_part;
}

static void add_parts(Inquiry *inquiry, Finding *finding, Id upid) {
  static const struct {
    Gauge gauge;
    const char *name;
  } parts[] = {{GAUGE_ANON, "anonymous"},
               {GAUGE_SHMEM, "shared"},
               {GAUGE_SWAP, "swap"},
               {GAUGE_DMABUF, "DMA-BUF"},
               {GAUGE_RSS, "RSS"}};
  Buffer list = {0};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    int64_t growth = process_level(inquiry->store, upid, parts[i].gauge, inquiry->scope).growth;
    if (growth == NO_INT || !growth) continue;
    buffer_format(&list, "%s%s %s", list.length ? ", " : "", parts[i].name,
                  with_sign(format_size(growth), growth).text);
  }
  if (list.length) add_detail(inquiry, finding, "By kind: %s", list.data);
  buffer_free(&list);
}

static bool is_newborn(const Inquiry *inquiry, Id upid) {
  return process_life(inquiry->store, upid).start > scope_start(inquiry->scope, inquiry->store);
}

static void describe_process(Inquiry *inquiry, Candidate *candidate, void *context) {
  (void)context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  Id upid = candidate->worst.upid;
  Level level = process_level(store, upid, GAUGE_FOOTPRINT, inquiry->scope);
  finding->title = say(inquiry, "%s %sgrew by %s, to %s", process_label(store, upid).text,
                       is_newborn(inquiry, upid) ? "started, and " : "",
                       format_size(level.growth).text, format_size(level.last).text);
  add_parts(inquiry, finding, upid);
  add_detail(inquiry, finding, "It peaked at %s, at %s", format_size(level.peak).text,
             list_time_label(store, level.peak_ts).text);
  if (finding->count > 1) {
    add_detail(inquiry, finding, "%" PRId64 " processes of that name grew by %s in all",
               finding->count, format_size(finding->size).text);
  }
  set_trend(inquiry, finding, process_gauge(store, upid, GAUGE_FOOTPRINT), inquiry->scope);
  set_link(inquiry, finding, "processes",
           "--measure footprint --sort footprint_growth --select %" PRId64, finding->pid);
}

static void find_processes(Inquiry *inquiry) {
  Store *store = inquiry->store;
  Growers growers = process_growers(store, inquiry->scope);
  VEC_EACH (grower, &growers) {
    Level level = grower->footprint;
    // Growth in graphics buffers alone is a finding of their own kind.
    int64_t buffers = process_level(store, grower->upid, GAUGE_DMABUF, inquiry->scope).growth;
    if (level.growth <= buffers) continue;
    double impact = memory_impact(level.growth);
    if (is_newborn(inquiry, grower->upid)) impact /= BACKGROUND_DISCOUNT;  // It is bound to grow.
    note_growth(inquiry,
                (Sighting){subject_of_process(inquiry, grower->upid), 0, grower->upid,
                           level.peak_ts, level.growth, impact},
                level.first);
  }
  inquiry_describe(inquiry, describe_process, NULL);
  vec_free(&growers);
}

static bool has_process_memory(Store *store) {
  for (Id upid = 0; upid < process_rows(store); upid++) {
    if (process_gauge(store, upid, GAUGE_RSS)->points.count ||
        process_gauge(store, upid, GAUGE_ANON)->points.count)
      return true;
  }
  return false;
}

static void describe_allocator(Inquiry *inquiry, Candidate *candidate, void *context) {
  const AllocatorGrowth *growth = context;
  Store *store = inquiry->store;
  Finding *finding = &candidate->finding;
  finding->culprit = growth->allocator;
  finding->title =
      say(inquiry, "%s in %s grew by %s, to %s", brief(text_of(growth->allocator)).text,
          process_label(store, growth->upid).text, format_size(finding->size).text,
          format_size(growth->after).text);
  add_detail(
      inquiry, finding,
      "No allocator grew more. These are effective sizes, from snapshot %u at %s to %u at %s",
      growth->since,
      list_time_label(store, memory_snapshot_timestamp(store, growth->since - 1)).text,
      growth->dump, list_time_label(store, finding->ts).text);
  set_link(inquiry, finding, "memory", "--since %u --dump %u", growth->since, growth->dump);
  add_link_flag(inquiry, finding, "select",
                say(inquiry, "%" PRId64 ":%s", finding->pid, growth->allocator));
}

static void find_allocator(Inquiry *inquiry) {
  AllocatorGrowth growth;
  if (!memory_greatest_growth(inquiry->store, inquiry->scope, &growth)) return;
  int64_t size = subtract_clamped(growth.after, growth.before);
  const char *subject =
      say(inquiry, "%s in %s", growth.allocator, subject_of_process(inquiry, growth.upid));
  note_growth(inquiry,
              (Sighting){subject, 0, growth.upid,
                         memory_snapshot_timestamp(inquiry->store, growth.dump - 1), size,
                         memory_impact(size)},
              growth.before);
  inquiry_describe(inquiry, describe_allocator, &growth);
}

static bool has_snapshots(Store *store) { return memory_snapshot_rows(store) > 1; }

const Finder growth_finder = {"growth", FINDING_MEMORY,     SIZE_BYTES,
                              1,        has_process_memory, find_processes};
const Finder allocator_finder = {"allocator", FINDING_MEMORY, SIZE_BYTES,
                                 1,           has_snapshots,  find_allocator};
