// The demo with every name made hostile, through every command and view: text stays text.
#include <locale.h>
#include <unistd.h>

#include "tests/support/hostile.h"
#include "tests/support/run.h"
#include "tests/support/screen.h"
#include "tests/support/tour.h"
#include "tui/app/explorer.h"
#include "tui/cli/arguments.h"
#include "tui/term/printable.h"

// With a formula in front, names such as "launching: " lose their meaning, so both forms are tried.
static const char *hostile_trace(bool as_formula) {
  const char *demo = temporary_path("demo");
  Buffer bytes = {0};
  Error error;
  require(access(demo, F_OK) == 0 || write_demo(demo, &error));
  require(buffer_add_file(&bytes, demo) && chdir(temporary_path("")) == 0);
  Writer out = {0};
  write_hostile(&out, buffer_text(&bytes), as_formula);
  const char *path = temporary_file("t\033#8 $(touch pwned)", writer_text(&out));
  writer_free(&out);
  buffer_free(&bytes);
  return path;
}

static void assert_harmless(const char *output, const char *command) {
  for (Text rest = text_of(output); rest.length;) {
    size_t before = rest.length;
    uint32_t code = text_next_character(&rest);
    bool is_invalid = code == REPLACEMENT_CHARACTER && before - rest.length < 3;
    if (is_invalid || (is_control_character(code) && code != '\n')) {
      fail_msg("%s printed U+%04X raw, before: %.40s", command, code, rest.data);
    }
  }
}

static Run run_stop(const TourStop *stop, const char *path, const char *format) {
  char flags[sizeof stop->flags];
  memcpy(flags, stop->flags, sizeof flags);
  const char *arguments[16] = {stop->command->name, path, "--format", format};
  size_t count = 4;
  for (char *rest = flags, *word; (word = strtok_r(rest, " ", &rest));) arguments[count++] = word;
  Run run = run_with_input("/dev/null", arguments);
  assert_in_range(run.status, 0, EXIT_FINDING);
  assert_harmless(run.out, stop->command->name);
  assert_harmless(run.err, stop->command->name);
  return run;
}

static void assert_no_formula(const char *csv) {
  for (bool quoted = false; *csv; csv++) {
    quoted ^= *csv == '"';
    if (quoted || (*csv != ',' && *csv != '\n')) continue;
    assert_false(text_starts_with((Text){csv + 1 + (csv[1] == '"'), 1}, TEXT("=")));
  }
}

TEST(commands_print_no_controls_and_no_formulas) {
  Tour tour = tour_of_commands();
  size_t hostile = 0, disarmed = 0;
  const char *path = hostile_trace(false);
  VEC_EACH (stop, &tour) {
    hostile += strstr(run_stop(stop, path, "table").out, "\\x1b#8") != NULL;
    if (!*stop->flags) run_stop(stop, path, "json");
  }
  path = hostile_trace(true);
  VEC_EACH (stop, &tour) {
    const char *csv = run_stop(stop, path, "csv").out;
    disarmed += strstr(csv, "'" FORMULA) != NULL;
    assert_no_formula(csv);
  }
  assert_true(hostile > tour.count / 2 && disarmed > tour.count / 4);
  vec_free(&tour);
}

TEST(a_tables_columns_stay_in_line) {
  Run run =
      run_tracedig("query", hostile_trace(false), "SELECT name, '|' AS bar FROM process WHERE pid");
  int column = 0, rows = 0;
  require(setlocale(LC_CTYPE, "C.UTF-8"));
  for (Text rest = text_of(run.out), before, after; rest.length;) {
    if (!text_split(text_cut(&rest, '\n'), TEXT(" |"), &before, &after)) continue;
    if (!rows++) column = printable_width(before);
    assert_int_equal(printable_width(before), column);
  }
  assert_true(rows > 3);
}

// Has a shell read the command that ends each line that has one.
static size_t assert_commands_are_quoted(const char *text) {
  size_t count = 0;
  for (Text rest = text_of(text), before, command; rest.length;) {
    Text line = text_cut(&rest, '\n');
    if (!text_split(line, TEXT("tracedig "), &before, &command)) continue;
    char *script = xformat("true %.*s", TEXT_ARGS(command));
    assert_int_equal(system(script), 0);  // NOLINT(cert-env33-c): a shell is what is being tested.
    assert_int_not_equal(access("pwned", F_OK), 0);
    free(script);
    count++;
  }
  return count;
}

TEST(a_quoted_word_is_read_back_whole) {
  const char *word = "a\033\n\xff\xe2\x80\xae é'\\$(x)";
  Buffer flags = {0};
  buffer_add_shell_word(&flags, word);
  assert_harmless(flags.data, "quoting");
  CommandLine line;
  Error error;
  require(parse_command_line(flags.data, &(OptionLists){0}, &line, &error));
  assert_string_equal(line.request.operands.items[0], word);
  command_line_free(&line);

  char *script = xformat("test %s = \"$WORD\"", flags.data);
  setenv("SCRIPT", script, 1);
  setenv("WORD", word, 1);
  assert_int_equal(system("bash -c \"$SCRIPT\""), 0);  // NOLINT(cert-env33-c): as above.
  free(script);
  buffer_free(&flags);
}

TEST(the_summarys_commands_are_quoted) {
  Run run = run_tracedig("summary", hostile_trace(false));
  assert_true(assert_commands_are_quoted(run.out) > 0);
}

TEST(views_draw_no_controls_and_copy_quoted_commands) {
  const char *path = hostile_trace(false);
  size_t hostile = 0, copied = 0, views = 0;
  for (const ViewClass *const *view = view_classes; *view; view++) {
    if (strcmp((*view)->name, "sql") == 0) continue;  // It takes keys as text; see below.
    const char *needed = strcmp((*view)->name, "why") == 0       ? "--slice=1"
                         : strcmp((*view)->name, "changes") == 0 ? "--base=demo"
                                                                 : NULL;
    Screen *screen = screen_open(200, 40, path, "--view", (*view)->name, needed);
    static const char *const steps[] = {"Down Down", "]", "p", "Down Enter", "Enter", ":"};
    bool seen = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
      screen_press(screen, steps[i]);
      assert_hides(screen, "EEEEEEEE");
      seen |= strstr(screen_text(screen), "\\x1b#8") != NULL;
      if (strcmp(steps[i], "Down Enter") != 0) continue;
      screen_press(screen, "y");
      assert_harmless(screen_clipboard(screen), (*view)->name);
      copied += assert_commands_are_quoted(screen_clipboard(screen)) > 0;
    }
    screen_press(screen, "Esc");
    screen_close(screen);
    hostile += seen;
    views++;
  }
  assert_true(hostile > views * 3 / 4 && copied > views * 3 / 4);
}

TEST(the_console_draws_no_controls) {
  Screen *screen = screen_open(200, 40, hostile_trace(false), "--view", "sql");
  screen_type(screen, "SELECT name FROM thread;\r");
  assert_shows(screen, "\\x1b#8");
  assert_hides(screen, "EEEEEEEE");
  screen_press(screen, "Esc");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(the_console_draws_no_controls),
          cmocka_unit_test(commands_print_no_controls_and_no_formulas),
          cmocka_unit_test(a_tables_columns_stay_in_line),
          cmocka_unit_test(a_quoted_word_is_read_back_whole),
          cmocka_unit_test(the_summarys_commands_are_quoted),
          cmocka_unit_test(views_draw_no_controls_and_copy_quoted_commands))
