#include "model/lists/cells.h"

#include "model/names.h"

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
