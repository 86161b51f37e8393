// The names of what the frame timeline says about a frame.
#pragma once

#include "sql/base/buffer.h"

enum { JANK_NONE = 1 };

// Appends the causes in a jank type, which is a mask, joined by commas.
void jank_describe(uint32_t jank_type, Buffer *out);
// Whose fault it was, as seen from an app's frame or from SurfaceFlinger's.
const char *jank_tag(bool is_surface, uint32_t jank_type, uint32_t present_type);

// An unknown value is named as 0 is.
const char *present_type_name(uint32_t type);
const char *prediction_type_name(uint32_t type);
const char *jank_severity_name(uint32_t severity);
const char *fence_state_name(uint32_t state);
