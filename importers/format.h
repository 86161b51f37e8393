// What the importer of one file format gives import.c, and what it is given.
#pragma once

#include "importers/input/feed.h"
#include "importers/options.h"

typedef enum { MATCH_NONE, MATCH_POSSIBLE, MATCH_SURE } Match;

typedef struct {
  Store *store;  // New. The caller freezes it.
  Input *input;  // The caller closes it, unless it is taken.
  ImportOptions options;
  Progress *progress;
} Import;

typedef struct {
  const char *name;  // For people: "Chrome JSON".
  // `start` is the first INPUT_SAMPLE_SIZE unwrapped bytes, or all if there are fewer. The best
  // match wins; of equals, the first in formats.def.
  Match (*recognise)(Text start);
  // Fills the store, `metadata` included. Damage is no failure: see damage_note(). A message gives
  // the cause alone, or "cancelled".
  bool (*import)(const Import *import, Error *error);
} Format;

#define FORMAT(name) extern const Format name;
#include "importers/formats.def"
#undef FORMAT
