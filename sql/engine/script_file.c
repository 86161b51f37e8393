#include "sql/engine/script_file.h"

#include <errno.h>
#include <stdio.h>

#include "sql/base/buffer.h"

enum { LARGEST_SCRIPT_MIB = 256 };

static uint32_t unit_at(Text bytes, size_t at, bool big_endian) {
  return (uint32_t)(uint8_t)bytes.data[at + !big_endian] << 8 |
         (uint8_t)bytes.data[at + big_endian];
}

static void decode_utf16(Buffer *text, bool big_endian) {
  Text bytes = buffer_text(text);
  Buffer decoded = {0};
  for (size_t at = 2; at + 1 < bytes.length; at += 2) {
    uint32_t code = unit_at(bytes, at, big_endian);
    uint32_t low = at + 3 < bytes.length ? unit_at(bytes, at + 2, big_endian) : 0;
    if (code >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
      at += 2;
    }
    buffer_add_character(&decoded, code);
  }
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
