// The files of sql/modules, which the build embeds: a/b.sql is the module `a.b`.
#pragma once

typedef struct {
  const char *name, *sql;
} BuiltinModule;

// Ends with an entry whose name is NULL.
extern const BuiltinModule builtin_modules[];
