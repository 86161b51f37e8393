#include "importers/builder/builder.h"
#include "tests/support/screen.h"

#define MS INT64_C(1000000)
enum { APP = 100, POOL, SYSTEM = 200 };

static const char *saved(Builder *b, const char *name) {
  const char *path = temporary_file(name, builder_bytes(b));
  builder_free(b);
  return path;
}

// An app whose start is held up by three initialisers, under longer async slices.
static const char *slow_start(void) {
  Builder *b = builder_new();
  builder_process(b, APP, "com.example.notes");
  builder_process(b, SYSTEM, "system_server");
  builder_async_begin(b, 0, SYSTEM, "launching: com.example.notes", 1);
  builder_async_end(b, 2000 * MS, SYSTEM, "launching: com.example.notes", 1);
  builder_run(b, 1 * MS, 30 * MS, 1, SYSTEM, "S");
  builder_slice(b, 2 * MS, 20 * MS, SYSTEM, "startActivity");
  builder_run(b, 50 * MS, 900 * MS, 0, APP, "D");
  builder_slice(b, 100 * MS, 1500 * MS, APP, "bindApplication");
  builder_slice(b, 110 * MS, 20 * MS, APP, "makeApplication");
  builder_slice(b, 140 * MS, 1450 * MS, APP, "Application.onCreate");
  builder_slice(b, 150 * MS, 600 * MS, APP, "Analytics.init");
  builder_slice(b, 760 * MS, 450 * MS, APP, "Database.init");
  builder_slice(b, 1220 * MS, 350 * MS, APP, "Images.init");
  builder_blocked_reason(b, 951 * MS, APP, true, "filemap_fault");
  builder_waking(b, 1150 * MS, 0, 0, APP);
  builder_run(b, 1160 * MS, 540 * MS, 0, APP, "D");
  for (int64_t i = 0; i < 3; i++) builder_slice(b, (1610 + i * 20) * MS, (5 + i) * MS, APP, "draw");
  builder_slice(b, 1690 * MS, 260 * MS, APP, "readFonts");
  builder_blocked_reason(b, 1701 * MS, APP, true, "submit_bio_wait");
  builder_waking(b, 1940 * MS, 0, 0, APP);
  builder_run(b, 1940 * MS, 50 * MS, 0, APP, "S");
  builder_begin(b, 1960 * MS, APP, "idle");
  return saved(b, "start.pftrace");
}

static const char *contended_lock(void) {
  Builder *b = builder_new();
  builder_process(b, APP, "com.example.notes");
  builder_thread(b, POOL, APP, "pool-1");
  builder_run(b, 0, 420 * MS, 1, POOL, "S");
  builder_slice(b, 10 * MS, 400 * MS, POOL, "Cache.fill");
  builder_run(b, 0, 60 * MS, 0, APP, "S");
  builder_slice(b, 20 * MS, 430 * MS, APP, "onClick");
  builder_slice(b, 50 * MS, 365 * MS, APP,
                "monitor contention with owner pool-1 (101) at void a.Cache.fill()(Cache.java:12) "
                "waiters=0 blocking from void a.Cache.get()(Cache.java:30)");
  builder_slice(b, 51 * MS, 363 * MS, APP, "Lock contention on a monitor lock (owner tid: 101)");
  builder_waking(b, 409 * MS, 1, POOL, APP);
  builder_run(b, 410 * MS, 50 * MS, 0, APP, "S");
  return saved(b, "lock.pftrace");
}

TEST(two_keys_lead_to_the_slow_initialisers) {
  Screen *screen = screen_open(80, 24, slow_start());
  screen_press(screen, "3");
  assert_contains(screen_selection(screen), "bindApplication");
  screen_press(screen, "e");
  assert_contains(screen_selection(screen), "Analytics.init");
  assert_contains(screen_line_with(screen, "Database.init"), "450 ms");
  assert_contains(screen_line_with(screen, "Images.init"), "350 ms");
  screen_press(screen, "Down");
  assert_shows(screen, "I/O 200 ms 44%");
  assert_shows(screen, "filemap_fault (I/O) 200 ms ×1");
  assert_shows(screen, "CPU 0 240 ms");
  screen_press(screen, "E Down Enter");
  assert_string_equal(screen_clipboard(screen), "filemap_fault (I/O): 200 ms ×1");
  screen_press(screen, "Left Left");
  assert_hides(screen, "Images.init");
  screen_close(screen);
}

