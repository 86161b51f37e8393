#include "tui/widgets/fuzzy.h"

static bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
static bool is_letter(char byte) { return is_upper(byte) || (byte >= 'a' && byte <= 'z'); }
static bool is_same(char byte, char lower) {
  return byte + (is_upper(byte) ? 'a' - 'A' : 0) == lower;
}

static bool begins_word(const char *name, const char *at) {
  return at == name || !is_letter(at[-1]) || (is_upper(*at) && !is_upper(at[-1]));
}

// Where the first match of the word's letters ends, or NULL.
static const char *find_letters(const char *name, Text word, bool at_words) {
  size_t found = 0;
  bool in_run = false;
  const char *at = name;
  for (; *at && found < word.length; at++) {
    in_run = is_same(*at, word.data[found]) && (!at_words || in_run || begins_word(name, at));
    found += in_run;
  }
  return found == word.length ? at : NULL;
}

// The length of the shortest match that ends at `end`.
static size_t match_length(const char *end, Text word) {
  const char *at = end;
  for (size_t left = word.length; left;) left -= is_same(*--at, word.data[left - 1]);
  return (size_t)(end - at);
}

static bool begins_with(const char *at, Text word) {
  size_t same = 0;
  while (same < word.length && is_same(at[same], word.data[same])) same++;
  return same == word.length;
}

Match fuzzy_match(const char *name, Text word) {
  const char *end = find_letters(name, word, false);
  if (!end) return MATCH_NONE;
  bool inside = false;
  for (const char *at = name; *at; at++) {
    if (!begins_with(at, word)) continue;
    if (begins_word(name, at)) return at == name ? MATCH_START : MATCH_WORD;
    inside = true;
  }
  if (inside) return MATCH_INSIDE;
  if (find_letters(name, word, true)) return MATCH_INITIALS;
  return match_length(end, word) <= 2 * word.length ? MATCH_CLOSE : MATCH_LETTERS;
}
