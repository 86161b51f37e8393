#include <wordexp.h>

#include "sql/base/buffer.h"
#include "tests/support/android_traces.h"
#include "tests/support/run.h"
#include "tests/support/screen.h"
#include "tests/support/traces.h"

// For each finding of the demo: some of its title, and of the row that proves it.
static const char *const proofs[][2] = {
    {"PixelPool::grow(unsigned long) leaks", "PixelPool::grow"},
    {"still holds", "gallery"},
    {"Cold start", "PRAGMA integrity_check"},
    {"gallery missed", "85.2 ms"},
    {"web_cache in", "web_cache"},
    {"DatabaseWorker (4227) held", "77.8 ms"},
    {"copyTag(unsigned short) leaks", "copyTag"},
    {"on disk", "PRAGMA integrity_check"},
    {"was killed", "gallery"},
    {"started, and grew", "gallery"},
    {"for IPackageManager", "getInstalledPackages"},
    {"hottest", "decode_mcu"},
};

static const char *proof_of(Text finding) {
  size_t at = 0;
  while (at < COUNT_OF(proofs) && !text_contains(finding, text_of(proofs[at][0]))) at++;
  require(at < COUNT_OF(proofs));
  return proofs[at][1];
}

TEST(enter_lands_on_the_row_that_proves_each_finding_and_esc_comes_back) {
  Screen *screen = screen_open(160, 40, "demo");
  assert_shows(screen, "12 findings");
  for (size_t i = 0; i < COUNT_OF(proofs); i++) {
    const char *finding = screen_selection(screen);

    screen_press(screen, "Enter");
    assert_hides(screen, "[1 Summary]");
    assert_contains(screen_selection(screen), proof_of(text_of(finding)));
    screen_press(screen, "Esc");
    assert_string_equal(screen_selection(screen), finding);
    screen_press(screen, "Down");
  }
  screen_close(screen);
}

TEST(each_command_prints_the_proof_or_opens_on_it) {
  Text rest = text_of(run_tracedig("summary", "demo").out), before;
  size_t count = 0;
  for (; text_split(rest, TEXT("$ tracedig "), &before, &rest); count++) {
    Text command = text_cut(&rest, '\n');
    char *line = xformat("%.*s", TEXT_ARGS(command));
    wordexp_t words;
    require(wordexp(line, &words, WRDE_NOCMD) == 0);
    const char *const *arguments = (const char *const *)words.we_wordv;
    Run run = run_with_input("/dev/null", arguments);
    assert_int_equal(run.status, 0);
    assert_contains(run.out, proof_of(before));
    assert_lacks(run.out, "findings");
    Screen *screen = screen_settled(screen_start(160, 40, NULL, arguments));
    assert_contains(screen_selection(screen), proof_of(before));
    screen_close(screen);
    wordfree(&words);
    free(line);
  }
  assert_int_equal(count, COUNT_OF(proofs));
}

TEST(the_head_and_the_worst_findings_fit_80_by_24) {
  Screen *screen = screen_open(80, 24, "demo");
  const char *parts[] = {"no data lost", "Android 14",     "Linux 6.1", "Recorded",
                         "of 4 CPUs",    "in use",         "Busiest",   "41.8 MiB",
                         "Cold start",   "pixel_pool.h:88"};
  for (size_t i = 0; i < COUNT_OF(parts); i++) assert_shows(screen, parts[i]);
  screen_press(screen, "G");
  assert_contains(screen_selection(screen), "decode_mcu");
  screen_press(screen, "+");
  assert_shows(screen, "--view cpu");
  assert_hides(screen, "Busiest");
  screen_close(screen);
}

TEST(the_selection_is_kept_by_a_click_a_copy_and_a_new_scope) {
  Screen *screen =
      screen_open(80, 24, "demo", "--view", "summary", "--select", "lock:com.example.gallery");
  assert_contains(screen_selection(screen), "DatabaseWorker");
  screen_press(screen, "p");
  screen_type(screen, "gallery\r");
  assert_hides(screen, "web_cache");
  assert_contains(screen_selection(screen), "DatabaseWorker");
  screen_press(screen, "g");
  screen_click(screen, 20, 11);  // The second line of the second finding.
  assert_contains(screen_selection(screen), "still holds");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--select dmabuf:com.example.gallery");
  screen_close(screen);
}

static const char *waits_for(int64_t dur) {
  Builder *b = android_builder(34);
  add_monitor_wait(b, MS(100), dur);
  return built_file(b);
}

TEST(a_healthy_trace_says_so_and_a_base_what_is_gone) {
  const char *healthy = waits_for(MS(1));
  Screen *screen = screen_open(80, 24, healthy);
  assert_shows(screen, "Healthy");
  screen_press(screen, "Enter Down");
  screen_close(screen);
  screen = screen_open(80, 24, healthy, "--base", waits_for(MS(300)));
  assert_contains(screen_selection(screen), "gone     -299 ms lock");
  screen_press(screen, "Enter");
  assert_shows(screen, "Only the base trace has this finding");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(enter_lands_on_the_row_that_proves_each_finding_and_esc_comes_back),
          cmocka_unit_test(each_command_prints_the_proof_or_opens_on_it),
          cmocka_unit_test(the_head_and_the_worst_findings_fit_80_by_24),
          cmocka_unit_test(the_selection_is_kept_by_a_click_a_copy_and_a_new_scope),
          cmocka_unit_test(a_healthy_trace_says_so_and_a_base_what_is_gone))
