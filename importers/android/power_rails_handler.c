// The energy that each of a device's power rails has used, in microwatt-seconds.
#include <android.pb-c.h>

#include "importers/perfetto/handler.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/track.h"

enum { POWER_RAILS = 40, NS_PER_MS = 1000000 };

// The rails of Pixel phones, by the end of their names.
static const char *const KNOWN_RAILS[][2] = {
    {"S_VDD_AOC", "aoc.logic"},
    {"S_VDD_AOC_RET", "aoc.memory"},
    {"VSYS_PWR_CAMERA", "camera"},
    {"M_VDD_CPUCL2", "cpu.big"},
    {"M_VDD_CPUCL0", "cpu.little"},
    {"M_VDD_CPUCL0_M", "cpu.little.mem"},
    {"M_VDD_CPUCL1", "cpu.mid"},
    {"M_VDD_CPUCL1_M", "cpu.mid.mem"},
    {"S_VDDQ_MEM", "ddr.a"},
    {"S_VDD2L", "ddr.b"},
    {"S_VDD2L_MEM", "ddr.b"},
    {"S_VDD2H_MEM", "ddr.c"},
    {"VSYS_PWR_DISP", "display"},
    {"VSYS_PWR_DISPLAY", "display"},
    {"S_GNSS_CORE", "gps"},
    {"S_VDD_G3D", "gpu"},
    {"S_VDD_G3D_L2", "gpu.l2"},
    {"M_LLDO1", "ldo.main.a"},
    {"M_DISP", "ldo.main.a.display"},
    {"M_LLDO2", "ldo.main.b"},
    {"S_LLDO1", "ldo.sub"},
    {"M_VDD_MIF", "memory.interface"},
    {"VSYS_PWR_MMWAVE", "mmwave"},
    {"VSYS_PWR_MODEM", "modem"},
    {"S_VDD_CAM", "multimedia"},
    {"VSYS_PWR_RFFE", "radio.frontend"},
    {"M_VDD_INT", "system.fabric"},
    {"M_VDD_TPU", "tpu"},
    {"S_UDFPS", "udfps"},
    {"S_PLL_MIPI_UFS", "ufs"},
    {"VSYS_PWR_WLAN_BT", "wifi.bt"},
};

typedef struct {
  Map sessions;  // Numbers for their uuids.
  Map tracks;    // By pair_key(session number, rail index).
} Rails;

typedef struct {
  uint64_t rail, energy;
} NotedEnergy;

static void free_rails(void *state) {
  Rails *rails = state;
  map_free(&rails->sessions);
  map_free(&rails->tracks);
}

static const StateSpec RAILS = {sizeof(Rails), free_rails};

static const char *track_name_of(Arena *arena, Text rail) {
  for (size_t i = 0; i < COUNT_OF(KNOWN_RAILS); i++) {
    Text end = text_of(KNOWN_RAILS[i][0]);
    if (rail.length >= end.length && text_equal(text_skip(rail, rail.length - end.length), end)) {
      return arena_format(arena, "power.rails.%s", KNOWN_RAILS[i][1]);
    }
  }
  return arena_format(arena, "power.%.*s_uws", TEXT_ARGS(rail));
}

static Id add_track(Importer *importer, uint32_t session, const Android__RailDescriptor *rail) {
  Store *store = importer->store;
  Text raw_name = text_of_binary(rail->rail_name);
  Arg args[] = {
      arg_of_string(store_intern_string(store, "raw_name"), store_intern(store, raw_name)),
      arg_of_string(store_intern_string(store, "subsystem_name"),
                    store_intern(store, text_of_binary(rail->subsys_name)))};
  TrackSpec spec = {.type = "power_rails",
                    .name = store_intern_string(store, track_name_of(&importer->scratch, raw_name)),
                    .key = pair_key(session, args[0].string),
                    .is_counter = true};
  Id track = tracks_lookup(importer->trackers, &spec);
  track_set_source_arg_set_id(store, track, arg_sets_add(&store->args, args, COUNT_OF(args)));
  return track;
}

// A reading has a BOOTTIME of its own, or else the packet's time.
static bool find_time(Importer *importer, const Android__RailEnergy *reading, int64_t *ts) {
  int64_t boottime;
  return !reading->has_timestamp_ms ||
         (!__builtin_mul_overflow(reading->timestamp_ms, NS_PER_MS, &boottime) &&
          importer_trace_time(importer, TRACE_CLOCK_BOOTTIME, boottime, ts));
}

static void read_rails(Importer *importer, const Packet *packet) {
  const Android__PowerRails *message =
      importer_unpack(importer, &android__power_rails__descriptor, packet->payload);
  if (!message) return;
  Rails *rails = states_get(&importer->states, &RAILS);
  uint32_t session =
      (uint32_t)*map_slot(&rails->sessions, message->session_uuid, rails->sessions.count);
  for (size_t i = 0; i < message->n_rail_descriptor; i++) {
    const Android__RailDescriptor *rail = message->rail_descriptor[i];
    map_put(&rails->tracks, pair_key(session, rail->index), add_track(importer, session, rail));
  }
  for (size_t i = 0; i < message->n_energy_data; i++) {
    const Android__RailEnergy *reading = message->energy_data[i];
    NotedEnergy noted = {pair_key(session, reading->index), reading->energy};
    int64_t ts = packet->ts;
    if (find_time(importer, reading, &ts)) {
      importer_queue(importer, packet, QUEUE_PACKETS, ts, (Text){0},
                     (Text){(const char *)&noted, sizeof noted});
    } else {
      stat_count(importer->store, STAT_clock_sync_failure);
    }
  }
}

static void apply_energy(Importer *importer, const Item *item) {
  const Rails *rails = states_get(&importer->states, &RAILS);
  NotedEnergy noted;
  memcpy(&noted, item->note.data, sizeof noted);
  Id track = map_get_id(&rails->tracks, noted.rail);
  if (track == NO_ID) {
    stat_count(importer->store, STAT_power_rail_unknown_index);
  } else {
    counters_push(importer->trackers, item->ts, track, (double)noted.energy);
  }
}

const PacketHandler power_rails_handler = {
    .fields = {POWER_RAILS},
    .read = read_rails,
    .apply = apply_energy,
};
