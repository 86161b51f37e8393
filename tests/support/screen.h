// Runs the real program in a terminal emulator, presses keys and reads what it draws.
#pragma once

#include "tests/support/testing.h"

typedef struct Screen Screen;

// Screen *screen = screen_open(80, 24, path, "--view", "heap");
// It returns once the first view is drawn. The terminal is xterm-256color, in a UTF-8 locale, with
// XDG_STATE_HOME in the test's temporary folder.
#define screen_open(width, height, ...) \
  screen_settled(screen_start(width, height, NULL, (const char *[]){__VA_ARGS__, NULL}))

// Starts without waiting. `environment` is NULL, or "NAME=value" strings and then NULL.
Screen *screen_start(int width, int height, const char *const *environment,
                     const char *const *arguments);
// The same on a serial console: the window's size is 0×0, and no terminal, locale or home is named.
Screen *screen_start_serial(int width, int height, const char *const *arguments);
// Waits until every key has been handled and no job runs.
Screen *screen_settled(Screen *screen);
// Quits, and checks that the program exits with 0 and restores the terminal.
void screen_close(Screen *screen);

// Presses keys, named as in the action table with spaces between ("Down Down Enter"), and settles
// after each.
void screen_press(Screen *screen, const char *keys);
// Types the characters of `text`, and settles.
void screen_type(Screen *screen, const char *text);
void screen_paste(Screen *screen, const char *text);
void screen_click(Screen *screen, int x, int y);
void screen_resize(Screen *screen, int width, int height);
// Sends bytes and does not settle, to act while a job runs.
void screen_send(Screen *screen, const char *bytes);
// Waits until `text` is on the screen.
void screen_wait_for(Screen *screen, const char *text);

// Each string lasts until the screen is closed. Lines have no trailing spaces.
const char *screen_text(Screen *screen);
const char *screen_line(Screen *screen, int y);
// The first line that holds `text`. The test fails if there is none.
const char *screen_line_with(Screen *screen, const char *text);
// The line that a sheet marks with ">".
const char *screen_selection(Screen *screen);
// What was last copied.
const char *screen_clipboard(Screen *screen);

#define assert_shows(screen, text) assert_contains(screen_text(screen), text)
#define assert_hides(screen, text) assert_lacks(screen_text(screen), text)

typedef struct {
  int64_t frame_ms, done_ms;
  size_t bytes;  // Written to the terminal until then.
} KeyTimes;

// Presses one key, for the benchmark: the time to the next frame, and to the first with no job.
KeyTimes screen_time_key(Screen *screen, Text name);

// For tests of the terminal itself.
int screen_pid(const Screen *screen);
// Waits until the program has stopped, and continues it as a shell's `fg` does.
void screen_continue(Screen *screen);
// Waits until the terminal is, or is not, as it was before the program started.
void screen_wait_restored(Screen *screen, bool restored);
// Waits for the program to end, checks that the terminal is restored, and gives the exit status.
// The screen can still be read, and must still be closed.
int screen_wait_exit(Screen *screen);
// Presses a key, and checks that what it changed leaves the screen as a full repaint does.
void screen_check_update(Screen *screen, const char *key);
// Whether any cell has a colour.
bool screen_has_colour(Screen *screen);
