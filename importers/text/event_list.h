// `ftrace_event` for kernel events in text. As for protobuf, loading keeps only the open file, and
// the table is filled by reading it again.
#pragma once

#include "importers/input/input.h"
#include "importers/text/kernel_text.h"

// Gives `text` all the kernel text in the input. What goes into `trackers` is thrown away.
typedef bool KernelTextReader(const Input *input, Trackers *trackers, KernelText *text,
                              Progress *progress, Error *error);

// Takes over the input, and the history of the threads in `trackers`.
EventSource event_list_source(Input *input, Trackers *trackers, KernelTextReader *read);
