#include "importers/input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>

#include "sql/base/memory.h"
#include "sql/base/memory_limit.h"
#include "sql/base/numbers.h"

enum { PIPE_STEP = 1 << 20, CANCEL_POLL_MS = 50, FINGERPRINT_SIZE = 4096 };

// Reading one page of a file maps its neighbours too, up to an aligned block of this size. They may
// have been released already, so a release reaches back to the start of its block.
enum { GRANULE = 2 << 20 };

static bool fail_with_errno(Error *error) { return FAIL(error, "%s", strerror(errno)); }

static bool is_in_memory(int descriptor) {
  struct statfs system;
  return fstatfs(descriptor, &system) != 0 || system.f_type == TMPFS_MAGIC ||
         system.f_type == RAMFS_MAGIC;
}

static _Noreturn void die_of_temporary_file(void) {
  char reason[256];
  snprintf(
      reason, sizeof reason,
      "cannot write a temporary file: %s; set TMPDIR to a folder with room for the unpacked trace",
      strerror(errno));
  die(reason);
}

TraceFile trace_file_temporary(void) {
  // /tmp is often memory, and the last is Android's.
  const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp", "/data/local/tmp"};
  int descriptor = -1;
  for (size_t i = 0; i < COUNT_OF(folders) && descriptor < 0; i++) {
    if (folders[i]) descriptor = open(folders[i], O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
  }
  if (descriptor < 0) descriptor = memfd_create("trace", MFD_CLOEXEC);
  if (descriptor < 0) die_of_temporary_file();
  return (TraceFile){descriptor, .temporary = true};
}

void trace_file_append(TraceFile *file, Text bytes) {
  if (file->charged || (!file->size && is_in_memory(file->descriptor))) {
    file->charged += bytes.length;
    memory_charge((int64_t)bytes.length);
  }
  while (bytes.length) {
    ssize_t written = pwrite(file->descriptor, bytes.data, bytes.length, (off_t)file->size);
    if (written < 0 && errno != EINTR) die_of_temporary_file();
    if (written < 0) continue;
    bytes = text_skip(bytes, (size_t)written);
    file->size += (size_t)written;
  }
}

static bool passes(const TraceFile *file, StartCheck *check_start, Error *error) {
  Text start = trace_file_map_part(file, 0, PIPE_STEP);
  bool passed = check_start(start, error);
  trace_file_unmap(start);
  return passed;
}

static bool copy_pipe(int from, TraceFile *file, StartCheck *check_start, Progress *progress,
                      Error *error) {
  *file = trace_file_temporary();
  char *piece = xmalloc(PIPE_STEP);
  fcntl(from, F_SETPIPE_SZ, PIPE_STEP);  // Fewer turns for a pipe; anything else refuses.
  bool copied = true;
  for (ssize_t length = -1; copied && length;) {
    if (progress_cancelled(progress)) {
      copied = FAIL(error, "cancelled");
    } else if (poll(&(struct pollfd){from, POLLIN, 0}, 1, CANCEL_POLL_MS) > 0) {
      length = read(from, piece, PIPE_STEP);
      bool was_short = file->size < PIPE_STEP;
      if (length > 0) trace_file_append(file, (Text){piece, (size_t)length});
      if (was_short && file->size >= PIPE_STEP) copied = passes(file, check_start, error);
      if (length < 0 && errno != EINTR && errno != EAGAIN) copied = fail_with_errno(error);
    }
  }
  free(piece);
  if (!copied) trace_file_close(file);
  return copied;
}

static uint64_t fingerprint(const TraceFile *file) {
  uint8_t ends[2][FINGERPRINT_SIZE] = {0};
  size_t length = MIN(file->size, FINGERPRINT_SIZE);
  (void)!pread(file->descriptor, ends[0], length, 0);
  (void)!pread(file->descriptor, ends[1], length, (off_t)(file->size - length));
  return crc32(0, (const uint8_t *)ends, sizeof ends);
}

bool trace_file_open(TraceFile *file, const char *path, StartCheck *check_start, Progress *progress,
                     Error *error) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer and could not be cancelled.
  int source = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (source < 0) return fail_with_errno(error);
  struct stat status;
  bool opened;
  if (fstat(source, &status) != 0) {
    opened = fail_with_errno(error);
  } else if (S_ISDIR(status.st_mode)) {
    opened = FAIL(error, "is a directory");
  } else if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) {
    opened = FAIL(error, "is a %s, not a file or a pipe", isatty(source) ? "terminal" : "device");
  } else if ((uint64_t)status.st_size > SIZE_MAX / 2) {
    opened = FAIL(error, "too large for this system");
  } else if (S_ISREG(status.st_mode) && status.st_size > 0) {
    *file = (TraceFile){source, (size_t)status.st_size, .temporary = false};
    file->fingerprint = fingerprint(file);
    return true;
  } else {
    opened = copy_pipe(source, file, check_start, progress,
                       error);  // Or a file of tracefs, which has no size.
  }
  close(source);
  return opened;
}

