#include "importers/input/unwrap.h"

#include "importers/input/layers.h"
#include "importers/input/members.h"
#include "importers/input/shell.h"

static const Format *find_trace(Input *input, Unwrapping *unwrapping);

// Gives false, having said why, if there is nothing to sample.
static bool take_sample(const Input *input, Buffer *sample, Error *error) {
  Text mapping;
  if (!trace_file_map(&input->file, &mapping, error)) return false;
  Expander *expander = expander_new(input->codec, text_skip(mapping, input->start));
  ExpandStatus status = expander_read(expander, sample, input->skipped);
  buffer_truncate(sample, 0);
  if (status == EXPAND_MORE) status = expander_read(expander, sample, INPUT_SAMPLE_SIZE);
  expander_free(expander);
  trace_file_unmap(mapping);
  if (sample->length) return true;
  if (!input->codec) return FAIL(error, "the file is empty");
  return FAIL(error, "the %s is %s",
              input->codec == CODEC_ZSTD     ? "zstd file"
              : input->codec == CODEC_ATRACE ? "compressed atrace output"
                                             : "gzip file",
              status == EXPAND_DONE        ? "empty"
              : status == EXPAND_CUT_SHORT ? "cut short"
                                           : "damaged");
}

// Appends the input's bytes to `file`, mended if `layer` is a shell's doing.
static bool pour(const Input *input, Layer layer, TraceFile *file, Unwrapping *unwrapping) {
  Feed *feed = feed_open(input, WINDOWS_PASSING, unwrapping->store, unwrapping->error);
  if (!feed) return false;
  Buffer clean = {0};
  bool poured = true;
  for (size_t unread = 0; poured && !feed_ended(feed); buffer_truncate(&clean, 0)) {
    Text window = feed_next(feed, unread);
    if (layer_is_mended(layer)) {
      unread = layer_mend(layer, window, feed_ended(feed), &clean);
      window = buffer_text(&clean);
    }
    trace_file_append(file, window);
    poured = unwrapping_advance(unwrapping, window.length);
  }
  poured = poured && feed_check(feed, unwrapping->error);
  buffer_free(&clean);
  feed_close(feed);
  return poured;
}

static void replace_file(Input *input, TraceFile file) {
  input_close(input);
  *input = (Input){file, .given_size = input->given_size};
}

static bool rewrite(Input *input, Layer layer, Unwrapping *unwrapping) {
  TraceFile file = trace_file_temporary();
  bool poured = pour(input, layer, &file, unwrapping);
  replace_file(input, file);
  return poured;
}

// Leaves the input as the bytes of its file from `start` on.
static bool flatten(Input *input, Unwrapping *unwrapping) {
  if (input->codec) return rewrite(input, (Layer){0}, unwrapping);
  input->start += input->skipped;
  input->skipped = 0;
  return true;
}

static const Format *unwrap_entry(Text archive, size_t index, Input *inner,
                                  Unwrapping *unwrapping) {
  *inner = (Input){trace_file_temporary(), .given_size = unwrapping->given_size};
  return archives_extract(archive, index, unwrapping, &inner->file) ? find_trace(inner, unwrapping)
                                                                    : NULL;
}

// The files of symbols go after the trace, as `cat` would put them.
static bool add_symbols(Text archive, const ArchiveEntries *entries, size_t chosen, Input *trace,
                        Unwrapping *unwrapping) {
  enum { MOST_SYMBOL_FILES = 256 };  // Each takes a pass over the archive's headers.
  bool added = true;
  for (size_t i = 0, count = 0; added && i < entries->count; i++) {
    if (entries->items[i].kind != ENTRY_SYMBOLS || i == chosen) continue;
    if (++count > MOST_SYMBOL_FILES) {
      return FAIL(unwrapping->error, "the archive holds more than %d files of symbols",
                  MOST_SYMBOL_FILES);
    }
    Input symbols;
    added = unwrap_entry(archive, i, &symbols, unwrapping) && flatten(trace, unwrapping) &&
            pour(&symbols, (Layer){0}, &trace->file, unwrapping);
    input_close(&symbols);
  }
  return added;
}

