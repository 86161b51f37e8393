#include "importers/text/task_state.h"

#include "importers/text/scan.h"
#include "importers/trackers/sched.h"

// Letters are turned into the bits of Linux 4.8 to 4.13, which can spell them all.
enum {
  SLEEPING = 0x1,
  UNINTERRUPTIBLE = 0x2,
  KILLABLE = 0x80,
  WAKING = 0x100,
  NO_LOAD = 0x400,
  IDLE = UNINTERRUPTIBLE | NO_LOAD,
  PREEMPTED = 0x1000,
};

static uint16_t bits_of_letters(Store *store, Text text, bool by_trace_cmd) {
  static const uint16_t bits_of[UINT8_MAX + 1] = {['S'] = SLEEPING,  ['D'] = UNINTERRUPTIBLE,
                                                  ['T'] = 0x4,       ['t'] = 0x8,
                                                  ['X'] = 0x10,      ['Z'] = 0x20,
                                                  ['x'] = 0x40,      ['K'] = KILLABLE,
                                                  ['W'] = WAKING,    ['P'] = 0x200,
                                                  ['N'] = NO_LOAD,   ['I'] = IDLE,
                                                  ['+'] = PREEMPTED, ['p'] = PREEMPTED};
  uint16_t bits = 0;
  for (size_t i = 0; i < text.length; i++) bits |= bits_of[(uint8_t)text.data[i]];
  // No task is switched out as W or K alone. They come from spelling a newer kernel's bits by an
  // old table: trace-cmd has W for bit 7, and Perfetto's converter has K for it and W for bit 8.
  if (by_trace_cmd && bits & WAKING) bits = (uint16_t)((bits & ~WAKING) | KILLABLE);
  if (bits == KILLABLE) return IDLE;
  if (bits == WAKING) return PREEMPTED;
  if (bits || take_byte(&text, 'R')) return bits;
  stat_count(store, STAT_task_state_invalid);
  return SLEEPING;
}

uint16_t task_state_parse(StateEvidence *evidence, Store *store, Text text, bool by_trace_cmd) {
  enum { NEW_IDLE = 0x80, NEW_PREEMPTED = 0x100 };
  uint64_t bits;
  if (!take_digits(&text, &bits)) {
    evidence->from_4_8 = true;
    return bits_of_letters(store, text, by_trace_cmd);
  }
  // No task is only NO_LOAD: up to Linux 4.1, that bit meant preempted.
  if (bits == NO_LOAD) bits = PREEMPTED;
  if (bits & PREEMPTED) {
    evidence->from_4_8 = true;
  } else if (bits == NEW_IDLE || bits == NEW_PREEMPTED) {
    evidence->from_4_14 = true;
  } else if (bits > NEW_IDLE) {
    evidence->before_4_14 = true;
  }
  return (uint16_t)bits;
}

void task_states_settle(const StateEvidence *evidence, Trackers *trackers) {
  bool recent = evidence->from_4_14 && !evidence->before_4_14;
  sched_set_kernel_version(trackers, 4, evidence->from_4_8 ? 8 : recent ? 14 : 4);
}
