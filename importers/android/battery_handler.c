// Polled battery counters.
#include <android.pb-c.h>
#include <math.h>

#include "importers/perfetto/handler.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/track.h"

enum { BATTERY = 38 };

static void apply_battery(Importer *importer, const Item *item) {
  const Android__BatteryCounters *battery =
      importer_unpack(importer, &android__battery_counters__descriptor, item->payload);
  if (!battery) return;
  double microvolts = (double)battery->voltage_uv, microamps = (double)battery->current_ua;
  bool charge_from_energy =
      !battery->has_charge_counter_uah && battery->has_energy_counter_uwh && microvolts > 0;
  double charge = charge_from_energy ? trunc((double)battery->energy_counter_uwh * 1e6 / microvolts)
                                     : (double)battery->charge_counter_uah;
  const struct {
    bool present;
    const char *name;
    double value;
  } samples[] = {
      {battery->has_charge_counter_uah || charge_from_energy, "charge_uah", charge},
      {battery->has_capacity_percent, "capacity_pct", battery->capacity_percent},
      {battery->has_current_ua, "current_ua", microamps},
      {battery->has_current_avg_ua, "current.avg_ua", (double)battery->current_avg_ua},
      {battery->has_voltage_uv, "voltage_uv", microvolts},
      {battery->has_current_ua && battery->has_voltage_uv, "power_mw",
       trunc(fabs(microamps * microvolts / 1e9))},
  };
  Text which = text_of_binary(battery->name);
  for (size_t i = 0; i < COUNT_OF(samples); i++) {
    if (!samples[i].present) continue;
    const char *name = arena_format(&importer->scratch, "batt.%.*s%s%s", TEXT_ARGS(which),
                                    which.length ? "." : "", samples[i].name);
    TrackSpec spec = {"battery_counter", store_intern_string(importer->store, name),
                      .is_counter = true};
    counters_push(importer->trackers, item->ts, tracks_lookup(importer->trackers, &spec),
                  samples[i].value);
  }
}

const PacketHandler battery_handler = {.fields = {BATTERY}, .apply = apply_battery};
