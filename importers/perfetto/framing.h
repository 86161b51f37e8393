// From the file to its packets, through both kinds of compression and past damage. This runs on a
// thread of its own, ahead of the reader.
#pragma once

#include "importers/input/relay.h"
#include "importers/input/windows.h"
#include "sql/store/store.h"

typedef enum { PIECE_PACKET, PIECE_DEFLATED, PIECE_ZSTD, PIECE_UNPACKED } PieceKind;

// A packet, or a run of packets that were compressed together. Unpacked bytes are to be freed.
typedef struct {
  Text bytes;
  PieceKind kind;
} Piece;

// A window and what it holds. Whoever takes over memory from it leaves the parcel without.
typedef struct {
  Window window;
  VEC(Piece) pieces;
  size_t position;  // How much of the file has been read.
} Parcel;

typedef struct {
  Store *store;  // Where damage is counted.
  Windows windows;
  Window next;
  bool lost;  // Between damage and the next synchronisation marker.
  size_t compressed_count;
  _Atomic int64_t allowance;  // How many more bytes the file may unpack to.
  Relay *relay;               // Gives the parcels.
} Framing;

// Fails unless the file begins as a trace does.
bool framing_start(Framing *framing, Store *store, Text mapping, Error *error);
void framing_stop(Framing *framing);

// Decompresses as much of the piece as is sound.
void piece_unpack(Piece *piece, Framing *framing);
// Fails once the file has unpacked to more than any real trace of its size does.
bool framing_check_size(const Framing *framing, Error *error);

enum { TRACE_PACKET = 1, PACKET_DEFLATED = 50, PACKET_ZSTD = 133 };
