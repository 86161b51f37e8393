#include "sql/analysis/dmabuf.h"

#include "sql/analysis/binder.h"
#include "sql/analysis/counter_values.h"
#include "sql/analysis/slice_search.h"

// One kernel allocator. The importer gives it a counter of its total, `mem.NAME`, and on each
// thread a counter of changes. Each event adds a sample to the first and then to the second.
typedef struct {
  StringId name;
  int64_t reported;  // The total that came with the present event, or NO_INT.
  bool has_events;
  int64_t total;
  Map newest;  // By inode, its latest buffer.
} Heap;

typedef struct {
  Id call;  // NO_ID if nothing shows that it was served as gralloc.
  int64_t start, end;
} Service;

// What a gralloc thread served, and how far the events have got through it.
typedef struct {
  bool is_gralloc, may_be_gralloc;
  VEC(Service) services;
  size_t next;
  IdVec open;
} Server;

typedef struct {
  Store *store;
  Dmabufs *out;
  VEC(Heap) heaps;
  Map heap_by_name, server_by_thread;
  IdVec heap_by_track;  // One more than the heap of a counter of either kind, else 0.
  VEC(Server) servers;
  bool has_binder;
  int64_t owned, older_freed;
  Id closed;  // By the present event.
  StringId inode_key, buffer_id_key;
  int64_t growth;  // Of all heaps' totals so far.
} Ledger;

const char *attribution_name(Attribution attribution) {
  static const char *const names[] = {"direct",         "gralloc",         "no_binder_events",
                                      "no_binder_call", "no_process_name", "unknown"};
  return names[attribution];
}

// A trace with no command lines has only the kernel's name for the main thread, to which Android
// cuts the service's: "allocator@4.0-s", "allocator-servi".
static bool names_gralloc(Text name) {
  return text_contains(name, TEXT("graphics.allocator")) ||
         text_contains(name, TEXT("gralloc.allocator")) ||
         text_contains(name, TEXT("display.allocator")) ||
         text_starts_with(name, TEXT("allocator@")) || text_starts_with(name, TEXT("allocator-"));
}

// Most services are cut to one of these instead, which leaves nothing to tell them by.
static bool may_name_gralloc(Text name) {
  enum { KERNEL_NAME_LENGTH = 15 };
  return !name.length || text_equal(name, TEXT("android.hardwar")) ||
         (name.length == KERNEL_NAME_LENGTH && text_starts_with(name, TEXT("vendor.")));
}

// Empty if the trace has none.
static Text name_of_process(Store *store, Id upid) {
  if (upid == NO_ID) return TEXT("");
  StringId name = process_name(store, upid);
  Rows threads = groups_get(threads_by_process(store), upid);
  for (size_t i = 0; !name && i < threads.count; i++) {
    if (thread_is_main_thread(store, threads.rows[i]) == 1)
      name = thread_name(store, threads.rows[i]);
  }
  return store_text(store, name);
}

// The heap of a counter `mem.dma_heap_change` or `mem.ion_change[.HEAP]`, else NO_STRING.
static StringId heap_of_track(Store *store, Id track) {
  Text name = store_text(store, track_name(store, track)), ion = TEXT("mem.ion_change");
  if (track_is_counter(store, track) != 1 || track_utid(store, track) == NO_ID) return NO_STRING;
  if (text_equal(name, TEXT("mem.dma_heap_change"))) return store_intern(store, TEXT("dma_heap"));
  if (!text_starts_with(name, ion)) return NO_STRING;
  char *heap = xformat("ion%.*s", TEXT_ARGS(text_skip(name, ion.length)));
  StringId id = store_intern_string(store, heap);
  free(heap);
  return id;
}

