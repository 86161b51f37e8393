// Expansion of macro calls, `name!(a, b)`. Three are built in:
//   _stringify!(anything)          the text of its argument, as a string
//   _each!(macro, (a, b), (x, y))  macro!(a, x), macro!(b, y), as far as the shortest list goes
//   _union_each!(macro, lists)     the same, joined by UNION ALL
// With an empty list, those two give nothing and take away a comma that comes just before.
#pragma once

#include "sql/dialect/statement.h"

// Finds the definition of the macro that `name` calls, or sets the error.
typedef const Statement *FindMacro(void *context, const Token *name, Error *error);

// Appends `tokens` to `out` with every call replaced. New tokens refer to `arena`.
bool macros_expand(Tokens tokens, FindMacro *find, void *context, Arena *arena, TokenVec *out,
                   Error *error);
