// Launches of Android activities, from the slices that system_server writes for them.
#pragma once

#include "sql/store/store.h"

// In the order in which a start-up's type is taken from its processes.
typedef enum { STARTUP_UNKNOWN, STARTUP_COLD, STARTUP_HOT, STARTUP_WARM } StartupType;

// "cold", "hot" or "warm"; NULL if unknown.
const char *startup_type_name(StartupType type);

// A process that showed the activity. There are two if the first died on the way.
typedef struct {
  Id upid, main_thread;
  StartupType type;
} StartupProcess;

typedef struct {
  int64_t id;       // Android's own from version 13, else a count from 0. NO_INT if unconfirmed.
  int64_t ts, dur;  // `dur` is -1 if it never ended.
  // Less any activity that only passed the launch on to this one.
  int64_t dur_without_trampoline;
  StringId package;
  StartupType type;
  Id slice;  // The one that marks the launch.
  // From Android 10, false for a launch that was abandoned or that the trace cuts off.
  bool is_confirmed;
  // The app's main thread: that of its last process or, with none, of one that began to start.
  Id main_thread;
  VEC(StartupProcess) processes;
} Startup;

typedef VEC(Startup) Startups;

// Whether slices of this name mark the course of a start-up.
bool startup_names_marker(Text name);

// In time order.
const Startups *startups(Store *store);
