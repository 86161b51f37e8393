#include "tui/widgets/fuzzy.h"

static bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
static bool is_letter(char byte) { return is_upper(byte) || (byte >= 'a' && byte <= 'z'); }
static bool is_same(char byte, char lower) {
  return byte + (is_upper(byte) ? 'a' - 'A' : 0) == lower;
}

static bool begins_word(const char *name, const char *at) {
  return at == name || !is_letter(at[-1]) || (is_upper(*at) && !is_upper(at[-1]));
}

static bool has_letters(const char *name, Text word, bool at_words) {
  size_t found = 0;
  bool in_run = false;
  for (const char *at = name; *at && found < word.length; at++) {
    in_run = is_same(*at, word.data[found]) && (!at_words || in_run || begins_word(name, at));
    found += in_run;
  }
  return found == word.length;
}

static bool begins_with(const char *at, Text word) {
  size_t same = 0;
  while (same < word.length && is_same(at[same], word.data[same])) same++;
  return same == word.length;
}

Match fuzzy_match(const char *name, Text word) {
  if (!has_letters(name, word, false)) return MATCH_NONE;
  bool inside = false;
  for (const char *at = name; *at; at++) {
    if (!begins_with(at, word)) continue;
    if (begins_word(name, at)) return at == name ? MATCH_START : MATCH_WORD;
    inside = true;
  }
  return inside ? MATCH_INSIDE : has_letters(name, word, true) ? MATCH_INITIALS : MATCH_LETTERS;
}
