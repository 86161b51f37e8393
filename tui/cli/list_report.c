#include "model/slices/slices.h"
#include "tui/cli/list_options.h"
#include "tui/widgets/bars.h"

enum { MOST_FIELDS = MOST_LIST_COLUMNS + 8, TREND_WIDTH = 12 };

// The seven that add up to a duration; `runnable` includes time preempted.
static const StateKind states[] = {STATE_RUNNING, STATE_RUNNABLE, STATE_SLEEPING, STATE_IO,
                                   STATE_BLOCKED, STATE_OTHER,    STATE_UNKNOWN};

typedef struct {
  bool for_people;
  const ListSource *charted;  // If set, each row ends in a sparkline.
  Field fields[MOST_FIELDS];
  Label titles[MOST_FIELDS];
  size_t columns[MOST_FIELDS];
  size_t column_count, field_count;
} Layout;

static void lay_out(Layout *layout, const ListSource *source, const ListResult *result) {
  const ListKind *kind = result->listing->kind;
  for (size_t i = 0; i < kind->column_count; i++) {
    const ListColumn *column = &kind->columns[i];
    bool is_slice = strcmp(column->name, "slice_id") == 0;  // People need it for `why --slice`.
    if (layout->for_people ? !is_slice && !listing_shows(result->listing, i, result->measure)
                           : !(column->audience & FOR_SCRIPTS))
      continue;
    Label *title = &layout->titles[layout->column_count];
    *title = list_column_title(column->name);
    layout->columns[layout->column_count++] = i;
    bool is_text = column->unit == LIST_TEXT;
    layout->fields[layout->field_count++] =
        (Field){layout->for_people ? title->text : column->name, is_text ? UNIT_NONE : UNIT_COUNT,
                (is_text ? FIELD_ELASTIC : 0) | list_drop_rank(result, i) * FIELD_DROP_RANK};
  }
  for (size_t i = 0; kind->worker && !layout->for_people && i < COUNT_OF(states); i++) {
    layout->fields[layout->field_count++] = (Field){state_name(states[i]), UNIT_DURATION, 0};
  }
  if (layout->for_people && !result->comparison &&
      (source->chart || result->listing->charts.count)) {
    layout->charted = source;
    layout->fields[layout->field_count++] = (Field){"trend", UNIT_NONE, 0};
  }
}

// A sparkline in text always reaches the top, so one that is level is left out.
static void add_trend(const ListSource *source, const ListResult *result, Id row, Buffer *out) {
  int64_t heights[TREND_WIDTH], highest = 0;
  list_sparkline(source, result->listing, row, result->measure, heights, TREND_WIDTH);
  for (size_t i = 0; i < TREND_WIDTH; i++) highest = MAX(highest, heights[i]);
  if (highest > SPARK_HEIGHT / 8) append_sparkline(out, TREND_WIDTH, heights, TREND_WIDTH);
}

static bool add_row(Report *report, const Layout *layout, const ListResult *result, Id row) {
  const Listing *listing = result->listing;
  Value values[MOST_FIELDS];
  Label labels[MOST_FIELDS];
  for (size_t i = 0; i < layout->column_count; i++) {
    size_t column = layout->columns[i];
    values[i] = listing_value(listing, column, row);
    if (!layout->for_people) continue;
    if (listing->kind->columns[column].unit != LIST_TEXT) {
      labels[i] = listing_label(listing, column, row);
      values[i] = value_string(labels[i].text);
    } else if (values[i].type == VALUE_NULL) {
      values[i] = value_string("-");
    }
  }
  Buffer trend = {0};
  if (layout->charted) {
    add_trend(layout->charted, result, row, &trend);
    values[layout->column_count] = value_text(buffer_text(&trend));
  } else if (layout->field_count > layout->column_count) {
    StateTimes times = list_result_states(result, row);
    for (size_t i = 0; i < COUNT_OF(states); i++) {
      values[layout->column_count + i] = value_int(state_sort_time(&times, states[i]));
    }
  }
  bool is_taken = report_row(report, values);
  buffer_free(&trend);
  return is_taken;
}

static void add_subject(Report *report, Store *store, const ListQuery *query) {
  Buffer text = {0};
  query->source->subjects->describe(store, query->subject, &text);
  for (Text rest = buffer_text(&text); rest.length;) {
    Text line = text_trim(text_cut(&rest, '\n'));
    report_heading(report, "%.*s", TEXT_ARGS(line));
  }
  buffer_free(&text);
}

static void add_heading(const Invocation *invocation, const ListQuery *query,
                        const ListResult *result) {
  Store *store = invocation->trace->store;
  if (query->source->subjects) add_subject(invocation->report, store, query);
  Buffer heading = {0};
  if (query->filter.live_at != NO_INT) {
    buffer_format(&heading, "Live at %s: ", list_time_label(store, query->filter.live_at).text);
  }
  list_describe_totals(result->members->kind, &result->totals, &heading);
  if (invocation->base && result->comparison) {
    buffer_format(&heading, ", minus %s with ", path_basename(invocation->base->path));
    list_describe_totals(query->source->kind, &result->base_totals, &heading);
  }
  report_heading(invocation->report, "%s", buffer_string(&heading));
  buffer_free(&heading);
}

bool report_list(const Invocation *invocation, const ListSource *source, Error *error) {
  Store *store = invocation->trace->store;
  Report *report = invocation->report;
  const Request *request = invocation->request;
  ListQuery query = request_list_query(source, request, store, &invocation->scope);
  query.base = invocation->base ? invocation->base->store : NULL;
  if (!list_query_resolve(&query, store, request_text(request, "in"), request_text(request, "kill"),
                          error))
    return false;
  ListResult result = list_run(store, &query, invocation->progress);
  if (!result.members->items.count) {
    warn_user("this trace has no %s. %s", source->kind->plural, source->needs);
  }
  if (query.base && !result.comparison && !progress_cancelled(invocation->progress)) {
    warn_user("%s cannot be matched with the base's, so these are this trace's alone",
              source->kind->plural);
  }
  Layout layout = {.for_people = report_format(report) == FORMAT_TABLE};
  lay_out(&layout, source, &result);
  add_heading(invocation, &query, &result);
  report_begin(report, layout.fields, layout.field_count);
  VEC_EACH (row, &result.rows) {
    if (progress_cancelled(invocation->progress) || !add_row(report, &layout, &result, *row)) break;
  }
  report_end(report, (int64_t)result.rows.count);
  list_result_free(&result);
  return true;
}
