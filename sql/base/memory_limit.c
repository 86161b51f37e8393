#include "sql/base/memory_limit.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "sql/base/buffer.h"
#include "sql/base/numbers.h"

// The limit is watched rather than imposed with setrlimit(), which counts pages never touched.
// Looks are as far apart as the fastest growth would take to use up what is left.
enum { GROWTH_PER_MICROSECOND = 8192, SHORTEST_NAP_US = 1000, LONGEST_NAP_US = 100000 };
// For page tables, and for the growth between two looks.
enum { MARGIN_SHARE = 32, LEAST_MARGIN = 8 << 20 };
enum { WATCHER_STACK_SIZE = 256 << 10, LEAST_LIMIT = 1 << 20 };

// Both belong to the process, as memory does.
static _Atomic int64_t charged;
static uint64_t limit;

void memory_charge(int64_t bytes) { charged += bytes; }

// The number after `key` at the start of a line of the file; `fallback` if there is none.
static uint64_t read_number(const char *folder, const char *name, const char *key,
                            uint64_t fallback) {
  char *path = xformat("%s/%s", folder, name);
  Buffer content = {0};
  uint64_t number = fallback;
  Text rest = buffer_add_file(&content, path) ? buffer_text(&content) : (Text){0};
  while (rest.length) {
    Text line = text_cut(&rest, '\n');
    if (!text_starts_with(line, text_of(key))) continue;
    line = text_trim(text_skip(line, strlen(key)));
    int64_t value;
    if (text_to_int(text_cut(&line, ' '), &value) && value >= 0) number = (uint64_t)value;
    break;
  }
  buffer_free(&content);
  free(path);
  return number;
}

typedef struct {
  const char *mount, *limit, *usage, *cached[2];
} GroupFiles;

static uint64_t room_in_group(const char *folder, const GroupFiles *files) {
  uint64_t most = read_number(folder, files->limit, "", UINT64_MAX);
  if (most == UINT64_MAX) return most;
  uint64_t used = read_number(folder, files->usage, "", 0);
  for (size_t i = 0; i < COUNT_OF(files->cached); i++) {
    used -= MIN(used, read_number(folder, "memory.stat", files->cached[i], 0));
  }
  return most - MIN(most, used);
}

// In a container the path may be the host's, while the mount's top is the container's own group.
static uint64_t room_in_groups(const char *root, Text path, const GroupFiles *files) {
  uint64_t room = UINT64_MAX;
  for (size_t length = 0; length <= path.length; length++) {
    if (length < path.length && path.data[length] != '/') continue;
    char *folder = xformat("%s%s%.*s", root, files->mount, (int)length, path.data);
    uint64_t here = room_in_group(folder, files);
    room = MIN(room, here);
    free(folder);
  }
  return room;
}

static uint64_t room_in_hierarchy(const char *root, Text line) {
  static const GroupFiles version_1 = {"/sys/fs/cgroup/memory",
                                       "memory.limit_in_bytes",
                                       "memory.usage_in_bytes",
                                       {"total_active_file ", "total_inactive_file "}};
  static const GroupFiles version_2 = {
      "/sys/fs/cgroup", "memory.max", "memory.current", {"active_file ", "inactive_file "}};
  text_cut(&line, ':');
  Text controllers = text_cut(&line, ':');
  if (!controllers.length) return room_in_groups(root, line, &version_2);
  return text_contains(controllers, TEXT("memory")) ? room_in_groups(root, line, &version_1)
                                                    : UINT64_MAX;
}

uint64_t memory_available_under(const char *root) {
  uint64_t room = read_number(root, "proc/meminfo", "MemAvailable:", UINT64_MAX / 1024) * 1024;
  char *path = xformat("%s/proc/self/cgroup", root);
  Buffer groups = {0};
  for (Text rest = buffer_add_file(&groups, path) ? buffer_text(&groups) : (Text){0};
       rest.length;) {
    uint64_t here = room_in_hierarchy(root, text_cut(&rest, '\n'));
    room = MIN(room, here);
  }
  buffer_free(&groups);
  free(path);
  return room - MIN(room / 4, MAX(room / MARGIN_SHARE, LEAST_MARGIN));
}

uint64_t memory_available(void) { return memory_available_under(""); }

// Resident pages that belong to no file. It must not allocate: fork() may come at any time.
static uint64_t memory_held(void) {
  char text[128] = {0}, *rest = text;
  int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    (void)!read(file, text, sizeof text - 1);
    close(file);
  }
  enum { SIZE, RESIDENT, OF_FILES, FIELD_COUNT };
  uint64_t pages[FIELD_COUNT];
  for (size_t i = 0; i < FIELD_COUNT; i++) pages[i] = strtoull(rest, &rest, 10);
  return (pages[RESIDENT] - pages[OF_FILES]) * (uint64_t)getpagesize() + (uint64_t)charged;
}

static void *watch(void *unused) {
  (void)unused;
  for (uint64_t held, before = 0; (held = memory_held()) <= limit; before = held) {
    // Memory grows only while the program runs, so an idle one is not woken at all.
    if (held == before)
      clock_nanosleep(CLOCK_PROCESS_CPUTIME_ID, 0, &(struct timespec){.tv_nsec = 1000000}, NULL);
    uint64_t nap = (limit - held) / GROWTH_PER_MICROSECOND;
    usleep((useconds_t)MIN(MAX(nap, SHORTEST_NAP_US), LONGEST_NAP_US));
  }
  char reason[256];
  snprintf(reason, sizeof reason,
           "out of memory: this needs more than the limit of %llu MiB "
           "(--max-memory); " LESS_MEMORY_ADVICE,
           (unsigned long long)(limit >> 20));
  die(reason);
}

void memory_limit_set(uint64_t bytes) {
  limit = bytes;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);  // Signals are for the threads that work.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WATCHER_STACK_SIZE);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, watch, NULL) != 0) out_of_threads();
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool memory_size_parse(const char *text, uint64_t *bytes, Error *error) {
  static const char prefixes[] = "KMGTkmgt";
  char *unit;
  double size = strtod(text, &unit);
  unit += *unit == ' ';
  const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
  if (prefix) {
    size *= (double)(UINT64_C(1) << 10 * ((prefix - prefixes) % 4 + 1));
    unit += 1 + (unit[1] == 'i');
  }
  if ((*unit && strcasecmp(unit, "B") != 0) || !(size >= LEAST_LIMIT && size < 0x1p63)) {
    return FAIL(error, "--max-memory takes a size of at least 1M, such as 500M or 1.5G, not \"%s\"",
                text);
  }
  *bytes = (uint64_t)size;
  return true;
}
