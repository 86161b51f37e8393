#include "model/android/cells.h"

#include "model/names.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/slice_times.h"

enum { SHOWN_CHILDREN = 3, SHOWN_ANCESTORS = 3, LONGEST_NAME = 36 };

Listing *fill_listing(Store *store, const ListKind *kind, size_t count,
                      ListItem (*fill)(Filler *filler, Id index)) {
  Filler filler = {.store = store, .listing = listing_new(kind, store)};
  vec_reserve(&filler.listing->items, count + 1);
  for (Id index = 0; index < count; index++) {
    filler.row = row_begin(&filler.listing->cells);
    vec_push(&filler.listing->items, fill(&filler, index));
  }
  return filler_finish(&filler);
}

Listing *filler_finish(Filler *filler) {
  map_free(&filler->thread_labels);
  map_free(&filler->process_labels);
  map_free(&filler->names);
  return filler->listing;
}

ListItem item_of_process(Id upid, int64_t start, int64_t end) {
  return (ListItem){start, end, NO_ID, NO_ID, upid, NO_ID, NO_ID, NO_ID, .handover = INT64_MAX};
}

static void put_label(Filler *filler, Map *labels, Id id, Name (*make)(Store *, Id)) {
  uint64_t *label = map_slot(labels, id, NO_STRING);
  if (!*label) *label = store_intern_string(filler->store, make(filler->store, id).text);
  row_string(&filler->row, (StringId)*label);
}

static void put_id(Filler *filler, Id id) { row_int(&filler->row, id == NO_ID ? NO_INT : id); }

void put_slice(Filler *filler, Id slice) { put_id(filler, slice_public_id(filler->store, slice)); }

void put_process(Filler *filler, Id upid) {
  row_int(&filler->row, upid == NO_ID ? NO_INT : process_pid(filler->store, upid));
  row_string(&filler->row, upid == NO_ID ? NO_STRING : process_name(filler->store, upid));
  put_label(filler, &filler->process_labels, upid, process_label);
  put_id(filler, upid);
}

void put_thread(Filler *filler, Id utid) {
  row_int(&filler->row, utid == NO_ID ? NO_INT : thread_tid(filler->store, utid));
  row_string(&filler->row, utid == NO_ID ? NO_STRING : thread_name(filler->store, utid));
  put_label(filler, &filler->thread_labels, utid, thread_brief_label);
  put_id(filler, utid);
  put_process(filler, process_of_thread(filler->store, utid));
}

ListItem item_of_slice(const Store *store, Id slice) {
  Id utid = thread_of_slice(store, slice);
  return (ListItem){.start = slice_ts(store, slice),
                    .end = end_of_slice(store, slice),
                    .slice = slice,
                    .work = slice,
                    .upid = process_of_thread(store, utid),
                    .peer_upid = NO_ID,
                    .first = utid,
                    .second = utid,
                    .handover = INT64_MAX,
                    .is_notable = utid != NO_ID && thread_is_main_thread(store, utid) == 1};
}

void add_duration(Buffer *out, const Store *store, int64_t ts, int64_t dur) {
  int64_t length = subtract_clamped(store_span_end(store, ts, dur), ts);
  buffer_format(out, "%s%s", format_duration(length).text, dur < 0 ? " (unfinished)" : "");
}

// Several share a line, so each is kept short.
static void add_slice_name(Buffer *out, const Store *store, Id slice) {
  Text name = slice_name_text(store, slice), rest = name;
  Contention wait;
  if (contention_parse(name, &wait)) {
    buffer_add_string(out, "wait for a lock");
    return;
  }
  for (size_t i = 0; i < LONGEST_NAME && rest.length && rest.data[0] != '\n'; i++)
    text_next_character(&rest);
  buffer_append(out, name.data, name.length - rest.length);
  if (rest.length) buffer_add_string(out, "...");
}

void add_slice(Buffer *out, const Store *store, Id slice) {
  add_slice_name(out, store, slice);
  buffer_add_byte(out, ' ');
  add_duration(out, store, slice_ts(store, slice), slice_dur(store, slice));
}

void add_context(Buffer *out, const Store *store, const char *lead, Id slice) {
  if (slice == NO_ID) return;
  for (size_t i = 0; slice != NO_ID && i < SHOWN_ANCESTORS; i++) {
    buffer_add_string(out, i ? " < " : lead);
    add_slice_name(out, store, slice);
    slice = slice_parent_id(store, slice);
  }
  buffer_add_byte(out, '\n');
}

size_t longest_slices(const Store *store, Rows slices, Id *longest, size_t wanted) {
  size_t count = 0;
  for (size_t i = 0; i < slices.count; i++) {
    int64_t length = slice_length(store, slices.rows[i]);
    size_t at = count;
    for (; at && length > slice_length(store, longest[at - 1]); at--) {
      if (at < wanted) longest[at] = longest[at - 1];
    }
    if (at < wanted) longest[at] = slices.rows[i];
    count = MIN(count + 1, wanted);
  }
  return count;
}

Id unwrap_slice(Store *store, Id slice) {
  const Groups *by_parent = slices_by_parent(store);
  for (Id child; longest_slices(store, groups_get(by_parent, slice), &child, 1); slice = child) {
    bool is_wrapper = slice_length(store, child) >= slice_length(store, slice) / 10 * 9;
    if (!is_wrapper || !groups_get(by_parent, child).count) break;
  }
  return slice;
}

void add_breakdown(Buffer *out, Store *store, Id slice) {
  Id children[SHOWN_CHILDREN];
  Rows all = groups_get(slices_by_parent(store), unwrap_slice(store, slice));
  size_t count = longest_slices(store, all, children, SHOWN_CHILDREN);
  add_slice(out, store, slice);
  for (size_t i = 0; i < count; i++) {
    buffer_add_string(out, i ? ", " : ": ");
    add_slice(out, store, children[i]);
  }
  buffer_add_byte(out, '\n');
}

Id thread_slice_at(Store *store, Id utid, int64_t ts) {
  Rows tracks = groups_get(tracks_by_thread(store), utid);
  for (size_t i = 0; i < tracks.count; i++) {
    Rows slices = groups_get(slices_by_track(store), tracks.rows[i]);
    size_t started = rows_up_to(slices, &store->tables[TABLE_slice], COLUMN_slice_ts, ts);
    Id slice = started ? slices.rows[started - 1] : NO_ID;
    while (slice != NO_ID && end_of_slice(store, slice) < ts) slice = slice_parent_id(store, slice);
    if (slice != NO_ID) return slice;
  }
  return NO_ID;
}
