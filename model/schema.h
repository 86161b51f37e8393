// What SQL can name, for people: the reference page and the schema browser.
#pragma once

#include "sql/engine/catalog.h"

// "table", "view", "function", "macro" or "module".
const char *entry_kind_name(EntryKind kind);
// False for a helper: a name that begins with `_`, unless a module documents it or the user made
// it.
bool entry_is_public(const Entry *entry);
// "name", "name(a, b)" or "name!(a, b)".
void add_signature(Buffer *out, const Entry *entry);

// Appends the reference of every built-in table, function and module, in Markdown.
void write_sql_reference(Buffer *out);
