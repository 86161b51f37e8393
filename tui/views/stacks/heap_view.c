#include "tui/cli/stack_flags.h"
#include "tui/views/stacks/stack_screen.h"

static const Hint hints[] = {{ACTION_LEFT, "fold", ACTION_RIGHT},
                             {ACTION_UNFOLD_HEAVIEST, "heaviest", 0},
                             {ACTION_LEAKS, "leaks", 0},
                             {ACTION_BOTTOM_UP, "bottom-up", 0},
                             {ACTION_FLAME, "flame", 0},
                             {ACTION_PREVIOUS, "dump", ACTION_NEXT},
                             {ACTION_MEASURE, "measure", 0},
                             {ACTION_SINCE, "diff", 0},
                             STACK_HINTS,
                             {0}};

static const Meaning meanings[] = {{ACTION_PREVIOUS, "go to the previous dump"},
                                   {ACTION_NEXT, "go to the next dump"},
                                   {ACTION_PICK_THREAD, "choose a heap"},
                                   {0}};

static void open_heap(View *view, const Opening *opening) {
  stack_screen_open(view, opening, PROFILE_HEAP);
}

static bool has_content(const Store *store) { return heap_profile_allocation_rows(store); }

const ViewClass heap_view = {.name = "heap",
                             .title = "Heap",
                             .key = '4',
                             .options = heap_view_options,
                             .hints = hints,
                             .meanings = meanings,
                             .notes = STACK_LEGEND "TREND\tthe row at each dump",
                             .has_content = has_content,
                             .reads = DATA_HEAP,
                             .open = open_heap,
                             STACK_SCREEN_OPERATIONS};
