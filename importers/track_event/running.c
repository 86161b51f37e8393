#include "importers/track_event/running.h"

static void free_totals(void *state) { map_free(&((RunningTotals *)state)->counters); }

const StateSpec RUNNING_TOTALS = {sizeof(RunningTotals), free_totals};
