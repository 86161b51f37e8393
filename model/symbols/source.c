#include "model/symbols/source.h"

#include <sys/stat.h>

// A trace may name any path, so only what could be a source file is read.
enum { LARGEST_SOURCE = 32 << 20 };

static bool try_path(SourceLines *source, const char *folder, const char *tail) {
  buffer_truncate(&source->path, 0);
  buffer_format(&source->path, "%s%s%s", folder, *folder ? "/" : "", tail);
  struct stat status;
  if (stat(buffer_string(&source->path), &status) != 0) return false;
  if (!S_ISREG(status.st_mode) || !status.st_size || status.st_size > LARGEST_SOURCE) return false;
  buffer_truncate(&source->bytes, 0);
  return buffer_add_file(&source->bytes, buffer_string(&source->path));
}

static bool find_file(SourceLines *source, const char *path, const char *directory) {
  if (try_path(source, "", path)) return true;
  for (const char *tail = path; tail; tail = strchr(tail, '/')) {
    tail += strspn(tail, "/");
    if ((directory && try_path(source, directory, tail)) || try_path(source, ".", tail))
      return true;
  }
  return false;
}

bool source_read(SourceLines *source, const char *path, const char *directory, uint32_t line,
                 uint32_t context) {
  source->lines.count = 0;
  source->first_line = line > context ? line - context : 1;
  if (!line || !find_file(source, path, directory)) return false;
  Text rest = buffer_text(&source->bytes);
  if (text_starts_with(rest, TEXT("\xEF\xBB\xBF"))) rest = text_skip(rest, 3);
  uint64_t number = 1;
  for (; rest.length && number <= (uint64_t)line + context; number++) {
    Text text = text_cut(&rest, '\n');
    if (text.length && text.data[text.length - 1] == '\r') text.length--;
    if (number >= source->first_line) vec_push(&source->lines, text);
  }
  if (number <= line) source->lines.count = 0;
  return source->lines.count > 0;
}

void source_free(SourceLines *source) {
  vec_free(&source->lines);
  buffer_free(&source->path);
  buffer_free(&source->bytes);
}
