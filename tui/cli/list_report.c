#include "model/slices/slices.h"
#include "tui/cli/list_options.h"

enum { MOST_FIELDS = 40 };

// The seven that add up to a duration; `runnable` includes time preempted.
static const StateKind states[] = {STATE_RUNNING, STATE_RUNNABLE, STATE_SLEEPING, STATE_IO,
                                   STATE_BLOCKED, STATE_OTHER,    STATE_UNKNOWN};

typedef struct {
  bool for_people;
  Field fields[MOST_FIELDS];
  Label titles[MOST_FIELDS];
  size_t columns[MOST_FIELDS];
  size_t column_count, field_count;
} Layout;

static void lay_out(Layout *layout, const ListKind *kind) {
  for (size_t i = 0; i < kind->column_count; i++) {
    const ListColumn *column = &kind->columns[i];
    bool is_slice = strcmp(column->name, "slice_id") == 0;  // People need it for `why --slice`.
    if (!is_slice && !(column->audience & (layout->for_people ? FOR_PEOPLE : FOR_SCRIPTS)))
      continue;
    Label *title = &layout->titles[layout->column_count];
    *title = list_column_title(column->name);
    layout->columns[layout->column_count++] = i;
    bool is_text = column->unit == LIST_TEXT;
    layout->fields[layout->field_count++] =
        (Field){layout->for_people ? title->text : column->name, is_text ? UNIT_NONE : UNIT_COUNT,
                is_text ? FIELD_ELASTIC : 0};
  }
  for (size_t i = 0; kind->worker && !layout->for_people && i < COUNT_OF(states); i++) {
    layout->fields[layout->field_count++] = (Field){state_name(states[i]), UNIT_DURATION, 0};
  }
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
  if (layout->field_count > layout->column_count) {
    StateTimes times = list_result_states(result, row);
    for (size_t i = 0; i < COUNT_OF(states); i++) {
      values[layout->column_count + i] = value_int(state_sort_time(&times, states[i]));
    }
  }
  return report_row(report, values);
}

static void add_heading(Report *report, const Store *store, const ListQuery *query,
                        const ListTotals *totals) {
  Buffer heading = {0};
  if (query->filter.live_at != NO_INT) {
    buffer_format(&heading, "Live at %s: ", list_time_label(store, query->filter.live_at).text);
  }
  list_describe_totals(query->source->kind, totals, &heading);
  report_heading(report, "%s", buffer_string(&heading));
  buffer_free(&heading);
}

bool report_list(const Invocation *invocation, const ListSource *source, Error *error) {
  Store *store = invocation->trace->store;
  Report *report = invocation->report;
  ListQuery query = request_list_query(source, invocation->request, store, &invocation->scope);
  const char *group = request_text(invocation->request, "in");
  if (group && !listing_find_group(source->get(store), query.filter.within, group,
                                   &query.filter.member, error))
    return false;
  ListResult result = list_run(store, &query, invocation->progress);
  if (!source->get(store)->items.count) {
    warn_user("this trace has no %s. %s", source->kind->plural, source->needs);
  }
  Layout layout = {.for_people = report_format(report) == FORMAT_TABLE};
  lay_out(&layout, result.listing->kind);
  add_heading(report, store, &query, &result.totals);
  report_begin(report, layout.fields, layout.field_count);
  VEC_EACH (row, &result.rows) {
    if (progress_cancelled(invocation->progress) || !add_row(report, &layout, &result, *row)) break;
  }
  report_end(report, (int64_t)result.rows.count);
  list_result_free(&result);
  return true;
}
