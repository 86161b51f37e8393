// The trace's tables as a database that any SQLite opens.
#pragma once

#include "sql/engine/engine.h"

// Writes every table that needs no INCLUDE to `path`, an empty file. A view that only rearranges
// those stays a view. After a failure the file is of no use.
bool write_database(Engine *engine, const char *path, Progress *progress, Error *error);
