#include "model/android/android_lists.h"
#include "tui/cli/list_options.h"

LIST_COMMAND(startups, startup_list, startup_options, "Android app launches, slowest first");
