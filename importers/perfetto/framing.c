#include "importers/perfetto/framing.h"

#include "importers/input/format.h"
#include "importers/input/shell.h"
#include "importers/wire/wire.h"

// The recorder ends a packet with this now and then, so that reading can resume after damage.
#define SYNC_MARKER TEXT("\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79")

// The reader has less to do than decompression takes, so one run in this many is left to it.
enum { READERS_SHARE = 3 };

// Real traces compress about ten times.
enum { FREE_UNPACKED_MIB = 256, GREATEST_RATIO = 100 };

bool framing_check_size(const Framing *framing, Error *error) {
  return framing->allowance > 0 ||
         FAIL(error,
              "it unpacks to more than %d MiB plus %d times its own size, as no real trace does",
              FREE_UNPACKED_MIB, GREATEST_RATIO);
}

void piece_unpack(Piece *piece, Framing *framing) {
  Buffer out = {0};
  int64_t allowance = framing->allowance;
  size_t limit = (size_t)MIN((uint64_t)MAX(allowance, 1), SIZE_MAX / 4);
  bool sound = (piece->kind == PIECE_ZSTD ? unzstd_all : inflate_all)(piece->bytes, &out, limit);
  framing->allowance -= (int64_t)out.length;
  if (!sound) stat_count(framing->store, STAT_compressed_packets_damaged);
  *piece = (Piece){{xrealloc(out.data, out.length, 1), out.length}, PIECE_UNPACKED};
}

static Piece piece_of(Framing *framing, Text packet) {
  Field field;
  for (Wire wire = wire_of(packet); wire_next(&wire, &field);) {
    if ((field.number != PACKET_DEFLATED && field.number != PACKET_ZSTD) || !field.bytes.length)
      continue;
    Piece piece = {field.bytes, field.number == PACKET_ZSTD ? PIECE_ZSTD : PIECE_DEFLATED};
    if (++framing->compressed_count % READERS_SHARE) piece_unpack(&piece, framing);
    return piece;
  }
  return (Piece){packet, PIECE_PACKET};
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

// Takes fields until `end`, or until one that is not whole. A run of zeros is a hole in the file.
static void take_packets(Framing *framing, Parcel *parcel, Wire *wire, const uint8_t *end) {
  for (Field field; wire->at < end;) {
    if (!*wire->at) {
      stat_count(framing->store, STAT_trace_framing_damaged);
      while (!*wire->at && ++wire->at < end) continue;
    } else if (!wire_next(wire, &field)) {
      return;
    } else if (field.number == TRACE_PACKET) {
      vec_push(&parcel->pieces, piece_of(framing, field.bytes));
    }
  }
}

// Gives what is left of the window.
static Text split_window(Framing *framing, Parcel *parcel, bool last) {
  Wire wire = wire_of(parcel->window.bytes);
  // What looks like noise is left for the next window, which shows whether it was.
  const uint8_t *noise = wire.end - shell_trailing_noise(parcel->window.bytes);
  while (!framing->lost || find_marker(&wire)) {
    framing->lost = false;
    take_packets(framing, parcel, &wire, noise);
    bool incomplete = may_be_incomplete(wire);
    if (wire.at >= noise || (incomplete && !last)) break;
    Wire ahead = wire;
    bool cut_short = incomplete && !find_marker(&ahead);
    stat_count(framing->store, cut_short ? STAT_trace_truncated : STAT_trace_framing_damaged);
    framing->lost = true;
  }
  return wire_rest(wire);
}

static bool fill_parcel(void *context, void *slot) {
  Framing *framing = context;
  Parcel *parcel = slot;
  InflateStatus status = framing->windows.status;
  parcel->window = framing->next;
  parcel->position = framing->windows.position;
  parcel->pieces.count = 0;
  Text unread = split_window(framing, parcel, status != INFLATE_MORE);
  bool more = status == INFLATE_MORE && framing->allowance > 0;
  framing->next = more ? windows_next(&framing->windows, unread) : (Window){0};
  if (framing->next.owned)
    framing->allowance -= (int64_t)(framing->next.bytes.length - unread.length);
  if (status == INFLATE_CUT_SHORT) stat_set(framing->store, STAT_trace_truncated, 1);
  if (status == INFLATE_DAMAGED) stat_count(framing->store, STAT_gzip_damaged);
  return more;
}

static void free_parcel(void *slot) {
  Parcel *parcel = slot;
  if (parcel->window.owned) window_release(parcel->window);
  VEC_EACH (piece, &parcel->pieces) {
    if (piece->kind == PIECE_UNPACKED) free((void *)piece->bytes.data);
  }
  vec_free(&parcel->pieces);
}

static bool check_start(const Framing *framing, Error *error) {
  InflateStatus status = framing->windows.status;
  if (framing->next.bytes.length) return recognise_perfetto(framing->next.bytes, error);
  return FAIL(error, "the gzip file is %s",
              status == INFLATE_DONE        ? "empty"
              : status == INFLATE_CUT_SHORT ? "cut short"
                                            : "damaged");
}

bool framing_start(Framing *framing, Store *store, Text mapping, Error *error) {
  static const RelaySpec spec = {4, sizeof(Parcel), fill_parcel, free_parcel, NULL};
  *framing = (Framing){
      store, .windows = windows_open(mapping),
      .allowance = ((int64_t)FREE_UNPACKED_MIB << 20) + (int64_t)mapping.length * GREATEST_RATIO};
  framing->next = windows_next(&framing->windows, (Text){0});
  if (!check_start(framing, error)) {
    framing_stop(framing);
    return false;
  }
  framing->relay = relay_start(&spec, framing);
  return true;
}

void framing_stop(Framing *framing) {
  if (framing->relay) relay_stop(framing->relay);
  if (framing->next.owned) window_release(framing->next);
  windows_close(&framing->windows);
}
