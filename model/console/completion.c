#include "model/console/completion.h"

#include <ctype.h>
#include <strings.h>

#include "sql/dialect/token.h"

static const char *const keywords[] = {"ALL",
                                       "AND",
                                       "AS",
                                       "ASC",
                                       "BETWEEN",
                                       "BY",
                                       "CASE",
                                       "CAST",
                                       "CREATE",
                                       "CROSS",
                                       "DESC",
                                       "DISTINCT",
                                       "DROP",
                                       "ELSE",
                                       "END",
                                       "EXCEPT",
                                       "EXISTS",
                                       "FROM",
                                       "FUNCTION",
                                       "GLOB",
                                       "GROUP",
                                       "HAVING",
                                       "IN",
                                       "INCLUDE",
                                       "INDEX",
                                       "INTERSECT",
                                       "IS",
                                       "JOIN",
                                       "LEFT",
                                       "LIKE",
                                       "LIMIT",
                                       "MACRO",
                                       "MATERIALIZED",
                                       "MODULE",
                                       "NOT",
                                       "NULL",
                                       "OFFSET",
                                       "ON",
                                       "OR",
                                       "ORDER",
                                       "OVER",
                                       "PARTITION",
                                       "PARTITIONED",
                                       "PERFETTO",
                                       "RECURSIVE",
                                       "REGEXP",
                                       "REPLACE",
                                       "RETURNS",
                                       "SELECT",
                                       "SPAN_JOIN",
                                       "SPAN_LEFT_JOIN",
                                       "SPAN_OUTER_JOIN",
                                       "TABLE",
                                       "THEN",
                                       "UNION",
                                       "USING",
                                       "VIEW",
                                       "VIRTUAL",
                                       "WHEN",
                                       "WHERE",
                                       "WITH"};

bool is_sql_keyword(Text word) {
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    if (strncasecmp(keywords[i], word.data, word.length) == 0 && !keywords[i][word.length])
      return true;
  }
  return false;
}

typedef struct {
  const Catalog *catalog;
  TokenVec tokens;
  Text typed;
  Completions result;
} Completer;

static void offer(Completer *completer, const char *word, const char *kind,
                  const char *description) {
  if (strncasecmp(word, completer->typed.data, completer->typed.length) != 0) return;
  VEC_EACH (earlier, &completer->result.words) {
    if (strcmp(earlier->word, word) == 0) return;
  }
  vec_push(&completer->result.words, (Completion){word, kind, description});
}

static void offer_entries(Completer *completer, unsigned kinds) {
  VEC_EACH (entry, &completer->catalog->entries) {
    if (!(kinds >> entry->kind & 1) || !entry_is_public(entry)) continue;
    bool needs_module = !entry->available && entry->kind != ENTRY_MODULE && entry->module;
    offer(completer, entry->name, needs_module ? entry->module : entry_kind_name(entry->kind),
          entry->description);
  }
}

// Whether the table at `token` goes by `name`: its own, or the alias that follows it.
static bool goes_by(const Token *token, const Token *end, Text name) {
  const Token *alias = token + 1 < end && token_is(token + 1, "as") ? token + 2 : token + 1;
  return token_names(token, name) || (alias < end && token_names(alias, name));
}

// `qualifier` is empty for the columns of every table named.
static void offer_columns(Completer *completer, Text qualifier) {
  Tokens tokens = tokens_of(&completer->tokens);
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    if (token->kind != TOKEN_WORD || (qualifier.length && !goes_by(token, tokens.end, qualifier)))
      continue;
    VEC_EACH (entry, &completer->catalog->entries) {
      if (!entry->column_count || !token_names(token, text_of(entry->name))) continue;
      for (const Member *column = entry->columns; column < entry->columns + entry->column_count;
           column++) {
        offer(completer, column->name, entry->name, column->description);
      }
    }
  }
}

static size_t word_start(const char *script, size_t end, bool with_dots) {
  while (end && (isalnum((unsigned char)script[end - 1]) || script[end - 1] == '_' ||
                 (with_dots && script[end - 1] == '.')))
    end--;
  return end;
}

static bool follows(const char *script, size_t offset, const char *keyword) {
  while (offset && isspace((unsigned char)script[offset - 1])) offset--;
  size_t start = word_start(script, offset, false);
  return offset - start == strlen(keyword) &&
         strncasecmp(script + start, keyword, offset - start) == 0;
}

static void offer_for_place(Completer *completer, const char *script, size_t start) {
  const unsigned tables = 1u << ENTRY_TABLE | 1u << ENTRY_VIEW | 1u << ENTRY_TABLE_FUNCTION;
  if (start && script[start - 1] == '.') {
    size_t qualifier = word_start(script, start - 1, false);
    offer_columns(completer, (Text){script + qualifier, start - 1 - qualifier});
  } else if (follows(script, start, "from") || follows(script, start, "join")) {
    offer_entries(completer, tables);
  } else {
    offer_columns(completer, (Text){0});
    offer_entries(completer, 1u << ENTRY_FUNCTION | 1u << ENTRY_MACRO);
    offer_entries(completer, tables);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) offer(completer, keywords[i], "keyword", "");
  }
}

Completions complete_sql(const Catalog *catalog, const char *script, size_t cursor) {
  bool is_module = follows(script, word_start(script, cursor, true), "module");
  size_t start = word_start(script, cursor, is_module);
  Completer completer = {catalog, .typed = {script + start, cursor - start},
                         .result = {.start = start}};
  Source *source = sql_source_new("", script);
  Token token;
  for (const char *at = source->text; token_read(source, &at, &token);)
    vec_push(&completer.tokens, token);
  if (is_module) {
    offer_entries(&completer, 1u << ENTRY_MODULE);
  } else {
    offer_for_place(&completer, script, start);
  }
  vec_free(&completer.tokens);
  sql_source_free(source);
  return completer.result;
}
