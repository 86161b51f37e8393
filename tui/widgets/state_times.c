#include "tui/widgets/state_times.h"

#include "sql/base/sort.h"
#include "sql/base/units.h"
#include "tui/widgets/bars.h"

void flow_break(Flow *flow) {
  flow->y += flow->x > 0;
  flow->x = 0;
}

void flow_fit(Flow *flow, int width) {
  if (flow->x + width > flow->canvas.width) flow_break(flow);
}

void flow_states_as(Flow *flow, const StateTimes *times, const char *(*glyph)(StateKind)) {
  SortItem order[STATE_COUNT];
  for (Id kind = 0; kind < STATE_COUNT; kind++) {
    order[kind] = (SortItem){~signed_key(times->ns[kind]), kind};
  }
  sort_items(order, STATE_COUNT);
  for (size_t i = 0; i < STATE_COUNT && times->ns[order[i].id]; i++) {
    StateKind kind = order[i].id;
    Label time = format_duration(times->ns[kind]);
    Label share = format_percent(times->ns[kind], state_times_total(times));
    flow_fit(flow, (int)(strlen(state_label(kind)) + strlen(time.text) + strlen(share.text)) + 4);
    int x = canvas_string(flow->canvas, flow->x, flow->y, state_style(kind), glyph(kind));
    x = canvas_format(flow->canvas, x, flow->y, ROLE_TEXT, " %s %s", state_label(kind), time.text);
    flow->x = canvas_format(flow->canvas, x, flow->y, ROLE_MUTED, " %s", share.text) + 2;
  }
}

void flow_state_times(Flow *flow, const StateTimes *times) {
  flow_states_as(flow, times, state_glyph);
}
