// Turns lines into the Events that protobuf traces give too, keeps them, and applies them.
#pragma once

#include "importers/text/line.h"
#include "importers/trackers/trackers.h"

typedef struct LineEvents LineEvents;

LineEvents *line_events_new(Trackers *trackers);
void line_events_free(LineEvents *events);

// False if the event lacks a field that it needs. The line need not outlive the call.
bool line_events_add(LineEvents *events, const Line *line);
// As kernel_text_apply(). Nothing may be added afterwards.
int64_t line_events_apply(LineEvents *events, int64_t ts, Progress *progress);
