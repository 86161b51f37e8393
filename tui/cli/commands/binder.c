#include "model/android/android_lists.h"
#include "tui/cli/list_options.h"

LIST_COMMAND(binder, binder_list, binder_options,
             "binder calls, slowest first, with their servers");
