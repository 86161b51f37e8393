#include "model/timeline/search.h"

#include "sql/base/pattern.h"

typedef enum { NAME_UNTRIED, NAME_MATCHES, NAME_DIFFERS } Verdict;

static void find_slices(Search *search, Store *store, Pattern *pattern, Progress *progress) {
  uint8_t *verdicts = NEW_ARRAY(uint8_t, strings_count(&store->strings));
  for (Id slice = 0; slice < slice_rows(store) && !progress_cancelled(progress); slice++) {
    if (slice % BLOCK_ROWS == 0) progress_report(progress, slice, slice_rows(store));
    StringId name = slice_name(store, slice);
    if (verdicts[name] == NAME_UNTRIED) {
      bool matches = name && pattern_matches(pattern, store_text(store, name));
      verdicts[name] = matches ? NAME_MATCHES : NAME_DIFFERS;
    }
    if (verdicts[name] == NAME_MATCHES) vec_push(&search->slices.rows, slice);
  }
  free(verdicts);
}

static void split_by_strip(Search *search, const Timeline *timeline) {
  const Store *store = timeline->source.store;
  VEC_EACH (slice, &search->slices.rows) {
    TrackPlace place = timeline->track_places[slice_track_id(store, *slice)];
    const Lane *lane = timeline_lane(timeline, place.lane);
    const Strip *strip = lane->strips.items[place.first + slice_depth(store, *slice)];
    size_t index = *map_slot(&search->part_indexes, (uintptr_t)strip, search->parts.count);
    if (index == search->parts.count) {
      vec_push(&search->parts, (Strip){.source = &timeline->source, .kind = STRIP_SLICES});
    }
    vec_push(&search->parts.items[index].rows, *slice);
  }
  VEC_EACH (part, &search->parts) strip_summarise(part);
}

Search *search_new(const Timeline *timeline, const char *typed, Progress *progress) {
  Search *search = NEW(Search);
  search->lanes = timeline_find_lanes(timeline, typed);
  search->slices = (Strip){.source = &timeline->source, .kind = STRIP_SLICES};
  Pattern *pattern = pattern_for_search(typed);
  find_slices(search, timeline->source.store, pattern, progress);
  pattern_free(pattern);
  strip_summarise(&search->slices);
  split_by_strip(search, timeline);
  return search;
}

void search_free(Search *search) {
  if (!search) return;
  vec_free(&search->lanes);
  strip_free(&search->slices);
  VEC_EACH (part, &search->parts) strip_free(part);
  vec_free(&search->parts);
  map_free(&search->part_indexes);
  free(search);
}

bool search_has_slice(const Search *search, Id slice) {
  return strip_find(&search->slices, slice).row != NO_ID;
}

const Strip *search_matches_on(const Search *search, const Strip *strip) {
  const uint64_t *index = map_find(&search->part_indexes, (uintptr_t)strip);
  return index ? &search->parts.items[*index] : NULL;
}

static void go_to_match(Search *search, Cursor *cursor, size_t index) {
  search->position = index + 1;
  if (index < search->lanes.count) {
    cursor_select(cursor, (Line){search->lanes.items[index], 0, false});
  } else {
    cursor_show_slice(cursor, search->slices.rows.items[index - search->lanes.count]);
  }
}

// The first match from the window's start on, else the first of all.
static Id first_from(const Strip *matches, Window window) {
  Item next = strip_step(matches, NO_ITEM, subtract_clamped(window.from, 1), true);
  return next.row == NO_ID ? matches->rows.items[0] : next.row;
}

// Sorts the matches before the window after the others.
static uint64_t turn_of(const Store *store, Id slice, Window window) {
  return pair_key(slice_ts(store, slice) < window.from, slice);
}

static size_t first_slice(const Search *search, const Cursor *cursor) {
  const Timeline *timeline = cursor->outline.timeline;
  const Store *store = timeline->source.store;
  Window window = cursor->outline.window;
  uint64_t first = UINT64_MAX;
  VEC_EACH (part, &search->parts) {
    Id slice = first_from(part, window);
    Id lane = timeline->track_places[slice_track_id(store, slice)].lane;
    if (timeline_lane(timeline, lane)->upid != cursor_lane(cursor)->upid) continue;
    first = MIN(first, turn_of(store, slice, window));
  }
  Id slice = first == UINT64_MAX ? first_from(&search->slices, window) : (Id)first;
  return strip_find(&search->slices, slice).index;
}

void search_start(Search *search, Cursor *cursor) {
  if (!search_count(search)) return;
  go_to_match(search, cursor, search->lanes.count ? 0 : first_slice(search, cursor));
}

void search_step(Search *search, Cursor *cursor, bool forward) {
  size_t count = search_count(search);
  if (!count) return;
  Item selected = strip_find(&search->slices, cursor_slice(cursor));
  size_t index =
      selected.row == NO_ID ? search->position - 1 : search->lanes.count + selected.index;
  go_to_match(search, cursor, (index + (forward ? 1 : count - 1)) % count);
}
