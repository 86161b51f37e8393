// Flows by id: each slice that names a live id is linked to the one that named it last.
#include "importers/track_event/event.h"
#include "importers/trackers/slice.h"

// False if the id is not live.
static bool link_to_latest(Event *event, uint64_t id, Id slice) {
  Id latest = map_get_id(&event->memory->flows, id);
  if (latest != NO_ID) flows_link(event->trackers, latest, slice, (int64_t)id);
  return latest != NO_ID;
}

static void follow_bind_id(Event *event, Id slice) {
  enum { FLOW_IN = 1, FLOW_OUT, FLOW_INOUT };
  Map *flows = &event->memory->flows;
  uint64_t id = fields_uint(&event->legacy, LEGACY_BIND_ID);
  switch (fields_uint(&event->legacy, LEGACY_FLOW_DIRECTION)) {
    case FLOW_OUT:
      if (*map_slot(flows, id, slice) != slice) stat_count(event->store, STAT_flow_duplicate_id);
      break;
    case FLOW_INOUT:
      if (link_to_latest(event, id, slice)) {
        map_put(flows, id, slice);
      } else {
        stat_count(event->store, STAT_flow_step_without_start);
      }
      break;
    case FLOW_IN:
      if (!link_to_latest(event, id, slice)) stat_count(event->store, STAT_flow_end_without_start);
      break;
    default: stat_count(event->store, STAT_flow_without_direction);
  }
}

static void follow_ids(Event *event, Id slice, unsigned field, unsigned old_field, bool ending) {
  bool current = fields_has(&event->fields, field);
  Repeated ids = fields_each(&event->fields, current ? field : old_field);
  for (uint64_t id; repeated_next(&ids, current ? WIRE_FIXED64 : WIRE_VARINT, &id);) {
    if (ending) {
      if (link_to_latest(event, id, slice)) map_remove(&event->memory->flows, id);
      continue;
    }
    uint64_t *latest = map_slot(&event->memory->flows, id, NO_ID);
    if (*latest != NO_ID) flows_link(event->trackers, (Id)*latest, slice, (int64_t)id);
    *latest = slice;
  }
}

void event_link_flows(Event *event, Id slice) {
  if (fields_has(&event->legacy, LEGACY_BIND_ID)) follow_bind_id(event, slice);
  follow_ids(event, slice, EVENT_FLOW_IDS, EVENT_OLD_FLOW_IDS, false);
  follow_ids(event, slice, EVENT_TERMINATING_FLOW_IDS, EVENT_OLD_TERMINATING_FLOW_IDS, true);
}
