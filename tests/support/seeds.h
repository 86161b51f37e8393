// Small traces in the other formats, made from the builder's events. Both append to `out`.
#pragma once

#include "sql/base/buffer.h"

void seed_text(Buffer *out);
void seed_json(Buffer *out);