TEST(two_keys_lead_to_the_holder_of_a_lock) {
  Screen *screen = screen_open(80, 24, contended_lock());
  screen_press(screen, "3 Enter");
  assert_contains(screen_selection(screen), "lock held by pool-1 (101) in a.Cache.fill");
  assert_contains(screen_line_with(screen, "running in Cache.fill"), "349 ms");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "Cache.fill");
  assert_hides(screen, "onClick");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "lock held by");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "onClick");
  screen_close(screen);
}

TEST(why_ranks_folds_and_searches) {
  Screen *screen = screen_open(100, 24, contended_lock(), "--view", "why", "--slice", "1");
  screen_press(screen, "Left");
  assert_hides(screen, "running in Cache.fill");
  screen_type(screen, "/running in Cache");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "running in Cache.fill");
  screen_press(screen, "B");
  assert_contains(screen_selection(screen), "running in Cache.fill");
  assert_shows(screen, "waits for a lock held by pool-1");
  screen_press(screen, "B");
  assert_contains(screen_selection(screen), "running in onClick");
  screen_close(screen);
}

TEST(sorts_groups_and_measures) {
  Screen *screen = screen_open(100, 30, slow_start(), "--view", "slices");
  assert_contains(screen_line_with(screen, "idle"), "(unfinished)");
  assert_hides(screen, "launching");
  screen_press(screen, "U");
  assert_contains(screen_selection(screen), "launching");
  screen_press(screen, "U I");
  assert_contains(screen_selection(screen), "readFonts");
  screen_press(screen, "I m");
  assert_contains(screen_selection(screen), "Analytics.init");
  screen_press(screen, "m B <");
  assert_contains(screen_selection(screen), "draw");
  assert_shows(screen, "median 6.00 ms");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--by name --sort count");
  screen_press(screen, "Enter Down Enter");
  assert_shows(screen, "running in draw");
  screen_close(screen);
}

TEST(filters_and_finds_what_is_folded) {
  Screen *screen = screen_open(80, 24, slow_start(), "--view", "slices");
  screen_type(screen, "/init");
  screen_press(screen, "Enter n");
  assert_contains(screen_selection(screen), "Database.init");
  screen_press(screen, "N N");
  assert_contains(screen_selection(screen), "Images.init");
  screen_type(screen, "\\Data|Fonts");
  screen_press(screen, "Enter");
  assert_shows(screen, "2 outermost");
  assert_hides(screen, "bindApplication");
  screen_press(screen, "Esc P");
  screen_type(screen, "system");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "startActivity");
  assert_hides(screen, "bindApplication");
  screen_close(screen);
}

TEST(survives_small_screens_and_says_what_is_missing) {
  Screen *screen = screen_open(80, 24, contended_lock(), "--view", "slices");
  screen_press(screen, "e");
  screen_resize(screen, 12, 4);
  screen_press(screen, "Enter B B");
  screen_resize(screen, 80, 24);
  assert_shows(screen, "STEP");
  screen_close(screen);

  Builder *b = builder_new();
  builder_run(b, 0, MS, 0, APP, "S");
  screen = screen_open(80, 24, saved(b, "bare.pftrace"), "--view", "slices");
  screen_press(screen, "e Enter B I");
  assert_shows(screen, "atrace_categories");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(two_keys_lead_to_the_slow_initialisers),
          cmocka_unit_test(two_keys_lead_to_the_holder_of_a_lock),
          cmocka_unit_test(why_ranks_folds_and_searches),
          cmocka_unit_test(sorts_groups_and_measures),
          cmocka_unit_test(filters_and_finds_what_is_folded),
          cmocka_unit_test(survives_small_screens_and_says_what_is_missing))
