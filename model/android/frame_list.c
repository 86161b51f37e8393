#include <inttypes.h>

#include "model/android/android_lists.h"
#include "model/lists/cells.h"
#include "model/names.h"
#include "model/recording.h"
#include "model/slice_words.h"
#include "sql/analysis/frames.h"
#include "sql/base/units.h"

static const ListColumn columns[] = {
    {"ts", LIST_TIME, FOR_ALL},
    {"dur", LIST_DURATION, FOR_ALL},
    {"expected_dur", LIST_DURATION, FOR_SCRIPTS},
    {"token", LIST_NUMBER, FOR_SCRIPTS},
    PROCESS_COLUMNS("", "drawn_by", FOR_PEOPLE),
    {"janky", LIST_COUNT, FOR_SCRIPTS},
    {"jank", LIST_TEXT, FOR_ALL},
    {"jank_tag", LIST_TEXT, FOR_SCRIPTS},
    {"present", LIST_TEXT, FOR_SCRIPTS},
    {"layer", LIST_TEXT, FOR_SCRIPTS},
    {"slice_id", LIST_NUMBER, FOR_SCRIPTS},
    {"work_id", LIST_NUMBER, FOR_SCRIPTS},
};

static const ListGrouping groupings[] = {
    {"process", "upid", .shown = {"pid", "process", "drawn_by"}},
    {"jank", "jank", .shown = {"jank"}},
    {"layer", "layer", .shown = {"layer"}},
};

static const ListKind kind = {"frame",
                              "frames",
                              columns,
                              COUNT_OF(columns),
                              groupings,
                              COUNT_OF(groupings),
                              .key = "slice_id",
                              .weight = "dur",
                              .order = "janky",
                              .notable = "janky",
                              .worker = "drawing threads"};

// Why it was late, even where users cannot see that; NULL data if it was not.
static Text cause_of(const Store *store, const DrawnFrame *frame) {
  if (frame->timeline == NO_ID) return frame->is_janky ? TEXT("Longer than a vsync") : (Text){0};
  Text type = store_text(store, timeline_frame_jank_type(store, frame->timeline));
  if (!text_equal(type, TEXT("None")) && !text_equal(type, TEXT("Unspecified"))) return type;
  return frame->is_janky ? TEXT("Dropped Frame") : (Text){0};
}

// SurfaceFlinger reports a frame once it is over, so one with no end has lost it, and did not last
// to the end of the trace. Its own slices say how long it took at least.
static int64_t end_of_frame(const Store *store, const DrawnFrame *frame) {
  if (frame->dur >= 0) return add_clamped(frame->ts, frame->dur);
  Id last = frame->draw == NO_ID ? frame->prepare : frame->draw;
  return last == NO_ID ? frame->ts : MAX(frame->ts, end_of_slice(store, last));
}

static ListItem item_of_frame(const Store *store, const DrawnFrame *frame) {
  Id stages[] = {frame->prepare, frame->draw}, work = NO_ID;
  bool has_prepare = frame->prepare != NO_ID, has_draw = frame->draw != NO_ID;
  longest_slices(store, (Rows){stages + !has_prepare, (size_t)has_prepare + has_draw}, &work, 1);
  int64_t handover = !has_draw ? INT64_MAX : has_prepare ? slice_ts(store, frame->draw) : INT64_MIN;
  return (ListItem){frame->ts,
                    end_of_frame(store, frame),
                    frame->slice,
                    work,
                    frame->upid,
                    NO_ID,
                    thread_of_slice(store, frame->prepare),
                    thread_of_slice(store, frame->draw),
                    handover,
                    .is_notable = frame->is_janky};
}

static ListItem fill(Filler *filler, Id index) {
  Store *store = filler->store;
  const DrawnFrame *frame = &drawn_frames(store)->items[index];
  ListItem item = item_of_frame(store, frame);
  Id timeline = frame->timeline;
  RowWriter *row = &filler->row;
  row_int(row, frame->ts);
  row_int(row, frame->dur);
  row_int(row, frame->budget);
  row_int(row, frame->token);
  put_process(filler, frame->upid);
  row_int(row, frame->is_janky);
  row_text(row, cause_of(store, frame));
  row_string(row, timeline == NO_ID ? NO_STRING : timeline_frame_jank_tag(store, timeline));
  row_string(row, timeline == NO_ID ? NO_STRING : timeline_frame_present_type(store, timeline));
  row_string(row, timeline == NO_ID ? NO_STRING : timeline_frame_layer_name(store, timeline));
  put_slice(filler, frame->slice);
  put_slice(filler, item.work);
  return item;
}

static void describe_outcome(const Store *store, const DrawnFrame *frame, Buffer *out) {
  Text cause = cause_of(store, frame);
  if (cause.data)
    buffer_format(out, "%s: %.*s. ", frame->is_janky ? "Jank" : "Not visible as jank",
                  TEXT_ARGS(cause));
  if (frame->timeline == NO_ID) {
    buffer_add_string(out, "The trace has no frame timeline, so jank is an estimate.\n");
    return;
  }
  buffer_format(
      out, "%s, %s\n",
      store_string_or(store, timeline_frame_present_type(store, frame->timeline), "Presented"),
      store_string_or(store, timeline_frame_layer_name(store, frame->timeline),
                      "the whole display"));
}

static void describe(Store *store, Id row, Buffer *out) {
  const DrawnFrame *frame = &drawn_frames(store)->items[row];
  buffer_add_string(out, "frame ");
  if (frame->token != NO_INT) buffer_format(out, "%" PRId64 " ", frame->token);
  buffer_add_string(out, "took ");
  if (frame->dur < 0) buffer_add_string(out, "at least ");
  add_duration(out, store, frame->ts, subtract_clamped(end_of_frame(store, frame), frame->ts));
  if (frame->budget != NO_INT)
    buffer_format(out, " of %s allowed", format_duration(frame->budget).text);
  buffer_format(out, ", in %s\n", process_label(store, frame->upid).text);
  describe_outcome(store, frame, out);
  if (frame->prepare != NO_ID) add_breakdown(out, store, frame->prepare);
  if (frame->draw != NO_ID) add_breakdown(out, store, frame->draw);
  if (frame->prepare == NO_ID && frame->draw == NO_ID) {
    buffer_add_string(
        out, "Its slices are not in the trace: they need the atrace categories gfx and view.\n");
  }
}

static void *build(Store *store) {
  return fill_listing(store, &kind, drawn_frames(store)->count, fill);
}
KEPT_LISTING(get, build)

const ListSource frame_list = {&kind, get, describe,
                               .needs =
                                   "Frames need the data source "
                                   "android.surfaceflinger.frametimeline, or the atrace categories "
                                   "gfx and view.",
                               .config = FRAME_CONFIG};
