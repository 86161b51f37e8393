// A report's calls as bytes, so that one process can make a report and another print it.
#pragma once

#include <stdio.h>

#include "sql/base/value.h"
#include "sql/base/vec.h"

// TAPE_BEGIN has a name, a unit and flags for each field; TAPE_END has the total.
typedef enum { TAPE_HEADING, TAPE_BEGIN, TAPE_ROW, TAPE_END } TapeCall;

typedef VEC(Value) TapeValues;

void tape_write(FILE *tape, TapeCall call, const Value *values, size_t count);
// Takes one call off a whole tape. Text points into it.
TapeCall tape_read(Text *rest, TapeValues *values);