static void find_heaps(Ledger *ledger) {
  Store *store = ledger->store;
  vec_resize(&ledger->heap_by_track, track_rows(store));
  for (Id track = 0; track < track_rows(store); track++) {
    StringId name = heap_of_track(store, track);
    if (!name) continue;
    uint64_t heap = *map_slot(&ledger->heap_by_name, name, ledger->heaps.count);
    if (heap == ledger->heaps.count) vec_push(&ledger->heaps, (Heap){name, .reported = NO_INT});
    ledger->heap_by_track.items[track] = (Id)heap + 1;
  }
  for (Id track = 0; ledger->heaps.count && track < track_rows(store); track++) {
    Text name = store_text(store, track_name(store, track)), prefix = TEXT("mem.");
    bool is_global = track_utid(store, track) == NO_ID && track_upid(store, track) == NO_ID;
    if (!is_global || track_is_counter(store, track) != 1 || !text_starts_with(name, prefix))
      continue;
    StringId heap_name = strings_find(&store->strings, text_skip(name, prefix.length));
    ledger->heap_by_track.items[track] = map_get_id(&ledger->heap_by_name, heap_name) + 1;
  }
}

static bool names_allocation(Text name) {
  Text interface = {0}, method;
  if (binder_names_method(name)) binder_parse_endpoint(name, &interface, &method);
  return text_equal(interface, TEXT("IAllocator")) ||
         (text_contains(name, TEXT("gralloc")) && text_contains(name, TEXT("allocate")));
}

// Looks at the first few slices in `slices.rows[reply]`. A call that the thread passes on to
// gralloc is not its own work.
static bool allocates_in(const Store *store, Rows slices, size_t reply) {
  enum { MOST_SLICES = 16 };
  Id depth = slice_depth(store, slices.rows[reply]);
  for (size_t i = reply + 1; i < MIN(slices.count, reply + MOST_SLICES); i++) {
    Text name = slice_name_text(store, slices.rows[i]);
    if (slice_depth(store, slices.rows[i]) <= depth) break;
    if (names_allocation(name) && !text_ends_with(name, TEXT("lient"))) return true;
  }
  return false;
}

// Where the trace lacks a process's command line, what it did for a call can still show gralloc.
static void add_services(Store *store, Id track, Server *server) {
  Id upid = process_of_thread(store, track_utid(store, track));
  if (!server->is_gralloc && upid != NO_ID && process_cmdline(store, upid)) return;
  Rows slices = groups_get(slices_by_track(store), track);
  for (size_t i = 0; i < slices.count; i++) {
    Id reply = slices.rows[i];
    Id call = slice_is_named(store, reply, BINDER_REPLY) ? binder_call_of(store, reply) : NO_ID;
    if (thread_of_slice(store, call) == NO_ID) continue;
    bool as_gralloc = server->is_gralloc || allocates_in(store, slices, i);
    if (!as_gralloc && !server->may_be_gralloc) continue;
    vec_push(&server->services, (Service){as_gralloc ? call : NO_ID, slice_ts(store, reply),
                                          end_of_slice(store, reply)});
  }
}

static Server *server_of(Ledger *ledger, Id utid) {
  uint64_t index = *map_slot(&ledger->server_by_thread, utid, ledger->servers.count);
  if (index == ledger->servers.count) {
    Store *store = ledger->store;
    Id upid = process_of_thread(store, utid);
    Text name = name_of_process(store, upid);
    Server server = {
        names_gralloc(upid == NO_ID ? store_text(store, thread_name(store, utid)) : name),
        .may_be_gralloc = may_name_gralloc(name)};
    Rows tracks = groups_get(tracks_by_thread(store), utid);
    for (size_t i = 0; i < tracks.count; i++) add_services(store, tracks.rows[i], &server);
    vec_push(&ledger->servers, server);
  }
  return &ledger->servers.items[index];
}

// The innermost call that the thread was serving at `ts`, which never goes back.
static Id call_served(Server *server, int64_t ts) {
  const Service *services = server->services.items;
  for (; server->next < server->services.count && services[server->next].start <= ts;
       server->next++) {
    vec_push(&server->open, (Id)server->next);
  }
  while (server->open.count && services[vec_last(&server->open)].end < ts) server->open.count--;
  return server->open.count ? services[vec_last(&server->open)].call : NO_ID;
}

