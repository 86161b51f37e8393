// Naming a thread so that it is not taken for another.
#pragma once

#include "model/names.h"

// Whether another thread of its process has the same name, as those of a pool do once the kernel
// has cut their names short.
bool thread_has_namesake(Store *store, Id utid);
// "RenderThread (4230) in com.android.systemui", "main thread of com.android.systemui (4211)".
Name thread_full_label(Store *store, Id utid);
