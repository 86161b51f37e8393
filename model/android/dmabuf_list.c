#include <inttypes.h>

#include "model/android/android_lists.h"
#include "model/android/dmabuf_total.h"
#include "model/lists/cells.h"
#include "model/names.h"
#include "model/recording.h"
#include "model/slice_words.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/binder_served.h"
#include "sql/analysis/dmabuf.h"
#include "sql/analysis/slice_search.h"
#include "sql/base/units.h"

enum { MOST_CALLERS = 8 };

static const ListColumn buffer_columns[] = {
    {"ts", LIST_TIME, FOR_ALL},
    {"size", LIST_BYTES, FOR_ALL},
    {"inode", LIST_NUMBER, FOR_ALL | IF_RECORDED},
    THREAD_COLUMNS("", "requested_by"),
    {"attribution", LIST_TEXT, FOR_ALL},
    {"heap", LIST_TEXT, FOR_SCRIPTS},
    {"call_id", LIST_NUMBER, FOR_SCRIPTS},
    {"freed_ts", LIST_TIME, FOR_ALL | DROP_RANK},
    {"freed_by_tid", LIST_NUMBER, FOR_SCRIPTS},
    {"lifetime", LIST_DURATION, FOR_SCRIPTS},
    {"freed_by_pid", LIST_NUMBER, FOR_SCRIPTS},
    {"freed_by_process", LIST_TEXT, FOR_SCRIPTS},
    {"slice", LIST_TEXT, FOR_ALL | IF_RECORDED | 3 * DROP_RANK},
    {"origin_tid", LIST_NUMBER, FOR_SCRIPTS},
    {"origin_pid", LIST_NUMBER, FOR_SCRIPTS},
    {"origin_process", LIST_TEXT, FOR_SCRIPTS},
};

// An event's row is the start of its buffer's, with the kernel's total in place of the rest.
static const ListColumn event_columns[] = {
    {"ts", LIST_TIME, FOR_ALL},
    {"change", LIST_BYTES, FOR_ALL | IS_CHANGE},
    {"inode", LIST_NUMBER, FOR_ALL | IF_RECORDED},
    THREAD_COLUMNS("", "requested_by"),
    {"attribution", LIST_TEXT, FOR_ALL},
    {"heap", LIST_TEXT, FOR_SCRIPTS},
    {"call_id", LIST_NUMBER, FOR_SCRIPTS},
    {"total", LIST_BYTES, FOR_ALL},
};

static const ListGrouping groupings[] = {
    {"process", "upid", .shown = {"pid", "process", "requested_by_process"},
     .match = {.process = true}},
    {"size", "size", .shown = {"size"}, .match = {.column = "size"}},
    {"thread", "utid", .shown = {"tid", "thread", "pid", "requested_by"},
     .match = {true, "thread"}},
    {"attribution", "attribution", .shown = {"attribution"}, .match = {.column = "attribution"}},
};

#define BUFFER_KIND(singular, plural)                                                              \
  {                                                                                                \
    singular, plural, buffer_columns, COUNT_OF(buffer_columns), groupings, COUNT_OF(groupings),    \
        .key = "inode", .is_held = true, .weight = "size", .order = "ts", .notable = "never_freed" \
  }

static const ListKind buffer_kind = BUFFER_KIND("buffer", "buffers");
static const ListKind unpaired_kind = BUFFER_KIND("allocation or free", "allocations and frees");
static const ListKind event_kind = {
    "event",        "events",           event_columns, COUNT_OF(event_columns),
    .key = "inode", .weight = "change", .order = "ts", .notable = "never_freed"};

static ListItem put_buffer(Filler *filler, const Dmabuf *buffer, int64_t ts, int64_t size) {
  RowWriter *row = &filler->row;
  row_int(row, ts);
  row_int(row, size);
  row_int(row, buffer->inode);
  put_thread(filler, buffer->owner);
  uint64_t *name = map_slot(&filler->names, buffer->attribution, NO_STRING);
  if (!*name) *name = store_intern_string(filler->store, attribution_name(buffer->attribution));
  row_string(row, (StringId)*name);
  row_string(row, buffer->heap);
  put_slice(filler, buffer->call);
  return (ListItem){buffer->start,
                    buffer->end,
                    buffer->call,
                    buffer->call,
                    process_of_thread(filler->store, buffer->owner),
                    NO_ID,
                    buffer->owner,
                    NO_ID,
                    INT64_MAX,
                    .is_notable = buffer->end == INT64_MAX,
                    .is_step = buffer->inode == NO_INT};
}

// The slice that the owner was in when it asked, or NO_ID.
static Id requesting_slice(Store *store, const Dmabuf *buffer) {
  if (buffer->call != NO_ID) return slice_parent_id(store, buffer->call);
  return buffer->owner == NO_ID ? NO_ID : thread_slice_at(store, buffer->owner, buffer->start);
}

// The calls that led to a slice, nearest first: its thread may have been serving one, as
// SurfaceFlinger does for an app, and that one's caller too. Gives how many.
static size_t find_callers(Store *store, Id slice, Id calls[MOST_CALLERS]) {
  size_t count = 0;
  while (count < MOST_CALLERS && slice != NO_ID) {
    Id call = binder_calls_served(store)[slice];
    if (call == NO_ID) break;
    calls[count++] = call;
    slice = slice_parent_id(store, call);
  }
  return count;
}

static void put_pid_and_name(Filler *filler, const ThreadFacts *thread) {
  row_int(&filler->row, thread->pid);
  row_string(&filler->row, thread->process);
}

