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

#define UNPACK "unpack it and give the trace inside"
#define NOT_READ "a format that is not read yet; give a Perfetto protobuf trace"

// What the file is and what to do about it; NULL if its first bytes do not say.
static const char *binary_format(Text start) {
  const struct {
    size_t offset;
    Text magic;
    const char *verdict;
  } formats[] = {
      {0, TEXT("PK\x03\x04"), "a zip archive; " UNPACK},
      {257, TEXT("ustar"), "a tar archive; " UNPACK},
      {0, TEXT("\x1f\x8b"), "a gzip file inside another; " UNPACK},
      {0, TEXT("\x28\xb5\x2f\xfd"), "a zstd file; " UNPACK},
      {0, TEXT("\3757zXZ"), "an xz file; " UNPACK},
      {0, TEXT("BZh"), "a bzip2 file; " UNPACK},
      {0, TEXT("\xff\xfe"),
       "UTF-16 text, which PowerShell's > makes of a trace; copy it with adb pull"},
      {0, TEXT("version https://git-lfs"), "a Git LFS pointer; fetch the trace with git lfs pull"},
      {0, TEXT("PERFILE2"), "a perf.data file, " NOT_READ},
      {0, TEXT("SIMPLEPERF"), "a simpleperf profile, " NOT_READ},
      {0, TEXT("JAVA PROFILE"), "an HPROF heap dump, " NOT_READ},
      {0, TEXT("\x17\x08\x44tracing"), "a trace-cmd recording, " NOT_READ},
      {0, TEXT("\x10\x00\x04\x46\x78\x54\x16\x00"), "a Fuchsia trace, " NOT_READ},
  };
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (start.length < formats[i].offset) continue;
    if (text_starts_with(text_skip(start, formats[i].offset), formats[i].magic)) {
      return formats[i].verdict;
    }
  }
  return NULL;
}

bool is_plain_text(Text start) {
  for (size_t i = 0; i < MIN(start.length, SAMPLE_SIZE); i++) {
    uint8_t byte = (uint8_t)start.data[i];
    if (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') return false;
  }
  return true;
}

static const char *text_format(Text sample) {
  if (text_contains(sample, TEXT("TRACE:\n")) || text_contains(sample, TEXT("TRACE:\r\n"))) {
    return "atrace output";
  }
  if (!is_plain_text(sample)) return NULL;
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

bool is_surely_perfetto(Text start) {
  return match_packets(start) == MATCH_SURE && !is_plain_text(start);
}

// What a failed `adb shell cat` leaves in the file says why it failed.
static bool refuse_text(Text sample, Error *error) {
  enum { LONGEST_QUOTE = 100 };
  Text line = text_cut(&sample, '\n');
  line = text_cut(&line, '\r');
  line.length = MIN(line.length, LONGEST_QUOTE);
  return FAIL(error, "this is text, not a Perfetto protobuf trace: it begins \"%.*s\"",
              TEXT_ARGS(line));
}

bool recognise_perfetto(Text start, Error *error) {
  if (is_surely_perfetto(start)) return true;
  Text sample = {start.data, MIN(start.length, SAMPLE_SIZE)};
  const char *format = binary_format(start);
  if (format) return FAIL(error, "this is %s", format);
  format = text_format(sample);
  if (format) return FAIL(error, "this is %s, " NOT_READ, format);
  if (is_plain_text(sample)) return refuse_text(sample, error);
  return match_packets(start) != MATCH_NONE ||
         FAIL(error, "not a Perfetto trace, nor any other known format");
}
