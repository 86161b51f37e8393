// Which threads a user waits for.
#pragma once

#include "sql/analysis/startups.h"

typedef enum {
  THREAD_BACKGROUND,
  // Of an app. On Android that is a package's process or system_server, and elsewhere any program.
  THREAD_MAIN,
  THREAD_UI,  // A main thread that is known to draw: an Android app's, or Chrome's.
} ThreadRole;

// By utid. Built on first use and kept with the store.
const ThreadRole *thread_roles(Store *store);

// The app's main thread, or NO_ID. Where a trace names processes only by the end of their package,
// as the kernel does, it is found by that.
Id main_thread_of_startup(Store *store, const Startup *startup);

// The thread whose own work the track's slices are; NO_ID for async slices, even under a thread.
Id thread_of_own_track(const Store *store, Id track);
