#include "importers/ftrace/marker.h"

#include <locale.h>
#include <math.h>

#include "importers/ftrace/event.h"
#include "importers/trackers/atrace.h"

static inline Text next_field(Text *rest) {
  const char *bar = memchr(rest->data, '|', rest->length);
  Text field = {rest->data, bar ? (size_t)(bar - rest->data) : rest->length};
  *rest = text_skip(*rest, field.length + (bar != NULL));
  return field;
}

// Takes a field that is a decimal integer. It wraps round, as a pointer printed as a cookie needs.
static inline bool next_integer(Text *rest, uint64_t *value) {
  const char *at = rest->data, *end = at + rest->length;
  while (at < end && *at == ' ') at++;
  bool negative = at < end && *at == '-';
  at += negative || (at < end && *at == '+');
  const char *digits = at;
  uint64_t number = 0;
  for (; at < end && *at >= '0' && *at <= '9'; at++) number = number * 10 + (uint64_t)(*at - '0');
  if (at == digits || (at < end && *at != '|')) return false;
  *value = negative ? -number : number;
  *rest = text_skip(*rest, (size_t)(at - rest->data) + (at < end));
  return true;
}

static bool parse_real(Text text, double *value) {
  char copy[64], *end;
  if (!text.length || text.length >= sizeof copy || memchr(text.data, 'x', text.length))
    return false;
  *(char *)mempcpy(copy, text.data, text.length) = '\0';
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain) die("out of memory");
  *value = strtod_l(copy, &end, plain);
  freelocale(plain);
  return end == copy + text.length && isfinite(*value);
}

static bool parse_value(Text rest, double *value) {
  enum { SAFE_DIGITS = 18 };
  uint64_t integer;
  if (rest.length > SAFE_DIGITS || !next_integer(&rest, &integer)) {
    return parse_real(next_field(&rest), value);
  }
  *value = (double)(int64_t)integer;
  return true;
}

static inline bool next_name(Text *rest, Text *name) { return (*name = next_field(rest)).length; }

static bool parse_fields(Text rest, MarkerText *marker) {
  switch (marker->phase) {
    case 'B':
      marker->name = rest.length ? rest : TEXT("[empty slice name]");
      if (text_starts_with(rest, TEXT("lmk,"))) marker->phase = PHASE_KILL;
      return true;
    case 'I': return next_name(&rest, &marker->name);
    case 'C': return next_name(&rest, &marker->name) && parse_value(rest, &marker->value);
    case 'S':
    case 'F': return next_name(&rest, &marker->name) && next_integer(&rest, &marker->cookie);
    case 'N': return next_name(&rest, &marker->track_name) && next_name(&rest, &marker->name);
    case 'G':
      return next_name(&rest, &marker->track_name) && next_name(&rest, &marker->name) &&
             next_integer(&rest, &marker->cookie);
    case 'H': {
      if (!next_name(&rest, &marker->track_name)) return false;
      // Older writers put the slice's name before the cookie.
      Text third = next_field(&rest), fourth = next_field(&rest);
      return next_integer(fourth.length ? &fourth : &third, &marker->cookie);
    }
    default: return false;
  }
}

MarkerText marker_parse(Text line) {
  while (line.length && (line.data[line.length - 1] == '\n' || !line.data[line.length - 1])) {
    line.length--;
  }
  if (!line.length || (line.length > 1 && line.data[1] != '|')) {
    bool ignored = text_starts_with(line, TEXT("trace_event_clock_sync:"));
    return (MarkerText){.phase = ignored ? PHASE_IGNORED : PHASE_MALFORMED};
  }
  MarkerText marker = {.phase = line.data[0]};
  Text rest = text_skip(line, MIN(line.length, 2));
  uint64_t tgid = 0;
  bool has_tgid = next_integer(&rest, &tgid);
  marker.tgid = (uint32_t)tgid;
  if (marker.phase == 'E' || (has_tgid && parse_fields(rest, &marker))) return marker;
  return (MarkerText){.phase = PHASE_MALFORMED};
}
