// From context switches and wake-ups to `sched` and `thread_state`.
#pragma once

#include "importers/trackers/trackers.h"

// The version of the machine's Linux kernel, which says what a switch's state bits mean.
void sched_set_kernel_version(Trackers *trackers, int major, int minor);
