#include "sql/engine/script_file.h"

#include <errno.h>
#include <stdio.h>

#include "sql/base/buffer.h"

enum { LARGEST_SCRIPT_MIB = 256 };

// The text begins with a byte order mark.
static void decode_utf16(Buffer *text, bool big_endian) {
  Buffer decoded = {0};
  buffer_add_utf16(&decoded, text_skip(buffer_text(text), 2), big_endian);
  buffer_free(text);
  *text = decoded;
}

// Stops a little past the limit.
static bool read_all(FILE *file, Buffer *text) {
  char chunk[1 << 14];
  for (size_t size; text->length >> 20 < LARGEST_SCRIPT_MIB &&
                    (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
    buffer_append(text, chunk, size);
  }
  return !ferror(file);
}

char *script_file_read(const char *path, Error *error) {
  bool piped = strcmp(path, "-") == 0;
  FILE *file = piped ? stdin : fopen(path, "rb");
  const char *name = piped ? "standard input" : path;
  Buffer text = {0};
  bool ok =
      (file && read_all(file, &text)) || FAIL(error, "cannot read %s: %s", name, strerror(errno));
  if (file && !piped) fclose(file);
  if (ok && text.length >> 20 >= LARGEST_SCRIPT_MIB) {
    ok = FAIL(error, "%s is too large for SQL: the limit is %d MiB", name, LARGEST_SCRIPT_MIB);
  }
  bool big_endian = text_starts_with(buffer_text(&text), TEXT("\xFE\xFF"));
  if (ok && (big_endian || text_starts_with(buffer_text(&text), TEXT("\xFF\xFE")))) {
    decode_utf16(&text, big_endian);
  }
  if (ok && strlen(buffer_string(&text)) < text.length) {
    ok = FAIL(error, "%s is not SQL text: it holds a NUL byte", name);
  }
  if (ok) return buffer_take(&text);
  buffer_free(&text);
  return NULL;
}
