#include "tui/cli/list_options.h"

LIST_COMMAND(frames, frame_list, frame_options,
             "frames, slowest first, with the cause of any jank");
