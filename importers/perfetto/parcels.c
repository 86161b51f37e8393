#include "importers/perfetto/parcels.h"

#include "importers/input/relay.h"
#include "importers/input/shell.h"
#include "importers/input/spill.h"
#include "importers/perfetto/packet_shape.h"

// The reader has less to do than decompression takes, so one run in this many is left to it.
enum { READERS_SHARE = 3, PARCELS_AHEAD = 4, UNPACK_STEP = 1 << 20 };
// After damage, a packet is found again only if it is no longer than this.
enum { LOOK_AHEAD = 1 << 20, LONGEST_NOISE = 64 << 10 };

typedef struct {
  Buffer scratch;
  Spill spill;
} Unpacker;

typedef enum { IN_STEP, IN_ZEROS, LOST } Footing;

struct Parcels {
  Store *store;
  Feed *feed;
  Relay *relay;
  size_t given_size;
  _Atomic uint64_t packed, unpacked;  // The runs so far.
  Unpacker of_reader;

  // Of the thread that works ahead.
  Unpacker ahead;
  Text window;
  size_t unread, run_count;
  Footing footing;
  uint64_t lost_at;
  bool lost_in_cut_packet;
};

static bool is_bomb(const Parcels *parcels) {
  uint64_t packed = parcels->packed;
  return !is_sane_ratio(MIN(packed, parcels->given_size), parcels->unpacked);
}

static Text unpack(Parcels *parcels, Unpacker *unpacker, Piece run) {
  Buffer *out = &unpacker->scratch;
  buffer_truncate(out, 0);
  parcels->packed += run.bytes.length;
  Expander *expander = expander_new(run.codec, run.bytes);
  ExpandStatus status = EXPAND_MORE;
  while (status == EXPAND_MORE && !is_bomb(parcels)) {
    size_t before = out->length;
    status = expander_read(expander, out, UNPACK_STEP);
    parcels->unpacked += out->length - before;
  }
  expander_free(expander);
  if (status != EXPAND_DONE)
    damage_note(parcels->store, STAT_compressed_packets_damaged, run.offset);
  return is_bomb(parcels) ? (Text){0} : spill_keep(&unpacker->spill, buffer_text(out));
}

Text parcels_unpack(Parcels *parcels, Piece run) {
  return run.codec ? unpack(parcels, &parcels->of_reader, run) : run.bytes;
}

static uint64_t offset_of(const Parcels *parcels, const uint8_t *at) {
  return feed_offset(parcels->feed) + (size_t)((const char *)at - parcels->window.data);
}

static void add_piece(Parcels *parcels, Parcel *parcel, Text packet, uint64_t offset) {
  Piece piece = {packet, .offset = offset};
  Wire wire = wire_of(packet);
  for (Field field; !piece.is_run && wire_next(&wire, &field);) {
    if ((field.number == PACKET_DEFLATED || field.number == PACKET_ZSTD) && field.bytes.length) {
      piece = (Piece){field.bytes, true, field.number == PACKET_ZSTD ? CODEC_ZSTD : CODEC_DEFLATE,
                      offset};
    }
  }
  if (piece.is_run && ++parcels->run_count % READERS_SHARE) {
    piece = (Piece){unpack(parcels, &parcels->ahead, piece), .is_run = true, .offset = offset};
  }
  vec_push(&parcel->pieces, piece);
}

// Takes a packet, or passes a number that stands between packets. Either is believed, if it is no
// sound packet, only when packets follow it.
static bool take_field(Parcels *parcels, Parcel *parcel, Wire *wire) {
  Wire rest = *wire;
  Field field;
  if (!wire_next(&rest, &field) || !field.number) return false;
  bool is_packet = *wire->at == PACKET_TAG;
  uint64_t offset = offset_of(parcels, wire->at);
  if (is_packet && is_sound_packet(field.bytes)) {
    add_piece(parcels, parcel, field.bytes, offset);
  } else {
    bool leads_on = wire_done(rest) || starts_with_packets(wire_rest(rest));
    if (!leads_on || (!is_packet && field.type == WIRE_BYTES)) return false;
    if (is_packet) damage_note(parcels->store, STAT_malformed_packet, offset);
  }
  *wire = rest;
  return true;
}

// Each of the next three gives false when the rest of the window is to be left unread.

