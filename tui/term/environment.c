#include "tui/term/environment.h"

#include <fnmatch.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "sql/base/memory.h"

bool environment_has(const char *name) {
  const char *value = getenv(name);
  return value && *value;
}

static bool variable_matches(const char *name, const char *pattern) {
  const char *value = getenv(name);
  return value && fnmatch(pattern, value, FNM_CASEFOLD) == 0;
}

static bool locale_is_utf8(void) { return strcmp(nl_langinfo(CODESET), "UTF-8") == 0; }

// curses reads an entry of TERMINFO_DIRS that begins "b64:" as a compiled description.
static void offer_builtin_terminal(void) {
  static const char description[] =
#include <builtin_terminal.inc>
      ;
  const char *folders = getenv("TERMINFO_DIRS");
  char *extended = xformat("%s:%s", folders ? folders : "", description);
  setenv("TERMINFO_DIRS", extended, true);
  free(extended);
}

// Text is UTF-8 inside the program whatever the user's locale, which SSH often names on a system
// that does not have it.
void environment_prepare(void) {
  if (!setlocale(LC_CTYPE, "") || !locale_is_utf8()) setlocale(LC_CTYPE, "C.UTF-8");
  offer_builtin_terminal();
}

Charset environment_unicode_charset(void) {
  return variable_matches("TERM", "linux*") ? CHARSET_CONSOLE : CHARSET_UTF8;
}

Charset environment_charset(void) {
  if (environment_has("TRACEDIG_ASCII") || !locale_is_utf8()) return CHARSET_ASCII;
  const char *variable = environment_has("LC_ALL")     ? "LC_ALL"
                         : environment_has("LC_CTYPE") ? "LC_CTYPE"
                                                       : "LANG";
  if (variable_matches(variable, "*utf*8*")) return environment_unicode_charset();
  // A name such as en_IN does not give its encoding.
  bool plain = variable_matches(variable, "C") || variable_matches(variable, "POSIX") ||
               variable_matches(variable, "*.*");
  return plain ? CHARSET_ASCII : CHARSET_UNKNOWN;
}

int environment_likely_colours(void) {
  if (variable_matches("TERM", "vt[0-9]*")) return 0;
  bool basic = variable_matches("TERM", "linux") || variable_matches("TERM", "screen") ||
               variable_matches("TERM", "ansi");
  return basic ? 8 : 256;
}