static ListItem fill_buffer(Filler *filler, Id index) {
  Store *store = filler->store;
  const Dmabuf *buffer = &dmabufs(filler->store)->buffers.items[index];
  ListItem item = put_buffer(filler, buffer, buffer->ts, buffer->size);
  Id slice = requesting_slice(store, buffer), calls[MOST_CALLERS];
  size_t callers = find_callers(store, slice, calls);
  if (item.work == NO_ID) item.work = slice;
  ThreadFacts freer = thread_facts(store, buffer->freer);
  ThreadFacts origin =
      thread_facts(store, callers ? thread_of_slice(store, calls[callers - 1]) : NO_ID);
  row_int(&filler->row, buffer->freed_ts);
  row_int(&filler->row, freer.tid);
  row_int(&filler->row, MAX(0, subtract_clamped(MIN(buffer->end, store->end_ts),
                                                MAX(buffer->start, store->start_ts))));
  put_pid_and_name(filler, &freer);
  row_string(&filler->row, slice == NO_ID ? NO_STRING : slice_name(store, slice));
  row_int(&filler->row, origin.tid);
  put_pid_and_name(filler, &origin);
  return item;
}

static ListItem fill_event(Filler *filler, Id index) {
  const Dmabufs *all = dmabufs(filler->store);
  const DmabufEvent *event = &all->events.items[index];
  ListItem item = put_buffer(filler, &all->buffers.items[event->buffer], event->ts, event->change);
  row_int(&filler->row, event->total);
  item.start = item.end = event->ts;
  return item;
}

static void describe_life(Store *store, const Dmabuf *buffer, Buffer *out) {
  buffer_format(out, "%s of %s", format_size(imaxabs(buffer->size)).text,
                store_string(store, buffer->heap));
  if (buffer->inode == NO_INT) {
    buffer_format(out, " %s; this kernel gives buffers no id to pair events by\n",
                  buffer->size > 0 ? "allocated" : "freed");
    return;
  }
  if (buffer->freed_ts == NO_INT) {
    buffer_add_string(out, buffer->end == INT64_MAX
                               ? ", never freed\n"
                               : ", whose release was lost: its inode was used again\n");
    return;
  }
  buffer_format(out, ", freed at %s", list_time_label(store, buffer->freed_ts).text);
  if (buffer->ts != NO_INT) {
    buffer_format(out, " after %s",
                  format_duration(subtract_clamped(buffer->freed_ts, buffer->ts)).text);
  }
  buffer_format(out, " by %s\n", thread_brief_label(store, buffer->freer).text);
}

static void describe_callers(Store *store, Id slice, Buffer *out) {
  Id calls[MOST_CALLERS];
  size_t count = find_callers(store, slice, calls);
  for (size_t i = 0; i < count; i++) {
    buffer_format(out, "%s%s", i ? " < " : "Serving a binder call from ",
                  thread_brief_label(store, thread_of_slice(store, calls[i])).text);
  }
  if (count) buffer_add_byte(out, '\n');
}

static void describe_owner(Store *store, const Dmabuf *buffer, Buffer *out) {
  if (buffer->attribution == ATTRIBUTION_UNKNOWN) {
    buffer_add_string(out, buffer->start == INT64_MIN
                               ? "Allocated before the trace began, so its owner is not known.\n"
                               : "Its allocation was lost, so its owner is not known.\n");
    return;
  }
  buffer_format(out, "%s of %s", thread_label(store, buffer->owner).text,
                process_label(store, process_of_thread(store, buffer->owner)).text);
  if (buffer->attribution == ATTRIBUTION_GRALLOC) {
    Id gralloc = thread_of_slice(store, binder_reply_of(store, buffer->call));
    buffer_format(out, "\nAsked %s by a binder call",
                  process_label(store, process_of_thread(store, gralloc)).text);
  } else if (buffer->attribution == ATTRIBUTION_NO_BINDER) {
    buffer_add_string(
        out, "\nThis is gralloc. To see who asked it, record the atrace category binder_driver.");
  } else if (buffer->attribution == ATTRIBUTION_NO_CALL) {
    buffer_add_string(out, "\nThis is gralloc, but the trace shows no call that it was serving.");
  } else if (buffer->attribution == ATTRIBUTION_NO_NAME) {
    buffer_add_string(out, "\nThis may be gralloc. To tell, record the processes' names.");
  }
  buffer_add_byte(out, '\n');
  Id slice = requesting_slice(store, buffer);
  add_context(out, store, "In ", slice);
  describe_callers(store, slice, out);
}

static void describe_buffer(Store *store, Id row, Buffer *out) {
  const Dmabuf *buffer = &dmabufs(store)->buffers.items[row];
  describe_life(store, buffer, out);
  describe_owner(store, buffer, out);
}

static void describe_event(Store *store, Id row, Buffer *out) {
  describe_buffer(store, dmabufs(store)->events.items[row].buffer, out);
}

static void *build_buffers(Store *store) {
  const Dmabufs *all = dmabufs(store);
  return fill_listing(store, all->has_unpaired ? &unpaired_kind : &buffer_kind, all->buffers.count,
                      fill_buffer);
}

static void *build_events(Store *store) {
  return fill_listing(store, &event_kind, dmabufs(store)->events.count, fill_event);
}

static void prepare(Store *store) {
  dmabuf_totals(store);
  binder_calls_served(store);
}

KEPT_LISTING(get_buffers, build_buffers)
KEPT_LISTING(get_events, build_events)

#define NEEDS "No buffer was allocated or freed, or the kernel's DMA-BUF and ION events were off."

const ListSource dmabuf_list = {
    &buffer_kind, get_buffers, describe_buffer, NEEDS, .config = DMABUF_CONFIG, .prepare = prepare};
const ListSource dmabuf_event_list = {
    &event_kind, get_events, describe_event, NEEDS, .config = DMABUF_CONFIG, .prepare = prepare};
