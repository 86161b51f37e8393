#include "importers/input/archives.h"

bool archives_survey(Text bytes, Unwrapping *unwrapping, ArchiveEntries *entries) {
  (void)bytes, (void)entries;
  return FAIL(unwrapping->error,
              "this is a tar or zip archive; unpack it and give the trace inside");
}

void archives_free_entries(ArchiveEntries *entries) { vec_free(entries); }

bool archives_extract(Text bytes, size_t index, Unwrapping *unwrapping, TraceFile *file) {
  (void)index, (void)file;
  return archives_survey(bytes, unwrapping, NULL);
}
