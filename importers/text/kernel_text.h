// Kernel events as the kernel, atrace and trace-cmd print them, wherever the lines come from. They
// are all read first, into a compact form, and then applied in time order, so that another
// importer can apply its own events in between.
#pragma once

#include "importers/trackers/trackers.h"

typedef struct KernelText KernelText;

KernelText *kernel_text_new(Trackers *trackers);
void kernel_text_free(KernelText *text);

// Reads the next bytes, which may start and end anywhere in a line and need not outlive the call.
void kernel_text_read(KernelText *text, Text bytes);
// Ends one text; another may follow. A last line with no newline counts unless `cut` says that
// the input stopped short.
void kernel_text_end(KernelText *text, bool cut);
// How many events have been read.
size_t kernel_text_count(const KernelText *text);

// Once all is read: applies the events left whose time is at most `ts`, and gives the time of the
// next, or INT64_MAX. It leaves `trackers->now` changed.
int64_t kernel_text_apply(KernelText *text, int64_t ts);
