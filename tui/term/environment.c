#include "tui/term/environment.h"

#include <curses.h>
#include <fnmatch.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <term.h>
#include <unistd.h>

bool environment_has(const char *name) {
  const char *value = getenv(name);
  return value && *value;
}

static bool variable_matches(const char *name, const char *pattern) {
  const char *value = getenv(name);
  return value && fnmatch(pattern, value, FNM_CASEFOLD) == 0;
}

static bool locale_is_utf8(void) { return strcmp(nl_langinfo(CODESET), "UTF-8") == 0; }

// curses reads a TERMINFO that begins "b64:" as a compiled description.
static const char builtin_description[] =
#include <builtin_terminal.inc>
    ;

static bool terminal_is_described(void) {
  int status;
  // "unknown" describes a terminal that can do nothing, but is what a system says that cannot tell.
  if (!environment_has("TERM") || variable_matches("TERM", "unknown")) return false;
  if (setupterm(NULL, STDOUT_FILENO, &status) != OK) return variable_matches("TERM", "dumb");
  del_curterm(cur_term);
  return true;
}

bool environment_lacks_terminal(void) {
  const char *chosen = getenv("TERMINFO");
  return chosen && strcmp(chosen, builtin_description) == 0;
}

// Text is UTF-8 inside the program whatever the user's locale, which SSH often names on a system
// that does not have it.
void environment_prepare(void) {
  if (!setlocale(LC_CTYPE, "") || !locale_is_utf8()) setlocale(LC_CTYPE, "C.UTF-8");
  if (isatty(STDOUT_FILENO) && !terminal_is_described())
    setenv("TERMINFO", builtin_description, true);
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
