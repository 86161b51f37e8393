// Telling packets from other bytes by their shape alone: to recognise a trace, and to find where it
// goes on after damage.
#pragma once

#include "importers/format.h"
#include "importers/wire/wire.h"

enum { TRACE_PACKET = 1, PACKET_DEFLATED = 50, PACKET_ZSTD = 133 };
enum { PACKET_TAG = TRACE_PACKET << 3 | WIRE_BYTES };

// Whether the bytes are the fields of a packet.
bool is_sound_packet(Text fields);
// Whether the bytes are a framed packet that lacks its end.
bool is_cut_packet(Text bytes);
// Whether a sound packet starts the bytes, and others follow it as far as can be seen.
bool starts_with_packets(Text bytes);

// Sure only of packets that a recorder has stamped, or that hold events.
Match match_packets(Text start);
// Whether the packets hold only symbols or deobfuscation maps for some other trace.
bool holds_only_symbols(Text start);
