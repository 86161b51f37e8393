#include "model/timeline/strip.h"

#include <math.h>

#include "model/timeline/state_strip.h"
#include "sql/analysis/frames.h"
#include "sql/base/search.h"

// A leaf sums up LEAF_ROWS rows and any other summary FANOUT summaries. The array holds one level
// after another, the leaves first.
enum { LEAF_ROWS = 8, FANOUT = 8, MOST_LEVELS = 12 };

typedef struct Summary {
  int64_t first, last;  // The earliest and latest nanosecond that an item touches.
  double rank, covered, area;
  Id index;
} Summary;

typedef struct {
  size_t starts[MOST_LEVELS + 1];
  int count;
} Levels;

static Levels levels_of(const Strip *strip) {
  Levels levels = {0};
  size_t size = (strip->rows.count + LEAF_ROWS - 1) / LEAF_ROWS;
  for (; size; size = size == 1 ? 0 : (size + FANOUT - 1) / FANOUT) {
    levels.starts[levels.count + 1] = levels.starts[levels.count] + size;
    levels.count++;
  }
  return levels;
}

Id slice_frame(const StripSource *source, Id slice) { return map_get_id(&source->frames, slice); }

bool slice_is_expected_frame(const StripSource *source, Id slice) {
  Id frame = slice_frame(source, slice);
  return frame != NO_ID && timeline_frame_is_actual(source->store, frame) != 1;
}

Jank slice_jank(const StripSource *source, Id slice) {
  Id frame = slice_frame(source, slice);
  if (frame == NO_ID) return map_find(&source->late_frames, slice) ? JANK_MISSED : JANK_NONE;
  if (frame_row_is_janky(source->store, frame)) return JANK_MISSED;
  Text tag = store_text(source->store, timeline_frame_jank_tag(source->store, frame));
  return text_ends_with(tag, TEXT("Stuffing")) ? JANK_MINOR : JANK_NONE;
}

static inline TimeSpan span_of(const Strip *strip, size_t index) {
  const Store *store = strip->source->store;
  Id row = strip->rows.items[index];
  if (strip->kind == STRIP_SLICES) {
    int64_t ts = slice_ts(store, row);
    return (TimeSpan){ts, store_span_end(store, ts, slice_dur(store, row))};
  }
  if (strip->kind == STRIP_RUNS) return run_span(strip->source, row);
  int64_t ts = counter_ts(store, row);
  bool last = index + 1 == strip->rows.count;
  int64_t end = last ? store->end_ts : counter_ts(store, strip->rows.items[index + 1]);
  return (TimeSpan){ts, MAX(ts, end)};
}

static inline int64_t last_ns(TimeSpan span) { return span.end - (span.end > span.start); }

double strip_sample(const Strip *strip, size_t index) {
  double value = counter_value(strip->source->store, strip->rows.items[index]);
  if (strip->holds_idle_states && value == UINT32_MAX) return -1;
  return isfinite(value) ? value : 0;
}

// What an item adds to a column of which it fills `ns`.
static inline Summary share_of(const Strip *strip, size_t index, int64_t ns) {
  Summary share = {.rank = (double)ns, .covered = (double)ns, .index = (Id)index};
  if (strip->kind == STRIP_SAMPLES) {
    share.rank = strip_sample(strip, index);
    share.area = share.rank * share.covered;
  } else if (strip->holds_frames) {
    share.rank += 0x1p50 * (int)slice_jank(strip->source, strip->rows.items[index]);
  }
  return share;
}

static inline void merge(Summary *into, const Summary *part, bool is_first) {
  if (is_first) {
    *into = *part;
    return;
  }
  into->first = MIN(into->first, part->first);
  into->last = MAX(into->last, part->last);
  into->covered += part->covered;
  into->area += part->area;
  if (part->rank > into->rank) into->index = part->index;
  into->rank = MAX(into->rank, part->rank);
}

static inline void sum_up(Strip *strip, size_t index, TimeSpan span) {
  Summary share = share_of(strip, index, time_span_length(span));
  share.first = span.start;
  share.last = last_ns(span);
  if (!index || share.rank < strip->least) strip->least = share.rank;
  if (index % LEAF_ROWS) {
    merge(&vec_last(&strip->summaries), &share, false);
  } else {
    vec_push(&strip->summaries, share);
  }
}

// A sample waits for the next, which is when it ends.
void strip_add(Strip *strip, Id row) {
  vec_push(&strip->rows, row);
  size_t ended = strip->rows.count - (strip->kind == STRIP_SAMPLES);
  if (ended) sum_up(strip, ended - 1, span_of(strip, ended - 1));
}

void strip_add_span(Strip *strip, Id row, TimeSpan span) {
  vec_push(&strip->rows, row);
  sum_up(strip, strip->rows.count - 1, span);
}

void strip_summarise(Strip *strip) {
  Levels levels = levels_of(strip);
  if (!levels.count) return;
  size_t last = strip->rows.count - 1;
  if (strip->kind == STRIP_SAMPLES) sum_up(strip, last, span_of(strip, last));
  vec_resize(&strip->summaries, levels.starts[levels.count]);
  Summary *summaries = strip->summaries.items;
  for (int level = 1; level < levels.count; level++) {
    size_t below = levels.starts[level - 1], here = levels.starts[level];
    for (size_t i = 0; i < here - below; i++) {
      merge(&summaries[here + i / FANOUT], &summaries[below + i], i % FANOUT == 0);
    }
  }
  strip->greatest = vec_last(&strip->summaries).rank;
}

