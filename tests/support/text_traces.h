// Kernel events as text, printed as the kernel and trace-cmd do.
#pragma once

#include "importers/builder/builder.h"
#include "sql/store/store.h"

typedef enum {
  PRINTED_BY_ATRACE,     // With a header, and columns for the process and the flags.
  PRINTED_BARE,          // With none of them.
  PRINTED_BY_TRACE_CMD,  // With its own spelling of switches, wake-ups and markers.
  PRINTED_IN_HTML,       // As atrace does, in a systrace report with a list of processes.
  PRINTED_STYLE_COUNT
} PrintedStyle;

// Appends the store's `ftrace_event`, with times in nanoseconds. Raw states are those of
// Linux 4.14.
void print_kernel_events(Store *store, PrintedStyle style, Buffer *out);

// A trace of nothing but kernel events, of every kind that makes rows, in a random order.
Builder *random_kernel_events(uint64_t seed, size_t steps);
// The same, printed. To free with buffer_free().
Buffer random_kernel_text(uint64_t seed, size_t steps, PrintedStyle style);
