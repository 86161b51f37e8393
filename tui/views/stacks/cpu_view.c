#include "tui/cli/stack_flags.h"
#include "tui/views/stacks/stack_screen.h"

static const Hint hints[] = {{ACTION_LEFT, "fold", ACTION_RIGHT},
                             {ACTION_UNFOLD_HEAVIEST, "heaviest", 0},
                             {ACTION_BOTTOM_UP, "bottom-up", 0},
                             {ACTION_FLAME, "flame", 0},
                             STACK_HINTS,
                             {0}};

static void open_cpu(View *view, const Opening *opening) {
  stack_screen_open(view, opening, PROFILE_CPU);
}

static bool has_content(const Store *store) {
  return perf_sample_rows(store) || cpu_profile_stack_sample_rows(store);
}

const ViewClass cpu_view = {.name = "cpu",
                            .title = "CPU",
                            .key = '5',
                            .options = cpu_view_options,
                            .hints = hints,
                            .notes = STACK_LEGEND "TREND\tits samples over the trace's time",
                            .has_content = has_content,
                            .reads = DATA_SAMPLES,
                            .open = open_cpu,
                            STACK_SCREEN_OPERATIONS};
