// A small browser, for the tests of the memory command and view.
#pragma once

#include <stdint.h>

// A trace file with snapshots at 1 s, 2 s and so on, of a GPU process and a renderer whose pids
// are `first_pid` and the next. They share a tile, and the renderer caches an image more each time.
const char *memory_story(int32_t first_pid, int snapshots);
