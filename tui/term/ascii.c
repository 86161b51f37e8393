#include "tui/term/ascii.h"

#include <wchar.h>

#include "sql/base/numbers.h"
#include "tui/term/environment.h"

bool ascii_only(void) { return environment_charset() != CHARSET_UTF8; }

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

uint32_t console_stand_in(uint32_t code) {
  static const wchar_t kept[] = L"█▌▐▀▄░▒▓■─│┌┐└┘├┤┬┴┼═║╬·•±µ«»≈≤≥←→↑↓▲▼►◄";
  static const wchar_t from[] = L"▉▊▋▍▃▅▆▇━╸╺┃▸▶◂◀▾▴", to[] = L"██▌▌▄▄██═══│►►◄◄▼▲";
  if (code < 0x100 || wcschr(kept, (wchar_t)code)) return code;
  const wchar_t *found = wcschr(from, (wchar_t)code);
  return found ? (uint32_t)to[found - from] : (uint8_t)ascii_stand_in(code);
}
