// What an empty view asks the user to record is in docs/recording.md too.
#include <stdlib.h>

#include "sql/base/numbers.h"
#include "sql/base/pattern.h"
#include "tests/support/pages.h"
#include "tests/support/screen.h"

static char *documented_configs(void) {
  const Page *page = find_page("docs/recording.md");
  require(page);
  Buffer configs = {0};
  Block block;
  for (Text rest = page->text; next_block(&rest, "textproto", &block);) {
    buffer_add(&configs, block.body);
  }
  return buffer_take(&configs);
}

// Each `field: value` on the screen, from the first data source on.
static void assert_documented(const char *configs, const char *screen) {
  Error error = {0};
  Pattern *setting = pattern_compile(TEXT("\\w+: (\"[^\" ]*\"|\\w+|\\[.*?\\])"), false, &error);
  Text why, rest, found;
  require(text_split(text_of(screen), TEXT("data_sources {"), &why, &rest));
  int count = 0;
  for (; pattern_capture(setting, rest, 0, &found); count++) {
    char *line = xformat("%.*s", TEXT_ARGS(found));
    assert_contains(configs, line);
    free(line);
    rest = text_skip(rest, (size_t)(found.data - rest.data) + found.length);
  }
  assert_int_not_equal(count, 0);
  pattern_free(setting);
}

TEST(empty_views_ask_for_what_the_manual_records) {
  static const char *const views[][3] = {{"timeline"},
                                         {"slices"},
                                         {"heap"},
                                         {"memory"},
                                         {"cpu"},
                                         {"dmabuf"},
                                         {"logs"},
                                         {"android", "--list", "startups"},
                                         {"android", "--list", "frames"},
                                         {"android", "--list", "binder"},
                                         {"android", "--list", "locks"},
                                         {"processes"},
                                         {"processes", "--list", "kills"},
                                         {"processes", "--list", "system"}};
  const char *empty = temporary_file("empty.json", TEXT("{\"traceEvents\":[]}"));
  char *configs = documented_configs();
  for (size_t i = 0; i < COUNT_OF(views); i++) {
    Screen *screen = screen_open(100, 30, empty, "--view", views[i][0], views[i][1], views[i][2]);
    assert_documented(configs, screen_text(screen));
    screen_close(screen);
  }
  free(configs);
}

RUN_TESTS(cmocka_unit_test(empty_views_ask_for_what_the_manual_records))
