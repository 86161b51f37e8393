#include "importers/input/shell.h"

#include "sql/base/numbers.h"

enum { TEXT_SAMPLE_SIZE = 4096, MOST_TERMINALS = 2 };

bool is_plain_text(Text start) {
  for (size_t i = 0; i < MIN(start.length, TEXT_SAMPLE_SIZE); i++) {
    uint8_t byte = (uint8_t)start.data[i];
    if (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') return false;
  }
  return true;
}

bool has_bare_returns(Text start) {
  size_t bare = 0, feeds = 0;
  for (size_t i = 1; i < start.length; i++) {
    feeds += start.data[i] == '\n';
    bare += start.data[i - 1] == '\r' && start.data[i] != '\r' && start.data[i] != '\n';
  }
  return bare > feeds && is_plain_text(start);
}

bool is_shell_text(char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\r' ||
         byte == '\x1b';
}

size_t shell_trailing_noise(Text bytes) {
  size_t end = bytes.length;
  while (end && !bytes.data[end - 1]) end--;
  while (end && is_shell_text(bytes.data[end - 1])) end--;
  return bytes.length - end;
}

size_t shell_added_returns(Text start, size_t lines) {
  size_t least = MOST_TERMINALS, seen = 0, run = 0;
  for (size_t i = 0; i < start.length && least; i++) {
    if (start.data[i] == '\n') least = MIN(least, run);
    seen += start.data[i] == '\n';
    run = start.data[i] == '\r' ? run + 1 : 0;
  }
  return seen >= lines ? least : 0;
}

static size_t returns_at_end(Text line, size_t most) {
  size_t count = 0;
  while (count < MIN(most, line.length) && line.data[line.length - 1 - count] == '\r') count++;
  return count;
}

size_t shell_drop_returns(Text bytes, size_t returns, bool last, Buffer *clean) {
  for (Text line, rest; text_split(bytes, TEXT("\n"), &line, &rest); bytes = rest) {
    buffer_append(clean, line.data, line.length - returns_at_end(line, returns));
    buffer_add_byte(clean, '\n');
  }
  size_t waiting = last ? 0 : returns_at_end(bytes, returns);
  buffer_append(clean, bytes.data, bytes.length - waiting);
  return waiting;
}
