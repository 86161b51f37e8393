// The steps that plain text and HTML share.
#pragma once

#include "importers/format.h"
#include "importers/text/event_list.h"

// Takes what it can of a window, and gives how many bytes at the end it wants again with the next.
// `end` is the offset at which the window ends if it is the last, and otherwise NO_INT.
typedef size_t WindowReader(void *context, Text window, int64_t end);

// Gives `read` every window of the input. Damage is noted in `store`.
bool text_import_read(const Input *input, Store *store, Progress *progress, Error *error,
                      WindowReader *read, void *context);
// Completes the store once the events are applied. Fails if the import was cancelled, or if no line
// was an event though some should have been.
bool text_import_finish(const Import *import, Trackers *trackers, const KernelText *text,
                        KernelTextReader *read_again, Error *error);
