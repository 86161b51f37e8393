#include "tui/term/ascii.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "sql/base/numbers.h"

bool ascii_only(void) {
  const char *forced = getenv("TRACEDIG_ASCII");
  return (forced && *forced) || strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
}

char ascii_stand_in(uint32_t code) {
  static const struct {
    char stand_in;
    const wchar_t *glyphs;
  } groups[] = {
      {'#', L"█▉▊▋▇■"},
      {'=', L"▌▍▅▆━═╸╺╾╼▀"},
      {'|', L"▎▏▕▐│┃║┊┆╎╷╵"},
      {'_', L"▁▂"},
      {'-', L"▃▄─░–—−╌┄┈╴╶▔"},
      {'+', L"▒±"},
      {'%', L"▓"},
      {'^', L"▞↑▲▴"},
      {'X', L"╬"},
      {'o', L"▪○◦◇"},
      {'.', L"·"},
      {'~', L"…≈"},
      {'v', L"▾▼↓"},
      {'>', L"▸▶►→›»↳≥"},
      {'<', L"◂◀◄←‹«≤"},
      {'x', L"×✗✕"},
      {'*', L"•●◆★✓"},
      {'u', L"µ"},
      {'!', L"⚠"},
      {'d', L"Δ"},
  };
  if (code < 0x7F) return (char)code;
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    if (wcschr(groups[i].glyphs, (wchar_t)code)) return groups[i].stand_in;
  }
  return code >= 0x2500 && code < 0x2580 ? '+' : '?';  // Corners and crossings.
}
