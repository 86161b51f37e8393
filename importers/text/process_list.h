// The output of `ps` that systrace records as it starts and again as it stops.
#pragma once

#include "importers/trackers/trackers.h"

// Applies the first snapshot in `text`: a list of processes, then one of threads. Gives the rest.
Text process_list_apply(Trackers *trackers, Text text);
