// What to say of a name that does not exist.
#include <ctype.h>

#include "sql/engine/internal.h"

enum { LONGEST_COMPARED = 96 };

typedef struct {
  Text wanted;
  size_t score;  // 0 is the very name.
  Buffer name, owner;
} Nearest;

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, changes and swaps of neighbours that turn one into the other.
static size_t edit_distance(Text a, Text b) {
  size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
  for (size_t i = 0; i <= a.length; i++) {
    size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    for (size_t j = 0; j <= b.length; j++) {
      row[j] = i + j;
      if (!i || !j) continue;
      row[j] = MIN(above[j], row[j - 1]) + 1;
      row[j] = MIN(row[j], above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]));
      if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
          same_letter(a.data[i - 2], b.data[j - 1])) {
        row[j] = MIN(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return rows[a.length % 3][b.length];
}

static void consider(Nearest *nearest, Text name, const char *owner) {
  Text wanted = nearest->wanted;
  wanted.length = MIN(wanted.length, LONGEST_COMPARED);
  size_t distance = edit_distance(wanted, (Text){name.data, MIN(name.length, LONGEST_COMPARED)});
  bool internal = text_starts_with(name, TEXT("_")) && !text_starts_with(wanted, TEXT("_"));
  // As a share of the longer name, or the shortest names would always be the nearest.
  size_t score = distance * 1000 / MAX(MAX(name.length, wanted.length), 1);
  if (internal || (nearest->name.length && score >= nearest->score)) return;
  nearest->score = score;
  buffer_truncate(&nearest->name, 0);
  buffer_add(&nearest->name, name);
  buffer_truncate(&nearest->owner, 0);
  buffer_add_string(&nearest->owner, owner);
}

static void nearest_free(Nearest *nearest) {
  buffer_free(&nearest->name);
  buffer_free(&nearest->owner);
}

static void consider_sqlite_functions(Engine *engine, Nearest *nearest) {
  sqlite3_stmt *names = NULL;
  sqlite3_prepare_v2(engine->db, "SELECT name FROM pragma_function_list", -1, &names, NULL);
  while (sqlite3_step(names) == SQLITE_ROW) {
    consider(nearest, text_of((const char *)sqlite3_column_text(names, 0)), NULL);
  }
  sqlite3_finalize(names);
}

static bool can_stand_for(EntryKind kind, EntryKind wanted) {
  return kind == wanted ||
         (wanted == ENTRY_TABLE && (kind == ENTRY_VIEW || kind == ENTRY_TABLE_FUNCTION));
}

bool fail_missing(Engine *engine, EntryKind kind, Text name, const Token *token, Error *error) {
  Nearest nearest = {.wanted = name};
  Catalog *catalog = engine_catalog(engine);
  VEC_EACH (entry, &catalog->entries) {
    if (!can_stand_for(entry->kind, kind)) continue;
    consider(&nearest, text_of(entry->name),
             entry->available || kind == ENTRY_MODULE ? NULL : entry->module);
  }
  catalog_free(catalog);
  if (kind == ENTRY_FUNCTION) consider_sqlite_functions(engine, &nearest);

  Buffer advice = {0};
  if (nearest.score) buffer_format(&advice, "; the nearest is %s", nearest.name.data);
  if (nearest.owner.length) {
    buffer_format(&advice, "%s needs INCLUDE PERFETTO MODULE %s",
                  nearest.score ? ", which" : "; it", nearest.owner.data);
  }
  const char *noun = kind == ENTRY_TABLE      ? "table"
                     : kind == ENTRY_FUNCTION ? "function"
                     : kind == ENTRY_MACRO    ? "macro"
                                              : "module";
  fail_here(error, token, "no such %s: %.*s%s", noun, TEXT_ARGS(name), buffer_string(&advice));
  buffer_free(&advice);
  nearest_free(&nearest);
  return false;
}

static bool mentions(Tokens tokens, const char *name) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    if (token_names(token, text_of(name))) return true;
  }
  return false;
}

bool fail_missing_column(Engine *engine, Text name, const Token *token, Tokens statement,
                         Error *error) {
  const char *dot = memrchr(name.data, '.', name.length);
  Nearest nearest = {.wanted = dot ? text_skip(name, (size_t)(dot - name.data) + 1) : name};
  Catalog *catalog = engine_catalog(engine);
  VEC_EACH (entry, &catalog->entries) {
    if (!entry->available || !entry->column_count || !mentions(statement, entry->name)) continue;
    for (size_t i = 0; i < entry->column_count; i++) {
      consider(&nearest, text_of(entry->columns[i].name), entry->name);
    }
  }
  catalog_free(catalog);
  for (const Token *alias = statement.first + 1; alias < statement.end; alias++) {
    if (token_is(alias - 1, "AS") && alias->kind == TOKEN_WORD &&
        !token_names(alias, nearest.wanted)) {
      consider(&nearest, alias->text, NULL);
    }
  }

  Buffer advice = {0};
  if (nearest.score) buffer_format(&advice, "; the nearest is %s", nearest.name.data);
  if (nearest.owner.length) {
    buffer_format(&advice, nearest.score ? ", of %s" : "; %s has one", nearest.owner.data);
  }
  fail_here(error, token, "no such column: %.*s%s", TEXT_ARGS(name), buffer_string(&advice));
  buffer_free(&advice);
  nearest_free(&nearest);
  return false;
}
