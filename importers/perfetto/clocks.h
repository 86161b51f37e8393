// Converts readings of any clock to trace time, through the snapshots that relate the clocks.
#pragma once

#include "importers/perfetto/sequence.h"

typedef struct Clocks Clocks;
typedef struct Clock Clock;

enum { FIRST_PRIVATE_CLOCK = 64, FIRST_GLOBAL_CLOCK = 128 };

typedef struct {
  Clock *clock;
  uint64_t value;
  uint64_t multiplier;  // Nanoseconds a unit; 0 means 1.
  bool incremental;
} ClockReading;

// Adding `offset` converts every reading from `first` to `last`.
typedef struct {
  int64_t offset, first, last;
} Conversion;

Clocks *clocks_new(void);
void clocks_free(Clocks *clocks);

// Clocks 64 to 127 are private to a sequence; the others ignore it. The pointer lasts.
Clock *clocks_get(Clocks *clocks, Id machine, uint32_t sequence, uint32_t id);
// Chooses the trace's clock, unless a time has been converted already.
void clocks_set_trace_clock(Clocks *clocks, uint32_t id);
uint32_t clocks_trace_clock(const Clocks *clocks);
// Says how far another machine's trace clock is ahead of the recording machine's.
void clocks_set_lead(Clocks *clocks, Id machine, int64_t lead);
// False if the snapshot contradicts itself or earlier ones.
bool clocks_add_snapshot(Clocks *clocks, const ClockReading *readings, size_t count);

// Whether a snapshot has told the clock's unit.
bool clock_is_described(const Clock *clock);
// A packet's timestamp in nanoseconds. An incremental clock moves on by it.
int64_t clock_take_reading(Clock *clock, uint64_t value);
// NULL if no chain of snapshots leads to the trace's clock. It lasts until the next call.
const Conversion *clocks_conversion(Clocks *clocks, Clock *clock, int64_t reading);
// Leaves `ts` alone if it gives false.
bool clocks_convert(Clocks *clocks, Clock *clock, int64_t reading, int64_t *ts);
