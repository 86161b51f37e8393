// A program writes a complete event when it ends, so after its children. Among events of one time,
// on a thread where one of them is complete, what ends therefore goes first, then what lasts
// longest, then the rest. Anywhere else the file's order stands.
#include "importers/json/importer.h"
#include "importers/track_event/phases.h"

// Gives each B its duration and each E its B, taking them to nest.
static void pair_begins(JsonImport *json) {
  Id *top = NEW_ARRAY(Id, json->threads.count);  // One more than a place in `order`, or 0.
  Id *below = NEW_ARRAY(Id, json->order.count);
  for (Id at = 0; at < json->order.count; at++) {
    JsonEvent *event = &json->events.items[json->order.items[at].id];
    Id open = top[event->thread];
    if (event->phase == 'B') {
      event->dur = INT64_MAX;
      below[at] = open;
      top[event->thread] = at + 1;
    } else if (event->phase == 'E' && open) {
      event->begin = json->order.items[open - 1].id;
      json->events.items[event->begin].dur =
          subtract_clamped(json_time_of(json, json->order.items[at]),
                           json_time_of(json, json->order.items[open - 1]));
      top[event->thread] = below[open - 1];
    }
  }
  free(top);
  free(below);
}

static uint64_t tie_key(const JsonImport *json, const JsonEvent *event) {
  if (event->phase == 'X' || event->phase == 'B') return UINT64_MAX - (uint64_t)event->dur;
  if (event->phase != 'E') return UINT64_MAX;
  bool ends_instant = event->begin != NO_ID && !json->events.items[event->begin].dur;
  return ends_instant ? UINT64_MAX : 0;
}

// `marks` says, by thread, one more than the start of the last tie where it had a complete event.
static void order_tie(JsonImport *json, Id start, Id end, Id *marks) {
  SortItem *items = json->order.items;
  uint64_t time = items[start].key;
  for (Id at = start; at < end; at++) {
    const JsonEvent *event = &json->events.items[items[at].id];
    if (event->phase == 'X' && event->dur) marks[event->thread] = start + 1;
  }
  for (Id at = start; at < end; at++) {
    const JsonEvent *event = &json->events.items[items[at].id];
    items[at].key = marks[event->thread] == start + 1 ? tie_key(json, event) : UINT64_MAX;
    items[at].key -= async_nests(event->phase);  // Ahead of the flow events that may mean it.
  }
  sort_items(items + start, end - start);
  for (Id at = start; at < end; at++) items[at].key = time;
}

void json_sort(JsonImport *json) {
  sort_items(json->order.items, json->order.count);
  if (!json->has_completes) return;
  if (json->has_begins) pair_begins(json);
  Id *marks = NEW_ARRAY(Id, json->threads.count);
  const SortItem *items = json->order.items;
  for (Id start = 0, end = 1; start < json->order.count; start = end++) {
    while (end < json->order.count && items[end].key == items[start].key) end++;
    if (end - start > 1) order_tie(json, start, end, marks);
  }
  free(marks);
}
