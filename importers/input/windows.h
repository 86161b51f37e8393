// A mapped file, plain or gzipped, as a run of windows of a few megabytes.
#pragma once

#include "importers/input/inflate.h"

typedef struct {
  Text bytes;
  bool owned;  // To free(); otherwise part of the mapping.
} Window;

typedef struct {
  Text file;
  size_t position;  // How much of the file has been read.
  Inflater *inflater;
  InflateStatus status;  // INFLATE_MORE until the last window has been given.
} Windows;

Windows windows_open(Text file);
// The next window, which starts with `unread`, the end of the one before.
Window windows_next(Windows *windows, Text unread);
void windows_close(Windows *windows);

// Frees an owned window. The pages of any other are let go, and come back if they are read.
void window_release(Window window);
