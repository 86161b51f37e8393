#include "importers/input/archives.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "importers/input/layers.h"
#include "importers/perfetto/packet_shape.h"

// zstd gives nothing until it has a whole block, which may be 128 KiB.
enum { PACKED_SAMPLE_SIZE = 192 << 10, EXTRACT_STEP = 1 << 20, MOST_ENTRIES = 1 << 20 };
enum { LIBRARY_ROOM = 8 << 20 };

static struct archive *open_archive(Text bytes, Error *error) {
  // The library does not survive the failure of every small allocation, so make sure of room.
  char *volatile room = xmalloc(LIBRARY_ROOM);
  free(room);
  errno = 0;
  struct archive *archive = archive_read_new();
  if (!archive || archive_read_support_format_zip(archive) != ARCHIVE_OK ||
      archive_read_support_format_tar(archive) != ARCHIVE_OK) {
    out_of_memory();
  }
  if (archive_read_open_memory(archive, bytes.data, bytes.length) == ARCHIVE_OK) return archive;
  if (errno == ENOMEM) out_of_memory();
  error_set(error, "the archive is damaged or cut short at its start");
  archive_read_free(archive);
  return NULL;
}

// Gives whether the status is a success, perhaps with a warning.
static bool went_well(struct archive *archive, la_ssize_t status) {
  if (status < 0 && (errno == ENOMEM || archive_errno(archive) == ENOMEM)) out_of_memory();
  return status >= 0 || status == ARCHIVE_WARN;
}

// NULL at the end. `*damaged` says whether that came too soon.
static struct archive_entry *next_file(struct archive *archive, bool *damaged) {
  for (;;) {
    struct archive_entry *entry;
    int status = archive_read_next_header(archive, &entry);
    // A tar reader asks to retry at each block that is no header.
    *damaged |= !went_well(archive, status);
    if (status == ARCHIVE_EOF || status == ARCHIVE_FATAL) return NULL;
    if (went_well(archive, status) && archive_entry_filetype(entry) == AE_IFREG &&
        !archive_entry_hardlink(entry)) {
      return entry;
    }
  }
}

// The present entry's data. archive_read_data() would drop what it has copied when it meets damage.
typedef struct {
  struct archive *archive;
  Text block;        // What is left of the library's latest.
  la_int64_t start;  // Of that in the entry. A sparse file has zeros before it.
  la_int64_t given;
} EntryData;

// Fills `bytes` up to `size`, or to the entry's end. False at damage.
static bool read_up_to(EntryData *data, Buffer *bytes, size_t size) {
  while (bytes->length < size) {
    if (!data->block.length) {
      const void *block;
      int status =
          archive_read_data_block(data->archive, &block, &data->block.length, &data->start);
      if (status == ARCHIVE_EOF) return true;
      // The only warnings here are of a wrong checksum or size.
      if (!went_well(data->archive, status) || status == ARCHIVE_WARN) return false;
      data->block.data = block;
    } else if (data->given < data->start) {
      buffer_add_byte(bytes, '\0');
      data->given++;
    } else {
      size_t length = MIN(data->block.length, size - bytes->length);
      buffer_append(bytes, data->block.data, length);
      data->block = text_skip(data->block, length);
      data->given += (la_int64_t)length;
    }
  }
  return true;
}

static void decode_sample(Text packed, Layer layer, Buffer *out) {
  Expander *expander = expander_new(layer.codec, text_skip(packed, layer.skipped));
  expander_read(expander, out, PACKED_SAMPLE_SIZE);
  expander_free(expander);
}

// Peels a layer off the start of a file. False if it is one that cannot be peeled.
static bool peel_sample(Buffer *sample, Layer layer) {
  Buffer inner = {0};
  Text outer = buffer_text(sample);
  switch (layer.kind) {
    case LAYER_SKIPPED: buffer_add(&inner, text_skip(outer, layer.skipped)); break;
    case LAYER_COMPRESSED: decode_sample(outer, layer, &inner); break;
    default:
      if (!layer_is_mended(layer)) return false;
      layer_mend(layer, outer, true, &inner);
  }
  buffer_free(sample);
  *sample = inner;
  return true;
}

// A page or a JSON file that has been seen to its end, and has no sign of a trace.
static bool is_ruled_out(Layer layer, Text start) {
  return layer.match != MATCH_SURE && start.length < INPUT_SAMPLE_SIZE &&
         (layer.format == &json_format || layer.format == &html_format);
}

