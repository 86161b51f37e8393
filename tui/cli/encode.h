// One value in each output format.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/value.h"

// Valid UTF-8, with every control escaped. A blob is its bytes in hexadecimal.
void encode_json(Buffer *out, Value value);
// RFC 4180. NULL is an empty field and empty text is "". Text that a spreadsheet would run as a
// formula gets a leading apostrophe, and controls other than tabs and line breaks are spelled out.
void encode_csv(Buffer *out, Value value);
// Safe for a terminal. NULL is "NULL".
void encode_plain(Buffer *out, Value value);
