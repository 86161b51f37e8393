// The output of the function_graph tracer, whose calls become slices.
#pragma once

#include "importers/text/line.h"
#include "sql/base/map.h"
#include "sql/base/vec.h"

// Reads the kernel's own layout, `seconds | cpu) task-tid | flags | duration | call`. All but the
// time, the CPU and the call are optional. A zeroed one is ready.
typedef struct {
  Map running;  // By CPU: the tid that the last `a-1 => b-2` brought in.
} GraphLayout;

typedef enum { GRAPH_FOREIGN, GRAPH_DECORATION, GRAPH_EVENT } GraphLine;

// A call comes out as trace-cmd prints it, `funcgraph_entry: duration | call`, and a comment as the
// event that it holds.
GraphLine graph_parse_line(GraphLayout *layout, Text text, Line *line);

typedef struct {
  int64_t latest;  // The time of its last begin or end.
  IntVec begins;
} CallStack;

// A zeroed one is ready.
typedef struct {
  VEC(CallStack) stacks;
  Map stack_of_task;
} CallGraph;

// The begin or the end of a call, or both. What it lacks is NO_INT.
typedef struct {
  Text function;
  int64_t begin, end;
} Call;

// Times are printed in whole microseconds, but durations more finely. The times given here keep
// the durations and the nesting.
Call call_graph_read(CallGraph *graph, const Line *line);
void call_graph_free(CallGraph *graph);
