#include "model/android/android_lists.h"
#include "model/lists/cells.h"
#include "model/recording.h"
#include "model/slice_words.h"
#include "sql/analysis/startups.h"

enum { SHOWN_STEPS = 3 };

static const ListColumn columns[] = {
    {"startup_id", LIST_NUMBER, FOR_SCRIPTS},
    {"ts", LIST_TIME, FOR_ALL},
    {"dur", LIST_DURATION, FOR_ALL},
    {"type", LIST_TEXT, FOR_ALL},
    {"package", LIST_TEXT, FOR_ALL},
    {"completed", LIST_NUMBER, FOR_SCRIPTS},
    PROCESS_COLUMNS("", "app", 0),
    {"slice_id", LIST_NUMBER, FOR_SCRIPTS},
    {"longest_step", LIST_TEXT, FOR_ALL | DROP_RANK},
    {"longest_step_id", LIST_NUMBER, FOR_SCRIPTS},
};

static const ListGrouping groupings[] = {{"package", "package", .shown = {"package"}},
                                         {"type", "type", .shown = {"type"}}};

static const ListKind kind = {"start-up",
                              "start-ups",
                              columns,
                              COUNT_OF(columns),
                              groupings,
                              COUNT_OF(groupings),
                              .key = "slice_id",
                              .weight = "dur",
                              .order = "dur",
                              .notable = "cold",
                              .worker = "main thread"};

// The main thread's longest outermost slices of those that lie within the start-up.
static size_t longest_steps(Store *store, const Startup *startup, Id *steps, size_t wanted) {
  const Table *table = &store->tables[TABLE_slice];
  int64_t end = store_span_end(store, startup->ts, startup->dur);
  Rows tracks = groups_get(tracks_by_thread(store), startup->main_thread);
  IdVec outermost = {0};
  for (size_t i = 0; i < tracks.count; i++) {
    Rows slices = groups_get(slices_by_track(store), tracks.rows[i]);
    size_t at = rows_up_to(slices, table, COLUMN_slice_ts, subtract_clamped(startup->ts, 1));
    while (at < slices.count && slice_ts(store, slices.rows[at]) < end) {
      Id slice = slices.rows[at++];
      // One that never ends, such as the thread's whole life, is no step.
      if (slice_dur(store, slice) < 0 && startup->dur >= 0) continue;
      vec_push(&outermost, slice);
      int64_t last_inside = subtract_clamped(end_of_slice(store, slice), 1);
      at = MAX(at, rows_up_to(slices, table, COLUMN_slice_ts, last_inside));
    }
  }
  size_t count = longest_slices(store, (Rows){outermost.items, outermost.count}, steps, wanted);
  for (size_t i = 0; i < count; i++) steps[i] = unwrap_slice(store, steps[i]);
  vec_free(&outermost);
  return count;
}

static ListItem fill(Filler *filler, Id index) {
  Store *store = filler->store;
  const Startup *startup = &startups(store)->items[index];
  Id upid = process_of_thread(store, startup->main_thread), step = NO_ID;
  longest_steps(store, startup, &step, 1);
  RowWriter *row = &filler->row;
  row_int(row, startup->id);
  row_int(row, startup->ts);
  row_int(row, startup->dur);
  row_text(row, text_of(startup_type_name(startup->type)));
  row_string(row, startup->package);
  row_int(row, startup->is_confirmed && startup->dur >= 0);
  put_process(filler, upid);
  put_slice(filler, startup->slice);
  row_string(row, step == NO_ID ? NO_STRING : slice_name(store, step));
  put_slice(filler, step);
  return (ListItem){startup->ts,
                    store_span_end(store, startup->ts, startup->dur),
                    startup->slice,
                    step,
                    upid,
                    NO_ID,
                    startup->main_thread,
                    NO_ID,
                    INT64_MAX,
                    .is_notable = startup->type == STARTUP_COLD};
}

static void describe(Store *store, Id row, Buffer *out) {
  const Startup *startup = &startups(store)->items[row];
  const char *type = startup_type_name(startup->type);
  buffer_format(out, "%s%sstart of %s took ", type ? type : "", type ? " " : "",
                store_string_or(store, startup->package, "an unknown app"));
  add_duration(out, store, startup->ts, startup->dur);
  if (!startup->is_confirmed && startup->dur >= 0) {
    buffer_add_string(out, "; Android did not report it as a completed launch");
  }
  buffer_add_byte(out, '\n');
  Id steps[SHOWN_STEPS];
  size_t count = longest_steps(store, startup, steps, SHOWN_STEPS);
  for (size_t i = 0; i < count; i++) add_breakdown(out, store, steps[i]);
  if (!count)
    buffer_add_string(out,
                      "The trace has no slices of the app's main thread: add it to atrace_apps.\n");
}

static void *build(Store *store) {
  return fill_listing(store, &kind, startups(store)->count, fill);
}
KEPT_LISTING(get, build)

const ListSource startup_list = {
    &kind, get, describe,
    .needs = "No activity was launched, or the atrace categories am and wm were off.",
    .config = STARTUP_CONFIG};
