// The first half of an import: one pass over the file that keeps sequences and clocks up to date
// and queues what is to be applied. Handlers need only handler.h.
#pragma once

#include "importers/perfetto/clocks.h"
#include "importers/perfetto/handler.h"
#include "importers/perfetto/parcels.h"
#include "importers/perfetto/queues.h"

enum { PACKET_FIELD_LIMIT = 256 };

// Part of the trace, whose pages are let go once all that points into it has been applied.
typedef struct {
  Text bytes;
  int64_t needed_from, needed_until;  // The latter is negative if nothing points into it.
} Chunk;

// What the packets of one machine have said about all of its events.
typedef struct {
  uint32_t primary_clock;  // Of its latest snapshot; 0 before the first.
  int64_t tracing_started;
  bool keeps_early_events;
  int64_t all_cpus_recording;
  bool has_wakings;
  int64_t last_ftrace_snapshot;
  IdVec cpu_queues[QUEUE_OF_ITEMS];  // By kind, then by CPU.
  uint64_t seen_cpus[MAX_CPUS / 64];
} Machine;

// A packet whose time could not be converted where it stood.
typedef struct {
  Packet packet;
  size_t chunk;
  Clock *clock;
  uint64_t timestamp;
  int64_t reading;  // In nanoseconds; NO_INT while the clock has no unit.
} DeferredPacket;

typedef struct Reader {
  Importer importer;
  const PacketHandler *handlers[PACKET_FIELD_LIMIT];
  Parcels *parcels;
  Sequences sequences;
  Clocks *clocks;
  Queues queues;              // The ItemQueues come first.
  VEC(Piece) places;          // Every window and unpacked run, to say where damage lies.
  _Atomic uint64_t searches;  // Of those.
  VEC(Chunk) chunks;
  size_t chunk;  // The one being read.
  // After reading, the chunks are in the order in which they are first needed. Of those begun, the
  // first `live_chunks` are still needed.
  size_t begun_chunks, live_chunks;
  uint64_t next_look, next_trim;  // In events applied.
  VEC(Machine) machines;
  Map machine_of_id;
  VEC(DeferredPacket) deferred;
  int64_t latest_ts;
  uint64_t packet_count;
  Id snapshot_count;
} Reader;

// With `only`, every other handler is left out.
Reader *reader_new(Store *store, Progress *progress, const PacketHandler *only);
// Reading takes the first READ_PERMILLE of the progress.
bool reader_read(Reader *reader, const Input *input, Error *error);
// Applies all that was queued, on two threads.
bool reader_apply(Reader *reader, Error *error);
// Fails if the import was cancelled, or the file has changed under it.
bool reader_check(Reader *reader, Error *error);
// Runs the handlers' last hooks.
void reader_finish(Reader *reader);
void reader_free(Reader *reader);

enum { READ_PERMILLE = 250 };

// Says that everything before `ts`, and `done` events in all, have been applied: reports the
// progress, and releases the chunks that are no longer needed.
void reader_passed(Reader *reader, int64_t ts, uint64_t done);

static inline Machine *reader_machine(Reader *reader) {
  return &reader->machines.items[reader->importer.trackers->machine];
}

// A clock of the current machine.
static inline Clock *reader_clock(Reader *reader, const Sequence *sequence, uint32_t id) {
  return clocks_get(reader->clocks, reader->importer.trackers->machine, sequence->id, id);
}

// Keeps for the warning the offset of `at`, which points into the trace. In compressed packets, it
// is that of the packet that holds them. Any thread may call it once reading has ended.
void reader_place_damage(Reader *reader, Stat stat, const void *at);
// Counts it too.
void reader_note_damage(Reader *reader, Stat stat, const void *at);

// `entry` points into the chunk being read.
void reader_queue(Reader *reader, Id queue, const Entry *entry, int64_t last_ts);

// Each of the next four is a step of reader_read.

void read_packet(Reader *reader, Text bytes);
// Retries the packets whose clocks could not be converted where they stood.
void read_deferred_packets(Reader *reader);
// Whether the recorder wrote this field about itself, so that it counts whatever its sequence's
// state.
bool is_service_field(uint32_t field);
// `clock_id` is 0 and `timestamp` NO_INT if the packet has none.
void read_service_field(Reader *reader, Sequence *sequence, const Field *field, uint32_t clock_id,
                        int64_t timestamp);
