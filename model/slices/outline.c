#include "model/slices/outline.h"

// A slice may be both listed and inside another that is, and unfolds in each place apart.
enum { AS_LISTED = 1, AS_CHILD = 2, BY_SEARCH_SHIFT = 2 };
enum { DEEPEST = UINT16_MAX, SLIGHT_PART = 10 };

SliceList *slice_list_new(Store *store, const SliceQuery *query, bool grouped, Progress *progress) {
  SliceList *list = NEW(SliceList);
  *list = (SliceList){.store = store, .query = slice_query_copy(query, store), .grouped = grouped};
  list->slices = slices_matching(store, query, progress);
  list->slice_count = list->slices.count;
  if (grouped) {
    list->groups = slices_group(store, query, &list->slices, progress);
    vec_free(&list->slices);
  } else {
    slices_sort(store, query, &list->slices, progress);
  }
  return list;
}

void slice_list_free(SliceList *list) {
  if (!list) return;
  slice_query_free(&list->query);
  slice_groups_free(&list->groups);
  vec_free(&list->slices);
  free(list);
}

Folds folds_new(Store *store) {
  size_t count = (size_t)slice_rows(store) + strings_count(&store->strings);
  return (Folds){NEW_ARRAY(uint8_t, count), count};
}

Folds folds_copy(const Folds *folds) {
  return (Folds){memcpy(xmalloc(folds->count), folds->marks, folds->count), folds->count};
}

void folds_free(Folds *folds) { free(folds->marks); }

static StringId name_of(const SliceList *list, OutlineRow row) {
  return row.is_group ? list->groups.groups.items[row.id].name : slice_name(list->store, row.id);
}

static uint8_t *marks_of(const Outline *outline, OutlineRow row) {
  size_t first_name = slice_rows(outline->list->store);
  return &outline->folds->marks[row.is_group ? first_name + name_of(outline->list, row) : row.id];
}

static uint8_t mark_for(const SliceList *list, OutlineRow row) {
  return row.depth > list->grouped ? AS_CHILD : AS_LISTED;
}

static uint8_t both_marks_for(const SliceList *list, OutlineRow row) {
  return (uint8_t)(mark_for(list, row) | mark_for(list, row) << BY_SEARCH_SHIFT);
}

Rows outline_slices(const SliceList *list, const OutlineRow *row) {
  return row->is_group ? list->groups.groups.items[row->id].members : (Rows){&row->id, 1};
}

static Rows rows_under(const SliceList *list, OutlineRow row) {
  if (row.is_group) return list->groups.groups.items[row.id].members;
  return groups_get(slices_by_parent(list->store), row.depth < DEEPEST ? row.id : NO_ID);
}

bool outline_has_children(const SliceList *list, OutlineRow row) {
  return rows_under(list, row).count > 0;
}

static OutlineRow child_row(OutlineRow parent, Id slice) {
  return (OutlineRow){.id = slice, .depth = (uint16_t)(parent.depth + 1)};
}

static IdVec sorted_children(const Outline *outline, OutlineRow row, const SliceQuery *order) {
  Rows under = rows_under(outline->list, row);
  IdVec children = {0};
  vec_resize(&children, under.count);
  memcpy(children.items, under.rows, under.count * sizeof *under.rows);
  if (under.count > 1) slices_sort(outline->list->store, order, &children, outline->progress);
  return children;
}

// Adds `row` and what shows under it. `pending` is room for the rows yet to add.
static void add_tree(const Outline *outline, OutlineRow row, OutlineRows *pending,
                     OutlineRows *rows) {
  for (;; row = vec_pop(pending)) {
    row.is_unfolded = (*marks_of(outline, row) & both_marks_for(outline->list, row)) &&
                      outline_has_children(outline->list, row);
    vec_push(rows, row);
    if (row.is_unfolded && !progress_cancelled(outline->progress)) {
      IdVec children = sorted_children(outline, row, &outline->list->query);
      while (children.count) vec_push(pending, child_row(row, vec_pop(&children)));
      vec_free(&children);
    }
    if (!pending->count) return;
  }
}

OutlineRows outline_rows(const Outline *outline) {
  const SliceList *list = outline->list;
  size_t count = list->grouped ? list->groups.groups.count : list->slices.count;
  OutlineRows rows = {0}, pending = {0};
  vec_reserve(&rows, count);
  for (Id i = 0; i < count; i++) {
    OutlineRow row = {.id = list->grouped ? i : list->slices.items[i], .is_group = list->grouped};
    add_tree(outline, row, &pending, &rows);
  }
  vec_free(&pending);
  return rows;
}

size_t outline_find(const OutlineRows *rows, OutlineRow row) {
  size_t elsewhere = SIZE_MAX;
  for (size_t i = 0; i < rows->count; i++) {
    const OutlineRow *other = &rows->items[i];
    if (other->id != row.id || other->is_group != row.is_group) continue;
    if (other->depth == row.depth) return i;
    elsewhere = MIN(elsewhere, i);
  }
  return elsewhere;
}

size_t outline_parent(const OutlineRows *rows, size_t place) {
  size_t depth = rows->items[place].depth;
  while (depth && rows->items[place].depth >= depth) place--;
  return place;
}

void outline_set_unfolded(const Outline *outline, OutlineRow row, bool unfolded) {
  uint8_t *marks = marks_of(outline, row);
  *marks &= (uint8_t)~both_marks_for(outline->list, row);
  if (unfolded) *marks |= mark_for(outline->list, row);
}