static bool keep_in_step(Parcels *parcels, Parcel *parcel, Wire *wire, const uint8_t *end) {
  while (wire->at < end && take_field(parcels, parcel, wire)) continue;
  if (wire->at >= end) return false;
  Text rest = wire_rest(*wire);
  bool cut = is_cut_packet(rest);
  if (!feed_ended(parcels->feed) && (cut || rest.length < LOOK_AHEAD)) return false;
  parcels->footing = *wire->at ? LOST : IN_ZEROS;
  parcels->lost_at = offset_of(parcels, wire->at++);
  parcels->lost_in_cut_packet = cut;
  return true;
}

// Zeros are a hole in the file, or padding at its end.
static bool pass_zeros(Parcels *parcels, Wire *wire, const uint8_t *end) {
  while (wire->at < end && !*wire->at) wire->at++;
  if (wire->at >= end) return false;
  parcels->footing = LOST;
  return true;
}

static bool find_packets(Parcels *parcels, Wire *wire) {
  size_t held_back = feed_ended(parcels->feed) ? 0 : LOOK_AHEAD;
  for (; wire_rest(*wire).length > held_back; wire->at++) {
    if (*wire->at != PACKET_TAG || !starts_with_packets(wire_rest(*wire))) continue;
    damage_note(parcels->store, STAT_trace_framing_damaged, parcels->lost_at);
    parcels->footing = IN_STEP;
    return true;
  }
  return false;
}

static void split_window(Parcels *parcels, Parcel *parcel) {
  Text window = parcels->window;
  Wire wire = wire_of(window);
  // What looks like noise is left for the next window, which shows whether it was.
  size_t noise = shell_trailing_noise(window);
  if (!feed_ended(parcels->feed)) noise = MIN(noise, LONGEST_NOISE);
  const uint8_t *end = noise ? wire.end - noise : wire.end;
  for (bool more = true; more;) {
    more = parcels->footing == IN_STEP    ? keep_in_step(parcels, parcel, &wire, end)
           : parcels->footing == IN_ZEROS ? pass_zeros(parcels, &wire, end)
                                          : find_packets(parcels, &wire);
  }
  parcels->unread = wire_rest(wire).length;
}

static bool fill_parcel(void *context, void *slot) {
  Parcels *parcels = context;
  Parcel *parcel = slot;
  parcel->window = parcels->window = feed_next(parcels->feed, parcels->unread);
  parcel->offset = feed_offset(parcels->feed);
  parcel->position = feed_position(parcels->feed);
  parcel->pieces.count = 0;
  split_window(parcels, parcel);
  if (!feed_ended(parcels->feed)) return !is_bomb(parcels);
  if (parcels->footing == LOST) {
    damage_note(parcels->store,
                parcels->lost_in_cut_packet ? STAT_trace_truncated : STAT_trace_framing_damaged,
                parcels->lost_at);
  }
  return false;
}

static void free_parcel(void *slot) { vec_free(&((Parcel *)slot)->pieces); }

Parcels *parcels_open(const Input *input, Store *store, Error *error) {
  static const RelaySpec spec = {PARCELS_AHEAD, sizeof(Parcel), fill_parcel, free_parcel, NULL};
  Feed *feed = feed_open(input, WINDOWS_LASTING, store, error);
  if (!feed) return NULL;
  Parcels *parcels = NEW(Parcels);
  *parcels = (Parcels){store, feed, .given_size = input->given_size};
  parcels->relay = relay_start(&spec, parcels);
  return parcels;
}

const Parcel *parcels_next(Parcels *parcels) { return relay_next(parcels->relay); }

static void stop(Parcels *parcels) {
  if (parcels->relay) relay_stop(parcels->relay);
  parcels->relay = NULL;
  buffer_free(&parcels->ahead.scratch);
  buffer_free(&parcels->of_reader.scratch);
}

bool parcels_check(Parcels *parcels, Error *error) {
  stop(parcels);
  return is_bomb(parcels) ? refuse_ratio(error) : feed_check(parcels->feed, error);
}

void parcels_close(Parcels *parcels) {
  if (!parcels) return;
  stop(parcels);
  spill_free(&parcels->ahead.spill);
  spill_free(&parcels->of_reader.spill);
  feed_close(parcels->feed);
  free(parcels);
}
