// The lines, functions and libraries that rows stand for. Frames of two traces that have the same
// names are one frame here, which is what lets one trace be subtracted from the other.
#pragma once

#include "sql/analysis/callstack_frames.h"
#include "sql/base/buffer.h"
#include "sql/base/pattern.h"

typedef enum { GROUP_FUNCTION, GROUP_LINE, GROUP_LIBRARY, GROUPING_COUNT } Grouping;

typedef struct {
  const char *name;
  const char *short_name;  // The name, or just the function if that is long.
  const char *mapping;     // A whole path; empty if unknown.
  const char *file;        // NULL if unknown.
  uint32_t line;           // 0 if unknown, and for a whole function.
  Id as[GROUPING_COUNT];   // The frame that it merges into under each grouping.
  bool inlined;            // Wherever it appears.
  bool profiler, allocator;
} StackFrame;

// The frame that takes a stack whose own frames are all hidden.
#define HIDDEN_FRAME 0

typedef struct {
  VEC(StackFrame) all;
  StringPool strings;
  Map libraries, functions, files, lines;
  bool by_library_name;
} StackFrames;

// With `by_library_name`, a library is the same in any folder, as an app's is after a reinstall.
void stack_frames_init(StackFrames *frames, bool by_library_name);
void stack_frames_free(StackFrames *frames);

// The line frame of each of the chains' locations, as an array to free().
Id *stack_frames_add(StackFrames *frames, const Store *store, const FrameChains *chains);

// Whether the pattern matches the frame's name, its short name or its library's file name.
bool stack_frame_matches(const StackFrame *frame, Pattern *pattern);
// A filter's text that matches this name and no other, to free().
char *exact_pattern(const char *name);
// Appends a filter's text as people read it: one from exact_pattern() is just the name.
void pattern_add_label(Buffer *out, const char *pattern);
// Appends "file.c:12", or as much of it as is known.
void stack_frame_add_position(Buffer *out, const StackFrame *frame);
