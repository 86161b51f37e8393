#include "importers/input/layers.h"

#include "importers/input/shell.h"
#include "importers/perfetto/packet_shape.h"

// A compressed file may have a few carriage returns before line feeds by chance.
enum { LINES_TO_BE_SURE = 4, TAR_MAGIC_AT = 257, LONGEST_NOISE = 16 << 10 };

static const Format *const formats[] = {
#define FORMAT(name) &(name),
#include "importers/formats.def"
#undef FORMAT
};

#define UNPACK "unpack it and give the trace inside"
#define PERFETTO_CONVERT "Perfetto's trace_processor convert "
#define SAMPLES_ADVICE                                              \
  ", which is not read; convert it to pprof with " PERFETTO_CONVERT \
  "profile --perf FILE, or record with Perfetto's linux.perf data source"

static const char *foreign_verdict(Text start) {
  const struct {
    Text magic;
    const char *verdict;
  } known[] = {
      {TEXT("\3757zXZ"), "an xz file; unpack it: xz -dc FILE | tracedig -"},
      {TEXT("BZh"), "a bzip2 file; unpack it: bzip2 -dc FILE | tracedig -"},
      {TEXT("\x04\x22\x4d\x18"), "an LZ4 file; unpack it: lz4 -dc FILE | tracedig -"},
      {TEXT("7z\xbc\xaf\x27\x1c"), "a 7-Zip archive; " UNPACK},
      {TEXT("Rar!\x1a\x07"), "a RAR archive; " UNPACK},
      {TEXT("version https://git-lfs"), "a Git LFS pointer; fetch the trace with git lfs pull"},
      {TEXT("PERFILE2"), "a perf.data file" SAMPLES_ADVICE},
      {TEXT("SIMPLEPERF"), "a simpleperf profile" SAMPLES_ADVICE},
      {TEXT("JAVA PROFILE"),
       "an HPROF heap dump, which is not read; convert it to pprof with " PERFETTO_CONVERT
       "profile --java-heap FILE"},
      {TEXT("\x17\x08\x44tracing"),
       "a binary trace-cmd recording; convert it to text: trace-cmd report -t -i FILE | tracedig "
       "-"},
      {TEXT("\x10\x00\x04\x46\x78\x54\x16\x00"),
       "a Fuchsia trace; convert it to JSON with " PERFETTO_CONVERT "json FILE trace.json"},
      {TEXT("\177ELF"), "a program or library, not a trace; give symbols with --symbols"},
  };
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    if (text_starts_with(start, known[i].magic)) return known[i].verdict;
  }
  return NULL;
}

static bool is_archive(Text start) {
  return text_starts_with(start, TEXT("PK\x03\x04")) ||
         text_starts_with(start, TEXT("PK\x05\x06")) ||
         (start.length > TAR_MAGIC_AT &&
          text_starts_with(text_skip(start, TAR_MAGIC_AT), TEXT("ustar")) && !is_plain_text(start));
}

// Finds what follows lines of text: those that adb or the recorder printed, or atrace's own.
static Layer layer_after_noise(Text start) {
  for (size_t at = 1; at < MIN(start.length, LONGEST_NOISE) && is_shell_text(start.data[at - 1]);
       at++) {
    if (start.data[at - 1] != '\n') continue;
    Text rest = text_skip(start, at), noise = {start.data, at};
    if (is_zlib(rest) && text_ends_with(text_trim(noise), TEXT("TRACE:"))) {
      return (Layer){LAYER_COMPRESSED, .skipped = at, .codec = CODEC_ATRACE};
    }
    if (codec_of(rest) ||
        (*rest.data == PACKET_TAG && starts_with_packets(rest) && !is_plain_text(rest))) {
      return (Layer){LAYER_SKIPPED, .skipped = at};
    }
  }
  return (Layer){0};
}

// Text needs no mending, and may hold a few control characters.
static size_t returns_in_binary(Text start) {
  size_t returns =
      shell_added_returns(start, codec_of(start) || is_archive(start) ? LINES_TO_BE_SURE : 1);
  if (!returns || is_plain_text(start)) return 0;
  if (codec_of(start) || is_archive(start)) return returns;
  Buffer clean = {0};
  shell_drop_returns(start, returns, true, &clean);
  bool is_binary =
      match_packets(buffer_text(&clean)) || layer_after_noise(buffer_text(&clean)).kind;
  buffer_free(&clean);
  return is_binary ? returns : 0;
}

static Layer best_format(Text start) {
  Layer best = {0};
  for (size_t i = 0; i < COUNT_OF(formats) && best.match != MATCH_SURE; i++) {
    Match match = formats[i]->recognise(start);
    if (match > best.match) best = (Layer){LAYER_TRACE, formats[i], .match = match};
  }
  return best;
}

Layer layer_of(Text start) {
  size_t returns = returns_in_binary(start);
  if (returns) return (Layer){LAYER_RETURNS, .returns = returns};
  if (codec_of(start)) return (Layer){LAYER_COMPRESSED, .codec = codec_of(start)};
  if (match_packets(start) == MATCH_SURE) return best_format(start);
  if (is_archive(start)) return (Layer){.kind = LAYER_ARCHIVE};
  if (text_starts_with(start, TEXT("\xef\xbb\xbf"))) return (Layer){LAYER_SKIPPED, .skipped = 3};
  if (text_starts_with(start, TEXT("\xff\xfe")) || text_starts_with(start, TEXT("\xfe\xff"))) {
    return (Layer){LAYER_UTF16, .big_endian = *start.data == '\xfe'};
  }
  const char *verdict = foreign_verdict(start);
  if (verdict) return (Layer){LAYER_FOREIGN, .verdict = verdict};
  Layer inner = starts_with_packets(start) ? (Layer){0} : layer_after_noise(start);
  if (inner.kind) return inner;
  return has_bare_returns(start) ? (Layer){.kind = LAYER_BARE_RETURNS} : best_format(start);
}

size_t layer_mend(Layer layer, Text bytes, bool last, Buffer *clean) {
  if (layer.kind == LAYER_UTF16) return buffer_add_utf16(clean, bytes, layer.big_endian);
  if (layer.kind == LAYER_RETURNS) return shell_drop_returns(bytes, layer.returns, last, clean);
  size_t at = clean->length;
  buffer_add(clean, bytes);
  for (; at < clean->length; at++) {
    if (clean->data[at] == '\r') clean->data[at] = '\n';
  }
  return 0;
}

bool layer_refuse(Layer layer, Text start, Error *error) {
  enum { LONGEST_QUOTE = 100 };
  if (layer.verdict) return FAIL(error, "this is %s", layer.verdict);
  if (!is_plain_text(start)) {
    return FAIL(error, "not a Perfetto trace, nor Chrome JSON, ftrace text or an archive of one");
  }
  // What a failed `adb shell cat` leaves in the file says why it failed.
  Text rest = text_trim(start), line = text_trim(text_cut(&rest, '\n'));
  line.length = MIN(line.length, LONGEST_QUOTE);
  return FAIL(error, "this is text, but not a trace: it begins \"%.*s\"", TEXT_ARGS(line));
}

bool layer_check(Text start, Error *error) {
  start.length = MIN(start.length, INPUT_SAMPLE_SIZE);
  Layer layer = layer_of(start);
  return (layer.kind != LAYER_UNKNOWN && layer.kind != LAYER_FOREIGN) ||
         layer_refuse(layer, start, error);
}
