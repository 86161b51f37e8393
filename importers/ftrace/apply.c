#include "importers/ftrace/apply.h"

#include "importers/trackers/process.h"

FtraceApplier *ftrace_applier_new(Trackers *trackers, FtraceOrigin origin) {
  Store *store = trackers->store;
  FtraceApplier *ftrace = NEW(FtraceApplier);
  *ftrace = (FtraceApplier){origin, store, trackers, atrace_tracker(trackers),
                            .binder = binder_tracker(trackers)};
#define WORD(word) ftrace->words.word = store_intern(store, TEXT(#word))
  WORD(irq);
  WORD(workqueue);
  WORD(cpu);
  WORD(ret);
  WORD(vec);
  WORD(handled);
  WORD(unhandled);
  vec_push(&ftrace->names, NO_STRING);
  return ftrace;
}

void ftrace_set_machine(FtraceApplier *ftrace, Id machine, Thresholds thresholds,
                        bool has_wakings) {
  ftrace->thresholds[machine] = thresholds;
  ftrace->latest_threshold = MAX(ftrace->latest_threshold, thresholds.incomplete);
  ftrace->has_wakings[machine] = has_wakings;
}

void ftrace_applier_free(FtraceApplier *ftrace) {
  for (int64_t type = 0; type < EVENT_FIRST_UNKNOWN; type++) {
    int64_t count = ftrace->only_listed[type];
    if (count) stat_add_at(ftrace->store, STAT_ftrace_event_only_listed, type, count);
  }
  vec_free(&ftrace->names);
  map_free(&ftrace->mm_owners);
  map_free(&ftrace->tracks);
  map_free(&ftrace->derived_names);
  free(ftrace);
}

StringId ftrace_format(FtraceApplier *ftrace, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  StringId id = store_intern(ftrace->store, buffer_text(&text));
  buffer_free(&text);
  return id;
}

static bool is_ascii(Text text) {
  unsigned bits = 0;
  for (size_t i = 0; i < text.length; i++) bits |= (uint8_t)text.data[i];
  return bits < 0x80;
}

// The kernel cuts a long marker short, which may split a character.
static StringId intern_valid_part(Store *store, Text text) {
  Buffer valid = {0};
  while (text.length) {
    Text before = text;
    uint32_t character = text_next_character(&text);
    size_t length = before.length - text.length;
    if (character != REPLACEMENT_CHARACTER || length > 1)
      buffer_append(&valid, before.data, length);
  }
  StringId id = store_intern(store, buffer_text(&valid));
  buffer_free(&valid);
  return id;
}

void ftrace_define_names(FtraceApplier *ftrace, const NewNames *names) {
  enum { AHEAD = 8 };
  VEC_EACH (name, names) {
    if (names->items + names->count - name > AHEAD) {
      strings_prefetch(&ftrace->store->strings, name[AHEAD].text);
    }
    vec_push(&ftrace->names, name->from_marker && !is_ascii(name->text)
                                 ? intern_valid_part(ftrace->store, name->text)
                                 : store_intern(ftrace->store, name->text));
  }
}

static void apply_described(FtraceApplier *ftrace, const Event *event, Id utid) {
  ftrace->origin.apply_described(ftrace->origin.context, event, utid);
}

typedef void Apply(FtraceApplier *ftrace, const Event *event, Id utid);

static Apply *const appliers[EVENT_TYPE_COUNT] = {[EVENT_DESCRIBED] = apply_described,
#define APPLIER(name, count) [EVENT_##name] = apply_##name,
                                                  APPLIED_EVENTS(APPLIER)};

static inline void apply_event(FtraceApplier *ftrace, const Event *event, bool early) {
  Trackers *trackers = ftrace->trackers;
  if (event->type < EVENT_FIRST_UNKNOWN || event->type == EVENT_DESCRIBED) {
    if (early && event->type == EVENT_sched_switch) return;
    trackers_cover(trackers, event->ts);
    Id utid = threads_lookup(trackers, event->tid);
    if (!appliers[event->type]) {
      ftrace->only_listed[event->type]++;
    } else if (!early) {
      appliers[event->type](ftrace, event, utid);
    }
  } else if (event->type == EVENT_COMPACT_SWITCH) {
    apply_compact_switch(ftrace, event, early);
  } else if (event->type == EVENT_COMPACT_WAKING) {
    apply_compact_waking(ftrace, event, early);
  } else {
    stat_count(ftrace->store, event->type == EVENT_UNKNOWN ? STAT_ftrace_event_unknown
                                                           : STAT_ftrace_event_malformed);
  }
}

static void apply_near_start(FtraceApplier *ftrace, const Event *event) {
  Thresholds thresholds = ftrace->thresholds[event->machine];
  if (event->ts < thresholds.discard) {
    stat_count(ftrace->store, STAT_ftrace_packet_before_tracing_start);
    return;
  }
  bool early = event->ts < thresholds.incomplete;
  stat_add(ftrace->store, STAT_ftrace_event_before_all_cpus_start, early);
  apply_event(ftrace, event, early);
}

const Event *ftrace_apply(FtraceApplier *ftrace, const Event *event, const Event *end) {
  enum { PREFETCH_WORDS = 64 };
  Trackers *trackers = ftrace->trackers;
  for (; event < end && event->type != EVENT_ITEM; event = event_after(event)) {
    __builtin_prefetch(event->values + PREFETCH_WORDS, 0, 0);
    trackers->now = event->ts;
    trackers->machine = event->machine;
    if (event->ts < ftrace->latest_threshold) {
      apply_near_start(ftrace, event);
    } else {
      apply_event(ftrace, event, false);
    }
  }
  return event;
}
