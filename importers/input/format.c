#include "importers/input/format.h"

bool recognise_perfetto(Text start, Error *error) {
  return start.length || FAIL(error, "the file is empty");
}
