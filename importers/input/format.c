#include "importers/input/format.h"

#include "importers/wire/wire.h"

enum { PACKET_TAG = 0x0A, SAMPLE_SIZE = 4096, PACKETS_TO_BE_SURE = 4 };

// A packet's fields 1 and 2 are messages, which tells a trace from a pprof profile.
static bool is_packet(Text bytes) {
  Wire wire = wire_of(bytes);
  for (Field field; wire_next(&wire, &field);) {
    if (field.number <= 2 && (!field.number || field.type != WIRE_BYTES)) return false;
  }
  return wire_done(wire);
}

typedef enum { MATCH_NONE, MATCH_POSSIBLE, MATCH_SURE } Match;

static Match match_packets(Text start) {
  Wire wire = wire_of(start);
  for (size_t count = 0; count < PACKETS_TO_BE_SURE && !wire_done(wire); count++) {
    Field field;
    if (*wire.at != PACKET_TAG) return count ? MATCH_POSSIBLE : MATCH_NONE;
    if (!wire_next(&wire, &field)) return MATCH_POSSIBLE;
    if (!is_packet(field.bytes)) return count ? MATCH_POSSIBLE : MATCH_NONE;
  }
  return MATCH_SURE;
}

static const char *binary_format(Text start) {
  const struct {
    size_t offset;
    Text magic;
    const char *name;
  } formats[] = {
      {0, TEXT("PK\x03\x04"), "a zip archive"},
      {257, TEXT("ustar"), "a tar archive"},
      {0, TEXT("\x1f\x8b"), "a gzip file inside another"},
      {0, TEXT("\x28\xb5\x2f\xfd"), "a zstd file"},
      {0,
       TEXT("\xfd"
            "7zXZ"),
       "an xz file"},
      {0, TEXT("BZh"), "a bzip2 file"},
      {0, TEXT("PERFILE2"), "a perf.data file"},
      {0, TEXT("SIMPLEPERF"), "a simpleperf profile"},
      {0, TEXT("JAVA PROFILE"), "an HPROF heap dump"},
      {0, TEXT("\x17\x08\x44tracing"), "a trace-cmd recording"},
      {0, TEXT("\x10\x00\x04\x46\x78\x54\x16\x00"), "a Fuchsia trace"},
  };
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (start.length < formats[i].offset) continue;
    if (text_starts_with(text_skip(start, formats[i].offset), formats[i].magic)) {
      return formats[i].name;
    }
  }
  return NULL;
}

static bool is_text(Text sample) {
  for (size_t i = 0; i < sample.length; i++) {
    uint8_t byte = (uint8_t)sample.data[i];
    if (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') return false;
  }
  return true;
}

static const char *text_format(Text sample) {
  if (text_contains(sample, TEXT("TRACE:\n")) || text_contains(sample, TEXT("TRACE:\r\n"))) {
    return "atrace output";
  }
  if (!is_text(sample)) return NULL;
  if (text_starts_with(sample, TEXT("\xef\xbb\xbf"))) sample = text_skip(sample, 3);
  while (sample.length && (uint8_t)*sample.data <= ' ') sample = text_skip(sample, 1);
  if (!sample.length) return NULL;
  if (*sample.data == '{' || *sample.data == '[') return "a JSON file";
  if (text_starts_with(sample, TEXT("<!")) || text_starts_with(sample, TEXT("<html"))) {
    return "an HTML page or systrace report";
  }
  static const char *const signs[] = {"# tracer", "cpus=", "tracing_mark_write", "sched_", "] ..."};
  for (size_t i = 0; i < COUNT_OF(signs); i++) {
    if (text_contains(sample, text_of(signs[i]))) return "systrace or ftrace text";
  }
  return NULL;
}

bool recognise_perfetto(Text start, Error *error) {
  Text sample = {start.data, MIN(start.length, SAMPLE_SIZE)};
  Match match = match_packets(start);
  if (match == MATCH_SURE && !is_text(sample)) return true;
  const char *format = binary_format(start);
  if (!format) format = text_format(sample);
  if (format) {
    return FAIL(error, "this is %s, a format that is not read yet; give a Perfetto protobuf trace",
                format);
  }
  if (is_text(sample)) return FAIL(error, "this is text, not a Perfetto protobuf trace");
  return match != MATCH_NONE || FAIL(error, "not a Perfetto trace, nor any other known format");
}
