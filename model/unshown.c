#include "model/unshown.h"

#include <stdio.h>

#include "importers/ftrace/catalog.h"

// By field of TracePacket. "" is what only describes the recording or other packets.
static const char *const packet_kinds[] = {
    [4] = "maps of inodes to files",
    [5] = "legacy Chrome event bundles",
    [46] = "",
    [48] = "",
    [49] = "events of Perfetto's own",
    [51] = "",
    [52] = "GPU counter samples",
    [53] = "GPU render stages",
    [56] = "parts of Java heap graphs",
    [57] = "graphics frame events",
    [62] = "Vulkan memory events",
    [63] = "GPU log messages",
    [65] = "Vulkan API events",
    [67] = "",
    [68] = "memory maps (smaps)",
    [70] = "",
    [71] = "GPU memory totals",
    [72] = "",
    [74] = "streamed allocations",
    [75] = "streamed frees",
    [77] = "energy estimates",
    [78] = "",
    [82] = "",
    [83] = "lists of game interventions",
    [84] = "statsd atoms",
    [86] = "polls of system properties",
    [88] = "network packets",
    [89] = "",
    [90] = "",
    [91] = "polls of power state residency",
    [92] = "bundles of network packets",
    [93] = "SurfaceFlinger layer snapshots (for Winscope)",
    [94] = "SurfaceFlinger transactions (for Winscope)",
    [95] = "bundles of Windows (ETW) events",
    [96] = "shell transitions (for Winscope)",
    [97] = "",
    [99] = "V8 code events",
    [100] = "V8 internal code events",
    [101] = "V8 WebAssembly code events",
    [102] = "V8 regular expression code events",
    [103] = "V8 code moves",
    [104] = "ProtoLog messages (for Winscope)",
    [105] = "",
    [107] = "",
    [109] = "",
    [110] = "Pixel modem events",
    [111] = "",
    [112] = "window, view and input states (for Winscope)",
    [113] = "",
    [114] = "Bluetooth events",
    [115] = "polls of kernel wakelocks",
    [116] = "bundles of app wakelocks",
    [117] = "generic kernel task states",
    [118] = "generic kernel CPU frequencies",
    [119] = "polls of CPU time by uid",
    [121] = "input device (evdev) events",
    [123] = "",
    [124] = "",
    [126] = "",
    [127] = "",
    [128] = "",
    [130] = "",
    [131] = "",
    [132] = "journald messages",
    [134] = "",
    [135] = "stack samples",
};

static void add_packets(UnshownList *list, uint64_t field, int64_t count) {
  const char *kind = field < COUNT_OF(packet_kinds) ? packet_kinds[field] : NULL;
  if (kind && !*kind) return;
  Unshown item = {.count = count};
  if (kind) {
    snprintf(item.what, sizeof item.what, "%s", kind);
  } else {
    snprintf(item.what, sizeof item.what, "packets with field %llu", (unsigned long long)field);
  }
  vec_push(list, item);
}

static void add_kernel_events(UnshownList *list, uint64_t type, int64_t count) {
  const char *name = type < EVENT_FIRST_UNKNOWN ? catalog_name((uint32_t)type) : NULL;
  Unshown item = {.count = count};
  snprintf(item.what, sizeof item.what, "%s kernel events", name ? name : "other");
  vec_push(list, item);
}

static int most_first(const void *left, const void *right) {
  const Unshown *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : strcmp(a->what, b->what);
}

UnshownList trace_unshown(const Store *store) {
  UnshownList list = {0};
  MAP_EACH (entry, &store->stats.indexed[STAT_packet_type_not_imported]) {
    add_packets(&list, entry->key, (int64_t)entry->value);
  }
  MAP_EACH (entry, &store->stats.indexed[STAT_ftrace_event_only_listed]) {
    add_kernel_events(&list, entry->key, (int64_t)entry->value);
  }
  vec_sort(&list, most_first);
  return list;
}
