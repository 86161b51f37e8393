// What SQL can name: for completion, the schema browser, the reference page and export.
#pragma once

#include "sql/engine/engine.h"

typedef enum {
  ENTRY_TABLE,
  ENTRY_VIEW,
  ENTRY_FUNCTION,
  ENTRY_TABLE_FUNCTION,
  ENTRY_MACRO,
  ENTRY_MODULE,
} EntryKind;

// A column or a parameter. No string is NULL; what is unknown is empty.
typedef struct {
  const char *name, *type, *description;
} Member;

typedef struct {
  EntryKind kind;
  const char *name, *description;  // A module's description is the comment that opens its file.
  const char *module;              // The module to include; NULL if it needs none.
  const char *returns;             // Of a scalar function or a macro; otherwise NULL.
  const char *alias_of;  // A public table that has the same rows and all its columns, or NULL.
  const Member *columns, *parameters;
  size_t column_count, parameter_count;
  bool available;  // SQL can use it now; for a module, it has been included.
  bool by_user;    // One of the user's own statements made it.
} Entry;

// It owns all that it points to, so it outlives the engine and any thread may read it.
typedef struct {
  VEC(Entry) entries;  // By name. Those that begin with `_` are internal, and are listed too.
  Arena arena;
} Catalog;

// Everything built in, in a module or a package, or created so far. It runs no module.
Catalog *engine_catalog(Engine *engine);
void catalog_free(Catalog *catalog);

// Whether `script` holds a statement and ends with its `;`, outside any string or comment.
bool script_is_complete(const char *script);
