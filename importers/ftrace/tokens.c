#include "importers/ftrace/tokens.h"

#include "importers/ftrace/marker.h"

void tokens_parse_marker(Tokens *tokens, Text line, uint64_t values[MARKER_VALUES]) {
  MarkerText marker = marker_parse(line);
  uint32_t name = marker.name.data ? token_of(tokens, marker.name, true) : 0;
  uint32_t track = marker.track_name.data ? token_of(tokens, marker.track_name, true) : 0;
  values[MARKER_TGID_PHASE] = pair_key(marker.tgid, (uint8_t)marker.phase);
  values[MARKER_TRACK_NAME] = pair_key(track, name);
  values[MARKER_NUMBER] = marker.cookie;
}