static Dmabuf *add_buffer(Ledger *ledger, Heap *heap, int64_t inode, int64_t size) {
  if (inode != NO_INT) map_put(&heap->newest, (uint64_t)inode, ledger->out->buffers.count);
  vec_push(&ledger->out->buffers, (Dmabuf){inode, size, NO_INT, NO_INT, INT64_MIN, INT64_MAX, NO_ID,
                                           NO_ID, NO_ID, NO_ID, heap->name, ATTRIBUTION_UNKNOWN});
  return &vec_last(&ledger->out->buffers);
}

static Dmabuf *newest_with_inode(const Ledger *ledger, const Heap *heap, int64_t inode) {
  Id id = inode == NO_INT ? NO_ID : map_get_id(&heap->newest, (uint64_t)inode);
  return id == NO_ID ? NULL : &ledger->out->buffers.items[id];
}

static void charge(Ledger *ledger, Dmabuf *buffer, int64_t ts, Id utid) {
  Server *server = server_of(ledger, utid);
  buffer->call = call_served(server, ts);
  buffer->owner = buffer->call == NO_ID ? utid : thread_of_slice(ledger->store, buffer->call);
  buffer->attribution = buffer->call != NO_ID ? ATTRIBUTION_GRALLOC
                        : server->open.count  ? ATTRIBUTION_NO_NAME
                        : !server->is_gralloc ? ATTRIBUTION_DIRECT
                        : ledger->has_binder  ? ATTRIBUTION_NO_CALL
                                              : ATTRIBUTION_NO_BINDER;
}

static void close_buffer(Ledger *ledger, Dmabuf *buffer, int64_t ts) {
  buffer->end = ts;
  if (buffer->ts != NO_INT) {
    ledger->owned = subtract_clamped(ledger->owned, buffer->size);
    ledger->closed = (Id)(buffer - ledger->out->buffers.items);
  } else if (buffer->start == INT64_MIN && buffer->inode != NO_INT) {
    ledger->older_freed = add_clamped(ledger->older_freed, buffer->size);
  }
}

static Dmabuf *allocate(Ledger *ledger, Heap *heap, int64_t ts, Id utid, int64_t inode,
                        int64_t size) {
  Dmabuf *previous = newest_with_inode(ledger, heap, inode);
  if (previous && previous->end == INT64_MAX)
    close_buffer(ledger, previous, ts);  // A lost release.
  if (inode != NO_INT) ledger->owned = add_clamped(ledger->owned, size);
  Dmabuf *buffer = add_buffer(ledger, heap, inode, size);
  buffer->ts = buffer->start = ts;
  buffer->allocator = utid;
  charge(ledger, buffer, ts, utid);
  return buffer;
}

static Dmabuf *release(Ledger *ledger, Heap *heap, int64_t ts, Id utid, int64_t inode,
                       int64_t size) {
  Dmabuf *buffer = newest_with_inode(ledger, heap, inode);
  if (!buffer || buffer->end != INT64_MAX) {
    int64_t start = buffer ? buffer->end : INT64_MIN;
    buffer = add_buffer(ledger, heap, inode, inode == NO_INT ? -size : size);
    buffer->start = start;
  }
  if (inode == NO_INT) charge(ledger, buffer, ts, utid);
  close_buffer(ledger, buffer, ts);
  buffer->freed_ts = ts;
  buffer->freer = utid;
  return buffer;
}

static int64_t inode_of(const Ledger *ledger, Id sample) {
  Id args = counter_arg_set_id(ledger->store, sample);
  Arg arg;
  bool found = store_find_arg(ledger->store, args, ledger->inode_key, &arg) ||
               store_find_arg(ledger->store, args, ledger->buffer_id_key, &arg);
  return found ? arg.integer : NO_INT;
}

