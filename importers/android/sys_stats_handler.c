// Polled system counters: /proc/meminfo and the CPUs' frequencies.
#include <android.pb-c.h>

#include "importers/perfetto/handler.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/track.h"

enum { SYS_STATS = 7, MOST_CPUS = 1024 };

static const char *const MEMINFO_NAMES[] = {
    "MemUnspecified", "MemTotal",     "MemFree",        "MemAvailable", "Buffers",
    "Cached",         "SwapCached",   "Active",         "Inactive",     "Active(anon)",
    "Inactive(anon)", "Active(file)", "Inactive(file)", "Unevictable",  "Mlocked",
    "SwapTotal",      "SwapFree",     "Dirty",          "Writeback",    "AnonPages",
    "Mapped",         "Shmem",        "Slab",           "SReclaimable", "SUnreclaim",
    "KernelStack",    "PageTables",   "CommitLimit",    "Committed_AS", "VmallocTotal",
    "VmallocUsed",    "VmallocChunk", "CmaTotal",       "CmaFree",      "Gpu",
    "Zram",           "Misc",         "ION_heap",       "ION_heap_pool"};

static void push_meminfo(Trackers *trackers, int64_t ts, const Android__MeminfoValue *entry) {
  Store *store = trackers->store;
  if (entry->key >= COUNT_OF(MEMINFO_NAMES)) {
    stat_count(store, STAT_meminfo_unknown_keys);
    return;
  }
  TrackSpec spec = {.type = "meminfo",
                    .name = store_intern_string(store, MEMINFO_NAMES[entry->key]),
                    .is_counter = true,
                    .unit = store_intern_string(store, "bytes")};
  counters_push(trackers, ts, tracks_lookup(trackers, &spec), (double)entry->value * 1024);
}

static void apply_stats(Importer *importer, const Item *item) {
  Trackers *trackers = importer->trackers;
  const Android__SysStats *stats =
      importer_unpack(importer, &android__sys_stats__descriptor, item->payload);
  if (!stats) return;
  for (size_t i = 0; i < stats->n_meminfo; i++) push_meminfo(trackers, item->ts, stats->meminfo[i]);
  for (uint32_t cpu = 0; cpu < MIN(stats->n_cpufreq_khz, MOST_CPUS); cpu++) {
    counters_push(trackers, item->ts, counters_cpu_track(trackers, CPU_FREQUENCY, cpu),
                  stats->cpufreq_khz[cpu]);
  }
  if (stats->base.n_unknown_fields) stat_count(importer->store, STAT_sys_stats_partly_skipped);
}

const PacketHandler sys_stats_handler = {.fields = {SYS_STATS}, .apply = apply_stats};