void strip_free(Strip *strip) {
  vec_free(&strip->rows);
  vec_free(&strip->summaries);
}

Item strip_item(const Strip *strip, size_t index) {
  if (index >= strip->rows.count) return NO_ITEM;
  return (Item){span_of(strip, index), strip->rows.items[index], (Id)index};
}

Item strip_find(const Strip *strip, Id row) {
  return strip_item(strip, find_sorted_id(&strip->rows, row));
}

static size_t count_started(const Strip *strip, int64_t ts) {
  static const struct {
    TableId table;
    size_t column;
  } times[] = {[STRIP_SLICES] = {TABLE_slice, COLUMN_slice_ts},
               [STRIP_RUNS] = {TABLE_sched, COLUMN_sched_ts},
               [STRIP_SAMPLES] = {TABLE_counter, COLUMN_counter_ts}};
  return rows_up_to((Rows){strip->rows.items, strip->rows.count},
                    &strip->source->store->tables[times[strip->kind].table],
                    times[strip->kind].column, ts);
}

Item strip_step(const Strip *strip, Item item, int64_t ts, bool forward) {
  if (strip->kind == STRIP_STATES) return state_strip_step(strip, item, ts, forward);
  size_t place = item.row == NO_ID ? count_started(strip, ts) : item.index + (size_t)forward;
  return forward ? strip_item(strip, place) : place ? strip_item(strip, place - 1) : NO_ITEM;
}

typedef struct {
  const Strip *strip;
  Levels levels;
  Window window;
  int64_t end;
  Bin *bins;
  // The column in which the last item or summary began, as the next nearly always does too.
  int column;
  int64_t from, to;
} Painter;

static inline void add_to_bin(Bin *bin, const Summary *share) {
  bin->covered += share->covered;
  bin->area += share->area;
  if (bin->index != NO_ID && share->rank <= bin->rank) return;
  bin->rank = share->rank;
  bin->index = share->index;
}

// To the column of a time before the window's end; to the first for one before its start.
static inline void seek_column(Painter *painter, int64_t ts) {
  if (ts >= painter->from && ts < painter->to) return;
  painter->column = MAX(window_column(painter->window, ts), 0);
  painter->from = window_time(painter->window, painter->column);
  painter->to = add_clamped(painter->from, painter->window.step);
}

static inline void paint_item(Painter *painter, size_t index, TimeSpan span) {
  seek_column(painter, span.start);
  int64_t from = MAX(span.start, painter->from), to = painter->to;
  for (int column = painter->column; column < painter->window.columns; column++) {
    Summary share = share_of(painter->strip, index, MIN(span.end, to) - from);
    add_to_bin(&painter->bins[column], &share);
    if (span.end <= to) return;
    from = to;
    to = add_clamped(to, painter->window.step);
  }
}

static void paint_leaf(Painter *painter, size_t leaf) {
  const Strip *strip = painter->strip;
  size_t first = leaf * LEAF_ROWS, count = MIN(LEAF_ROWS, strip->rows.count - first);
  TimeSpan spans[LEAF_ROWS];  // Read first, so that their cache misses overlap.
  for (size_t i = 0; i < count; i++) spans[i] = span_of(strip, first + i);
  for (size_t i = 0; i < count; i++) {
    if (spans[i].start < painter->end && last_ns(spans[i]) >= painter->window.from) {
      paint_item(painter, first + i, spans[i]);
    }
  }
}

// A summary that lies within one column stands in for all its rows.
static void paint_summary(Painter *painter, int level, size_t place) {
  const size_t *starts = painter->levels.starts;
  const Summary *summary = &painter->strip->summaries.items[starts[level] + place];
  if (summary->first >= painter->end || summary->last < painter->window.from) return;
  seek_column(painter, summary->first);
  if (summary->first >= painter->from && summary->last < painter->to) {
    add_to_bin(&painter->bins[painter->column], summary);
  } else if (level == 0) {
    paint_leaf(painter, place);
  } else {
    size_t end = MIN((place + 1) * FANOUT, starts[level] - starts[level - 1]);
    for (size_t child = place * FANOUT; child < end; child++) {
      paint_summary(painter, level - 1, child);
    }
  }
}

void strip_paint(const Strip *strip, Window window, Bin *bins) {
  if (strip->kind == STRIP_STATES) {
    state_strip_paint(strip, window, bins);
    return;
  }
  for (int i = 0; i < window.columns; i++) bins[i] = (Bin){.row = NO_ID, .index = NO_ID};
  Painter painter = {strip, levels_of(strip), window, window_end(window), .bins = bins};
  if (painter.levels.count) paint_summary(&painter, painter.levels.count - 1, 0);
  for (int i = 0; i < window.columns; i++) {
    if (bins[i].index != NO_ID) bins[i].row = strip->rows.items[bins[i].index];
  }
}

Bin strip_bin(const Strip *strip, TimeSpan span) {
  Bin bin;
  strip_paint(strip, (Window){span.start, MAX(time_span_length(span), 1), 1}, &bin);
  return bin;
}

Item strip_item_in(const Strip *strip, Window window, int column) {
  if (strip->kind == STRIP_STATES) return state_strip_item_in(strip, window, column);
  TimeSpan span = {window_time(window, column), window_time(window, column + 1)};
  Bin bin = strip_bin(strip, span);
  return bin.row == NO_ID ? NO_ITEM : strip_item(strip, bin.index);
}
