#include "model/names.h"
#include "model/slices/breakdown.h"
#include "model/slices/changes.h"
#include "tui/cli/command.h"
#include "tui/cli/slice_options.h"

// The seven that add up, then the part of `runnable` that is preemption.
static const StateKind state_columns[] = {STATE_RUNNING, STATE_RUNNABLE, STATE_SLEEPING,
                                          STATE_IO,      STATE_BLOCKED,  STATE_OTHER,
                                          STATE_UNKNOWN, STATE_PREEMPTED};
enum { MOST_FIELDS = 24 };

// Puts the states between the other fields. The table form leaves out those that `sum` lacks.
static void begin_with_states(Report *report, Field *fields, const Field *others, size_t count,
                              size_t before, const StateTimes *sum) {
  memcpy(fields, others, before * sizeof *fields);
  memcpy(fields + before + STATE_COUNT, others + before, (count - before) * sizeof *fields);
  for (size_t i = 0; i < STATE_COUNT; i++) {
    StateKind kind = state_columns[i];
    bool shown = kind != STATE_PREEMPTED && state_sort_time(sum, kind);
    fields[before + i] = (Field){state_name(kind), UNIT_DURATION, shown ? 0 : FIELD_DATA_ONLY};
  }
  report_begin(report, fields, count + STATE_COUNT);
}

static bool row_with_states(Report *report, const Value *others, size_t count, size_t before,
                            const StateTimes *times) {
  Value values[MOST_FIELDS];
  memcpy(values, others, before * sizeof *values);
  memcpy(values + before + STATE_COUNT, others + before, (count - before) * sizeof *values);
  for (size_t i = 0; i < STATE_COUNT; i++) {
    values[before + i] = value_int(state_sort_time(times, state_columns[i]));
  }
  return report_row(report, values);
}

// How many of `count` rows the table form will show; none in another form.
static size_t table_rows(const Report *report, size_t count) {
  return report_format(report) == FORMAT_TABLE ? MIN(count, (uint64_t)report_limit(report)) : 0;
}

enum { SLICE_FIELDS_BEFORE_STATES = 7 };
static const Field slice_fields[] = {
    {"id", UNIT_NONE, 0},
    {"name", UNIT_NONE, FIELD_DATA_ONLY},
    {"ts", UNIT_TIME, 0},
    {"dur", UNIT_DURATION, FIELD_DATA_ONLY},
    {"duration", UNIT_DURATION, FIELD_TABLE_ONLY},
    {"self", UNIT_DURATION, 0},
    {"tid", UNIT_NONE, FIELD_DATA_ONLY},
    {"thread", UNIT_NONE, FIELD_DATA_ONLY},
    {"pid", UNIT_NONE, FIELD_DATA_ONLY},
    {"process", UNIT_NONE, FIELD_DATA_ONLY},
    {"depth", UNIT_NONE, FIELD_DATA_ONLY},
    {"parent_id", UNIT_NONE, FIELD_DATA_ONLY},
    {"where", UNIT_NONE, FIELD_TABLE_ONLY | FIELD_ELASTIC},
    {"slice", UNIT_NONE, FIELD_TABLE_ONLY | FIELD_ELASTIC},
};

static bool add_slice(Report *report, const SliceQuery *query, SliceMeter *meter, Id slice,
                      Buffer *title) {
  Store *store = meter->store;
  Id utid = thread_of_slice(store, slice), upid = process_of_slice(store, slice);
  Name where = {""};
  buffer_truncate(title, 0);
  if (report_format(report) == FORMAT_TABLE) {
    where = slice_place_label(store, slice);
    if (slice_dur(store, slice) < 0) buffer_add_string(title, "(unfinished) ");
    buffer_add(title, slice_name_text(store, slice));
  }
  const Value values[COUNT_OF(slice_fields)] = {
      value_id(slice_public_id(store, slice)),
      value_text(slice_name_text(store, slice)),
      value_int(slice_ts(store, slice)),
      value_int(slice_dur(store, slice)),
      value_int(slice_length(store, slice)),
      value_int(meter_self_length(meter, slice)),
      utid == NO_ID ? value_null() : value_optional(thread_tid(store, utid)),
      utid == NO_ID ? value_null() : value_text(store_text(store, thread_name(store, utid))),
      upid == NO_ID ? value_null() : value_optional(process_pid(store, upid)),
      upid == NO_ID ? value_null() : value_text(store_text(store, process_name(store, upid))),
      value_id(slice_depth(store, slice)),
      value_id(slice_public_id(store, slice_parent_id(store, slice))),
      value_string(where.text),
      value_text(buffer_text(title)),
  };
  StateTimes times = slice_query_times(query, meter, slice);
  return row_with_states(report, values, COUNT_OF(values), SLICE_FIELDS_BEFORE_STATES, &times);
}

