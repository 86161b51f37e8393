#include "tests/fuzz/harness.h"

#include <zlib.h>

#include "tests/support/mutation.h"
#include "tests/support/tour.h"

// All of them would make each run several times as slow.
enum { STOPS_PER_RUN = 6 };

static void insist(bool sound, const Error *fault) {
  if (sound) return;
  fprintf(stderr, "fault: %s\n", fault->message);
  abort();
}

static void visit(const TourStop *stop, Trace *trace, Format format) {
  Error refusal = {""};
  insist(tour_visit(stop, trace, format, NULL, &refusal) || *refusal.message,
         &(Error){"a command failed with no message"});
}

void fuzz_trace(Text bytes) {
  static Tour tour;
  if (!tour.count) tour = tour_of_commands();
  Error error = {""};
  Trace *trace = trace_open_bytes(bytes, "fuzzed", NULL, &error);
  insist(trace || *error.message, &(Error){"it was refused with no message"});
  if (!trace) return;
  insist(store_require_events(trace->store, NULL, &error) && is_store_sound(trace->store, &error),
         &error);
  visit(&(TourStop){find_command("summary"), ""}, trace, FORMAT_TABLE);
  Random random = {crc32_z(0, (const uint8_t *)bytes.data, bytes.length)};
  for (size_t i = 0; i < STOPS_PER_RUN; i++) {
    visit(&tour.items[random_next(&random) % tour.count], trace, (Format)(i % (FORMAT_JSON + 1)));
  }
  trace_close(trace);
}
