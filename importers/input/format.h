#pragma once

#include "sql/base/error.h"
#include "sql/base/text.h"

bool recognise_perfetto(Text start, Error *error);
