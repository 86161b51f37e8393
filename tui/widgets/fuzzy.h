// How well a name answers to what has been typed, whatever the case.
#pragma once

#include "sql/base/text.h"

// Best first.
typedef enum {
  MATCH_START,     // The name begins with it.
  MATCH_WORD,      // One of the name's words does.
  MATCH_INSIDE,    // It is somewhere in the name.
  MATCH_INITIALS,  // Its letters come in order, in runs that each begin a word: "sysserv".
  MATCH_CLOSE,     // They come in order, within twice their number: "rndrthr".
  MATCH_LETTERS,   // They come in order.
  MATCH_NONE,
} Match;

// `word` is in lower case, and not empty.
Match fuzzy_match(const char *name, Text word);
