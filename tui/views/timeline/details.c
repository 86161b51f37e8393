// The pane that describes what is selected.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "model/thread_names.h"
#include "model/timeline/state_strip.h"
#include "sql/analysis/slice_search.h"
#include "tui/views/timeline/timeline_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/state_times.h"

typedef struct {
  const TimelineView *self;
  Store *store;
  Item item;
  Buffer title, facts;
  StateTimes times;  // All 0 if there are none to show.
  Id arg_set_id;
} Details;

Label format_sample(const Store *store, Id track, double value) {
  Label label;
  CounterMeasure measure = fabs(value) < 0x1p62 ? counter_measure(store, track) : MEASURE_NUMBER;
  if (measure == MEASURE_BYTES) return format_size(llround(value));
  if (measure == MEASURE_DURATION) return format_duration(llround(value));
  if (measure == MEASURE_KILOHERTZ) {
    snprintf(label.text, sizeof label.text, "%.0f MHz", value / 1000);
  } else if (fabs(value) < 0x1p62 && value == trunc(value)) {
    return format_count(llround(value));
  } else {
    snprintf(label.text, sizeof label.text, "%.6g", value);
  }
  return label;
}

__attribute__((format(printf, 2, 3))) static void add_fact(Details *details, const char *format,
                                                           ...) {
  if (details->facts.length) buffer_add_string(&details->facts, " · ");
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&details->facts, format, arguments);
  va_end(arguments);
}

// As precise as the zoom can tell.
static Label time_label(const Details *details, int64_t ts) {
  return format_time(subtract_clamped(ts, details->store->start_ts),
                     details->self->cursor.outline.window.step);
}

static void add_extent(Details *details, bool unfinished) {
  TimeSpan span = details->item.span;
  int64_t length = time_span_length(span);
  add_fact(details, "%s%s at %s", length || unfinished ? format_duration(length).text : "instant",
           unfinished ? ", unfinished," : "", time_label(details, span.start).text);
}

static void add_frame(Details *details, Id frame) {
  const Store *store = details->store;
  if (timeline_frame_is_actual(store, frame) == 1) {
    add_fact(details, "jank: %s",
             store_string_or(store, timeline_frame_jank_type(store, frame), "?"));
    add_fact(details, "%s", store_string_or(store, timeline_frame_present_type(store, frame), "?"));
  }
  StringId layer = timeline_frame_layer_name(store, frame);
  if (layer) add_fact(details, "%s", store_string(store, layer));
}

static void add_flow(Details *details, Id slice) {
  Store *store = details->store;
  Id other = slice_across_flow(store, slice), utid = thread_of_slice(store, other);
  if (other == NO_ID) return;
  const char *way = groups_get(flows_by_slice_out(store), slice).count ? "to" : "from";
  add_fact(details, "# %s %s", way,
           utid == NO_ID ? store_string_or(store, slice_name(store, other), "a slice")
                         : thread_brief_label(store, utid).text);
}

static void describe_slice(Details *details) {
  Store *store = details->store;
  const StripSource *source = &details->self->timeline->source;
  Id slice = details->item.row, frame = slice_frame(source, slice);
  Id utid = thread_of_slice(store, slice);
  if (frame != NO_ID) buffer_add_string(&details->title, "Frame ");
  buffer_add_string(&details->title, store_string_or(store, slice_name(store, slice), "(no name)"));
  add_extent(details, slice_dur(store, slice) < 0);
  if (frame != NO_ID) add_frame(details, frame);
  if (frame == NO_ID && slice_jank(source, slice)) add_fact(details, "late, by estimate");
  add_flow(details, slice);
  if (slice_thread_dur(store, slice) != NO_INT) {
    add_fact(details, "CPU time %s", format_duration(slice_thread_dur(store, slice)).text);
  }
  StringId category = slice_category(store, slice);
  if (category) add_fact(details, "%s", store_string(store, category));
  add_fact(details, "slice %" PRIu32, slice_public_id(store, slice));
  if (frame == NO_ID) details->arg_set_id = slice_arg_set_id(store, slice);
  if (utid != NO_ID && details->self->timeline->cpu_count) {
    details->times =
        thread_times(source->states, utid, details->item.span.start, details->item.span.end);
  }
}

static void describe_run(Details *details) {
  Store *store = details->store;
  Id row = details->item.row, utid = sched_utid(store, row);
  buffer_add_string(&details->title, thread_full_label(store, utid).text);
  add_extent(details, sched_dur(store, row) < 0);
  if (sched_priority(store, row) != NO_INT) {
    add_fact(details, "priority %" PRId64, sched_priority(store, row));
  }
  if (sched_dur(store, row) >= 0) {
    const ThreadStates *states = details->self->timeline->source.states;
    add_fact(details, "then %s",
             state_label(thread_state_at(states, utid, details->item.span.end).kind));
  }
  add_fact(details, "# goes to the thread");
}

static void add_window_times(Details *details, Id utid) {
  const Timeline *timeline = details->self->timeline;
  Window window = details->self->cursor.outline.window;
  details->times = thread_times(timeline->source.states, utid, window.from,
                                MIN(window_end(window), timeline->bounds.end));
}

