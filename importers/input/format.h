// What kind of file some bytes begin.
#pragma once

#include "sql/base/error.h"
#include "sql/base/text.h"

// True for a Perfetto protobuf trace. Otherwise the message says what the file seems to be.
bool recognise_perfetto(Text start, Error *error);
