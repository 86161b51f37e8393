#include "importers/pprof/pprof.h"

#define ZLIB_CONST
#include <zlib.h>

#include "importers/builder/writer.h"
#include "sql/base/map.h"
#include "sql/store/strings.h"

// Field numbers of profile.proto, by message.
enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE,
  PROFILE_MAPPING,
  PROFILE_LOCATION,
  PROFILE_FUNCTION,
  PROFILE_STRING_TABLE,
};
enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATION_ID = 1, SAMPLE_VALUE };
enum { MAPPING_ID = 1, MAPPING_FILENAME = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING_ID, LOCATION_LINE = 4 };
enum { LINE_FUNCTION_ID = 1, LINE_LINE };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILENAME = 4 };

// Samples are compressed as they come, since their stacks may add up to gigabytes.
enum { PENDING_LIMIT = 1 << 18 };

struct Pprof {
  Writer pending;  // Whole fields of the Profile.
  z_stream stream;
  Buffer compressed;
  StringPool strings;  // A string's id is its index in the file's table, where 0 is the empty one.
  Map mappings, functions;
  Id locations;
  size_t measures;
};

static void compress_pending(Pprof *pprof, int flush) {
  z_stream *stream = &pprof->stream;
  Text text = writer_text(&pprof->pending);
  stream->next_in = (const Bytef *)text.data;
  stream->avail_in = (uInt)text.length;
  do {
    Bytef chunk[1 << 14];
    stream->next_out = chunk;
    stream->avail_out = sizeof chunk;
    deflate(stream, flush);
    buffer_append(&pprof->compressed, chunk, sizeof chunk - stream->avail_out);
  } while (!stream->avail_out);
  buffer_truncate(&pprof->pending.bytes, 0);
}

// A new string is written at once, as valid UTF-8, which readers of proto3 insist on.
static StringId string_index(Pprof *pprof, Text text) {
  if (!text.length) return 0;
  StringId next = strings_count(&pprof->strings), index = strings_intern(&pprof->strings, text);
  if (index != next) return index;
  Buffer valid = {0};
  while (text.length) buffer_add_character(&valid, text_next_character(&text));
  writer_bytes(&pprof->pending, PROFILE_STRING_TABLE, buffer_text(&valid));
  buffer_free(&valid);
  return index;
}

Pprof *pprof_new(void) {
  enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
  Pprof *pprof = NEW(Pprof);
  if (deflateInit2(&pprof->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    die("out of memory");
  }
  strings_init(&pprof->strings);
  writer_bytes(&pprof->pending, PROFILE_STRING_TABLE, TEXT(""));
  return pprof;
}

void pprof_add_measure(Pprof *pprof, const char *type, const char *unit) {
  StringId type_index = string_index(pprof, text_of(type));
  StringId unit_index = string_index(pprof, text_of(unit));
  Writer *out = writer_begin(&pprof->pending, PROFILE_SAMPLE_TYPE);
  writer_uint(out, VALUE_TYPE_TYPE, type_index);
  writer_uint(out, VALUE_TYPE_UNIT, unit_index);
  writer_end(out);
  pprof->measures++;
}

static uint64_t mapping_id(Pprof *pprof, Text path) {
  StringId name = string_index(pprof, path);
  uint64_t next = pprof->mappings.count + 1, id = *map_slot(&pprof->mappings, name, next);
  if (id != next) return id;
  Writer *out = writer_begin(&pprof->pending, PROFILE_MAPPING);
  writer_uint(out, MAPPING_ID, id);
  writer_uint(out, MAPPING_FILENAME, name);
  writer_uint(out, MAPPING_HAS_FUNCTIONS, true);  // So that consumers look for no binary.
  writer_end(out);
  return id;
}

static uint64_t function_id(Pprof *pprof, Text function, Text path) {
  StringId name = string_index(pprof, function), file = string_index(pprof, path);
  uint64_t next = pprof->functions.count + 1;
  uint64_t id = *map_slot(&pprof->functions, pair_key(name, file), next);
  if (id != next) return id;
  Writer *out = writer_begin(&pprof->pending, PROFILE_FUNCTION);
  writer_uint(out, FUNCTION_ID, id);
  writer_uint(out, FUNCTION_NAME, name);
  writer_uint(out, FUNCTION_FILENAME, file);
  writer_end(out);
  return id;
}

Id pprof_add_location(Pprof *pprof, PprofLocation location) {
  uint64_t mapping = mapping_id(pprof, location.mapping);
  uint64_t function = function_id(pprof, location.function, location.file);
  Writer *out = writer_begin(&pprof->pending, PROFILE_LOCATION);
  writer_uint(out, LOCATION_ID, ++pprof->locations);
  writer_uint(out, LOCATION_MAPPING_ID, mapping);
  writer_begin(out, LOCATION_LINE);
  writer_uint(out, LINE_FUNCTION_ID, function);
  writer_nonzero(out, LINE_LINE, location.line);
  writer_end_all(out);
  return pprof->locations;
}

void pprof_add_sample(Pprof *pprof, const Id *stack, size_t depth, const int64_t *values) {
  Writer *out = writer_begin(&pprof->pending, PROFILE_SAMPLE);
  writer_begin(out, SAMPLE_LOCATION_ID);
  for (size_t i = 0; i < depth; i++) writer_varint(out, stack[i]);
  writer_end(out);
  writer_begin(out, SAMPLE_VALUE);
  for (size_t i = 0; i < pprof->measures; i++) writer_varint(out, (uint64_t)values[i]);
  writer_end_all(out);
  if (writer_text(out).length >= PENDING_LIMIT) compress_pending(pprof, Z_NO_FLUSH);
}

void pprof_finish(Pprof *pprof, Buffer *out) {
  compress_pending(pprof, Z_FINISH);
  buffer_add(out, buffer_text(&pprof->compressed));
  deflateEnd(&pprof->stream);
  writer_free(&pprof->pending);
  buffer_free(&pprof->compressed);
  strings_free(&pprof->strings);
  map_free(&pprof->mappings);
  map_free(&pprof->functions);
  free(pprof);
}
