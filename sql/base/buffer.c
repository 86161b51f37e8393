#include "sql/base/buffer.h"

#include <stdio.h>

#include "sql/base/vec.h"

void buffer_reserve(Buffer *buffer, size_t extra) {
  size_t needed = buffer->length + extra + 1;
  if (buffer->data && needed <= buffer->capacity) return;
  buffer->data = vec_grow(buffer->data, &buffer->capacity, MAX(needed, 64), 1);
  buffer->data[buffer->length] = '\0';
}

void buffer_add_character(Buffer *buffer, uint32_t code) {
  static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
  size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  uint8_t bytes[4];
  for (size_t i = length - 1; i > 0; i--, code >>= 6) bytes[i] = (uint8_t)(0x80 | (code & 0x3F));
  bytes[0] = (uint8_t)(lead[length] | code);
  buffer_append(buffer, bytes, length);
}

static uint32_t utf16_unit(Text bytes, size_t at, bool big_endian) {
  return (uint32_t)(uint8_t)bytes.data[at + !big_endian] << 8 |
         (uint8_t)bytes.data[at + big_endian];
}

// iconv() knows UTF-16 only through a module, which a static program cannot load.
size_t buffer_add_utf16(Buffer *buffer, Text bytes, bool big_endian) {
  enum { HIGH = 0xD800, LOW = 0xDC00, BITS = 10, FIRST_PAIRED = 0x10000 };
  size_t at = 0;
  for (; at + 2 <= bytes.length; at += 2) {
    uint32_t code = utf16_unit(bytes, at, big_endian);
    if (code >> BITS == HIGH >> BITS) {
      if (at + 4 > bytes.length) break;
      uint32_t low = utf16_unit(bytes, at + 2, big_endian);
      if (low >> BITS == LOW >> BITS) {
        code = FIRST_PAIRED + ((code - HIGH) << BITS) + (low - LOW);
        at += 2;
      }
    }
    buffer_add_character(buffer, code);
  }
  return bytes.length - at;
}

// Several times as fast as printf, which would dominate the writing of large results.
void buffer_add_int(Buffer *buffer, int64_t value) {
  char digits[20], *end = digits + sizeof digits, *first = end;
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do {
    *--first = (char)('0' + magnitude % 10);
  } while (magnitude /= 10);
  if (value < 0) *--first = '-';
  buffer_append(buffer, first, (size_t)(end - first));
}

void buffer_add_real(Buffer *buffer, double value) {
  if (value > -1e15 && value < 1e15 && value == (double)(int64_t)value) {
    buffer_add_int(buffer, (int64_t)value);
    buffer_add(buffer, TEXT(".0"));
    return;
  }
  char digits[32];
  for (int precision = 15; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    if (strtod(digits, NULL) == value) break;
  }
  buffer_add_string(buffer, digits);
  if (!strpbrk(digits, ".en")) buffer_add(buffer, TEXT(".0"));
}

// Not a control, a bad byte, or among the punctuation that breaks lines or turns text around.
static bool is_safe_to_paste(uint32_t code) {
  return (code >= ' ' && code < 0x7F) || (code >= 0xA0 && code < 0x2028) ||
         (code > 0x206F && code != REPLACEMENT_CHARACTER);
}

void buffer_add_shell_word(Buffer *buffer, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
  if (*word && !word[strspn(word, plain)]) {
    buffer_add_string(buffer, word);
    return;
  }
  buffer_add_byte(buffer, '\'');
  for (Text rest = text_of(word); rest.length;) {
    const char *at = rest.data;
    if (is_safe_to_paste(text_next_character(&rest))) {
      buffer_add(buffer, *at == '\'' ? TEXT("'\\''") : (Text){at, (size_t)(rest.data - at)});
      continue;
    }
    for (; at < rest.data; at++) buffer_format(buffer, "'$'\\%03o''", (uint8_t)*at);
  }
  buffer_add_byte(buffer, '\'');
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
  for (size_t room = 64;;) {
    buffer_reserve(buffer, room);
    room = buffer->capacity - buffer->length;
    va_list copy;
    va_copy(copy, arguments);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyzer loses va_copy's source.
    int length = vsnprintf(buffer->data + buffer->length, room, format, copy);
    va_end(copy);
    if (length < 0) die("text too long to format");
    if ((size_t)length < room) {
      buffer->length += (size_t)length;
      return;
    }
    room = (size_t)length;
  }
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(buffer, format, arguments);
  va_end(arguments);
}

bool buffer_add_file(Buffer *buffer, const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file) return false;
  char chunk[16384];
  for (size_t length; (length = fread(chunk, 1, sizeof chunk, file));) {
    buffer_append(buffer, chunk, length);
  }
  bool whole = !ferror(file);
  fclose(file);
  return whole;
}

char *buffer_take(Buffer *buffer) {
  buffer_reserve(buffer, 0);
  char *string = buffer->data;
  *buffer = (Buffer){0};
  return string;
}

void buffer_free(Buffer *buffer) {
  free(buffer->data);
  *buffer = (Buffer){0};
}
