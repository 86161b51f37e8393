#include "tui/term/palette.h"

#include "sql/base/numbers.h"
#include "tui/term/environment.h"

enum { PLAIN, FILLED, SELECTED };
enum { DEFAULT = -1, NEAR_BLACK = 16, SELECTION_BLUE = 24, GREY = 244 };

// `ink` is a middle tone, which reads on dark and light backgrounds; `light` reads on the
// selection and carries black text; `basic` is for eight colours.
static const struct {
  short ink, light, basic;
} colours[ROLE_COUNT] = {
    [ROLE_TEXT] = {DEFAULT, 231, DEFAULT},
    [ROLE_MUTED] = {GREY, 250, DEFAULT},
    [ROLE_ACCENT] = {32, 117, COLOR_CYAN},
    [ROLE_BAR] = {67, 110, COLOR_CYAN},
    [ROLE_GOOD] = {34, 114, COLOR_GREEN},
    [ROLE_WARNING] = {172, 221, COLOR_YELLOW},
    [ROLE_BAD] = {167, 210, COLOR_RED},
    [ROLE_RUNNING] = {34, 77, COLOR_GREEN},
    [ROLE_RUNNABLE] = {38, 81, COLOR_CYAN},
    [ROLE_PREEMPTED] = {69, 147, COLOR_CYAN},
    [ROLE_SLEEPING] = {GREY, 250, DEFAULT},
    [ROLE_IO] = {172, 214, COLOR_YELLOW},
    [ROLE_BLOCKED] = {167, 210, COLOR_RED},
    [ROLE_OTHER] = {133, 183, COLOR_MAGENTA},
    [ROLE_UNKNOWN] = {GREY, 248, DEFAULT},
    [ROLE_HUE] = {68, 110, COLOR_CYAN},
    {71, 150, COLOR_GREEN},
    {136, 179, COLOR_YELLOW},
    {133, 182, COLOR_MAGENTA},
    {37, 116, COLOR_CYAN},
    {131, 174, COLOR_GREEN},
    {98, 146, COLOR_MAGENTA},
    {101, 187, COLOR_YELLOW},
};

static Look paired(int role, int variant, short foreground, short background) {
  short pair = (short)(1 + role * 2 + (variant == SELECTED));
  if (variant == FILLED) pair = (short)(1 + 2 * ROLE_COUNT + role);
  init_pair(pair, foreground, background);
  return (Look){A_NORMAL, pair};
}

static void set_looks(Look *looks, int role, int colour_count) {
  looks[PLAIN] = (Look){A_NORMAL, 0};
  looks[FILLED] = (Look){A_REVERSE, 0};
  looks[SELECTED] = (Look){A_REVERSE | A_BOLD, 0};
  short basic = colours[role].basic;
  if (colour_count >= 256) {
    looks[PLAIN] = paired(role, PLAIN, colours[role].ink, DEFAULT);
    looks[SELECTED] = paired(role, SELECTED, colours[role].light, SELECTION_BLUE);
    if (role != ROLE_TEXT) looks[FILLED] = paired(role, FILLED, NEAR_BLACK, colours[role].light);
  } else if (colour_count >= 8) {
    looks[PLAIN] = paired(role, PLAIN, basic, DEFAULT);
    looks[FILLED].pair = looks[PLAIN].pair;
    looks[SELECTED] =
        paired(role, SELECTED, (short)(basic == DEFAULT ? COLOR_WHITE : basic), COLOR_BLUE);
    looks[SELECTED].attributes = A_BOLD;
  }
}

void palette_init(Palette *palette, int most_colours) {
  bool coloured = most_colours && !environment_has("NO_COLOR") && has_colors() &&
                  start_color() == OK && use_default_colors() == OK;
  // A direct-colour terminal reads numbers from 8 up as RGB.
  int colour_count = !coloured ? 0 : COLORS > 256 ? 8 : MIN(COLORS, most_colours);
  for (int role = 0; role < ROLE_COUNT; role++) {
    set_looks(palette->looks[role], role, colour_count);
  }
}

Look palette_look(const Palette *palette, Style style) {
  int variant = style & STYLE_SELECTED ? SELECTED : style & STYLE_FILLED ? FILLED : PLAIN;
  Look look = palette->looks[(style & STYLE_ROLE) % ROLE_COUNT][variant];
  if (style & STYLE_BOLD) look.attributes |= A_BOLD;
  if (style & STYLE_UNDERLINE) look.attributes |= A_UNDERLINE;
  // Without colour, a selected box would look like its filled neighbours.
  if (variant == SELECTED && style & STYLE_FILLED && !look.pair)
    look.attributes = A_BOLD | A_UNDERLINE;
  return look;
}
