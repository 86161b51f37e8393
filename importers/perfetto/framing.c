// From the file to its packets, through both kinds of compression and past damage.
#include "importers/input/format.h"
#include "importers/perfetto/reader.h"

enum { PACKET = 1 };

// The recorder ends a packet with this now and then, so that reading can resume after damage.
#define SYNC_MARKER TEXT("\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79")

static size_t add_chunk(Reader *reader, Window window) {
  vec_push(&reader->chunks, (Chunk){window, -1});
  return reader->chunk = reader->chunks.count - 1;
}

// Lets go of what can be read again or will not be needed.
static void close_chunk(Reader *reader, size_t index) {
  Chunk *chunk = &reader->chunks.items[index];
  if (chunk->window.owned && chunk->needed_until >= 0) return;
  window_release(chunk->window);
  chunk->window.owned = false;
}

static void read_blob(Reader *reader, BlobKind kind, Text compressed) {
  Store *store = reader->importer.store;
  Buffer inflated = {0};
  bool sound = (kind == BLOB_ZSTD ? unzstd_all : inflate_all)(compressed, &inflated);
  Text bytes = {xrealloc(inflated.data, inflated.length, 1), inflated.length};
  size_t outer = reader->chunk, index = add_chunk(reader, (Window){bytes, true});
  Wire wire = wire_of(bytes);
  for (Field field; wire_next(&wire, &field);) {
    Text nested;
    if (field.number == PACKET && read_packet(reader, field.bytes, &nested)) sound = false;
  }
  if (!sound || !wire_done(wire)) stat_count(store, STAT_compressed_packets_damaged);
  close_chunk(reader, index);
  reader->chunk = outer;
}

// Whether more bytes could make a field of these.
static bool may_be_incomplete(Wire wire) {
  enum { LONGEST_HEAD = 20 };
  if (wire.end - wire.at < LONGEST_HEAD) return true;
  uint64_t tag, length;
  return wire_varint(&wire, &tag) && tag <= UINT32_MAX && (tag & 7) == WIRE_BYTES &&
         wire_varint(&wire, &length) && length <= INT32_MAX;
}

// Moves past the next marker. If there is none, it stops where one could still begin.
static bool find_marker(Wire *wire) {
  Text rest = wire_rest(*wire), marker = SYNC_MARKER;
  const uint8_t *found = memmem(rest.data, rest.length, marker.data, marker.length);
  wire->at = found ? found + marker.length : wire->end - MIN(rest.length, marker.length - 1);
  return found;
}

// Reads the window's packets, and gives what is left of it. `lost` is set between damage and the
// next marker.
static Text read_window(Reader *reader, Text bytes, bool last, bool *lost) {
  Wire wire = wire_of(bytes);
  while (!*lost || find_marker(&wire)) {
    *lost = false;
    for (Field field; wire_next(&wire, &field);) {
      Text blob;
      BlobKind kind = field.number == PACKET ? read_packet(reader, field.bytes, &blob) : BLOB_NONE;
      if (kind) read_blob(reader, kind, blob);
    }
    bool incomplete = may_be_incomplete(wire);
    if (wire_done(wire) || (incomplete && !last)) break;
    Wire ahead = wire;
    bool cut_short = incomplete && !find_marker(&ahead);
    stat_count(reader->importer.store, cut_short ? STAT_trace_truncated : STAT_trace_framing_damaged);
    *lost = true;
  }
  return wire_rest(wire);
}

static bool check_start(const Windows *windows, Text start, Error *error) {
  if (start.length) return recognise_perfetto(start, error);
  return FAIL(error, "the gzip file is %s",
              windows->status == INFLATE_DONE        ? "empty"
              : windows->status == INFLATE_CUT_SHORT ? "cut short"
                                                     : "damaged");
}

static bool read_windows(Reader *reader, Windows *windows, Error *error) {
  Progress *progress = reader->importer.progress;
  size_t index = add_chunk(reader, windows_next(windows, (Text){0}));
  if (!check_start(windows, reader->chunks.items[index].window.bytes, error)) return false;
  for (bool lost = false;;) {
    bool last = windows->status != INFLATE_MORE;
    Text unread = read_window(reader, reader->chunks.items[index].window.bytes, last, &lost);
    progress_report(progress, (uint64_t)windows->position * READ_PERMILLE,
                    (uint64_t)windows->file.length * 1000);
    if (progress_cancelled(progress)) return FAIL(error, "cancelled");
    size_t finished = index;
    if (!last) index = add_chunk(reader, windows_next(windows, unread));
    close_chunk(reader, finished);
    if (last) return true;
  }
}

static int compare_chunks(const void *a, const void *b) {
  return COMPARE(((const Chunk *)a)->needed_until, ((const Chunk *)b)->needed_until);
}

bool reader_read(Reader *reader, Text mapping, Error *error) {
  Store *store = reader->importer.store;
  Windows windows = windows_open(mapping);
  bool read = read_windows(reader, &windows, error);
  if (windows.status == INFLATE_CUT_SHORT) stat_set(store, STAT_trace_truncated, 1);
  if (windows.status == INFLATE_DAMAGED) stat_count(store, STAT_gzip_damaged);
  windows_close(&windows);
  if (!read) return false;
  if (!reader->packet_count) {
    return FAIL(error, "not a Perfetto trace, or one that is damaged or cut short at its start");
  }
  read_deferred_packets(reader);
  vec_sort(&reader->chunks, compare_chunks);
  return true;
}
