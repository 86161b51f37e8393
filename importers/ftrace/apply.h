// Feeds decoded kernel events, in time order, to the trackers.
#pragma once

#include "importers/ftrace/event.h"
#include "importers/trackers/atrace.h"
#include "importers/trackers/binder.h"

// What events leave for their format to look up.
typedef struct {
  void *context;
  // NO_STRING if it is not known. Without this hook, symbols are tokens like other strings.
  StringId (*symbol)(void *context, const Event *event, uint64_t value);
  void (*apply_described)(void *context, const Event *event, Id utid);
} FtraceOrigin;

typedef struct {
  FtraceOrigin origin;
  Store *store;
  Trackers *trackers;
  AtraceTracker *atrace;
  BinderTracker *binder;
  VEC(StringId) names;  // By token.
  Thresholds thresholds[MAX_MACHINES];
  int64_t latest_threshold;
  bool has_wakings[MAX_MACHINES];
  Map mm_owners;                             // The thread that each address space belongs to.
  int64_t only_listed[EVENT_FIRST_UNKNOWN];  // By type, until they are added to the stats.
  Map tracks;
  Map derived_names;  // Slice names that are made from a number or from another name.
  struct {
    StringId irq, workqueue, cpu, ret, vec, handled, unhandled;
  } words;
} FtraceApplier;

FtraceApplier *ftrace_applier_new(Trackers *trackers, FtraceOrigin origin);
// Says what holds for all of a machine's events. `has_wakings` is whether any is a sched_waking.
void ftrace_set_machine(FtraceApplier *ftrace, Id machine, Thresholds thresholds, bool has_wakings);
void ftrace_applier_free(FtraceApplier *ftrace);
void ftrace_define_names(FtraceApplier *ftrace, const NewNames *names);
// Applies events up to `end` or the first EVENT_ITEM, and gives where it stopped.
const Event *ftrace_apply(FtraceApplier *ftrace, const Event *event, const Event *end);

// The rest is for the functions that apply each event. `utid` is the thread that emitted it.

#define DECLARE_APPLY(name, count) \
  void apply_##name(FtraceApplier *ftrace, const Event *event, Id utid);
APPLIED_EVENTS(DECLARE_APPLY)

// These two have no emitter, and are told if they come before every CPU's record begins.
void apply_compact_switch(FtraceApplier *ftrace, const Event *event, bool early);
void apply_compact_waking(FtraceApplier *ftrace, const Event *event, bool early);

// Whether an interrupt's slice is open on the event's CPU.
bool ftrace_in_interrupt(const FtraceApplier *ftrace, const Event *event);

static inline uint64_t event_u64(const Event *event, uint32_t field) {
  return event->values[field - 1];
}

static inline uint32_t event_u32(const Event *event, uint32_t field) {
  return (uint32_t)event_u64(event, field);
}

static inline int64_t event_i64(const Event *event, uint32_t field) {
  return (int64_t)event_u64(event, field);
}

static inline bool event_has(const Event *event, uint32_t field) {
  return event->present >> (field - 1) & 1;
}

// A number where a string should be is no token, so the range is checked.
static inline StringId name_of_token(const FtraceApplier *ftrace, uint64_t token) {
  return token < ftrace->names.count ? ftrace->names.items[token] : NO_STRING;
}

static inline StringId event_name(const FtraceApplier *ftrace, const Event *event, uint32_t field) {
  return name_of_token(ftrace, event_u64(event, field));
}

static inline StringId event_symbol(const FtraceApplier *ftrace, const Event *event,
                                    uint32_t field) {
  if (!ftrace->origin.symbol) return event_name(ftrace, event, field);
  return ftrace->origin.symbol(ftrace->origin.context, event, event_u64(event, field));
}

static inline uint64_t ftrace_track_key(uint32_t type, uint32_t machine, uint32_t key) {
  return pair_key(type << 16 | machine, key);
}

// Where the track is kept that events of this type and `key` go to; NO_ID at first.
static inline uint64_t *ftrace_track_slot(FtraceApplier *ftrace, const Event *event, uint32_t key) {
  return map_slot(&ftrace->tracks, ftrace_track_key(event->type, event->machine, key), NO_ID);
}

// Interns what the format gives.
__attribute__((format(printf, 2, 3))) StringId ftrace_format(FtraceApplier *ftrace,
                                                             const char *format, ...);