static void classify(ArchiveEntry *entry, Buffer *sample) {
  Layer layer = {0};
  Text start = {0};
  for (unsigned depth = 0; depth < MOST_LAYERS; depth++) {
    start = (Text){buffer_string(sample), MIN(sample->length, INPUT_SAMPLE_SIZE)};
    layer = start.length ? layer_of(start) : (Layer){0};
    if (!peel_sample(sample, layer)) break;
  }
  if (layer.kind == LAYER_ARCHIVE) {
    entry->kind = ENTRY_ARCHIVE;
    entry->member.format = "archive";
  } else if (layer.kind == LAYER_TRACE && !is_ruled_out(layer, start)) {
    entry->kind = holds_only_symbols(start)   ? ENTRY_SYMBOLS
                  : layer.match == MATCH_SURE ? ENTRY_TRACE
                                              : ENTRY_MAYBE_TRACE;
    entry->member.format = layer.format->name;
  }
}

static char *name_of(struct archive_entry *entry, size_t index) {
  const char *name = archive_entry_pathname(entry);
  if (!name) name = archive_entry_pathname_utf8(entry);
  if (!name && errno == ENOMEM) out_of_memory();
  if (!name) return xformat("file-%zu", index + 1);  // The locale cannot spell it.
  return xstrdup(strncmp(name, "./", 2) == 0 ? name + 2 : name);
}

static bool survey_entry(struct archive *archive, struct archive_entry *header,
                         Unwrapping *unwrapping, ArchiveEntries *entries) {
  if (entries->count == MOST_ENTRIES) {
    return FAIL(unwrapping->error, "the archive holds more than %d files", MOST_ENTRIES);
  }
  ArchiveEntry entry = {{name_of(header, entries->count), NULL,
                         archive_entry_size_is_set(header) ? archive_entry_size(header) : -1},
                        .encrypted = archive_entry_is_encrypted(header)};
  Buffer sample = {0};
  read_up_to(&(EntryData){.archive = archive}, &sample, PACKED_SAMPLE_SIZE);
  size_t unpacked = sample.length;
  classify(&entry, &sample);
  vec_push(entries, entry);
  unpacked = MAX(unpacked, sample.length);
  buffer_free(&sample);
  return unwrapping_advance(unwrapping, unpacked);
}

static void note_damage(struct archive *archive, Text bytes, Store *store) {
  const char *cause = archive_error_string(archive);
  uint64_t position = (uint64_t)archive_filter_bytes(archive, 0);
  if (position == bytes.length || (cause && strcasestr(cause, "truncated"))) {
    damage_note(store, STAT_trace_truncated, bytes.length);
  } else {
    damage_note(store, STAT_archive_damaged, position);
  }
}

bool archives_survey(Text bytes, Unwrapping *unwrapping, ArchiveEntries *entries) {
  struct archive *archive = open_archive(bytes, unwrapping->error);
  if (!archive) return false;
  bool surveyed = true, damaged = false;
  for (struct archive_entry *header; surveyed && (header = next_file(archive, &damaged));) {
    surveyed = survey_entry(archive, header, unwrapping, entries);
    trace_file_release(bytes);
  }
  // Symbols or other traces may be among what is lost.
  if (damaged) note_damage(archive, bytes, unwrapping->store);
  archive_read_free(archive);
  return surveyed;
}

void archives_free_entries(ArchiveEntries *entries) {
  VEC_EACH (entry, entries) free(entry->member.name);
  vec_free(entries);
}

bool archives_extract(Text bytes, size_t index, Unwrapping *unwrapping, TraceFile *file) {
  struct archive *archive = open_archive(bytes, unwrapping->error);
  if (!archive) return false;
  bool sound = true, extracted = true, ignored = false;
  for (size_t i = 0; i <= index && sound; i++) sound = next_file(archive, &ignored);
  Buffer piece = {0};
  EntryData data = {.archive = archive};
  for (bool more = sound; more && extracted; more = sound && piece.length == EXTRACT_STEP) {
    buffer_truncate(&piece, 0);
    sound = read_up_to(&data, &piece, EXTRACT_STEP);
    trace_file_append(file, buffer_text(&piece));
    trace_file_release(bytes);
    extracted = unwrapping_advance(unwrapping, piece.length);
  }
  if (!sound && !stat_get(unwrapping->store, STAT_trace_truncated))
    note_damage(archive, bytes, unwrapping->store);
  buffer_free(&piece);
  archive_read_free(archive);
  return extracted;
}