void outline_set_all_unfolded(const Outline *outline, OutlineRow row, bool unfolded) {
  OutlineRows pending = {0};
  vec_push(&pending, row);
  while (pending.count) {
    OutlineRow next = vec_pop(&pending);
    bool is_member = row.is_group && !next.is_group;
    outline_set_unfolded(outline, next, unfolded && !is_member);
    Rows under = is_member ? (Rows){0} : rows_under(outline->list, next);
    for (size_t i = 0; i < under.count; i++) vec_push(&pending, child_row(next, under.rows[i]));
  }
  vec_free(&pending);
}

static int64_t weight_of(Store *store, int key, Id slice) {
  if (key >= STATE_COUNT) return slice_length(store, slice);
  StateTimes times = thread_times(thread_states(store), thread_of_slice(store, slice),
                                  slice_ts(store, slice), end_of_slice(store, slice));
  return state_sort_time(&times, (StateKind)key);
}

OutlineRow outline_unfold_heaviest(const Outline *outline, OutlineRow row) {
  Store *store = outline->list->store;
  SliceQuery order = ALL_SLICES;
  if (outline->list->query.key < STATE_COUNT) order.key = outline->list->query.key;
  while (outline_has_children(outline->list, row)) {
    outline_set_unfolded(outline, row, true);
    IdVec children = sorted_children(outline, row, &order);
    Id heaviest = children.items[0];
    vec_free(&children);
    int64_t least = row.is_group ? 0 : weight_of(store, order.key, row.id) / SLIGHT_PART;
    if (weight_of(store, order.key, heaviest) < least) break;
    row = child_row(row, heaviest);
  }
  return row;
}

OutlineRow outline_reveal(const Outline *outline, Id slice) {
  const Store *store = outline->list->store;
  for (Id at = slice; at != NO_ID; at = slice_parent_id(store, at)) {
    outline->folds->marks[at] |= AS_LISTED | AS_CHILD;
  }
  return (OutlineRow){.id = slice, .depth = (uint16_t)slice_depth(store, slice)};
}

enum { MATCHES = 1, HOLDS_MATCH = 2 };

// For each slice, whether it matches and whether one inside it does.
static uint8_t *find_matches(Store *store, Pattern *pattern, Progress *progress) {
  uint8_t *slices = NEW_ARRAY(uint8_t, slice_rows(store));
  NameFilter filter = name_filter_new(store, NULL, pattern);
  for (Id slice = slice_rows(store); slice-- && !progress_cancelled(progress);) {
    if (name_filter_accepts(&filter, slice_name(store, slice))) slices[slice] |= MATCHES;
    Id parent = slices[slice] ? slice_parent_id(store, slice) : NO_ID;
    if (parent != NO_ID) slices[parent] |= HOLDS_MATCH;
  }
  name_filter_free(&filter);
  return slices;
}

// A group is found by its name alone: what its members hold has groups of its own.
static unsigned match_of(const SliceList *list, const uint8_t *matches, OutlineRow row) {
  if (row.is_group) return matches[rows_under(list, row).rows[0]] & MATCHES;
  return row.is_unfolded || row.depth == DEEPEST ? matches[row.id] & MATCHES : matches[row.id];
}

// The first or last match hidden under `row`. Adds the rows that must unfold to `path`.
static OutlineRow hidden_match(const Outline *outline, const uint8_t *matches, OutlineRow row,
                               bool backward, OutlineRows *path) {
  do {
    vec_push(path, row);
    IdVec children = sorted_children(outline, row, &outline->list->query);
    for (size_t i = 0; i < children.count; i++) {
      Id child = children.items[backward ? children.count - 1 - i : i];
      if (!matches[child]) continue;
      row = child_row(row, child);
      break;
    }
    vec_free(&children);
  } while (!progress_cancelled(outline->progress) &&
           match_of(outline->list, matches, row) & HOLDS_MATCH &&
           (backward || !(matches[row.id] & MATCHES)));
  return row;
}

static void unfold_for_search(const Outline *outline, const OutlineRows *path) {
  for (size_t i = 0; i < outline->folds->count; i++) {
    outline->folds->marks[i] &= AS_LISTED | AS_CHILD;
  }
  VEC_EACH (row, path) {
    *marks_of(outline, *row) |= (uint8_t)(mark_for(outline->list, *row) << BY_SEARCH_SHIFT);
  }
}

// Each row has two stops, in order: itself, and what it hides. SIZE_MAX if neither of any matches.
static size_t next_stop(const SliceList *list, const uint8_t *matches, const OutlineRows *rows,
                        size_t place, int direction) {
  size_t stops = rows->count * 2;
  for (size_t step = direction != 0; step <= stops; step++) {
    size_t stop = (place * 2 + (direction < 0 ? stops - step : step)) % stops;
    unsigned wanted = stop % 2 ? HOLDS_MATCH : MATCHES;
    if (match_of(list, matches, rows->items[stop / 2]) & wanted) return stop;
  }
  return SIZE_MAX;
}

bool outline_search(const Outline *outline, const OutlineRows *rows, size_t place, int direction,
                    Pattern *pattern, OutlineRow *found) {
  if (!rows->count) return false;
  uint8_t *matches = find_matches(outline->list->store, pattern, outline->progress);
  size_t stop = next_stop(outline->list, matches, rows, place, direction);
  if (stop != SIZE_MAX) {
    OutlineRows path = {0};
    for (size_t at = stop / 2; rows->items[at].depth;) {
      at = outline_parent(rows, at);
      vec_push(&path, rows->items[at]);
    }
    *found = rows->items[stop / 2];
    if (stop % 2) *found = hidden_match(outline, matches, *found, direction < 0, &path);
    unfold_for_search(outline, &path);
    vec_free(&path);
  }
  free(matches);
  return stop != SIZE_MAX;
}
