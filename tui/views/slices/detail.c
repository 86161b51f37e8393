// The pane under the Slices view's list: all that is known of the selection.
#include "model/thread_names.h"
#include "sql/base/units.h"
#include "tui/term/printable.h"
#include "tui/views/slices/slices_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/state_times.h"

enum { FEWEST_LINES = 6, MOST_LINES = 7, LABEL_WIDTH = 8 };

// A labelled line of items, which ends in "…" where they do not all fit in its `lines` lines.
static Flow start_items(Flow *pane, const char *label, int lines) {
  flow_break(pane);
  canvas_string(pane->canvas, 0, pane->y, STYLE_HEADING, label);
  return (Flow){canvas_part(pane->canvas, LABEL_WIDTH, pane->y, pane->canvas.width, lines), 0, 0};
}

static bool add_item(Flow *items, Text name, const char *value) {
  Flow next = *items;
  flow_fit(&next, printable_width(name) + 1 + printable_width(text_of(value)));
  if (next.y >= items->canvas.height) {
    canvas_string(items->canvas, MIN(items->x, items->canvas.width) - 1, items->y, ROLE_MUTED, "…");
    return false;
  }
  next.x = canvas_text(next.canvas, next.x, next.y, ROLE_MUTED, name);
  next.x = canvas_string(next.canvas, next.x + 1, next.y, ROLE_TEXT, value) + 2;
  *items = next;
  return true;
}

// Replaces the text of both buffers.
static void word_share(const Store *store, const TimeShare *share, Buffer *name, Buffer *value) {
  buffer_truncate(name, 0);
  buffer_truncate(value, 0);
  buffer_add_string(value, format_duration(share->ns).text);
  if (share->kind == STATE_RUNNING) {
    buffer_format(name, "CPU %u", share->cpu);
    return;
  }
  buffer_format(name, "%s%s", store_string_or(store, share->function, "unnamed function"),
                share->kind == STATE_IO ? " (I/O)" : "");
  buffer_format(value, " ×%s", format_count(share->count).text);
}

static void draw_shares(const Store *store, Flow *pane, const char *label, const TimeShares *shares,
                        int lines) {
  if (!shares->count) return;
  Flow items = start_items(pane, label, lines);
  Buffer name = {0}, value = {0};
  VEC_EACH (share, shares) {
    word_share(store, share, &name, &value);
    if (!add_item(&items, buffer_text(&name), buffer_string(&value))) break;
  }
  pane->y += items.y + 1;
  buffer_free(&name);
  buffer_free(&value);
}

static void draw_arguments(const Store *store, Flow *pane, Id slice, int lines) {
  ArgCursor cursor = store_args(store, slice_arg_set_id(store, slice));
  Arg arg;
  if (!arg_next(&cursor, &arg)) return;
  Flow items = start_items(pane, "Args", lines);
  Buffer value = {0};
  do {
    buffer_truncate(&value, 0);
    arg_display(&store->strings, &arg, &value);
  } while (add_item(&items, store_text(store, arg.key), buffer_string(&value)) &&
           arg_next(&cursor, &arg));
  buffer_free(&value);
}

static void draw_slice_facts(SlicesView *view, Canvas line, Id slice) {
  Store *store = view->view.store;
  int64_t length = slice_length(store, slice);
  Id utid = thread_of_slice(store, slice), upid = process_of_slice(store, slice);
  int x = canvas_string(line, 0, 0, STYLE_BOLD, length ? format_duration(length).text : "instant");
  if (slice_dur(store, slice) < 0) x = canvas_string(line, x, 0, ROLE_WARNING, ", unfinished");
  if (length && view->meter.store) {
    x = canvas_format(line, x, 0, ROLE_TEXT, " · self %s",
                      format_duration(self_length(view, slice)).text);
  }
  int64_t since_start = subtract_clamped(slice_ts(store, slice), store->start_ts);
  x = canvas_format(line, x, 0, ROLE_TEXT, " · at %s · slice %u · %s",
                    format_time(since_start, 1000000).text, slice_public_id(store, slice),
                    utid == NO_ID ? "async" : thread_full_label(store, utid).text);
  if (utid == NO_ID && upid != NO_ID) {
    x = canvas_format(line, x, 0, ROLE_TEXT, " in %s", process_label(store, upid).text);
  }
  StringId category = slice_category(store, slice);
  if (category) canvas_format(line, x, 0, ROLE_MUTED, " · %s", store_string(store, category));
}

