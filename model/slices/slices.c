#include "model/slices/slices.h"

#include <fnmatch.h>
#include <stdio.h>

static bool glob_matches(const char *glob, const char *name) {
  return name && (strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0);
}

bool slice_query_set_thread(SliceQuery *query, const Store *store, const char *wanted,
                            Error *error) {
  int64_t tid;
  bool is_tid = text_to_int(text_of(wanted), &tid), found = false;
  free(query->threads);
  query->threads = NEW_ARRAY(bool, thread_rows(store));
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    query->threads[utid] =
        is_tid ? thread_tid(store, utid) == tid
               : glob_matches(wanted, store_string(store, thread_name(store, utid)));
    found |= query->threads[utid];
  }
  return found || FAIL(error, "no thread matches '%s'; give a tid, a name or a glob", wanted);
}

Id slice_query_only_thread(const SliceQuery *query, const Store *store) {
  Id only = NO_ID;
  for (Id utid = 0; query->threads && utid < thread_rows(store); utid++) {
    if (!query->threads[utid]) continue;
    if (only != NO_ID) return NO_ID;
    only = utid;
  }
  return only;
}

SliceQuery slice_query_copy(const SliceQuery *query, const Store *store) {
  SliceQuery copy = *query;
  copy.scope = scope_copy(&query->scope, store);
  copy.glob = query->glob ? xstrdup(query->glob) : NULL;
  copy.search = query->search ? xstrdup(query->search) : NULL;
  if (query->threads) {
    copy.threads = NEW_ARRAY(bool, thread_rows(store));
    memcpy(copy.threads, query->threads, thread_rows(store) * sizeof *copy.threads);
  }
  return copy;
}

void slice_query_free(SliceQuery *query) {
  scope_free(&query->scope);
  free(query->threads);
  free(query->glob);
  free(query->search);
  *query = ALL_SLICES;
}

enum { NAME_UNTRIED, NAME_MATCHES, NAME_DIFFERS };
// What a slice passes on to its children: whether they may be taken, or lie in one that was.
enum { PLACE_OUTSIDE, PLACE_WITHIN, PLACE_COVERED };

NameFilter name_filter_new(Store *store, const char *glob, Pattern *pattern) {
  return (NameFilter){store, glob, pattern, NEW_ARRAY(uint8_t, strings_count(&store->strings))};
}

bool name_filter_accepts(NameFilter *filter, StringId name) {
  if (filter->verdicts[name] == NAME_UNTRIED) {
    const char *text = store_string_or(filter->store, name, "");
    bool matches = (!filter->glob || glob_matches(filter->glob, text)) &&
                   (!filter->pattern || pattern_matches(filter->pattern, text_of(text)));
    filter->verdicts[name] = matches ? NAME_MATCHES : NAME_DIFFERS;
  }
  return filter->verdicts[name] == NAME_MATCHES;
}

void name_filter_free(NameFilter *filter) { free(filter->verdicts); }

typedef struct {
  const Store *store;
  const SliceQuery *query;
  NameFilter names;
  bool *tracks;
} Matcher;

static Id process_of_track(const Store *store, Id track) {
  Id utid = track_utid(store, track);
  return utid == NO_ID ? track_upid(store, track) : thread_upid(store, utid);
}

Id process_of_slice(const Store *store, Id slice) {
  return process_of_track(store, slice_track_id(store, slice));
}

Name slice_place_label(Store *store, Id slice) {
  Id track = slice_track_id(store, slice), upid = track_upid(store, track);
  if (track_utid(store, track) != NO_ID) return thread_brief_label(store, track_utid(store, track));
  Name label;
  if (upid == NO_ID) {
    snprintf(label.text, sizeof label.text, "%s",
             store_string_or(store, track_name(store, track), "(async)"));
  } else {
    const char *process = process_short_name(store, upid);
    snprintf(label.text, sizeof label.text, "%.100s (async)",
             process ? process : process_label(store, upid).text);
  }
  return label;
}

static bool track_matches(const Store *store, const SliceQuery *query, Id track) {
  Id utid = track_utid(store, track);
  if (utid == NO_ID ? query->threads || query->threads_only
                    : query->threads && !query->threads[utid]) {
    return false;
  }
  return scope_has_process(&query->scope, process_of_track(store, track));
}

static bool slice_matches(Matcher *matcher, Id slice) {
  const Store *store = matcher->store;
  const SliceQuery *query = matcher->query;
  if (!matcher->tracks[slice_track_id(store, slice)]) return false;
  if (query->finished_only && slice_dur(store, slice) < 0) return false;
  if (scope_narrows_time(&query->scope) &&
      !scope_overlaps(&query->scope, slice_ts(store, slice), end_of_slice(store, slice))) {
    return false;
  }
  return !(query->glob || query->search) ||
         name_filter_accepts(&matcher->names, slice_name(store, slice));
}

IdVec slices_matching(Store *store, const SliceQuery *query, Progress *progress) {
  Pattern *pattern = query->search ? pattern_for_search(query->search) : NULL;
  Matcher matcher = {store, query, name_filter_new(store, query->glob, pattern),
                     NEW_ARRAY(bool, track_rows(store))};
  for (Id track = 0; track < track_rows(store); track++) {
    matcher.tracks[track] = track_matches(store, query, track);
  }
  uint8_t *places = NEW_ARRAY(uint8_t, slice_rows(store));
  bool nests = query->outermost || query->within != NO_ID;
  uint8_t top = query->within == NO_ID ? PLACE_WITHIN : PLACE_OUTSIDE;
  IdVec slices = {0};
  for (Id slice = 0; slice < slice_rows(store) && !progress_cancelled(progress); slice++) {
    Id parent = nests ? slice_parent_id(store, slice) : NO_ID;
    places[slice] = slice == query->within ? PLACE_WITHIN : parent == NO_ID ? top : places[parent];
    if (places[slice] != PLACE_WITHIN || !slice_matches(&matcher, slice)) continue;
    if (query->outermost) places[slice] = PLACE_COVERED;
    vec_push(&slices, slice);
  }
  free(places);
  name_filter_free(&matcher.names);
  free(matcher.tracks);
  if (pattern) pattern_free(pattern);
  return slices;
}
