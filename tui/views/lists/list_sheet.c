#include "tui/views/lists/list_sheet.h"

#include <inttypes.h>
#include <stdio.h>

#include "tui/cli/list_options.h"

Id list_view_row(const ListView *view) {
  return view->list.count ? view->result.rows.items[view->list.selected] : NO_ID;
}

const ListItem *list_view_item(const ListView *view) {
  return view->list.count ? &view->result.listing->items.items[list_view_row(view)] : NULL;
}

Id list_view_member(const ListView *view) {
  if (!view->list.count || view->wanted.source != view->shown.source) return NO_ID;
  return list_result_member(&view->result, list_view_row(view));
}

void list_view_reload(View *view) { list_view_load((ListView *)view, NO_ID); }

void list_view_switch(ListView *view, const ListSource *source) {
  view->wanted = (ListSettings){source, .live_at = NO_INT};
  if (view->view.base && source->kind->is_held) view->wanted.grouping = source->kind->groupings;
  list_view_load_at(view, NO_ID);
}

void list_view_set_sort(ListSettings *settings, const char *column, bool reversed) {
  snprintf(settings->sort.text, sizeof settings->sort.text, "%s", column ? column : "");
  settings->reversed = reversed;
}

void list_view_configure(ListView *view, const ListSource *source, const Request *request) {
  view->wanted =
      (ListSettings){source, .selected_key = request_text(request, "select"), .live_at = NO_INT};
  view_set_filter(&view->view, request_text(request, "grep"));
  if (!source) return;
  Error error;
  if (!check_list_options(source, request, &error)) {
    view_notice(&view->view, "%s", error.message);
    if (source->subjects) view->wanted.source = source->subjects;
    return;
  }
  ListQuery query = request_list_query(source, request, view->view.store, &view->view.scope);
  if (view->view.base && source->kind->is_held && !query.grouping && !query.filter.within)
    query.grouping = source->kind->groupings;
  view->wanted.grouping = query.grouping;
  view->outer = (ListSettings){source->subjects, query.filter.within, .live_at = NO_INT};
  view->outer_member = NO_ID;
  view->wanted.within = query.filter.within;
  view->wanted.subject_key = request_text(request, "kill");
  view->wanted.measure = query.measure;
  view->wanted.group_name = request_text(request, "in");
  view->wanted.notable_only = query.filter.notable_only;
  view->wanted.live_at = query.filter.live_at;
  list_view_set_sort(&view->wanted, query.sort, query.reversed);
}

void list_view_close(View *view) {
  list_result_free(&((ListView *)view)->result);
  scope_free(&((ListView *)view)->result_scope);
}

static void add_named_flag(Buffer *flags, const char *flag, Buffer *name) {
  add_flag(flags, flag, buffer_string(name));
  buffer_free(name);
}

static void describe_place(const ListView *view, Buffer *flags) {
  const ListSettings *settings = &view->shown;
  Buffer name = {0};
  if (settings->grouping) add_flag(flags, "by", settings->grouping->name);
  if (settings->within) {
    add_flag(flags, "by", settings->within->name);
    listing_add_group_name(view->result.members, settings->within, settings->member, &name);
    add_named_flag(flags, "in", &name);
  }
  if (settings->source->subjects) {
    listing_add_key(settings->source->subjects->get(view->view.store), settings->subject, &name);
    add_named_flag(flags, "kill", &name);
  }
}

void list_view_describe(const View *base, Buffer *flags) {
  const ListView *view = (const ListView *)base;
  const ListSettings *settings = &view->shown;
  describe_place(view, flags);
  add_flag(flags, "measure", settings->measure);
  if (settings->notable_only)
    buffer_format(flags, " --%s", list_notable_label(settings->source->kind, '-').text);
  if (settings->live_at != NO_INT) {
    buffer_format(flags, " --at %" PRId64 "ns",
                  subtract_clamped(settings->live_at, base->store->start_ts));
  }
  if (*settings->sort.text) buffer_format(flags, " --sort %s", settings->sort.text);
  if (settings->reversed) buffer_add_string(flags, " --reverse");
  add_flag(flags, "grep", base->filter);
  if (!view->list.count) return;
  Buffer key = {0};
  list_result_add_key(&view->result, settings->grouping, list_view_row(view), &key);
  add_named_flag(flags, "select", &key);
}

static void step_sort(ListView *view, const BarColumn *bar, size_t direction) {
  const ListKind *kind = view->result.listing->kind;
  size_t columns[SHEET_MOST_COLUMNS], count = list_view_columns(view, bar, columns), at = 0;
  while (at + 1 < count && list_view_sort_key(view, bar, columns[at]) != view->result.sort_column)
    at++;
  do {
    at = (at + count + direction) % count;
  } while (list_view_sort_key(view, bar, columns[at]) >= kind->column_count);
  list_view_set_sort(&view->wanted, kind->columns[list_view_sort_key(view, bar, columns[at])].name,
                     false);
}

