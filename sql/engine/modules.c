// Built-in modules, packages of the user's own, and INCLUDE PERFETTO MODULE.
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "sql/engine/builtin_modules.h"
#include "sql/engine/internal.h"
#include "sql/engine/script_file.h"

static Module *find_module(const Engine *engine, const char *name) {
  VEC_EACH (module, &engine->modules) {
    if (strcmp((*module)->name, name) == 0) return *module;
  }
  return NULL;
}

static Module *add_module(Engine *engine, const char *name) {
  Module *module = arena_zeroed(&engine->arena, sizeof *module);
  module->name = name;
  vec_push(&engine->modules, module);
  return module;
}

void add_builtin_modules(Engine *engine) {
  for (const BuiltinModule *builtin = builtin_modules; builtin->name; builtin++) {
    add_module(engine, builtin->name)->sql = builtin->sql;
  }
}

bool module_is_prelude(const Module *module) {
  return module->sql && text_starts_with(text_of(module->name), TEXT("prelude."));
}

// `relative` is the file's path below the package's folder, with its leading slash.
static void add_file(Engine *engine, const char *package, const char *path, const char *relative) {
  size_t length = strlen(relative);
  if (length < 5 || strcmp(relative + length - 4, ".sql") != 0) return;
  char *name = arena_format(&engine->arena, "%s%.*s", package, (int)length - 4, relative);
  for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
  Module *module = find_module(engine, name);  // The user's own takes the place of ours.
  if (!module) module = add_module(engine, name);
  if (module->state == MODULE_IDLE) {
    *module = (Module){.name = name, .path = arena_copy(&engine->arena, text_of(path))};
  }
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_folder(Engine *engine, char *folder, const char *package, Error *error) {
  FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
  if (!walk) return FAIL(error, "cannot read the SQL package %s: %s", folder, strerror(errno));
  bool ok = true;
  for (FTSENT *entry; ok && (entry = fts_read(walk));) {
    if (entry->fts_level && entry->fts_name[0] == '.') {
      fts_set(walk, entry, FTS_SKIP);
    } else if (entry->fts_errno && entry->fts_info != FTS_SLNONE) {
      ok = FAIL(error, "cannot read the SQL package %s: %s", entry->fts_path,
                strerror(entry->fts_errno));
    } else if (entry->fts_info == FTS_F) {
      ok = entry->fts_level || FAIL(error, "the SQL package %s is not a folder", folder);
      if (ok) add_file(engine, package, entry->fts_path, entry->fts_path + strlen(folder));
    }
  }
  fts_close(walk);
  return ok;
}

bool engine_add_package(Engine *engine, const char *folder, Error *error) {
  char *path = arena_copy(&engine->arena, text_of(folder)), *mark = strrchr(path, '@');
  struct stat status;
  bool renamed = mark && mark[1] && stat(path, &status) != 0;
  if (renamed) *mark = '\0';
  for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';) path[--length] = '\0';
  const char *package = renamed ? mark + 1 : path_basename(path);
  char *whole = !renamed && package[0] == '.' ? realpath(path, NULL) : NULL;
  bool ok = add_folder(engine, path, whole ? path_basename(whole) : package, error);
  free(whole);
  return ok;
}

Source *module_read(const Module *module, Error *error) {
  char *text = module->sql ? NULL : script_file_read(module->path, error);
  if (!module->sql && !text) return NULL;
  Source *source =
      text ? sql_source_new(module->path, text) : sql_source_new(module->name, module->sql);
  free(text);
  return source;
}

bool module_include(Engine *engine, Module *module, Error *error) {
  if (module->state == MODULE_INCLUDED) return true;
  if (module->state == MODULE_RUNNING) {
    return FAIL(error, "the module %s includes itself", module->name);
  }
  Source *source = module_read(module, error);
  if (!source) return false;
  engine_keep_source(engine, source);
  if (!engine_descend(engine, error)) return false;
  module->state = MODULE_RUNNING;
  bool ok = run_source(engine, source, module, NULL, error);
  module->state = ok ? MODULE_INCLUDED : MODULE_IDLE;
  engine->depth--;
  return ok;
}

bool run_include(Engine *engine, const Statement *statement, Error *error) {
  Text wanted = text_of(statement->name);
  bool wildcard = wanted.data[wanted.length - 1] == '*', found = false;
  for (size_t i = 0; i < engine->modules.count; i++) {
    Module *module = engine->modules.items[i];
    Text name = text_of(module->name);
    if (wildcard ? !text_starts_with(name, (Text){wanted.data, wanted.length - 1})
                 : !text_equal(name, wanted)) {
      continue;
    }
    found = true;
    if (wildcard && module->state == MODULE_RUNNING) continue;
    if (!module_include(engine, module, error)) {
      return fail_through(error, statement->name_token, "included here");
    }
  }
  return found || fail_missing(engine, ENTRY_MODULE, wanted, statement->name_token, error);
}
