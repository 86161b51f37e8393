#include "model/schema.h"

const char *entry_kind_name(EntryKind kind) {
  static const char *const names[] = {
      [ENTRY_TABLE] = "table",       [ENTRY_VIEW] = "view",
      [ENTRY_FUNCTION] = "function", [ENTRY_TABLE_FUNCTION] = "function",
      [ENTRY_MACRO] = "macro",       [ENTRY_MODULE] = "module"};
  return names[kind];
}

bool entry_is_public(const Entry *entry) {
  return entry->name[0] != '_' || entry->by_user || (entry->module && *entry->description);
}

void add_signature(Buffer *out, const Entry *entry) {
  buffer_add_string(out, entry->name);
  if (entry->kind == ENTRY_TABLE || entry->kind == ENTRY_VIEW || entry->kind == ENTRY_MODULE)
    return;
  buffer_add_string(out, entry->kind == ENTRY_MACRO ? "!(" : "(");
  for (size_t i = 0; i < entry->parameter_count; i++)
    buffer_format(out, "%s%s", i ? ", " : "", entry->parameters[i].name);
  buffer_add_byte(out, ')');
}

static void add_members(Buffer *out, const char *heading, const Member *members, size_t count) {
  if (count) buffer_format(out, "\n| %s | Type | Meaning |\n|---|---|---|\n", heading);
  for (const Member *member = members; member < members + count; member++) {
    buffer_format(out, "| `%s` | %s | ", member->name, member->type);
    for (const char *at = member->description; *at; at++)
      buffer_add(out, *at == '|' ? TEXT("\\|") : (Text){at, 1});
    buffer_add_string(out, " |\n");
  }
}

static void add_entry(Buffer *out, const Entry *entry) {
  buffer_add_string(out, "\n### `");
  add_signature(out, entry);
  buffer_format(out, "`\n\n%s", entry->description);
  if (entry->returns) buffer_format(out, " Gives %s.", entry->returns);
  buffer_add_byte(out, '\n');
  add_members(out, "Argument", entry->parameters, entry->parameter_count);
  if (!entry->alias_of) add_members(out, "Column", entry->columns, entry->column_count);
}

static bool is_table(const Entry *entry) {
  return entry->kind == ENTRY_TABLE || entry->kind == ENTRY_VIEW;
}

// `module` is NULL for what needs none.
static void add_entries(Buffer *out, const Catalog *catalog, const char *module, bool tables) {
  VEC_EACH (entry, &catalog->entries) {
    bool belongs =
        text_equal(text_of(entry->module), text_of(module)) && entry->kind != ENTRY_MODULE;
    if (belongs && entry_is_public(entry) && is_table(entry) == tables) add_entry(out, entry);
  }
}

void write_sql_reference(Buffer *out) {
  Store *store = store_new();
  store_freeze(store);
  Engine *engine = engine_open(store);
  Catalog *catalog = engine_catalog(engine);
  buffer_add_string(out,
                    "# SQL reference\n\nThis page is the output of `tracedig schema`. "
                    "[sql.md](sql.md) describes the dialect.\n"
                    "Times and durations are in nanoseconds.\n\n## Tables\n");
  add_entries(out, catalog, NULL, true);
  buffer_add_string(out, "\n## Functions\n");
  add_entries(out, catalog, NULL, false);
  VEC_EACH (module, &catalog->entries) {
    if (module->kind != ENTRY_MODULE) continue;
    buffer_format(out, "\n## Module `%s`\n\n%s\n", module->name, module->description);
    add_entries(out, catalog, module->name, true);
    add_entries(out, catalog, module->name, false);
  }
  catalog_free(catalog);
  engine_close(engine);
  store_free(store);
}
