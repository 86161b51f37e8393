#include "tests/support/testing.h"

#include <ftw.h>
#include <stdio.h>

#include "sql/base/arena.h"

void fail_at(const char *condition, const char *file, int line) {
  print_error("%s\n", condition);
  _fail(file, line);
  abort();
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
  if (text && (strstr(text, part) != NULL) == wanted) return;
  fprintf(stderr, "%s\n", text ? text : "(null)");
  print_error("The text above %s: %s\n", wanted ? "lacks" : "should not contain", part);
  _fail(file, line);
}

uint64_t random_next(Random *random) {
  uint64_t mixed = random->state += UINT64_C(0x9E3779B97F4A7C15);
  mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
  return mixed ^ mixed >> 31;
}

int64_t random_between(Random *random, int64_t low, int64_t high) {
  return low + (int64_t)(random_next(random) % ((uint64_t)(high - low) + 1));
}

static Arena paths;
static char *folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static void remove_folder(void) {
  nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  arena_free(&paths);
}

const char *temporary_path(const char *name) {
  if (!folder) {
    const char *base = getenv("TMPDIR");
    folder = arena_format(&paths, "%s/tracedig-XXXXXX", base ? base : "/tmp");
    require(mkdtemp(folder));
    atexit(remove_folder);
  }
  return arena_format(&paths, "%s/%s", folder, name);
}

const char *temporary_file(const char *name, Text content) {
  const char *path = temporary_path(name);
  FILE *file = fopen(path, "wb");
  require(file);
  if (content.length)
    assert_int_equal(fwrite(content.data, 1, content.length, file), content.length);
  assert_int_equal(fclose(file), 0);
  return path;
}
