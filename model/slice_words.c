#include "model/slice_words.h"

#include "sql/analysis/contention.h"
#include "sql/analysis/slice_times.h"
#include "sql/base/units.h"

enum { SHOWN_CHILDREN = 3, SHOWN_ANCESTORS = 3, LONGEST_NAME = 36 };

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

static void add_slice(Buffer *out, const Store *store, Id slice) {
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
