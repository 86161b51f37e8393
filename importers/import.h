// From a trace's bytes to a frozen store.
#pragma once

#include "importers/options.h"
#include "importers/packed_traces.h"
#include "sql/store/store.h"

// Both fill and freeze `store`, which is new. A damaged trace loads as far as it can, and `stats`
// says what was lost. They fail, with one line that names the cause, on input that is missing,
// empty or no trace, and when `progress` is cancelled.

// "-" is standard input.
bool import_file(Store *store, const char *path, ImportOptions options, Progress *progress,
                 Error *error);
// `bytes` need not outlive the call.
bool import_bytes(Store *store, Text bytes, Progress *progress, Error *error);

// The traces of an archive, for ImportOptions.member to choose from; free with
// packed_traces_free(). There are none if the file is no archive or cannot be read, or is a pipe,
// which it leaves unread.
PackedTraces import_members(const char *path, Progress *progress);
