// What processes and threads are called on screen and in tables.
#pragma once

#include "sql/store/store.h"

// Returned by value, like a Label.
typedef struct {
  char text[160];
} Name;

// The process's name without its folder, else its main thread's; NULL if neither is known.
const char *process_short_name(Store *store, Id upid);
// "system_server (1520)", "pid 1520", or "unknown" for NO_ID.
Name process_label(Store *store, Id upid);
// "RenderThread (4230)", "tid 4230", or "unknown" for NO_ID.
Name thread_label(Store *store, Id utid);
// "systemui RenderThread", "systemui (main)": the thread with its process, briefly.
Name thread_brief_label(Store *store, Id utid);