static void describe_state(Details *details, const Strip *strip) {
  Store *store = details->store;
  Id row = details->item.row;
  buffer_add_string(&details->title, state_label(state_of_row(store, row)));
  if (thread_state_cpu(store, row) != NO_ID) {
    buffer_format(&details->title, " on CPU %" PRIu32, thread_state_cpu(store, row));
  }
  StringId function = thread_state_blocked_function(store, row);
  if (function) buffer_format(&details->title, " in %s", store_string(store, function));
  add_extent(details, thread_state_dur(store, row) < 0);
  Wakeup wakeup = state_wakeup(strip, details->item);
  if (wakeup.is_interrupt) {
    add_fact(details, "woken by %s", store_string_or(store, wakeup.interrupt, "an interrupt"));
  } else if (wakeup.waker != NO_ID) {
    add_fact(details, "# woken by %s", thread_brief_label(store, wakeup.waker).text);
  }
  add_window_times(details, strip->utid);
}

static void describe_sample(Details *details, const Strip *strip, const Lane *lane) {
  const Store *store = details->store;
  Item item = details->item;
  double value = strip_sample(strip, item.index);
  buffer_format(&details->title, "%s = %s", lane->name, format_sample(store, lane->id, value).text);
  add_extent(details, false);
  if (item.index) {
    double change = value - strip_sample(strip, item.index - 1);
    add_fact(details, "change %s%s", change > 0 ? "+" : "",
             format_sample(store, lane->id, change).text);
  }
  add_fact(details, "%s samples from %s to %s", format_count((int64_t)strip->rows.count).text,
           format_sample(store, lane->id, strip->least).text,
           format_sample(store, lane->id, strip->greatest).text);
  details->arg_set_id = counter_arg_set_id(store, item.row);
}

static void describe_lane(Details *details, const Lane *lane) {
  const Outline *outline = &details->self->cursor.outline;
  const Strip *strip = outline_strip(outline, outline->selected);
  buffer_add_string(&details->title, lane->name);
  add_fact(details, "at %s", time_label(details, details->self->cursor.ts).text);
  if (!strip) return;
  if (!lane_shows_load(lane)) {
    add_fact(details, "nothing here; , and . step to the nearest");
    return;
  }
  TimeSpan shown = {outline->window.from,
                    MIN(window_end(outline->window), details->self->timeline->bounds.end)};
  double busy = strip_bin(strip, shown).covered;
  bool on_cpu = strip->kind == STRIP_RUNS;
  add_fact(details, "on screen: %s %s, %.2f %s busy on average",
           format_duration((int64_t)fmin(busy, 0x1p62)).text, on_cpu ? "of CPU" : "in slices",
           busy / fmax((double)time_span_length(shown), 1), on_cpu ? "CPUs" : "threads");
}

// One to a line if there is room for that; the last line takes all that are left.
static void draw_arguments(Canvas pane, int y, const Store *store, Id arg_set_id) {
  Buffer value = {0};
  Arg arg;
  ArgCursor args = store_args(store, arg_set_id);
  for (int x = 0; y < pane.height && x < pane.width && arg_next(&args, &arg);) {
    buffer_truncate(&value, 0);
    arg_display(&store->strings, &arg, &value);
    x = canvas_text(pane, x, y, ROLE_MUTED, store_text(store, arg.key));
    x = canvas_text(pane, x + 1, y, ROLE_TEXT, buffer_text(&value)) + 2;
    if (y + 1 < pane.height) {
      x = 0;
      y++;
    }
  }
  buffer_free(&value);
}

static void describe(Details *details) {
  const Cursor *cursor = &details->self->cursor;
  const Strip *strip = cursor_strip(cursor);
  TimeSpan range;
  if (cursor->loose && timeline_range(details->self, &range)) {
    add_fact(details, "marking %s from %s", format_duration(time_span_length(range)).text,
             time_label(details, range.start).text);
  }
  if (details->item.row == NO_ID) {
    describe_lane(details, cursor_lane(cursor));
    return;
  }
  switch (strip->kind) {
    case STRIP_SLICES: describe_slice(details); break;
    case STRIP_RUNS: describe_run(details); break;
    case STRIP_STATES: describe_state(details, strip); break;
    case STRIP_SAMPLES: describe_sample(details, strip, cursor_lane(cursor)); break;
  }
}

void draw_details(const TimelineView *self, Canvas *canvas, int lines) {
  Details details = {self, self->view.store, self->cursor.item, .arg_set_id = NO_ID};
  describe(&details);
  Canvas pane = take_detail_pane(canvas, lines, buffer_string(&details.title));
  bool has_times = state_times_total(&details.times) > 0;
  Canvas prose = canvas_part(pane, 0, 0, pane.width, pane.height - has_times);
  int y = 0;
  if (self->more_details && (int)details.title.length > pane.width - 3) {
    y = draw_wrapped(prose, y, STYLE_BOLD, buffer_text(&details.title));
  }
  y = draw_wrapped(prose, y, ROLE_TEXT, buffer_text(&details.facts));
  if (has_times) {
    Canvas line = canvas_row(pane, y++);
    bool of_window = cursor_slice(&self->cursor) == NO_ID;
    Flow states = {line, of_window ? canvas_string(line, 0, 0, ROLE_MUTED, "on screen: ") : 0, 0};
    flow_states_as(&states, &details.times, lane_glyph);
  }
  draw_arguments(pane, y, details.store, details.arg_set_id);
  buffer_free(&details.title);
  buffer_free(&details.facts);
}
