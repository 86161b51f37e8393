// Before PerfettoSQL had statements of its own, scripts called functions to the same ends.
#include "sql/engine/internal.h"

// Whether the statement is `SELECT name('...', ...)` with this many strings.
static bool calls(Tokens tokens, const char *name, ptrdiff_t count) {
  const Token *first = tokens.first;
  if (tokens.end - first != 3 + 2 * count || !token_is(first, "SELECT") ||
      !token_is(first + 1, name) || !token_is(first + 2, "(") || !token_is(tokens.end - 1, ")")) {
    return false;
  }
  for (ptrdiff_t i = 0; i < count; i++) {
    if (first[3 + 2 * i].kind != TOKEN_STRING) return false;
  }
  return true;
}

char *modern_spelling(Tokens tokens) {
  const Token *first = tokens.first;
  if (calls(tokens, "IMPORT", 1))
    return xformat("INCLUDE PERFETTO MODULE %s", token_name(first + 3));
  bool of_table = calls(tokens, "CREATE_VIEW_FUNCTION", 3);
  if (!of_table && !calls(tokens, "CREATE_FUNCTION", 3)) return NULL;
  return xformat("CREATE OR REPLACE PERFETTO FUNCTION %s\nRETURNS %s%s\n%sAS %s",
                 token_name(first + 3), of_table ? "TABLE(" : "", token_name(first + 5),
                 of_table ? ") " : "", token_name(first + 7));
}
