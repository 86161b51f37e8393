#include "importers/text/call_graph.h"

#include "importers/text/scan.h"
#include "importers/trackers/trackers.h"

static bool take_cpu(Text *rest, uint32_t *cpu) {
  uint64_t number;
  skip_spaces(rest);
  if (!take_digits(rest, &number) || number >= MAX_CPUS || !take_byte(rest, ')')) return false;
  *cpu = (uint32_t)number;
  return true;
}

static GraphLine parse_switch(GraphLayout *layout, Text text) {
  Line line;
  Text from, to;
  if (!take_cpu(&text, &line.cpu) || !text_split(text, TEXT(" => "), &from, &to) ||
      !line_parse_task(to, &line)) {
    return GRAPH_FOREIGN;
  }
  map_put(&layout->running, line.cpu, line.tid);
  return GRAPH_DECORATION;
}

// Takes the next column if it is the task's, and then if it is the flags'.
static void take_optional_columns(Text *rest, Line *line) {
  Text after = *rest;
  Line task = *line;
  if (line_parse_task(text_trim(text_cut(&after, '|')), &task) && after.length) {
    *line = task;
    *rest = after;
  }
  after = *rest;
  Text flags = text_trim(text_cut(&after, '|'));
  if (flags.length && !is_digit(*flags.data) && !text_contains(flags, TEXT(" ")) &&
      !text_contains(flags, TEXT("==")) && after.length) {
    line->flags = flags;
    *rest = after;
  }
}

static Text call_of(Text body) {
  Text duration, call;
  bool has_duration =
      text_split(body, TEXT("|"), &duration, &call) && !text_contains(duration, TEXT("/*"));
  return text_trim(has_duration ? call : body);
}

GraphLine graph_parse_line(GraphLayout *layout, Text text, Line *line) {
  enum { NANOSECOND_PLACES = 9 };
  if (text_starts_with(text, TEXT("-----"))) return GRAPH_DECORATION;
  Text rest = text;
  *line = (Line){0};
  if (!take_decimal(&rest, NANOSECOND_PLACES, &line->ts)) return parse_switch(layout, text);
  skip_spaces(&rest);
  if (!take_byte(&rest, '|') || !take_cpu(&rest, &line->cpu)) return GRAPH_FOREIGN;
  line->tid = (uint32_t)map_get(&layout->running, line->cpu, 0);
  take_optional_columns(&rest, line);
  Text call = call_of(rest);
  if (!call.length) return GRAPH_DECORATION;  // The arrows around an interrupt.
  if (take_prefix(&call, TEXT("/*"))) {
    drop_suffix(&call, TEXT("*/"));
    line_parse_event(text_trim(call), line);
    return line->name.length ? GRAPH_EVENT : GRAPH_DECORATION;
  }
  line->name = *call.data == '}' ? TEXT("funcgraph_exit") : TEXT("funcgraph_entry");
  line->body = text_trim(rest);
  return GRAPH_EVENT;
}

// Of `+ 35.582 us | f();`, where the sign marks a long call. 0 if there is none.
static int64_t duration_of(Text body) {
  enum { NANOSECOND_PLACES = 3, NS_PER_US = 1000 };
  Text column = text_cut(&body, '|');
  if (!text_contains(column, TEXT(" us"))) return 0;
  while (column.length && !is_digit(*column.data)) column = text_skip(column, 1);
  Text whole = column;
  int64_t duration;
  uint64_t micros;
  if (take_decimal(&column, NANOSECOND_PLACES, &duration)) return duration;
  take_digits(&whole, &micros);
  return (int64_t)MIN(micros, INT64_MAX / NS_PER_US) * NS_PER_US;
}

static CallStack *stack_of(CallGraph *graph, const Line *line) {
  uint64_t task = pair_key(line->tid, line->tid ? 0 : line->cpu);  // Each CPU has an idle task.
  uint64_t index = *map_slot(&graph->stack_of_task, task, graph->stacks.count);
  if (index == graph->stacks.count) vec_push(&graph->stacks, (CallStack){0});
  return &graph->stacks.items[index];
}

Call call_graph_read(CallGraph *graph, const Line *line) {
  CallStack *stack = stack_of(graph, line);
  Text rest = call_of(line->body);
  int64_t now = MAX(line->ts, stack->latest), duration = duration_of(line->body);
  if (take_byte(&rest, '}')) {
    int64_t begin = stack->begins.count ? vec_pop(&stack->begins) : NO_INT;
    int64_t end = begin != NO_INT && duration ? add_clamped(begin, duration) : now;
    stack->latest = MAX(stack->latest, end);
    return (Call){.begin = NO_INT, .end = stack->latest};
  }
  Call call = {text_cut(&rest, '('), now, NO_INT};
  if (text_contains(rest, TEXT(") {"))) {
    vec_push(&stack->begins, now);
  } else {
    call.end = add_clamped(now, duration);
  }
  stack->latest = MAX(now, call.end);
  return call;
}

void call_graph_free(CallGraph *graph) {
  VEC_EACH (stack, &graph->stacks) vec_free(&stack->begins);
  vec_free(&graph->stacks);
  map_free(&graph->stack_of_task);
}