// Follows the kernel's own total, which stays right when events are lost.
static void count_change(Ledger *ledger, Heap *heap, int64_t change) {
  int64_t total = heap->reported != NO_INT ? heap->reported : add_clamped(heap->total, change);
  heap->reported = NO_INT;
  if (!heap->has_events) {
    heap->has_events = true;
    heap->total = subtract_clamped(total, change);
    ledger->out->first_total = add_clamped(ledger->out->first_total, heap->total);
  }
  ledger->growth = add_clamped(ledger->growth, subtract_clamped(total, heap->total));
  heap->total = total;
}

static void add_event(Ledger *ledger, Heap *heap, Id sample, Id utid) {
  const Store *store = ledger->store;
  int64_t ts = counter_ts(store, sample), change = counter_integer(store, sample);
  int64_t inode = inode_of(ledger, sample);
  ledger->closed = NO_ID;
  Dmabuf *buffer = change > 0 ? allocate(ledger, heap, ts, utid, inode, change)
                              : release(ledger, heap, ts, utid, inode, -change);
  if (inode == NO_INT) {
    buffer->ts = buffer->start = buffer->end = ts;
    ledger->out->has_unpaired = true;
  }
  count_change(ledger, heap, change);
  vec_push(&ledger->out->events,
           (DmabufEvent){ts, change, ledger->growth, ledger->owned, -ledger->older_freed,
                         (Id)(buffer - ledger->out->buffers.items), ledger->closed});
}

// Frames and track events have flows too.
static bool has_binder_calls(Store *store) {
  StringId reply = strings_find(&store->strings, BINDER_REPLY);
  for (Id flow = 0; reply && flow < flow_rows(store); flow++) {
    if (slice_name(store, flow_slice_in(store, flow)) == reply) return true;
  }
  return false;
}

static void add_events(Ledger *ledger) {
  const Store *store = ledger->store;
  ledger->has_binder = has_binder_calls(ledger->store);
  for (Id sample = 0; sample < counter_rows(store); sample++) {
    // While a narrowed load sweeps, a sample may have no track yet.
    Id track = counter_track_id(store, sample);
    Id place = track == NO_ID ? 0 : ledger->heap_by_track.items[track];
    if (!place) continue;
    Heap *heap = &ledger->heaps.items[place - 1];
    Id utid = track_utid(store, track);
    if (utid == NO_ID) {
      heap->reported = counter_integer(store, sample);
    } else {
      add_event(ledger, heap, sample, utid);
    }
  }
  Dmabufs *out = ledger->out;
  VEC_EACH (event, &out->events) {
    event->total = add_clamped(event->total, out->first_total);
    event->older = MAX(add_clamped(event->older, out->first_total), 0);
  }
}

static void ledger_free(Ledger *ledger) {
  VEC_EACH (heap, &ledger->heaps) map_free(&heap->newest);
  VEC_EACH (server, &ledger->servers) {
    vec_free(&server->services);
    vec_free(&server->open);
  }
  vec_free(&ledger->heaps);
  vec_free(&ledger->servers);
  map_free(&ledger->heap_by_name);
  vec_free(&ledger->heap_by_track);
  map_free(&ledger->server_by_thread);
}

static void *build_dmabufs(Store *store) {
  Ledger ledger = {.store = store,
                   .out = NEW(Dmabufs),
                   .inode_key = store_find_string(store, "inode"),
                   .buffer_id_key = store_find_string(store, "buffer_id")};
  find_heaps(&ledger);
  if (ledger.heaps.count) add_events(&ledger);
  ledger_free(&ledger);
  return ledger.out;
}

static void free_dmabufs(void *result) {
  Dmabufs *all = result;
  vec_free(&all->buffers);
  vec_free(&all->events);
  free(all);
}

const Dmabufs *dmabufs(Store *store) {
  static const Derivation derivation = {build_dmabufs, free_dmabufs};
  return store_derive(store, &derivation);
}
