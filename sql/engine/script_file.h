// Files of SQL, as editors and shells save them.
#pragma once

#include "sql/base/error.h"

// The text as UTF-8, to free(); NULL on failure. The file may be UTF-16 with a byte order mark, as
// PowerShell writes. "-" is standard input.
char *script_file_read(const char *path, Error *error);
