// Chrome's JSON trace format. Its events come in any order, so they are all read first, into a
// compact form, and then applied in time order.
#pragma once

#include "importers/text/kernel_text.h"

typedef struct JsonImport JsonImport;

// `kernel_text` is given the lines of `systemTraceEvents`.
JsonImport *json_new(Trackers *trackers, KernelText *kernel_text, Progress *progress);
void json_free(JsonImport *json);

// Reads on from `offset` in the input, and gives how many bytes at the end are unread: the next
// call starts with those. After the `last` bytes, another document may begin.
size_t json_read(JsonImport *json, Text bytes, uint64_t offset, bool last);
// Once all is read: adds `ns` to every time, to put them on the clock of the kernel text.
void json_shift(JsonImport *json, int64_t ns);
// Applies every event, those of the kernel text included. False if it was cancelled.
bool json_apply(JsonImport *json);