static void list_slices(const Invocation *invocation, const SliceQuery *query, IdVec *slices) {
  Report *report = invocation->report;
  slices_sort(invocation->trace->store, query, slices, invocation->progress);
  SliceMeter meter = meter_new(invocation->trace->store);
  StateTimes sum = {0};
  for (size_t i = 0; i < table_rows(report, slices->count); i++) {
    StateTimes times = slice_query_times(query, &meter, slices->items[i]);
    state_times_add(&sum, &times);
  }
  Field fields[MOST_FIELDS];
  begin_with_states(report, fields, slice_fields, COUNT_OF(slice_fields),
                    SLICE_FIELDS_BEFORE_STATES, &sum);
  Buffer title = {0};
  VEC_EACH (slice, slices) {
    if (progress_cancelled(invocation->progress)) break;
    if (!add_slice(report, query, &meter, *slice, &title)) break;
  }
  report_end(report, (int64_t)slices->count);
  buffer_free(&title);
  meter_free(&meter);
}

enum { GROUP_FIELDS_BEFORE_STATES = 8 };
static const Field group_fields[] = {
    {"name", UNIT_NONE, FIELD_DATA_ONLY},
    {"count", UNIT_COUNT, 0},
    {"total", UNIT_DURATION, 0},
    {"dur", UNIT_DURATION, FIELD_DATA_ONLY},
    {"self", UNIT_DURATION, 0},
    {"median", UNIT_DURATION, 0},
    {"p95", UNIT_DURATION, 0},
    {"max", UNIT_DURATION, 0},
    {"unfinished", UNIT_COUNT, FIELD_DATA_ONLY},
    {"longest_id", UNIT_NONE, FIELD_DATA_ONLY},
    {"name", UNIT_NONE, FIELD_TABLE_ONLY | FIELD_ELASTIC},
};

static void list_names(const Invocation *invocation, const SliceQuery *query, const IdVec *slices) {
  Store *store = invocation->trace->store;
  Report *report = invocation->report;
  SliceGroups result = slices_group(store, query, slices, invocation->progress);
  StateTimes sum = {0};
  for (size_t i = 0; i < table_rows(report, result.groups.count); i++) {
    state_times_add(&sum, &result.groups.items[i].times);
  }
  Field fields[MOST_FIELDS];
  begin_with_states(report, fields, group_fields, COUNT_OF(group_fields),
                    GROUP_FIELDS_BEFORE_STATES, &sum);
  VEC_EACH (group, &result.groups) {
    const Value values[COUNT_OF(group_fields)] = {
        value_text(store_text(store, group->name)),
        value_int((int64_t)group->members.count),
        value_int(group->total),
        value_int(group->total),
        value_int(group->self),
        value_int(group->median),
        value_int(group->p95),
        value_int(group->max),
        value_int(group->unfinished),
        value_id(slice_public_id(store, group->members.rows[group->members.count - 1])),
        value_text(store_text(store, group->name)),
    };
    if (progress_cancelled(invocation->progress)) break;
    if (!row_with_states(report, values, COUNT_OF(values), GROUP_FIELDS_BEFORE_STATES,
                         &group->times)) {
      break;
    }
  }
  report_end(report, (int64_t)result.groups.count);
  slice_groups_free(&result);
}

static const Field change_fields[] = {
    {"name", UNIT_NONE, FIELD_DATA_ONLY},
    {"count", UNIT_COUNT, FIELD_SIGNED},
    {"total", UNIT_DURATION, FIELD_SIGNED},
    {"dur", UNIT_DURATION, FIELD_DATA_ONLY},
    {"self", UNIT_DURATION, FIELD_SIGNED},
    {"median", UNIT_DURATION, FIELD_SIGNED},
    {"p95", UNIT_DURATION, FIELD_DATA_ONLY},
    {"max", UNIT_DURATION, FIELD_DATA_ONLY},
    {"base_count", UNIT_COUNT, FIELD_DATA_ONLY},
    {"base_total", UNIT_DURATION, 0},
    {"longest_id", UNIT_NONE, FIELD_DATA_ONLY},
    {"name", UNIT_NONE, FIELD_TABLE_ONLY | FIELD_ELASTIC},
};

