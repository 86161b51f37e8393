// Loading only the part of a trace that --from, --to and --process ask for.
#pragma once

#include "importers/options.h"
#include "sql/store/store.h"

// Imports the file into a new, frozen store; NULL on failure, as for import_file(). If `options`
// name a part, memory follows the size of that part, and store->narrowing says what it is.
Store *import_narrowed(const char *path, ImportOptions options, Progress *progress, Error *error);

// The same, with a sweep after as few as `sweep_rows` new rows. The result does not depend on it.
Store *import_narrowed_in_steps(const char *path, ImportOptions options, Id sweep_rows,
                                Progress *progress, Error *error);
