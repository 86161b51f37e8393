// The option --add-sql-package, wherever SQL runs.
#pragma once

#include "sql/engine/engine.h"
#include "tui/cli/request.h"

#define PACKAGE_OPTION                                              \
  {                                                                 \
    "add-sql-package", OPTION_TEXT, "DIR[@NAME]",                   \
        "make DIR/a/b.sql the module NAME.a.b (NAME: the folder's)" \
  }

static inline bool add_packages(Engine *engine, const Request *request, Error *error) {
  const char *folder;
  for (size_t i = 0; (folder = request_text_at(request, "add-sql-package", i)); i++) {
    if (!engine_add_package(engine, folder, error)) return false;
  }
  return true;
}
