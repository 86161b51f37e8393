// Decides which lanes a trace has, what they are called and where they go.
#pragma once

#include "model/timeline/contents.h"

void plan_lanes(Timeline *timeline, const Contents *contents);
