// From an input to its packets, through compressed packets and past damage. This runs on a thread
// of its own, ahead of the reader. All bytes given last until parcels_close(), in mapped files:
// trace_file_release() frees their memory, and they come back when read.
#pragma once

#include "importers/input/feed.h"

// A packet, or a run of packets that were compressed together.
typedef struct {
  Text bytes;
  bool is_run;
  Codec codec;      // Of a run that is still compressed.
  uint64_t offset;  // Of the packet, or of the one that holds the run, in the trace.
} Piece;

typedef struct {
  Text window;      // Holds every piece that is not a run.
  uint64_t offset;  // Of the window in the trace.
  VEC(Piece) pieces;
  size_t position;  // How much of the input's file has been read.
} Parcel;

typedef struct Parcels Parcels;

// Damage is noted in `store`.
Parcels *parcels_open(const Input *input, Store *store, Error *error);
// NULL after the last. The parcel itself lasts until the next is asked for.
const Parcel *parcels_next(Parcels *parcels);
// The framed packets of a run: as much as is sound. For the thread that calls parcels_next().
Text parcels_unpack(Parcels *parcels, Piece run);
// Stops reading, and fails if what was read must be thrown away, as feed_check() does. Call it
// after the last parcel, and again after the last use of their bytes.
bool parcels_check(Parcels *parcels, Error *error);
void parcels_close(Parcels *parcels);
