#include "model/export.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sql/export/database.h"

static bool may_write(const Trace *trace, const char *path, bool force, Error *error) {
  struct stat target, source;
  if (lstat(path, &target) != 0) return true;
  bool resolves = stat(path, &target) == 0;
  bool has_source = (strcmp(trace->path, "-") == 0 ? fstat(STDIN_FILENO, &source)
                                                   : stat(trace->path, &source)) == 0;
  if (resolves && has_source && source.st_dev == target.st_dev && source.st_ino == target.st_ino) {
    return FAIL(error, "it is the trace itself");
  }
  if (resolves && !S_ISREG(target.st_mode)) return FAIL(error, "it is not a regular file");
  return force || FAIL(error, "it exists; --force replaces it");
}

static bool create(const char *path, Error *error) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return (file >= 0 && close(file) == 0) || FAIL(error, "%s", strerror(errno));
}

static bool write_and_rename(Trace *trace, const char *draft, const char *path, bool force,
                             Progress *progress, Error *error) {
  if (!may_write(trace, path, force, error) || !create(draft, error)) return false;
  // The second look is for a file that appeared meanwhile.
  bool done = write_database(trace_engine(trace), draft, progress, error) &&
              may_write(trace, path, force, error) &&
              (rename(draft, path) == 0 || FAIL(error, "%s", strerror(errno)));
  if (!done) unlink(draft);
  return done;
}

bool trace_export(Trace *trace, const char *path, bool force, Progress *progress, Error *error) {
  // "./" keeps SQLite from reading a name that begins with "file:" as a URI.
  char *draft = xformat("%s%.*s.tracedig-%d.tmp", path[0] == '/' ? "" : "./",
                        (int)(path_basename(path) - path), path, getpid());
  bool done = write_and_rename(trace, draft, path, force, progress, error);
  free(draft);
  return done || FAIL(error, "cannot write %s: %s", path, error->message);
}
