// Kernel events as the kernel, atrace and trace-cmd print them, wherever the lines come from. They
// are all read first, into a compact form, and then applied in time order, so that another
// importer can apply its own events in between.
#pragma once

#include "importers/text/line.h"
#include "importers/trackers/trackers.h"

typedef struct KernelText KernelText;

// `progress` may be NULL. Once it is cancelled, nothing more is applied.
KernelText *kernel_text_new(Trackers *trackers, Progress *progress);
// One that gives each event's line to `take` instead of keeping it.
KernelText *kernel_text_new_lister(Trackers *trackers, void (*take)(void *context, const Line *),
                                   void *context);
void kernel_text_free(KernelText *text);

// Reads the next bytes, which may start and end anywhere in a line and need not outlive the call.
void kernel_text_read(KernelText *text, Text bytes);
// Ends one text; another may follow. `cut` says that the input may have stopped short, so that a
// last line with no newline counts only if it cannot have lost digits. Gives that line's length.
size_t kernel_text_end(KernelText *text, bool cut);
// Takes the whole of systrace's `PROCESS DUMP`.
void kernel_text_add_processes(KernelText *text, Text dump);
// How many events have been read.
size_t kernel_text_count(const KernelText *text);
// How far the events' clock is ahead of CLOCK_MONOTONIC, if a marker says; otherwise 0.
int64_t kernel_text_clock_lead(const KernelText *text);
// Whether there were lines that should have been events, but none was.
bool kernel_text_is_unreadable(const KernelText *text);

// Once all is read: applies the events left whose time is at most `ts`, and gives the time of the
// next, or INT64_MAX. It leaves `trackers->now` changed. The last call must give INT64_MAX.
int64_t kernel_text_apply(KernelText *text, int64_t ts);
