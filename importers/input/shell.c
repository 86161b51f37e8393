#include "importers/input/shell.h"

#include "importers/input/format.h"
#include "importers/input/inflate.h"
#include "sql/base/numbers.h"

enum { SAMPLE_SIZE = 64 << 10, COPY_STEP = 1 << 20, MOST_TERMINALS = 2, LINES_TO_BE_SURE = 4 };

static bool is_shell_text(char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\r' ||
         byte == '\x1b';
}

size_t shell_trailing_noise(Text bytes) {
  size_t end = bytes.length;
  while (end && !bytes.data[end - 1]) end--;
  while (end && is_shell_text(bytes.data[end - 1])) end--;
  return bytes.length - end;
}

// How many carriage returns stand before every line feed of a binary file. A clean trace starts
// with a bare line feed, but a gzip file may have a few of both by chance.
static size_t added_returns(Text bytes) {
  Text sample = {bytes.data, MIN(bytes.length, SAMPLE_SIZE)};
  size_t least = MOST_TERMINALS, lines = 0, run = 0;
  for (size_t i = 0; i < sample.length && least; i++) {
    if (sample.data[i] == '\n') least = MIN(least, run);
    lines += sample.data[i] == '\n';
    run = sample.data[i] == '\r' ? run + 1 : 0;
  }
  bool sure = lines >= (is_gzip(sample) ? LINES_TO_BE_SURE : 1);
  return sure && !is_plain_text(sample) ? least : 0;
}

// The length of the lines of text before a trace; 0 if no trace follows them.
static size_t leading_noise(Text bytes) {
  for (size_t at = 0; at < MIN(bytes.length, SAMPLE_SIZE); at++) {
    Text rest = text_skip(bytes, at);
    if ((!at || bytes.data[at - 1] == '\n') && (is_gzip(rest) || is_surely_perfetto(rest)))
      return at;
    if (!is_shell_text(bytes.data[at])) break;
  }
  return 0;
}

// Appends about a step of `rest` to `clean`, and moves past it.
static void take_step(Text *rest, size_t returns, Buffer *clean) {
  size_t step = MIN(rest->length, COPY_STEP);
  while (step < rest->length && rest->data[step - 1] == '\r') step++;
  for (Text part = {rest->data, step}; part.length;) {
    Text line = text_cut(&part, '\n');
    bool ended = line.data + line.length < rest->data + step;
    for (size_t i = 0; ended && i < returns && line.length && line.data[line.length - 1] == '\r';
         i++) {
      line.length--;
    }
    buffer_add(clean, line);
    if (ended) buffer_add_byte(clean, '\n');
  }
  trace_file_release((Text){rest->data, step});
  *rest = text_skip(*rest, step);
}

static bool rewrite(TraceFile *file, Text rest, size_t returns, Progress *progress, Error *error) {
  TraceFile copy;
  if (!trace_file_from_bytes(&copy, (Text){0}, error)) return false;
  Buffer clean = {0};
  bool copied = true;
  while (copied && rest.length) {
    buffer_truncate(&clean, 0);
    take_step(&rest, returns, &clean);
    copied = progress_cancelled(progress) ? FAIL(error, "cancelled")
                                          : trace_file_append(&copy, buffer_text(&clean), error);
  }
  buffer_free(&clean);
  trace_file_close(copied ? file : &copy);
  if (copied) *file = copy;
  return copied;
}

bool shell_undo_damage(TraceFile *file, Progress *progress, Error *error) {
  Text bytes;
  if (!trace_file_map(file, &bytes, error)) return false;
  size_t returns = added_returns(bytes);
  if (returns) {
    bool rewritten = rewrite(file, bytes, returns, progress, error);
    trace_file_unmap(bytes);
    if (!rewritten || !trace_file_map(file, &bytes, error)) return false;
  }
  size_t noise = leading_noise(bytes);
  bool undone = !noise || rewrite(file, text_skip(bytes, noise), 0, progress, error);
  trace_file_unmap(bytes);
  return undone;
}
