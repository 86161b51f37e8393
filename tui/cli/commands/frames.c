#include "model/android/android_lists.h"
#include "tui/cli/list_options.h"

LIST_COMMAND(frames, frame_list, frame_options,
             "frames, janky and slow ones first, with the cause of any jank");
