// An input's unwrapped bytes, as a run of windows of a megabyte or so. Compressed data is decoded
// ahead, on a thread of its own.
#pragma once

#include "importers/input/input.h"
#include "sql/store/store.h"

typedef struct Feed Feed;

typedef enum {
  WINDOWS_PASSING,  // A window is readable until the next is asked for.
  // Every window is readable until the feed is closed. All are parts of mapped files, so they
  // take no memory once given to trace_file_release(), and come back when read.
  WINDOWS_LASTING,
} WindowLife;

// Damage to the compressed data is noted in `store`, which may be NULL. Gives NULL if the file has
// changed or cannot be mapped.
Feed *feed_open(const Input *input, WindowLife life, Store *store, Error *error);
// The next window, which starts with the last `unread` bytes of the one before. At least as many
// are new, unless it is the last, so waiting for the end of a long item takes linear time. A feed
// has at least one window, and the last may have nothing new.
Text feed_next(Feed *feed, size_t unread);
// Whether the last window has been given.
bool feed_ended(const Feed *feed);
// The offset, in the unwrapped bytes, at which the latest window starts.
uint64_t feed_offset(const Feed *feed);
// How many of the file's `input->file.size` bytes have been read, for a progress bar.
size_t feed_position(const Feed *feed);
// Fails if the feed ended at the limit of decompression, or the file has changed meanwhile. What
// was read must then be thrown away.
bool feed_check(const Feed *feed, Error *error);
void feed_close(Feed *feed);

// Counts a damaged place, and keeps the offset of the first for the warning. For a file that ends
// in the middle of something, give STAT_trace_truncated and the offset at which that begins.
void damage_note(Store *store, Stat stat, uint64_t offset);
// Keeps the offset alone, for damage that is counted elsewhere.
void damage_place(Store *store, Stat stat, uint64_t offset);
