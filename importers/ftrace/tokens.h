// Stands numbers in for the strings of kernel events, so that decoding never touches the store.
// A zeroed Tokens is ready.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "importers/ftrace/event.h"

enum { RECENT_NAMES = 1 << 14, RECENT_MARKERS = 1 << 12 };

// Two strings with one 64-bit hash are taken to be equal. One that is pushed out of this cache
// simply gets another token when it comes again.
typedef struct {
  uint64_t hash;
  uint32_t token;
} RecentName;

// Most markers are word for word one that came a moment before.
typedef struct {
  uint64_t hash;
  uint64_t values[MARKER_VALUES];
} RecentMarker;

typedef struct {
  RecentMarker markers[RECENT_MARKERS];
  RecentName recent[RECENT_NAMES];
  uint32_t count;
  NewNames new_names;  // They point into the input. The owner empties and frees the vector.
} Tokens;

static inline uint32_t token_of(Tokens *tokens, Text text, bool from_marker) {
  uint64_t hash = XXH3_64bits(text.data, text.length) ^ from_marker;
  RecentName *recent = &tokens->recent[hash % RECENT_NAMES];
  if (recent->hash == hash && recent->token) return recent->token;
  if (tokens->count == UINT32_MAX) die("more than 2^32 names in kernel events");
  vec_push(&tokens->new_names, (NewName){text, from_marker});
  *recent = (RecentName){hash, ++tokens->count};
  return recent->token;
}

// Makes the values of a `print` event from the marker's text.
void tokens_parse_marker(Tokens *tokens, Text line, uint64_t values[MARKER_VALUES]);

// Sets the values of a `print` event. `line_of` finds the marker's text in `bytes`, if need be.
static inline void tokens_set_marker(Tokens *tokens, Text bytes, Text (*line_of)(Text),
                                     Event *event) {
  uint64_t hash = XXH3_64bits(bytes.data, bytes.length);
  RecentMarker *recent = &tokens->markers[hash % RECENT_MARKERS];
  if (recent->hash != hash) tokens_parse_marker(tokens, line_of(bytes), recent->values);
  recent->hash = hash;
  event->count = MARKER_VALUES;
  memcpy(event->values, recent->values, sizeof recent->values);
}
