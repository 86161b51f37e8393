// atrace markers, and the events through which drivers write their own.
#include "importers/ftrace/apply.h"

static void apply_marker(FtraceApplier *ftrace, const Event *event, Id utid, const Marker *marker) {
  if (marker->phase == PHASE_MALFORMED) {
    stat_count(ftrace->store, STAT_systrace_parse_failure);
  } else if (marker->phase != PHASE_IGNORED) {
    atrace_apply(ftrace->atrace, event->ts, utid, event->tid, marker);
  }
}

void apply_print(FtraceApplier *ftrace, const Event *event, Id utid) {
  uint64_t head = event->values[MARKER_TGID_PHASE], names = event->values[MARKER_TRACK_NAME];
  Marker marker = {(char)head, high_half(head), name_of_token(ftrace, (uint32_t)names),
                   name_of_token(ftrace, high_half(names)), .cookie = event->values[MARKER_NUMBER]};
  apply_marker(ftrace, event, utid, &marker);
}

// Where a driver's event has each part of a marker; 0 for a part that it lacks.
typedef struct {
  uint32_t pid, name, type, value, begin;
} Layout;

static Marker driver_marker(const FtraceApplier *ftrace, const Event *event, Layout layout) {
  uint32_t type = layout.type ? event_u32(event, layout.type) : 0;
  if (!type && layout.begin) type = event_u32(event, layout.begin) ? 'B' : 'E';
  bool known = type == 'B' || type == 'E' || type == 'C' || type == 'I';
  return (Marker){.phase = (char)(known ? type : PHASE_MALFORMED),
                  .tgid = event_u32(event, layout.pid),
                  .name = event_name(ftrace, event, layout.name),
                  .value = layout.value ? (double)event_i64(event, layout.value) : 0};
}

static void apply_driver(FtraceApplier *ftrace, const Event *event, Id utid, Layout layout) {
  Marker marker = driver_marker(ftrace, event, layout);
  apply_marker(ftrace, event, utid, &marker);
}

void apply_tracing_mark_write(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_driver(ftrace, event, utid, (Layout){.pid = 1, .name = 2, .begin = 3});
}

void apply_sde_tracing_mark_write(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_driver(ftrace, event, utid,
               (Layout){.pid = 1, .name = 2, .type = 3, .value = 4, .begin = 5});
}

void apply_samsung_tracing_mark_write(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_driver(ftrace, event, utid,
               (Layout){.pid = 1, .name = 2, .begin = 3, .type = 4, .value = 5});
}

void apply_g2d_tracing_mark_write(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_driver(ftrace, event, utid, (Layout){.pid = 1, .name = 4, .type = 5, .value = 6});
}

void apply_mali_tracing_mark_write(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_driver(ftrace, event, utid, (Layout){.name = 1, .pid = 2, .type = 3, .value = 4});
}

void apply_dpu_tracing_mark_write(FtraceApplier *ftrace, const Event *event, Id utid) {
  Marker marker =
      driver_marker(ftrace, event, (Layout){.pid = 1, .name = 4, .type = 5, .value = 6});
  // These drivers name the process that they want a slice shown under, not the thread's own.
  if (marker.phase != 'C') marker.tgid = 0;
  apply_marker(ftrace, event, utid, &marker);
}

void apply_zero(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { FLAG = 1, IS_BEGIN = 1, IS_END = 2, IS_COUNTER = 4 };
  Marker marker = driver_marker(ftrace, event, (Layout){.name = 2, .pid = 3, .value = 4});
  uint32_t flag = event_u32(event, FLAG);
  if (flag & IS_COUNTER) marker.phase = 'C';
  if (flag & IS_END) marker.phase = 'E';
  if (flag & IS_BEGIN) marker.phase = 'B';
  apply_marker(ftrace, event, utid, &marker);
}
