// The columns of a line: `task-tid (tgid) [cpu] flags seconds: name: body`.
#pragma once

#include "sql/base/text.h"

typedef struct {
  Text task;  // Empty if the kernel had forgotten it.
  uint32_t tid;
  uint32_t tgid;  // 0 if it is not given.
  uint32_t cpu;   // Below MAX_CPUS.
  Text flags;     // Empty without that column.
  int64_t ts;
  Text name, body;
} Line;

// `text` has no white space at its ends. False if it is not an event.
bool line_parse(Text text, Line *line);
// Sets the task, tid and tgid from `task-tid (tgid)`.
bool line_parse_task(Text text, Line *line);
// Sets the name and the body from `name: body`.
void line_parse_event(Text text, Line *line);

// The kernel's own bits, as in ftrace_event.common_flags.
enum { FLAG_IRQS_OFF = 0x01, FLAG_HARDIRQ = 0x08, FLAG_SOFTIRQ = 0x10, FLAG_NMI = 0x40 };
uint8_t line_flags(const Line *line);

// Whether an event's line, which has no line end, shows that nothing was cut off it. `earlier` is
// some of the text before it.
bool line_is_whole(const Line *line, Text earlier);
// For a line that may have been cut short. False if that could have changed a number that counts.
bool line_salvage(Line *line);
