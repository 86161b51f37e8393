#include "model/console/history.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sql/base/buffer.h"

static char *history_path(void) {
  const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
  if (state && *state == '/') return xformat("%s/tracedig/history", state);
  return home && *home ? xformat("%s/.local/state/tracedig/history", home) : NULL;
}

static char *unescaped(Text line) {
  Buffer entry = {0};
  for (size_t i = 0; i < line.length; i++) {
    bool escaped = line.data[i] == '\\' && i + 1 < line.length;
    i += escaped;
    buffer_add(&entry, escaped && line.data[i] == 'n' ? TEXT("\n") : (Text){line.data + i, 1});
  }
  return buffer_take(&entry);
}

void history_load(History *history) {
  *history = (History){.path = history_path()};
  Buffer file = {0};
  if (history->path) buffer_add_file(&file, history->path);
  for (Text rest = buffer_text(&file); rest.length;) {
    Text line = text_cut(&rest, '\n');
    if (line.length) vec_push(&history->entries, unescaped(line));
  }
  buffer_free(&file);
}

static void make_folders_for(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, 0700);
  }
}

void history_add(History *history, const char *script) {
  if (history->entries.count && strcmp(vec_last(&history->entries), script) == 0) return;
  vec_push(&history->entries, xstrdup(script));
  if (!history->path) return;
  make_folders_for(history->path);
  int file = open(history->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return;
  Buffer line = {0};
  for (; *script; script++) {
    buffer_add(&line, *script == '\n'   ? TEXT("\\n")
                      : *script == '\\' ? TEXT("\\\\")
                                        : (Text){script, 1});
  }
  buffer_add_byte(&line, '\n');
  (void)!write(file, line.data, line.length);  // In one write, so that two consoles do not mix.
  close(file);
  buffer_free(&line);
}

void history_free(History *history) {
  VEC_EACH (entry, &history->entries) free(*entry);
  vec_free(&history->entries);
  free(history->path);
}
