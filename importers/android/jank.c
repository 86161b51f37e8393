#include "importers/android/jank.h"

#include "sql/base/numbers.h"

enum {
  FLINGER_SCHEDULING = 2,
  PREDICTION_ERROR = 4,
  DISPLAY_HAL = 8,
  FLINGER_CPU = 16,
  FLINGER_GPU = 32,
  APP_DEADLINE = 64,
  BUFFER_STUFFING = 128,
  UNKNOWN_JANK = 256,
  FLINGER_STUFFING = 512,
  DROPPED = 1024,
  NON_ANIMATING = 2048,
  APP_JITTER = 4096,
  DISPLAY_OFF = 8192,
  MODE_CHANGE = 16384,
  POWER_MODE_CHANGE = 32768,

  FLINGER_FAULTS = FLINGER_SCHEDULING | PREDICTION_ERROR | DISPLAY_HAL | FLINGER_CPU | FLINGER_GPU,
  APP_FAULTS = APP_DEADLINE | UNKNOWN_JANK | APP_JITTER,
  PRESENT_DROPPED = 4,
};

void jank_describe(uint32_t jank_type, Buffer *out) {
  static const struct {
    uint32_t bit;
    const char *name;
  } CAUSES[] = {
      {FLINGER_SCHEDULING, "SurfaceFlinger Scheduling"},
      {PREDICTION_ERROR, "Prediction Error"},
      {DISPLAY_HAL, "Display HAL"},
      {FLINGER_CPU, "SurfaceFlinger CPU Deadline Missed"},
      {FLINGER_GPU, "SurfaceFlinger GPU Deadline Missed"},
      {APP_DEADLINE, "App Deadline Missed"},
      {APP_JITTER, "App Resynced Jitter"},
      {BUFFER_STUFFING, "Buffer Stuffing"},
      {UNKNOWN_JANK, "Unknown Jank"},
      {FLINGER_STUFFING, "SurfaceFlinger Stuffing"},
      {DROPPED, "Dropped Frame"},
      {NON_ANIMATING, "Non Animating"},
      {DISPLAY_OFF, "Display not ON"},
      {MODE_CHANGE, "ModeChange in progress"},
      {POWER_MODE_CHANGE, "PowerModeChange in progress"},
  };
  size_t start = out->length;
  for (size_t i = 0; i < COUNT_OF(CAUSES); i++) {
    if (!(jank_type & CAUSES[i].bit)) continue;
    if (out->length > start) buffer_add_string(out, ", ");
    buffer_add_string(out, CAUSES[i].name);
  }
  if (out->length == start) buffer_add_string(out, jank_type == JANK_NONE ? "None" : "Unspecified");
}

const char *jank_tag(bool is_surface, uint32_t jank_type, uint32_t present_type) {
  if (!jank_type) return "Unspecified";
  if (jank_type & (is_surface ? APP_FAULTS : FLINGER_FAULTS)) return "Self Jank";
  if (jank_type & FLINGER_FAULTS) return "Other Jank";
  if (is_surface && jank_type == BUFFER_STUFFING) return "Buffer Stuffing";
  if (jank_type == FLINGER_STUFFING) return "SurfaceFlinger Stuffing";
  if (is_surface ? present_type == PRESENT_DROPPED : jank_type == DROPPED) return "Dropped Frame";
  bool unseen =
      jank_type == NON_ANIMATING || jank_type == DISPLAY_OFF || jank_type == POWER_MODE_CHANGE;
  return unseen ? "Non-perceivable Jank" : "No Jank";
}

#define NAME_OR_FIRST(names, index) ((names)[(index) < COUNT_OF(names) ? (index) : 0])

const char *present_type_name(uint32_t type) {
  static const char *const NAMES[] = {"Unspecified Present", "On-time Present", "Late Present",
                                      "Early Present",       "Dropped Frame",   "Unknown Present"};
  return NAME_OR_FIRST(NAMES, type);
}

const char *prediction_type_name(uint32_t type) {
  static const char *const NAMES[] = {"Unspecified Prediction", "Valid Prediction",
                                      "Expired Prediction", "Unknown Prediction"};
  return NAME_OR_FIRST(NAMES, type);
}

const char *jank_severity_name(uint32_t severity) {
  static const char *const NAMES[] = {"Unknown", "None", "Partial", "Full"};
  return NAME_OR_FIRST(NAMES, severity);
}

const char *fence_state_name(uint32_t state) {
  static const char *const NAMES[] = {"Unknown", "Latched Signaled", "Latched Unsignaled",
                                      "Delayed Latch Fence Unsignaled"};
  return NAME_OR_FIRST(NAMES, state);
}
