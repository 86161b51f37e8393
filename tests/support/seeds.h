// seed_trace() in the other formats: as much of it as each can say. Both append to `out`.
#pragma once

#include "sql/base/buffer.h"

void seed_text(Buffer *out);
void seed_json(Buffer *out);