static const Format *take_member(Text archive, const ArchiveEntries *entries, Input *inner,
                                 Unwrapping *unwrapping) {
  size_t index;
  if (!members_choose(entries, unwrapping, &index)) return NULL;
  const Format *format = unwrap_entry(archive, index, inner, unwrapping);
  const char *name = entries->items[index].member.name;
  if (unwrapping->choices.count) {
    members_prefix(&unwrapping->choices, name);
    members_ask(&unwrapping->choices, unwrapping->member, unwrapping->error);
  } else if (!format && !progress_cancelled(unwrapping->progress)) {
    error_set(unwrapping->error, "%.200s: %s", name, unwrapping->error->message);
  }
  if (format != &perfetto_format) return format;
  return add_symbols(archive, entries, index, inner, unwrapping) ? format : NULL;
}

static const Format *open_archive(Input *input, Unwrapping *unwrapping) {
  Text mapping;
  if (!flatten(input, unwrapping) || !trace_file_map(&input->file, &mapping, unwrapping->error))
    return NULL;
  Text archive = text_skip(mapping, input->start);
  ArchiveEntries entries = {0};
  Input inner = {.file.descriptor = -1};
  const Format *format = archives_survey(archive, unwrapping, &entries)
                             ? take_member(archive, &entries, &inner, unwrapping)
                             : NULL;
  if (!trace_file_check(&input->file, unwrapping->error)) format = NULL;
  archives_free_entries(&entries);
  trace_file_unmap(mapping);
  input_close(input);
  *input = inner;
  return format;
}

static bool peel(Input *input, Layer layer, Unwrapping *unwrapping) {
  if (layer_is_mended(layer)) return rewrite(input, layer, unwrapping);
  input->skipped += layer.skipped;
  if (layer.kind == LAYER_SKIPPED) return true;
  if (!flatten(input, unwrapping)) return false;
  input->codec = layer.codec;
  return true;
}

// Peels layers down to a trace or an archive. Any other result is a failure.
static Layer peel_all(Input *input, Unwrapping *unwrapping, Buffer *sample) {
  Error *error = unwrapping->error;
  for (bool was_utf16 = false; ++unwrapping->depth <= MOST_LAYERS; buffer_truncate(sample, 0)) {
    if (!take_sample(input, sample, error)) return (Layer){0};
    Text start = buffer_text(sample);
    Layer layer = layer_of(start);
    bool is_refused = layer.kind == LAYER_UNKNOWN || layer.kind == LAYER_FOREIGN;
    if (was_utf16 && (is_refused || layer.format == &perfetto_format) && !is_plain_text(start)) {
      error_set(error,
                "this is UTF-16 text, which PowerShell's > makes of a binary trace; copy it with "
                "adb pull");
      return (Layer){0};
    }
    if (is_refused) layer_refuse(layer, start, error);
    if (is_refused || layer.kind == LAYER_TRACE || layer.kind == LAYER_ARCHIVE) return layer;
    was_utf16 |= layer.kind == LAYER_UTF16;
    if (!peel(input, layer, unwrapping)) return (Layer){0};
  }
  error_set(error, "it is wrapped in more than %d layers of compression and archives",
            MOST_LAYERS - 1);
  return (Layer){0};
}

static const Format *find_trace(Input *input, Unwrapping *unwrapping) {
  unsigned depth = unwrapping->depth;
  Buffer sample = {0};
  Layer layer = peel_all(input, unwrapping, &sample);
  buffer_free(&sample);
  const Format *format =
      layer.kind == LAYER_ARCHIVE ? open_archive(input, unwrapping) : layer.format;
  unwrapping->depth = depth;
  if (!format || !unwrapping->member) return format;
  error_set(unwrapping->error, "this is not an archive, so --member has nothing to choose from");
  return NULL;
}

const Format *unwrap(Input *input, Unwrapping *unwrapping) {
  unwrapping->given_size = input->given_size = input->file.size;
  return find_trace(input, unwrapping);
}
