// Growable bytes, kept NUL-terminated. A zeroed buffer is empty.
#pragma once

#include <stdarg.h>

#include "sql/base/memory.h"
#include "sql/base/text.h"

typedef struct {
  char *data;
  size_t length, capacity;
} Buffer;

// Makes room for `extra` more bytes and the NUL.
void buffer_reserve(Buffer *buffer, size_t extra);

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
  if (!buffer->data || buffer->length + length >= buffer->capacity) buffer_reserve(buffer, length);
  if (length) memcpy(buffer->data + buffer->length, bytes, length);
  buffer->length += length;
  buffer->data[buffer->length] = '\0';
}

static inline void buffer_add(Buffer *buffer, Text text) {
  buffer_append(buffer, text.data, text.length);
}

static inline void buffer_add_string(Buffer *buffer, const char *string) {
  buffer_add(buffer, text_of(string));
}

static inline void buffer_add_byte(Buffer *buffer, char byte) { buffer_append(buffer, &byte, 1); }

// Appends a Unicode character as UTF-8.
void buffer_add_character(Buffer *buffer, uint32_t code);
// Appends UTF-16 text as UTF-8. Gives how many of its last bytes make no whole character.
size_t buffer_add_utf16(Buffer *buffer, Text bytes, bool big_endian);
void buffer_add_int(Buffer *buffer, int64_t value);
// Appends the shortest spelling that reads back as the same real, with a point or an exponent.
void buffer_add_real(Buffer *buffer, double value);
// Appends `word` so that a POSIX shell reads it back as one word.
void buffer_add_shell_word(Buffer *buffer, const char *word);
__attribute__((format(printf, 2, 3))) void buffer_format(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vformat(Buffer *buffer, const char *format,
                                                          va_list arguments);
// Appends the whole file. False, with errno set, if it cannot be read.
bool buffer_add_file(Buffer *buffer, const char *path);

static inline const char *buffer_string(const Buffer *buffer) {
  return buffer->data ? buffer->data : "";
}

static inline Text buffer_text(const Buffer *buffer) {
  return (Text){buffer_string(buffer), buffer->length};
}

static inline void buffer_truncate(Buffer *buffer, size_t length) {
  buffer->length = length;
  if (buffer->data) buffer->data[length] = '\0';
}

// Hands the string to the caller, to free(), and leaves the buffer empty.
ALLOCATES char *buffer_take(Buffer *buffer);
void buffer_free(Buffer *buffer);
