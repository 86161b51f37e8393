// The names that --in and --select give to groups and rows.
#include "model/lists/listing.h"

static void add_raw_cell(const Listing *listing, const char *column, Id row, Buffer *out) {
  Value value = listing_value(listing, list_column(listing->kind, column), row);
  if (value.type == VALUE_INT) buffer_add_int(out, value.integer);
  if (value.type == VALUE_TEXT) buffer_add(out, value.text);
}

void listing_add_group_name(const Listing *listing, const ListGrouping *grouping, Id row,
                            Buffer *out) {
  bool internal =
      !(listing->kind->columns[list_column(listing->kind, grouping->key)].audience & FOR_ALL);
  add_raw_cell(listing, internal ? grouping->shown[0] : grouping->key, row, out);
  if (!grouping->qualifier) return;
  buffer_add_byte(out, ' ');
  add_raw_cell(listing, grouping->qualifier, row, out);
}

bool listing_find_group(const Listing *listing, const ListGrouping *grouping, const char *name,
                        Id *row, Error *error) {
  Buffer candidate = {0};
  for (*row = 0; *row < listing->items.count; ++*row) {
    buffer_truncate(&candidate, 0);
    listing_add_group_name(listing, grouping, *row, &candidate);
    if (strcmp(buffer_string(&candidate), name) == 0) break;
  }
  buffer_free(&candidate);
  return *row < listing->items.count ||
         FAIL(error, "--by %s has no group '%s'", grouping->name, name);
}

void listing_add_key(const Listing *listing, Id row, Buffer *out) {
  size_t column = list_column(listing->kind, listing->kind->key), nth = 1;
  uint64_t cell = table_cell(&listing->cells, column, row);
  for (Id earlier = 0; earlier < row; earlier++) {
    nth += table_cell(&listing->cells, column, earlier) == cell;
  }
  add_raw_cell(listing, listing->kind->key, row, out);
  if (!cell) buffer_add_string(out, "none");
  if (nth > 1) buffer_format(out, ":%zu", nth);
}

static Id find_nth(const Listing *listing, Text name, int64_t nth) {
  size_t column = list_column(listing->kind, listing->kind->key);
  uint64_t cell = 0;
  int64_t number;
  if (listing->kind->columns[column].unit == LIST_TEXT) {
    cell = string_to_cell(strings_find(&listing->store->strings, name));
  } else if (text_to_int(name, &number)) {
    cell = int_to_cell(number);
  }
  if (!cell && !text_equal(name, TEXT("none"))) return NO_ID;
  for (Id row = 0; row < listing->cells.rows; row++) {
    if (table_cell(&listing->cells, column, row) == cell && --nth == 0) return row;
  }
  return NO_ID;
}

Id listing_find_key(const Listing *listing, const char *key) {
  Id row = find_nth(listing, text_of(key), 1);
  const char *colon = strrchr(key, ':');
  int64_t nth;
  if (row != NO_ID || !colon || !text_to_int(text_of(colon + 1), &nth) || nth < 1) return row;
  return find_nth(listing, (Text){key, (size_t)(colon - key)}, nth);
}
