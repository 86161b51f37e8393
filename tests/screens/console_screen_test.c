#include "tests/support/screen.h"
#include "tests/support/traces.h"

#define ENDLESS "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "

static Screen *open_console(void) {
  Builder *builder = builder_new();
  builder_process(builder, 10, "app");
  builder_run(builder, 100, 900, 0, 10, "S");
  builder_slice(builder, 110, 20, 10, "short");
  builder_slice(builder, 200, 500, 10, "long");
  builder_slice(builder, 800, 50, 10, "\033[31mred");
  return screen_open(80, 24, built_file(builder), "--view", "sql");
}

TEST(enter_runs_only_a_finished_statement) {
  Screen *screen = open_console();
  screen_type(screen, "SELECT name, ';'\r");
  assert_hides(screen, "rows ·");
  screen_type(screen, "FROM slice;\r");
  assert_shows(screen, "3 rows ·");
  assert_shows(screen, "\\x1b[31mred");
  screen_paste(screen, "SELECT 6 *\r\n7 AS answer;\r");
  assert_shows(screen, "7 AS answer;");
  screen_press(screen, "Enter");
  assert_shows(screen, "42");
  screen_close(screen);
}

TEST(an_error_shows_its_place_and_keeps_the_text) {
  Screen *screen = open_console();
  screen_type(screen, "SELECT nmae FROM slice;\r");
  assert_shows(screen, "console:1:8");
  assert_shows(screen, "^");
  assert_shows(screen, "sql> SELECT nmae FROM slice;");
  screen_close(screen);
}

TEST(history_outlives_the_program) {
  Screen *screen = open_console();
  screen_type(screen, "SELECT 'a\\n'\rAS kept;\r");
  screen_close(screen);
  screen = open_console();
  screen_press(screen, "Up");
  assert_shows(screen, "sql> SELECT 'a\\n'\n    · AS kept;");
  screen_close(screen);
}

TEST(tab_completes_modules_tables_and_columns) {
  Screen *screen = open_console();
  screen_type(screen,
              "INCLUDE PERFETTO MODULE slices.wi\t; SELECT * FROM thread_sl\t s WHERE s.thread_\t");
  assert_shows(screen, "thread_dur");
  assert_shows(screen, "The thread's name.");
  screen_type(screen, "n\r = 'app';\r");
  assert_shows(screen, "3 rows");
  screen_close(screen);
}

TEST(the_schema_describes_columns_and_writes_a_query) {
  Screen *screen = open_console();
  screen_press(screen, "F2 \\");
  screen_type(screen, "^io_wait\r");
  assert_contains(screen_line_with(screen, "  io_wait"), "1 if blocked on I/O");
  screen_press(screen, "/");
  screen_type(screen, "^thread_state\r");
  screen_press(screen, "Enter");
  assert_shows(screen, "sql> SELECT * FROM thread_state;");
  screen_close(screen);
}

TEST(rows_sort_scroll_and_open) {
  Screen *screen = open_console();
  screen_type(screen, "SELECT * FROM slice;\r");
  screen_press(screen, "Down Right Right >");
  assert_contains(screen_selection(screen), "long");
  screen_press(screen, "r");
  assert_contains(screen_selection(screen), "short");
  assert_hides(screen, "thread_instruction_delta");
  screen_type(screen, "llllllllll");
  assert_shows(screen, "thread_instruction_delta");
  screen_press(screen, "Enter");
  assert_shows(screen, "[3 Slices]");
  assert_contains(screen_selection(screen), "short");
  screen_press(screen, "Esc");
  assert_shows(screen, "thread_instruction_delta");
  screen_close(screen);
}

TEST(rows_are_fetched_as_needed) {
  Screen *screen = open_console();
  screen_type(screen, ENDLESS "SELECT n FROM c;\r");
  assert_shows(screen, "256+ rows");
  screen_press(screen, "Down /");
  screen_type(screen, "^5000$\r");
  assert_contains(screen_selection(screen), "5000");
  screen_send(screen, "G");
  screen_wait_for(screen, "Fetching rows");
  screen_press(screen, "Esc");
  assert_shows(screen, "then stopped");
  screen_close(screen);
}

TEST(escape_stops_a_query_also_inside_an_operator) {
  const char *scripts[] = {ENDLESS "SELECT count(*) FROM c;\r",
                           "CREATE VIEW v AS " ENDLESS
                           "SELECT n AS ts, 1 AS dur FROM c WHERE n < 0; "
                           "CREATE VIRTUAL TABLE j USING SPAN_JOIN(v, sched); SELECT * FROM j;\r",
                           "INCLUDE PERFETTO MODULE graphs.scan; SELECT * FROM "
                           "_graph_aggregating_scan!((SELECT 1 AS source_node_id, "
                           "2 AS dest_node_id), (SELECT 1 AS id, 1 AS n), (n), (" ENDLESS
                           "SELECT 2 AS id, max(n) AS n FROM c));\r"};
  Screen *screen = open_console();
  for (size_t i = 0; i < COUNT_OF(scripts); i++) {
    screen_send(screen, scripts[i]);
    screen_wait_for(screen, "Running");
    screen_press(screen, "Esc");
    assert_shows(screen, "stopped");
    screen_press(screen, "Ctrl-X");
  }
  screen_type(screen, "SELECT 6 * 7;\r");
  assert_shows(screen, "42");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(enter_runs_only_a_finished_statement),
          cmocka_unit_test(an_error_shows_its_place_and_keeps_the_text),
          cmocka_unit_test(history_outlives_the_program),
          cmocka_unit_test(tab_completes_modules_tables_and_columns),
          cmocka_unit_test(the_schema_describes_columns_and_writes_a_query),
          cmocka_unit_test(rows_sort_scroll_and_open), cmocka_unit_test(rows_are_fetched_as_needed),
          cmocka_unit_test(escape_stops_a_query_also_inside_an_operator))
