// Runs the manual's examples. docs/development.md says how each kind of block is written.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sql/base/numbers.h"
#include "tests/support/pages.h"
#include "tests/support/run.h"
#include "tests/support/screen.h"
#include "tests/support/wrappers.h"

enum { SCREEN_WIDTH = 100, SCREEN_HEIGHT = 24 };

static void add_traces(void) {
  const char *path = temporary_path("trace.pftrace");
  assert_int_equal(run_tracedig("demo", path).status, 0);
  static const char *const copies[] = {"before.pftrace", "after.pftrace", "runs/a.pftrace",
                                       "runs/b.pftrace"};
  require(mkdir("runs", 0700) == 0);
  for (size_t i = 0; i < COUNT_OF(copies); i++) require(link(path, copies[i]) == 0);

  Buffer demo = {0}, zip = {0};
  require(buffer_add_file(&demo, path));
  ADD_ARCHIVE(&zip, PACK_ZIP, {"old/a.pftrace", buffer_text(&demo)},
              {"new/b.pftrace", buffer_text(&demo)});
  temporary_file("runs.zip", buffer_text(&zip));
  temporary_file("trace.json",
                 TEXT("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":5,\"pid\":1}]"));
  buffer_free(&demo);
  buffer_free(&zip);
}

// Enters a folder that has the files that examples name, and puts the program on the PATH.
static void enter_sandbox(void) {
  static bool entered;
  if (entered) return;
  entered = true;
  require(chdir(temporary_path(".")) == 0);
  add_traces();
  temporary_file("report.sql", TEXT("SELECT count(*) AS slices FROM slice"));
  require(mkdir("camera", 0700) == 0);
  temporary_file("camera/latency.sql",
                 TEXT("CREATE PERFETTO VIEW capture_latency AS SELECT 1 AS a"));

  require(mkdir("bin", 0700) == 0 && symlink(TRACEDIG_BINARY, "bin/tracedig") == 0);
  char *path = xformat("%s:%s", temporary_path("bin"), getenv("PATH"));
  setenv("PATH", path, 1);
  free(path);
}

// Gives the exit status, and in `output` standard output or, after a failure, standard error.
static int run_in_shell(Text command, Buffer *output) {
  temporary_file("script", command);
  // NOLINTNEXTLINE(cert-env33-c): the examples are for a shell.
  int status = exit_status(system("LC_ALL=C.UTF-8 bash -o pipefail script </dev/null >out 2>err"));
  require(buffer_add_file(output, status ? "err" : "out"));
  return status;
}

// A line, with those that backslashes join to it.
static Text cut_command(Text *rest) {
  Text command = text_cut(rest, '\n');
  while (text_ends_with(command, TEXT("\\")) && rest->length) {
    command.length += 1 + text_cut(rest, '\n').length;
  }
  return command;
}

static bool calls_tracedig(Text command) {
  return text_starts_with(command, TEXT("tracedig ")) ||
         text_contains(command, TEXT("| tracedig ")) || text_contains(command, TEXT("(tracedig "));
}

static int64_t promised_status(Text command) {
  Text code, comment;
  int64_t status = 0;
  if (text_split(command, TEXT("# exits with "), &code, &comment)) {
    require(text_to_int(text_cut(&comment, ' '), &status));
  }
  return status;
}

typedef struct {
  int checked, wrong;
} Tally;

static void tally(Tally *all, bool right, const Page *page, Text example, const char *result) {
  all->checked++;
  if (right) return;
  all->wrong++;
  fprintf(stderr, "%s has:\n%.*s\nThe program gives:\n%s\n", page->path, TEXT_ARGS(example),
          result);
}

static void check_blocks(const char *language, void (*check)(Tally *, const Page *, Text body)) {
  enter_sandbox();
  Tally all = {0};
  for (const Page *page = manual_pages(); page->path; page++) {
    Block block;
    for (Text rest = page->text; next_block(&rest, language, &block);)
      check(&all, page, block.body);
  }
  assert_int_not_equal(all.checked, 0);
  assert_int_equal(all.wrong, 0);
}

static void check_commands(Tally *all, const Page *page, Text body) {
  while (body.length) {
    Text command = cut_command(&body);
    if (!calls_tracedig(command) || text_contains(command, TEXT("# needs "))) continue;
    Buffer output = {0};
    int status = run_in_shell(command, &output);
    tally(all, status == promised_status(command), page, command, buffer_string(&output));
    buffer_free(&output);
  }
}

TEST(commands_succeed) { check_blocks("sh", check_commands); }

static void check_session(Tally *all, const Page *page, Text body) {
  require(text_starts_with(body, TEXT("$ ")));
  for (Text rest = text_skip(body, 2); rest.length;) {
    Text exchange;
    text_split(rest, TEXT("\n$ "), &exchange, &rest);
    Text quoted = exchange;
    Buffer output = {0};
    run_in_shell(cut_command(&quoted), &output);
    bool same = text_equal(text_trim(buffer_text(&output)), text_trim(quoted));
    tally(all, same, page, exchange, buffer_string(&output));
    buffer_free(&output);
  }
}

TEST(quoted_output_is_real) { check_blocks("console", check_session); }

static void check_query(Tally *all, const Page *page, Text body) {
  Run run =
      run_tracedig("query", "demo", "-f", temporary_file("example.sql", body), "--format", "json");
  tally(all, run.status == 0 && strchr(run.out, '{'), page, body, run.status ? run.err : run.out);
}

TEST(queries_give_rows) { check_blocks("sql", check_query); }

static bool shows_in_order(Text screen, Text lines) {
  while (lines.length) {
    Text line = text_cut(&lines, '\n'), above;
    if (!text_equal(line, TEXT("…")) && !text_split(screen, line, &above, &screen)) return false;
  }
  return true;
}

static void check_screens(Tally *all, const Page *page) {
  Screen *screen = NULL;
  Block block;
  for (Text rest = page->text; next_block(&rest, "screen", &block);) {
    if (!screen) screen = screen_open(SCREEN_WIDTH, SCREEN_HEIGHT, "demo");
    char *keys = xformat("%.*s", TEXT_ARGS(block.arguments));
    screen_press(screen, keys);
    free(keys);
    const char *shown = screen_text(screen);
    tally(all, shows_in_order(text_of(shown), block.body), page, block.body, shown);
  }
  if (screen) screen_close(screen);
}

TEST(keys_lead_to_the_quoted_screens) {
  Tally all = {0};
  for (const Page *page = manual_pages(); page->path; page++) check_screens(&all, page);
  assert_int_not_equal(all.checked, 0);
  assert_int_equal(all.wrong, 0);
}

RUN_TESTS(cmocka_unit_test(commands_succeed), cmocka_unit_test(quoted_output_is_real),
          cmocka_unit_test(queries_give_rows), cmocka_unit_test(keys_lead_to_the_quoted_screens))
