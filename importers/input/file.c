#include "importers/input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sql/base/memory.h"

enum { PIPE_STEP = 1 << 20, CANCEL_POLL_MS = 50 };

static bool fail_with_errno(Error *error) { return FAIL(error, "%s", strerror(errno)); }

static bool write_all(int descriptor, Text bytes, Error *error) {
  while (bytes.length) {
    ssize_t written = write(descriptor, bytes.data, bytes.length);
    if (written < 0 && errno != EINTR) return fail_with_errno(error);
    if (written > 0) bytes = text_skip(bytes, (size_t)written);
  }
  return true;
}

static bool copy_stream(int from, int to, Progress *progress, Error *error) {
  char *piece = xmalloc(PIPE_STEP);
  fcntl(from, F_SETPIPE_SZ, PIPE_STEP);  // Fewer turns for a pipe; anything else refuses.
  bool copied = true;
  for (ssize_t length = -1; copied && length;) {
    if (progress_cancelled(progress)) {
      copied = FAIL(error, "cancelled");
    } else if (poll(&(struct pollfd){from, POLLIN, 0}, 1, CANCEL_POLL_MS) > 0) {
      length = read(from, piece, PIPE_STEP);
      if (length > 0) copied = write_all(to, (Text){piece, (size_t)length}, error);
      if (length < 0 && errno != EINTR && errno != EAGAIN) copied = fail_with_errno(error);
    }
  }
  free(piece);
  return copied;
}

static bool open_anonymous(TraceFile *file, Error *error) {
  file->descriptor = memfd_create("trace", MFD_CLOEXEC);
  return file->descriptor >= 0 || fail_with_errno(error);
}

// Finishes opening the file if it was `filled`, and closes it if not.
static bool settle(TraceFile *file, bool filled, Error *error) {
  if (filled && (fstat(file->descriptor, &file->opened) == 0 || fail_with_errno(error)))
    return true;
  trace_file_close(file);
  return false;
}

bool trace_file_from_bytes(TraceFile *file, Text bytes, Error *error) {
  return open_anonymous(file, error) &&
         settle(file, write_all(file->descriptor, bytes, error), error);
}

bool trace_file_append(TraceFile *file, Text bytes, Error *error) {
  return write_all(file->descriptor, bytes, error) &&
         (fstat(file->descriptor, &file->opened) == 0 || fail_with_errno(error));
}

bool trace_file_open(TraceFile *file, const char *path, Progress *progress, Error *error) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer and could not be cancelled.
  int source = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (source < 0) return fail_with_errno(error);
  file->descriptor = source;
  if (!settle(file, true, error)) return false;
  if (S_ISREG(file->opened.st_mode) && file->opened.st_size > 0) return true;

  bool opened;
  if (S_ISDIR(file->opened.st_mode)) {
    opened = FAIL(error, "is a directory");
  } else if (S_ISCHR(file->opened.st_mode) || S_ISBLK(file->opened.st_mode)) {
    opened = FAIL(error, "is a %s, not a file or a pipe", isatty(source) ? "terminal" : "device");
  } else {
    opened = open_anonymous(file, error) &&
             settle(file, copy_stream(source, file->descriptor, progress, error), error);
  }
  close(source);
  return opened;
}

void trace_file_close(TraceFile *file) {
  close(file->descriptor);
  file->descriptor = -1;
}

bool trace_file_map(const TraceFile *file, Text *bytes, Error *error) {
  struct stat now;
  if (fstat(file->descriptor, &now) != 0) return fail_with_errno(error);
  if (now.st_size != file->opened.st_size || now.st_mtim.tv_sec != file->opened.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != file->opened.st_mtim.tv_nsec) {
    return FAIL(error, "the file has changed since it was opened");
  }
  if (!now.st_size) return FAIL(error, "the file is empty");
  if ((uint64_t)now.st_size > SIZE_MAX / 2) return FAIL(error, "too large for this system");
  void *mapping = mmap(NULL, (size_t)now.st_size, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
  if (mapping == MAP_FAILED) return fail_with_errno(error);
  *bytes = (Text){mapping, (size_t)now.st_size};
  return true;
}

void trace_file_unmap(Text bytes) { munmap((void *)bytes.data, bytes.length); }

void trace_file_release(Text part) {
  size_t into_page = (uintptr_t)part.data % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)part.data - into_page, part.length + into_page, MADV_DONTNEED);
}