static void draw_group_facts(const Store *store, Canvas line, const SliceGroup *group) {
  int64_t bins[HISTOGRAM_BINS];
  slice_group_histogram(store, group, bins);
  int x = canvas_format(line, 0, 0, ROLE_TEXT, "%s slices from %s ",
                        format_count((int64_t)group->members.count).text,
                        format_duration(slice_length(store, group->members.rows[0])).text);
  draw_sparkline(canvas_part(line, x, 0, HISTOGRAM_BINS, 1), ROLE_BAR, bins, HISTOGRAM_BINS);
  x = canvas_format(line, x + HISTOGRAM_BINS, 0, ROLE_TEXT, " to %s · median %s · p95 %s",
                    format_duration(group->max).text, format_duration(group->median).text,
                    format_duration(group->p95).text);
  if (group->unfinished)
    canvas_format(line, x, 0, ROLE_WARNING, " · %u unfinished", group->unfinished);
}

void draw_slice_detail(SlicesView *view, Canvas *canvas) {
  const Store *store = view->view.store;
  const OutlineRow *row = selected_row(view);
  StringId name = slice_name(store, outline_slices(view->shown, row).rows[0]);
  int lines = view->has_large_details ? canvas->height * 2 / 3
                                      : CLAMP(canvas->height / 4, FEWEST_LINES, MOST_LINES);
  Flow pane = {take_detail_pane(canvas, lines, store_string_or(store, name, "(no name)")), 0, 0};
  Text title = store_text(store, name);
  if (printable_width(title) > pane.canvas.width - 4) {
    pane.y = draw_wrapped(canvas_part(pane.canvas, 0, 0, pane.canvas.width, lines / 2), 0,
                          ROLE_TEXT, title);
    pane.y = MIN(pane.y, lines / 2);
  }
  Canvas facts = canvas_row(pane.canvas, pane.y++);
  Rows slices = outline_slices(view->shown, row);
  if (slices.count > 1) {
    draw_group_facts(store, facts, &view->shown->groups.groups.items[row->id]);
  } else {
    draw_slice_facts(view, facts, slices.rows[0]);
  }
  StateTimes times = row_times(view, row);
  if (thread_state_rows(store)) flow_state_times(&pane, &times);
  if (view->breakdown_row == view->list.selected) {
    draw_shares(store, &pane, "Blocked", &view->breakdown.functions, 2);
    draw_shares(store, &pane, "Ran on", &view->breakdown.cpus, 1);
    if (view->breakdown.lacks_states) {
      Flow note = start_items(&pane, "Ran on", 1);
      add_item(&note, TEXT("not known"), "beyond the time loaded; R reads the rest");
      pane.y++;
    }
  }
  // Beside thread states they are a binder call's, which would double what a move has to send.
  bool is_brief = !view->has_large_details && thread_state_rows(store);
  if (slices.count == 1) draw_arguments(store, &pane, slices.rows[0], is_brief ? 1 : lines);
}

typedef VEC(char *) Lines;

static void add_share_lines(const Store *store, const TimeShares *shares, Lines *lines) {
  Buffer name = {0}, value = {0};
  VEC_EACH (share, shares) {
    word_share(store, share, &name, &value);
    vec_push(lines, xformat("%s: %s", buffer_string(&name), buffer_string(&value)));
  }
  buffer_free(&name);
  buffer_free(&value);
}

static Lines detail_lines(const SlicesView *view) {
  const Store *store = view->view.store;
  Rows slices = outline_slices(view->shown, selected_row(view));
  Lines lines = {0};
  vec_push(&lines, xstrdup(store_string_or(store, slice_name(store, slices.rows[0]), "(no name)")));
  ArgCursor cursor =
      store_args(store, slices.count == 1 ? slice_arg_set_id(store, slices.rows[0]) : NO_ID);
  for (Arg arg; arg_next(&cursor, &arg);) {
    Buffer line = {0};
    buffer_format(&line, "%s: ", store_string_or(store, arg.key, ""));
    arg_display(&store->strings, &arg, &line);
    vec_push(&lines, buffer_take(&line));
  }
  if (view->breakdown_row == view->list.selected) {
    add_share_lines(store, &view->breakdown.functions, &lines);
    add_share_lines(store, &view->breakdown.cpus, &lines);
  }
  return lines;
}

static void free_lines(Lines *lines) {
  VEC_EACH (line, lines) free(*line);
  vec_free(lines);
}

static void copy_line(View *base, int64_t index) {
  const SlicesView *view = (const SlicesView *)base;
  Lines lines = selected_row(view) ? detail_lines(view) : (Lines){0};
  if ((size_t)index < lines.count) view_copy(base, text_of(lines.items[index]), "the line");
  free_lines(&lines);
}

void list_slice_details(SlicesView *view) {
  Lines lines = detail_lines(view);
  Choice *choices = NEW_ARRAY(Choice, lines.count);
  for (size_t i = 0; i < lines.count; i++) choices[i] = (Choice){lines.items[i], NULL, (int64_t)i};
  view_pick(&view->view, "Details: Enter copies a line", choices, lines.count, 0, copy_line);
  free(choices);
  free_lines(&lines);
}
