// Which Android package each process runs.
#pragma once

#include "sql/store/store.h"

// A row of package_list, or NO_ID. The uid decides; where packages share one, or the process is
// isolated and has a uid of its own, the longest package that begins the process's name does.
Id package_of_process(Store *store, Id upid);
