// The table `args`, decoded from the packed argument sets as it is read.
#pragma once

#include <sqlite3.h>

#include "sql/engine/extension.h"

extern const TableSpec args_spec;

void install_args_table(Engine *engine, sqlite3 *db);