void trace_file_close(TraceFile *file) {
  if (file->descriptor >= 0) close(file->descriptor);
  memory_charge(-(int64_t)file->charged);
  *file = (TraceFile){.descriptor = -1};
}

bool trace_file_check(const TraceFile *file, Error *error) {
  if (file->temporary) return true;
  struct stat now;
  if (fstat(file->descriptor, &now) != 0) return fail_with_errno(error);
  return ((uint64_t)now.st_size >= file->size && fingerprint(file) == file->fingerprint) ||
         FAIL(error, "the file has changed since it was opened");
}

// Reading a mapped page that its file no longer has raises SIGBUS.
static void replace_lost_page(int number, siginfo_t *fault, void *context) {
  (void)number;
  (void)context;
  int saved_errno = errno;
  size_t page = (size_t)getpagesize();
  char *start = (char *)fault->si_addr - (uintptr_t)fault->si_addr % page;
  if (fault->si_code != BUS_ADRERR ||
      mmap(start, page, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
    abort();
  }
  errno = saved_errno;
}

static size_t whole_granules(size_t size) { return (size + GRANULE - 1) / GRANULE * GRANULE; }

// Maps whole granules. NULL, with errno set, on failure.
static char *map_aligned(const TraceFile *file, size_t offset, size_t length) {
  length = whole_granules(length);
  char *room = mmap(NULL, length + GRANULE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) out_of_memory();
  size_t before = -(uintptr_t)room % GRANULE;
  if (before) munmap(room, before);
  munmap(room + before + length, GRANULE - before);
  // Some file systems refuse a shared mapping, and a private one need not show later writes.
  int flags = MAP_FIXED | (file->temporary ? MAP_SHARED : MAP_PRIVATE);
  char *mapping = mmap(room + before, length, PROT_READ, flags, file->descriptor, (off_t)offset);
  if (mapping != MAP_FAILED) return mapping;
  if (errno == ENOMEM) out_of_memory();
  munmap(room + before, length);
  return NULL;
}

Text trace_file_map_part(const TraceFile *file, size_t offset, size_t length) {
  char *mapping = map_aligned(file, offset, length);
  if (!mapping) die_of_temporary_file();
  return (Text){mapping, length};
}

bool trace_file_map(const TraceFile *file, Text *bytes, Error *error) {
  if (!trace_file_check(file, error)) return false;
  if (!file->size) return FAIL(error, "the file is empty");
  sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = replace_lost_page, .sa_flags = SA_SIGINFO},
            NULL);
  *bytes = (Text){map_aligned(file, 0, file->size), file->size};
  return bytes->data || fail_with_errno(error);
}

void trace_file_unmap(Text bytes) { munmap((void *)bytes.data, whole_granules(bytes.length)); }

void trace_file_release(Text part) {
  if (!part.length) return;
  size_t before = (uintptr_t)part.data % GRANULE;
  madvise((char *)part.data - before, before + part.length, MADV_DONTNEED);
}