static bool add_change(Report *report, const Store *store, const SliceChange *change) {
  const Value values[COUNT_OF(change_fields)] = {
      value_text(change->name),
      value_int(slice_change(change, SLICE_BY_COUNT)),
      value_int(slice_change(change, SLICE_BY_DURATION)),
      value_int(slice_change(change, SLICE_BY_DURATION)),
      value_int(slice_change(change, SLICE_BY_SELF)),
      value_int(slice_change(change, SLICE_BY_MEDIAN)),
      value_int(slice_change(change, SLICE_BY_P95)),
      value_int(slice_change(change, SLICE_BY_MAX)),
      value_int(change->base.count),
      value_int(change->base.total),
      value_id(slice_public_id(store, change->longest)),
      value_text(change->name),
  };
  StateTimes times;
  for (int kind = 0; kind < STATE_COUNT; kind++) {
    times.ns[kind] = subtract_clamped(change->now.times.ns[kind], change->base.times.ns[kind]);
  }
  return row_with_states(report, values, COUNT_OF(values), GROUP_FIELDS_BEFORE_STATES, &times);
}

static void list_changes(const Invocation *invocation, const SliceQuery *query) {
  Report *report = invocation->report;
  SliceChanges changes =
      slice_changes(invocation->trace->store, invocation->base->store, query, invocation->progress);
  report_heading(report, "The change since %s, largest first.",
                 path_basename(invocation->base->path));
  Field fields[MOST_FIELDS];
  begin_with_states(report, fields, change_fields, COUNT_OF(change_fields),
                    GROUP_FIELDS_BEFORE_STATES, &(StateTimes){0});
  VEC_EACH (change, &changes) {
    if (!add_change(report, invocation->trace->store, change)) break;
  }
  report_end(report, (int64_t)changes.count);
  vec_free(&changes);
}

static void list_shares(const Invocation *invocation, const SliceQuery *query, const IdVec *slices,
                        bool by_cpu) {
  Store *store = invocation->trace->store;
  Breakdown breakdown =
      breakdown_of(store, (Rows){slices->items, slices->count}, query->self, invocation->progress);
  const Field fields[] = {{"dur", UNIT_DURATION, 0},
                          {"count", UNIT_COUNT, 0},
                          {"state", UNIT_NONE, 0},
                          {by_cpu ? "cpu" : "function", UNIT_NONE, 0}};
  const TimeShares *shares = by_cpu ? &breakdown.cpus : &breakdown.functions;
  report_begin(invocation->report, fields, COUNT_OF(fields));
  VEC_EACH (share, shares) {
    const Value values[] = {
        value_int(share->ns), value_int(share->count), value_string(state_name(share->kind)),
        by_cpu ? value_id(share->cpu) : value_text(store_text(store, share->function))};
    if (!report_row(invocation->report, values)) break;
  }
  report_end(invocation->report, (int64_t)shares->count);
  breakdown_free(&breakdown);
}

static void list(const Invocation *invocation, SliceQuery *query) {
  SliceListing listing = request_listing(invocation->request);
  // Otherwise the time of a slice inside another would be summed twice.
  if (listing > LIST_NAMES && !query->self) query->outermost = true;
  IdVec slices = slices_matching(invocation->trace->store, query, invocation->progress);
  if (query->self) report_heading(invocation->report, "States are those of self time.");
  if (listing == LIST_SLICES) {
    list_slices(invocation, query, &slices);
  } else if (listing == LIST_NAMES) {
    list_names(invocation, query, &slices);
  } else {
    list_shares(invocation, query, &slices, listing == LIST_CPUS);
  }
  vec_free(&slices);
}

static bool run(const Invocation *invocation, Error *error) {
  Store *store = invocation->trace->store;
  SliceQuery query;
  bool understood = request_slice_query(invocation->request, store, &query, error);
  query.scope = scope_copy(&invocation->scope, store);
  if (understood && !slice_rows(store)) {
    warn_user("this trace has no slices; they come from atrace categories or track events");
  }
  if (understood && invocation->base) {
    list_changes(invocation, &query);
  } else if (understood) {
    list(invocation, &query);
  }
  slice_query_free(&query);
  return understood;
}

static bool check(const Request *request, Error *error) {
  if (!request_has(request, "base")) return check_slice_options(request, error);
  int64_t key = request_number(request, "sort", SLICE_BY_DURATION);
  if (request_listing(request) != LIST_NAMES)
    return FAIL(error, "--base compares slices by name: add --by name");
  if (request_has(request, "slice"))
    return FAIL(error, "--slice and --base cannot be used together");
  return (key != SLICE_BY_START && key != SLICE_BY_NAME) ||
         FAIL(error, "--base sorts by the change in a figure, not by %s",
              request_text(request, "sort"));
}

// CPUs and blocked functions are summed over the whole of a slice that crosses an edge.
static void adjust_import(const Request *request, ImportOptions *options) {
  if (request_listing(request) <= LIST_NAMES) return;
  options->from = INT64_MIN;
  options->to = INT64_MAX;
}

const Command slices_command = {
    .name = "slices",
    .operands = "TRACE",
    .summary = "slices, longest first, with their time by thread state",
    .options = slice_options,
    .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
    .check = check,
    .adjust_import = adjust_import,
    .run = run,
};
