#include "tui/app/actions.h"

#include "sql/base/buffer.h"
#include "tests/support/run.h"
#include "tests/support/testing.h"

TEST(each_key_has_one_action) {
  for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
    for (Text names = text_of(action_keys(action)); names.length;) {
      Key key = key_named(text_cut(&names, ' '));
      assert_true(key && (key < '0' || key > '9'));
      assert_string_equal(action_description(action_for_key(key)), action_description(action));
    }
  }
}

// To mend a failure: build/tracedig keys > docs/keys.md
TEST(the_page_of_keys_is_current) {
  Buffer page = {0};
  require(buffer_add_file(&page, TRACEDIG_SOURCE_DIR "/docs/keys.md"));
  assert_string_equal(run_tracedig("keys").out, page.data);
  buffer_free(&page);
}

RUN_TESTS(cmocka_unit_test(each_key_has_one_action), cmocka_unit_test(the_page_of_keys_is_current))
