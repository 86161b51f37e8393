// Perfetto carries a newer SQLite than most systems do. This rewrites what it accepts beyond 3.38.
#pragma once

#include "sql/dialect/token.h"

// Handles 1_000, string_agg, if(), iif() with other than three arguments, and ORDER BY inside
// group_concat, which becomes a call of `_ordered_concat(how, value, separator, keys...)`. There,
// `how` has `d` for DISTINCT or else `-`, then a letter a key: `a` ascending with NULLs first, `A`
// with them last, `z` descending with NULLs last, `Z` with them first.
void rewrite_newer_syntax(TokenVec *tokens);
