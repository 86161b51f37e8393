#include "sql/engine/scratch_files.h"

#include <sqlite3.h>

#include "sql/base/vec.h"

typedef struct {
  sqlite3_file base;
  VEC(char) bytes;
} Scratch;

static int close_file(sqlite3_file *file) {
  vec_free(&((Scratch *)file)->bytes);
  return SQLITE_OK;
}

static int read_file(sqlite3_file *file, void *out, int size, sqlite3_int64 offset) {
  const Scratch *scratch = (Scratch *)file;
  size_t left = scratch->bytes.count - MIN(scratch->bytes.count, (size_t)offset);
  size_t present = MIN(left, (size_t)size);
  if (present) memcpy(out, scratch->bytes.items + offset, present);
  memset((char *)out + present, 0, (size_t)size - present);
  return present == (size_t)size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
  Scratch *scratch = (Scratch *)file;
  vec_resize(&scratch->bytes, MAX(scratch->bytes.count, (size_t)(offset + size)));
  memcpy(scratch->bytes.items + offset, bytes, (size_t)size);
  return SQLITE_OK;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
  vec_resize(&((Scratch *)file)->bytes, (size_t)size);
  return SQLITE_OK;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size) {
  *size = (sqlite3_int64)((Scratch *)file)->bytes.count;
  return SQLITE_OK;
}

// No one else can open the file, so there is nothing to lock or sync.
static int succeed(sqlite3_file *file, int level) {
  (void)file, (void)level;
  return SQLITE_OK;
}

static int check_lock(sqlite3_file *file, int *reserved) {
  (void)file;
  *reserved = 0;
  return SQLITE_OK;
}

static int control_file(sqlite3_file *file, int request, void *argument) {
  (void)file, (void)request, (void)argument;
  return SQLITE_NOTFOUND;
}

static int nothing_special(sqlite3_file *file) {
  (void)file;
  return 0;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                     int *granted) {
  static const sqlite3_io_methods methods = {.iVersion = 1,
                                             .xClose = close_file,
                                             .xRead = read_file,
                                             .xWrite = write_file,
                                             .xTruncate = truncate_file,
                                             .xSync = succeed,
                                             .xFileSize = measure_file,
                                             .xLock = succeed,
                                             .xUnlock = succeed,
                                             .xCheckReservedLock = check_lock,
                                             .xFileControl = control_file,
                                             .xSectorSize = nothing_special,
                                             .xDeviceCharacteristics = nothing_special};
  sqlite3_vfs *real = vfs->pAppData;
  if (name) return real->xOpen(real, name, file, flags, granted);
  *(Scratch *)file = (Scratch){.base = {&methods}};
  if (granted) *granted = flags;
  return SQLITE_OK;
}

// These are set once, and SQLite keeps using them.
static sqlite3_pcache_methods2 usual_cache;
static sqlite3_vfs scratch_vfs;

// A temporary table has a cache of about 480 pages, whatever is asked for. Beyond that it would
// only be copied to and from other memory. A cache that is smaller on purpose is left so.
static void set_cache_size(sqlite3_pcache *cache, int pages) {
  usual_cache.xCachesize(cache, pages >= 400 ? 1 << 22 : pages);
}

void register_scratch_vfs(void) {
  sqlite3_config(SQLITE_CONFIG_GETPCACHE2, &usual_cache);
  sqlite3_pcache_methods2 cache = usual_cache;
  cache.xCachesize = set_cache_size;
  sqlite3_config(SQLITE_CONFIG_PCACHE2, &cache);

  sqlite3_vfs *real = sqlite3_vfs_find(NULL);
  scratch_vfs = *real;
  scratch_vfs.zName = SCRATCH_VFS;
  scratch_vfs.szOsFile = MAX(real->szOsFile, (int)sizeof(Scratch));
  scratch_vfs.pAppData = real;
  scratch_vfs.xOpen = open_file;
  sqlite3_vfs_register(&scratch_vfs, false);
}