// Groups do not nest, so this also leaves one that is open.
static bool step_grouping(ListSettings *settings, bool is_compared) {
  const ListKind *kind = settings->source->kind;
  if (!kind->grouping_count) return false;
  const ListGrouping *last = settings->within ? settings->within : settings->grouping;
  size_t next = last ? (size_t)(last - kind->groupings) + 1 : 0;
  if (is_compared) next %= kind->grouping_count;  // Only groups can be.
  settings->grouping = next < kind->grouping_count ? &kind->groupings[next] : NULL;
  settings->within = NULL;
  list_view_set_sort(settings, NULL, false);
  return true;
}

static void enter_group(ListView *view) {
  view->outer = view->wanted = view->shown;
  view->wanted.within = view->shown.grouping;
  view->wanted.member = list_view_member(view);
  view->wanted.grouping = NULL;
  list_view_set_sort(&view->wanted, NULL, false);
  list_view_load_at(view, NO_ID);
}

static void leave_group(ListView *view) {
  view->wanted.within = NULL;
  view->wanted.grouping = view->outer.grouping;
  list_view_set_sort(&view->wanted, view->outer.sort.text, view->outer.reversed);
  list_view_load_at(view, view->wanted.member);
}

void list_view_enter(ListView *view, const ListSource *source, Id subject) {
  view->outer = view->wanted = view->shown;
  view->outer_member = list_view_member(view);
  view->wanted = (ListSettings){source, .subject = subject, .live_at = NO_INT};
  list_view_load_at(view, NO_ID);
}

static bool go_back(ListView *view) {
  if (view->wanted.within) {
    leave_group(view);
  } else if (view->wanted.source->subjects) {
    Id member = view->outer_member == NO_ID ? view->wanted.subject : view->outer_member;
    view->wanted = view->outer;
    list_view_load_at(view, member);
  } else {
    return false;
  }
  return true;
}

Target list_view_target(const ListView *view) {
  const ListItem *item = list_view_item(view);
  const Store *store = view->view.store;
  Target target = slice_target(item->slice);
  target.utid = item->second == NO_ID ? item->first : item->second;
  target.upid = item->upid;
  target.ts = item->start == INT64_MIN ? MIN(item->end, store->end_ts) : item->start;
  target.dur = item->end == INT64_MAX ? 0 : subtract_clamped(item->end, target.ts);
  return target;
}

static bool act_on_selection(ListView *view, Action action) {
  const ListItem *item = list_view_item(view);
  if (!item) return false;
  if (action == ACTION_ENTER && list_result_member(&view->result, list_view_row(view)) == NO_ID) {
    view_notice(&view->view, "Only the base has it");
  } else if (action == ACTION_ENTER && view->shown.grouping) {
    enter_group(view);
  } else if (action == ACTION_SHOW_IN_TIMELINE || action == ACTION_SHOW_LOGS) {
    view_jump(&view->view, action == ACTION_SHOW_LOGS ? "logs" : "timeline",
              list_view_target(view));
  } else if (action == ACTION_SHOW_SLICES && item->work != NO_ID) {
    view_jump(&view->view, "slices", slice_target(item->work));
  } else if (action == ACTION_SHOW_SLICES) {
    view_notice(&view->view, "The trace has no slices for this %s",
                view->shown.source->kind->singular);
  } else {
    return false;
  }
  return true;
}

bool list_view_act(ListView *view, Action action, const BarColumn *bar) {
  ListSettings *wanted = &view->wanted;
  if (list_act(&view->list, action) || act_on_selection(view, action)) return true;
  switch (action) {
    case ACTION_SORT_NEXT: step_sort(view, bar, 1); break;
    case ACTION_SORT_PREVIOUS: step_sort(view, bar, SIZE_MAX); break;
    case ACTION_REVERSE: wanted->reversed = !wanted->reversed; break;
    case ACTION_ONLY_NOTABLE:
      if (!wanted->source->kind->notable) return false;
      wanted->notable_only = !wanted->notable_only;
      break;
    case ACTION_DETAILS: view->has_large_details = !view->has_large_details; return true;
    case ACTION_GROUP:
      if (!step_grouping(wanted, view->view.base && wanted->source->kind->is_held)) return false;
      break;
    case ACTION_BACK: return go_back(view);
    default: return false;
  }
  list_view_load(view, NO_ID);
  return true;
}

bool list_view_mouse(View *base, Mouse mouse) {
  ListView *view = (ListView *)base;
  int y = mouse.y - view->first_row_y;
  return mouse.kind == MOUSE_CLICK && y >= 0 && y < view->list.height && list_click(&view->list, y);
}
