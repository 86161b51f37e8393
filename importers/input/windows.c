#include "importers/input/windows.h"

#include <unistd.h>

#include "importers/input/file.h"
#include "sql/base/numbers.h"

enum { WINDOW_SIZE = 2 << 20 };

Windows windows_open(Text file) {
  return (Windows){.file = file, .inflater = is_gzip(file) ? inflater_new(file) : NULL};
}

Window windows_next(Windows *windows, Text unread) {
  // Growing with what is unread keeps the work linear when a packet is larger than a window.
  size_t wanted = MAX(WINDOW_SIZE, unread.length), from = windows->position;
  if (!windows->inflater) {
    windows->position += MIN(wanted, windows->file.length - from);
    if (windows->position == windows->file.length) windows->status = INFLATE_DONE;
    from -= unread.length;
    return (Window){{windows->file.data + from, windows->position - from}, false};
  }
  Buffer inflated = {0};
  buffer_reserve(&inflated, unread.length + wanted);
  buffer_add(&inflated, unread);
  windows->status = inflater_read(windows->inflater, &inflated, wanted);
  windows->position = inflater_position(windows->inflater);
  // Symbols are added to a trace with cat, which may put plain packets after a gzipped one.
  if (windows->status == INFLATE_DONE)
    buffer_add(&inflated, text_skip(windows->file, windows->position));
  trace_file_release((Text){windows->file.data + from, windows->position - from});
  return (Window){buffer_text(&inflated), true};
}

void windows_close(Windows *windows) { inflater_free(windows->inflater); }

void window_release(Window window) {
  if (!window.owned) {
    trace_file_release(window.bytes);
    return;
  }
  // malloc would keep the pages for the thread that allocated them, which is done by now.
  size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)window.bytes.data % page;
  if (window.bytes.length >= skipped + page) {
    trace_file_release(
        (Text){window.bytes.data + skipped, (window.bytes.length - skipped) / page * page});
  }
  free((void *)window.bytes.data);
}
