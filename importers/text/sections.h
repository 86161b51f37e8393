// The parts of a systrace report, each from one recorder: kernel text, a process list or JSON.
#pragma once

#include "importers/json/json.h"

typedef enum {
  SECTION_BLANK,  // So far.
  SECTION_KERNEL,
  SECTION_PROCESSES,
  SECTION_JSON,
  SECTION_IGNORED
} SectionKind;

typedef struct {
  Store *store;
  KernelText *text;
  Progress *progress;
  JsonImport *json;
  uint64_t offset;  // Of the present section in the file, for the owner to set.
  SectionKind kind;
  Buffer held;                          // A section that is read whole.
  Buffer packed;                        // The base64 digits of one.
  uint64_t packed_size, unpacked_size;  // Of all so far.
  bool unpacks_too_far;
} Sections;

Sections sections_open(Trackers *trackers, KernelText *text, Progress *progress);
void sections_free(Sections *sections);

// The next bytes of the present section. Its first line that is not blank must come whole.
void sections_read(Sections *sections, Text bytes);
// The same for one that is gzipped and in base64.
void sections_read_packed(Sections *sections, Text digits);
// Another may follow. `cut` says that the file ends inside this one.
void sections_end(Sections *sections, bool cut);
// Applies the events of all of them, in time order.
void sections_apply(Sections *sections);
