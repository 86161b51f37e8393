#include "model/android/android_lists.h"
#include "tui/cli/list_options.h"

LIST_COMMAND(locks, lock_list, lock_options,
             "waits for Java and runtime locks, longest first, with their owners");
