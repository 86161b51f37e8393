#include "importers/perfetto/packet_shape.h"

#include "importers/input/shell.h"
#include "sql/base/varint.h"

// Real packets have a dozen fields. The bound keeps a search through garbage linear.
enum { MOST_FIELDS = 64, LARGEST_PACKET = 256 << 20, PACKETS_TO_AGREE = 3, PACKETS_TO_BE_SURE = 4 };
enum {
  FTRACE_EVENTS = 1,
  PROCESS_TREE = 2,
  TRUSTED_UID = 3,
  TIMESTAMP = 8,
  SEQUENCE_ID = 10,
  TRACK_EVENT = 11,
  TRACK_DESCRIPTOR = 60,
  MODULE_SYMBOLS = 61,
  DEOBFUSCATION = 64
};

static bool has_its_type(const Field *field) {
  switch (field->number) {
    case 0: return false;
    case FTRACE_EVENTS:
    case PROCESS_TREE:
    case TRACK_EVENT: return field->type == WIRE_BYTES;
    case TRUSTED_UID:
    case TIMESTAMP:
    case SEQUENCE_ID: return field->type == WIRE_VARINT;
    default: return true;
  }
}

// Moves past the whole fields. A packet whose length is too great has swallowed the packets after
// it, which then look like more than one bundle of kernel events.
static bool skip_sound_fields(Wire *wire) {
  size_t count = 0, bundles = 0;
  for (Field field; wire_next(wire, &field);) {
    bundles += field.number == FTRACE_EVENTS;
    if (++count > MOST_FIELDS || bundles > 1 || !has_its_type(&field)) return false;
  }
  return true;
}

bool is_sound_packet(Text fields) {
  Wire wire = wire_of(fields);
  return skip_sound_fields(&wire) && wire_done(wire);
}

bool is_cut_packet(Text bytes) {
  Wire wire = wire_of(bytes);
  uint64_t length;
  if (!bytes.length || *wire.at++ != PACKET_TAG) return false;
  if (!wire_varint(&wire, &length)) return bytes.length <= LONGEST_VARINT;
  return length <= LARGEST_PACKET && length > wire_rest(wire).length && skip_sound_fields(&wire);
}

static bool take_packet(Wire *wire, Text *packet) {
  Wire rest = *wire;
  if (wire_done(rest) || *rest.at++ != PACKET_TAG || !wire_bytes(&rest, packet) ||
      !is_sound_packet(*packet)) {
    return false;
  }
  *wire = rest;
  return true;
}

static bool has_field(Text packet, uint32_t number) {
  Field field;
  return wire_find(packet, number, &field);
}

// The service ends every packet that it records with who wrote it.
static bool is_stamped(Text packet) {
  return has_field(packet, SEQUENCE_ID) && has_field(packet, TRUSTED_UID);
}

bool starts_with_packets(Text bytes) {
  Wire wire = wire_of(bytes);
  Text packet;
  if (!take_packet(&wire, &packet) || !packet.length) return false;
  if (is_stamped(packet)) return true;
  for (size_t count = 1; count < PACKETS_TO_AGREE; count++) {
    if (!take_packet(&wire, &packet)) return wire_done(wire) || is_cut_packet(wire_rest(wire));
  }
  return true;
}

static bool is_telling(Text packet) {
  static const uint32_t signs[] = {SEQUENCE_ID, TIMESTAMP, TRACK_DESCRIPTOR, PACKET_DEFLATED,
                                   PACKET_ZSTD};
  for (size_t i = 0; i < COUNT_OF(signs); i++) {
    if (has_field(packet, signs[i])) return true;
  }
  return false;
}

// A trace whose first bytes are damaged.
static bool has_stamped_packets(Text start) {
  for (; start.length; start = text_skip(start, 1)) {
    Wire wire = wire_of(start);
    size_t count = 0;
    for (Text packet;
         count < PACKETS_TO_AGREE && take_packet(&wire, &packet) && is_stamped(packet);)
      count++;
    if (count == PACKETS_TO_AGREE) return true;
  }
  return false;
}

// Of a packet that is longer than the bytes.
static bool starts_compressed(Wire wire) {
  uint64_t tag, length;
  return wire_varint(&wire, &tag) && wire_varint(&wire, &length) && wire_varint(&wire, &tag) &&
         (tag == (PACKET_DEFLATED << 3 | WIRE_BYTES) || tag == (PACKET_ZSTD << 3 | WIRE_BYTES));
}

Match match_packets(Text start) {
  if (is_plain_text(start)) return MATCH_NONE;
  Wire wire = wire_of(start);
  size_t count = 0;
  bool telling = false;
  for (Text packet; take_packet(&wire, &packet); count++) {
    telling |= is_telling(packet);
    if (telling && count + 1 >= PACKETS_TO_BE_SURE) return MATCH_SURE;
  }
  bool cut = is_cut_packet(wire_rest(wire));
  if ((telling && (cut || wire_done(wire))) || (cut && starts_compressed(wire))) return MATCH_SURE;
  return count || cut || has_stamped_packets(start) ? MATCH_POSSIBLE : MATCH_NONE;
}

bool holds_only_symbols(Text start) {
  Wire wire = wire_of(start);
  size_t count = 0;
  for (Text packet; take_packet(&wire, &packet); count++) {
    if (!has_field(packet, MODULE_SYMBOLS) && !has_field(packet, DEOBFUSCATION)) return false;
  }
  if (!is_cut_packet(wire_rest(wire))) return count && wire_done(wire);
  uint64_t tag, length;
  bool has_tag =
      wire_varint(&wire, &tag) && wire_varint(&wire, &length) && wire_varint(&wire, &tag);
  return has_tag ? tag >> 3 == MODULE_SYMBOLS || tag >> 3 == DEOBFUSCATION : count > 0;
}
