// Walks through every view that has something to show, pressing each of its keys in the real
// program, and prints a Markdown table of how long the screen took to answer.
//
//   key_latency TRACE...
#include <stdio.h>
#include <time.h>

#include "tests/support/screen.h"
#include "tui/app/app.h"
#include "tui/term/clock.h"

enum { WIDTH = 200, HEIGHT = 50, ROWS_WALKED = 70, IDLE_MS = 300 };

typedef struct {
  Screen *screen;
  VEC(int64_t) frames_ms;
  int64_t slowest_frame_ms, slowest_job_ms;
  Text slowest_frame, slowest_job;
} Walk;

static KeyTimes press(Walk *walk, Text key) {
  KeyTimes times = screen_time_key(walk->screen, key);
  vec_push(&walk->frames_ms, times.frame_ms);
  if (times.frame_ms >= walk->slowest_frame_ms) {
    walk->slowest_frame_ms = times.frame_ms;
    walk->slowest_frame = key;
  }
  if (times.done_ms >= walk->slowest_job_ms) {
    walk->slowest_job_ms = times.done_ms;
    walk->slowest_job = key;
  }
  return times;
}

static void press_all(Walk *walk, const char *keys) {
  for (Text rest = text_of(keys); rest.length;) press(walk, text_cut(&rest, ' '));
}

static int compare_numbers(const void *a, const void *b) {
  return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

// Sets `bytes` to what each move of one row wrote, scrolling included, least first.
static void walk_rows(Walk *walk, int64_t bytes[ROWS_WALKED]) {
  for (int row = 0; row < ROWS_WALKED; row++) bytes[row] = (int64_t)press(walk, TEXT("Down")).bytes;
  qsort(bytes, ROWS_WALKED, sizeof *bytes, compare_numbers);
  press_all(walk, "g");
}

// Presses the action's key, moves about in whatever it opens, and comes back.
static void try_action(Walk *walk, Action action) {
  const char *tabs = screen_line(walk->screen, 0);
  bool could_go_back = strstr(screen_line(walk->screen, HEIGHT - 1), "Esc back");
  Text keys = text_of(action_keys(action));
  press(walk, text_cut(&keys, ' '));
  const char *hints = screen_line(walk->screen, HEIGHT - 1);
  if (!strstr(hints, "? help")) {
    bool is_typed_in =
        strstr(hints, "Search:") || strstr(hints, "Filter:") || strstr(hints, "Enter choose");
    if (is_typed_in) press_all(walk, "e r");
    if (is_typed_in || strstr(hints, "Esc") || strchr(hints, ':'))
      press_all(walk, strstr(hints, "Search:") ? "Enter" : "Esc");
    return;
  }
  press_all(walk, "Down PgDn Up PgUp");
  if (strcmp(tabs, screen_line(walk->screen, 0)) != 0 ||
      (!could_go_back && strstr(hints, "Esc back")))
    press_all(walk, "Esc");
}

static void try_actions(Walk *walk, const ViewClass *class) {
  Actions actions = actions_of(class, class->hints);
  for (const Action *action = actions.items; action < actions.items + actions.count; action++) {
    bool leaves = *action >= ACTION_BACK && *action <= ACTION_CONSOLE;
    if (!leaves && *action != ACTION_RELOAD && *action != ACTION_QUIT) try_action(walk, *action);
  }
}

static int64_t cpu_us(int pid) {
  clockid_t clock;
  struct timespec used;
  require(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0);
  return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static int64_t idle_cpu_us(const Screen *screen) {
  const struct timespec pause = {0, IDLE_MS * 1000000L};
  nanosleep(&pause, NULL);
  int64_t before = cpu_us(screen_pid(screen));
  nanosleep(&pause, NULL);
  return cpu_us(screen_pid(screen)) - before;
}

static void walk_view(const char *path, const ViewClass *class) {
  bool is_console = !class->rescope;
  const char *arguments[] = {
      path, "--view", class->name, is_console ? "--sql" : NULL, "SELECT * FROM slice LIMIT 10000",
      NULL};
  int64_t start_ms = clock_ms();
  Walk walk = {.screen = screen_start(WIDTH, HEIGHT, NULL, arguments)};
  screen_wait_for(walk.screen, "i");  // In "Loading" and in the tabs.
  int64_t first_frame_ms = clock_ms() - start_ms;
  screen_settled(walk.screen);
  int64_t open_ms = clock_ms() - start_ms;
  if (is_console) screen_press(walk.screen, "Down");
  int64_t row_bytes[ROWS_WALKED];
  walk_rows(&walk, row_bytes);
  try_actions(&walk, class);
  vec_sort(&walk.frames_ms, compare_numbers);
  require(walk.frames_ms.count);
  printf("| %s | %s | %d | %d | %zu | %d | %d `%.*s` | %d `%.*s` | %d, %d | %d |\n",
         path_basename(path), class->name, (int)first_frame_ms, (int)open_ms, walk.frames_ms.count,
         (int)walk.frames_ms.items[walk.frames_ms.count * 99 / 100], (int)walk.slowest_frame_ms,
         TEXT_ARGS(walk.slowest_frame), (int)walk.slowest_job_ms, TEXT_ARGS(walk.slowest_job),
         (int)row_bytes[ROWS_WALKED / 2], (int)row_bytes[ROWS_WALKED - 1],
         (int)idle_cpu_us(walk.screen));
  fflush(stdout);
  vec_free(&walk.frames_ms);
  screen_close(walk.screen);
}

static void walk_trace(const char *path) {
  Error error;
  Trace *trace = trace_open(path, IMPORT_ALL, NULL, &error);
  if (!trace) die(error.message);
  VEC(const ViewClass *) classes = {0};
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    if ((*class)->key && (!(*class)->has_content || (*class)->has_content(trace->store)))
      vec_push(&classes, *class);
  }
  trace_close(trace);
  VEC_EACH (class, &classes) walk_view(path, *class);
  vec_free(&classes);
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: key_latency TRACE...\n", stderr);
    return 2;
  }
  puts(
      "| Trace | View | First frame, ms | Loaded and open, ms | Keys | p99, ms | Slowest frame, ms "
      "| Longest job, ms | Bytes a row: median, most | Idle CPU, us |\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
  for (int i = 1; i < argc; i++) walk_trace(argv[i]);
  return 0;
}
