// What the word being typed may become.
#pragma once

#include "model/schema.h"

typedef struct {
  const char *word, *kind, *description;  // They last as long as the catalog.
} Completion;

typedef struct {
  size_t start;  // Where the word begins in the script.
  VEC(Completion) words;
} Completions;

// For the word that ends at `cursor`: modules after MODULE, tables after FROM and JOIN, a table's
// columns after its name or alias and a dot, and otherwise the columns of the tables that the
// script names, then functions, tables and keywords. Free the words with vec_free.
Completions complete_sql(const Catalog *catalog, const char *script, size_t cursor);

// Whether SQL gives this word a meaning of its own.
bool is_sql_keyword(Text word);
