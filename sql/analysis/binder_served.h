// On whose behalf a thread was working.
#pragma once

#include "sql/store/store.h"

// By slice, the call that its thread was serving: the innermost whose reply, or whose endpoint if
// it is one-way, is the slice or lies around it. NO_ID if there is none.
const Id *binder_calls_served(Store *store);
