// How a kind of TracePacket is imported. The file is first read from end to end, which queues
// items; these are then applied in time order. No two hooks ever run at once.
//
// A file NAME_handler.c anywhere under importers/ defines `const PacketHandler NAME_handler`, and
// the build registers it.
#pragma once

#include "importers/perfetto/sequence.h"
#include "importers/trackers/trackers.h"
#include "importers/wire/unpack.h"
#include "importers/wire/wire.h"

typedef struct {
  Store *store;
  Trackers *trackers;  // Set to the machine of the packet or item in hand.
  Progress *progress;
  Arena scratch;  // Reset after every hook.
  States states;  // The handlers' own, for the whole import.
  struct Reader *reader;
} Importer;

// A packet in file order, once its sequence's state is up to date.
typedef struct {
  uint32_t field;  // Which field of TracePacket the payload is.
  Text payload;
  int64_t ts;   // In trace time. With no timestamp, the greatest time queued so far.
  bool has_ts;  // Whether it has a timestamp.
  SequenceState *state;
} Packet;

// What was queued, when its turn comes. Its bytes last until the hook returns.
typedef struct {
  uint32_t field;
  Text payload;
  Text note;  // Not aligned: memcpy a struct out of it.
  int64_t ts;
  SequenceState *state;
} Item;

// Items with one time are applied in file order within a queue, and mostly in this order across.
typedef enum { QUEUE_PACKETS, QUEUE_TRACK_EVENTS, QUEUE_SAMPLES, ITEM_QUEUE_COUNT } ItemQueue;

// Any hook may be NULL.
typedef struct {
  uint16_t fields[8];  // The fields of TracePacket that it takes. Each has one handler.
  // Without this hook, the payload is queued at the packet's time on QUEUE_PACKETS.
  void (*read)(Importer *importer, const Packet *packet);
  void (*apply)(Importer *importer, const Item *item);
  // After the last item and before the trackers finish; not called if the import is cancelled.
  void (*finish)(Importer *importer);
} PacketHandler;

// From a read hook: queues an item for the handler of `packet`. `payload` is empty or lies within
// the packet, and is not copied. `note` is copied, and is held until applied, so keep it short.
// A negative time drops the item, and is counted.
void importer_queue(Importer *importer, const Packet *packet, ItemQueue queue, int64_t ts,
                    Text payload, Text note);

// Counts a payload that does not decode, and keeps where it lies for the warning.
void importer_note_malformed(Importer *importer, Text payload);
// Unpacks into the scratch arena. NULL, which is counted, if the bytes are malformed.
void *importer_unpack(Importer *importer, const ProtobufCMessageDescriptor *descriptor, Text bytes);

typedef enum {
  TRACE_CLOCK_REALTIME = 1,
  TRACE_CLOCK_REALTIME_COARSE = 2,
  TRACE_CLOCK_MONOTONIC = 3,
  TRACE_CLOCK_MONOTONIC_COARSE = 4,
  TRACE_CLOCK_MONOTONIC_RAW = 5,
  TRACE_CLOCK_BOOTTIME = 6,
} BuiltinClock;

// Converts a reading of one of the current machine's clocks, by the snapshots read so far. If it
// cannot, it gives false, counts nothing and leaves `ts` alone.
bool importer_trace_time(Importer *importer, BuiltinClock clock, int64_t reading, int64_t *ts);
