// Rewrites a plain aggregate query to read its largest table folded (sql/vtab/fold.h):
//
//   SELECT name, count(*), sum(dur) FROM slice WHERE ts > 5 GROUP BY name
//   SELECT name, coalesce(sum("$0"), 0), sum("$1") FROM _folded AS slice WHERE "$2" > 5 GROUP BY
//   name
//
// It takes only what it knows to give the same rows, and leaves any other statement as it is.
#include <inttypes.h>

#include "sql/engine/internal.h"

enum { LEAST_ROWS = 1000, MOST_COLUMNS = 63 };

typedef struct {
  const Token *name, *alias;  // The same, if it has no alias.
  const Relation *relation;
  Tokens view;  // The select that the relation is read through, if the name is a view's.
} Subject;

typedef struct Folding {
  Tokens tokens;
  const Token *from, *where, *tail;  // Where each part begins; the last two may be the end.
  Subject subject;
  struct Folding *view;  // Of the subject's view, if it has one.
  Relation *folded;
  size_t view_at;         // Where in `sql` that view belongs.
  size_t sums, extremes;  // How many calls of each kind were rewritten.
  Buffer sql;
} Folding;

static bool is_any(const Token *token, const char *const *words) {
  while (*words && !token_is(token, *words)) words++;
  return *words;
}

#define IS_ANY(token, ...) is_any(token, (const char *const[]){__VA_ARGS__, NULL})

// With OR, SQLite may scan a table several times and tell rows apart by their numbers.
static bool find_parts(Folding *folding) {
  Tokens tokens = folding->tokens;
  if (!token_is(tokens.first, "SELECT")) return false;
  folding->where = folding->tail = tokens.end;
  for (const Token *token = tokens.end - 1; token > tokens.first; token--) {
    if (token->kind == TOKEN_VARIABLE || token_names(token, TEXT("rowid")) ||
        token_names(token, TEXT("oid")) || token_names(token, TEXT("_rowid_")) ||
        IS_ANY(token, "SELECT", "VALUES", "OVER", "OR", "NATURAL", "RIGHT", "FULL", "INDEXED"))
      return false;
    if (token_is(token, "*") && IS_ANY(token - 1, "SELECT", "DISTINCT", "ALL", ",", "."))
      return false;
    if (IS_ANY(token, "GROUP", "HAVING", "ORDER", "LIMIT")) folding->where = folding->tail = token;
    if (token_is(token, "WHERE")) folding->where = token;
    if (token_is(token, "FROM") && folding->from) return false;  // One is IS DISTINCT FROM.
    if (token_is(token, "FROM")) folding->from = token;
  }
  return folding->from && folding->from + 1 < folding->where;
}

static bool can_be_folded(const Relation *relation) {
  return relation && !relation->function && !relation->changes && relation->contents &&
         relation->contents->table->rows >= LEAST_ROWS &&
         !relation->contents->table->least_ints.count;
}

static bool find_subject(Engine *engine, Folding *folding, bool through_views);

// A view will do if it only joins, filters and renames.
static bool open_view(Engine *engine, Tokens body, Folding *view) {
  *view = (Folding){.tokens = body};
  if (!find_parts(view) || view->tail != body.end) return false;
  for (const Token *token = body.first + 1; token < body.end; token++) {
    if (token_is(token, "!") || (token < view->from && IS_ANY(token, "(", "DISTINCT", "ALL")))
      return false;
  }
  return find_subject(engine, view, false);
}

static Subject subject_named(Engine *engine, const Token *name, bool through_views) {
  const Object *object =
      name->kind == TOKEN_WORD ? object_find(engine, SPACE_TABLES, name->text, ANY_ARITY) : NULL;
  if (object && can_be_folded(object->relation))
    return (Subject){name, name, .relation = object->relation};
  const Statement *definition = object && through_views ? object->definition : NULL;
  Folding view;
  if (!definition || definition->kind != STATEMENT_VIEW ||
      !open_view(engine, definition->body, &view))
    return (Subject){0};
  return (Subject){name, name, view.subject.relation, definition->body};
}

static void consider_table(Folding *folding, Subject subject) {
  if (!subject.relation) return;
  const Token *next = subject.name + 1, *end = folding->where;
  const Relation *largest = folding->subject.relation;
  if ((next < end && IS_ANY(next, "(", ".")) ||
      (largest && largest->contents->table->rows >= subject.relation->contents->table->rows))
    return;
  next += next < end && token_is(next, "AS");
  if (next < end && !IS_ANY(next, ",", "JOIN", "LEFT", "INNER", "CROSS", "ON", "USING"))
    subject.alias = next;
  folding->subject = subject;
}

// A table on the right of an outer join will not do, as a row that lacks it still counts.
static bool find_subject(Engine *engine, Folding *folding, bool through_views) {
  for (const Token *token = folding->from; token + 1 < folding->where; token++) {
    if (token_is(token, "(")) {
      token = token_closing(token, folding->where);
      if (!token) return false;
    } else if (IS_ANY(token, "FROM", ",", "JOIN") && !IS_ANY(token - 1, "LEFT", "OUTER")) {
      if (token_is(token + 1, "(")) return false;
      consider_table(folding, subject_named(engine, token + 1, through_views));
    }
  }
  return folding->subject.relation;
}

static const RelationColumn *read_column_name(const Folding *folding, const Token **at);

// The table's column that a view gives, just as it is, under this name; or NULL.
static const RelationColumn *column_through(const Folding *view, const Token *name) {
  const RelationColumn *found = NULL;
  TokenPieces results = {0};
  tokens_split((Tokens){view->tokens.first + 1, view->from}, &results);
  VEC_EACH (result, &results) {
    if (!token_names(result->end - 1, text_of(token_name(name)))) continue;
    const Token *last = result->first;
    found = read_column_name(view, &last);
    if (last + 1 != result->end && !(last + 3 == result->end && token_is(last + 1, "AS")))
      found = NULL;
    break;
  }
  vec_free(&results);
  return found;
}

// The subject's column that `*at` begins to name, moving to that name's last token; or NULL. The
// statement has been prepared, so a bare name that the subject has is not ambiguous.
static const RelationColumn *read_column_name(const Folding *folding, const Token **at) {
  const Token *name = *at;
  if (name + 2 < folding->tokens.end && token_is(name + 1, ".")) {
    if (!token_names(name, text_of(token_name(folding->subject.alias)))) return NULL;
    name += 2;
  }
  if (name->kind != TOKEN_WORD && name->kind != TOKEN_QUOTED) return NULL;
  const RelationColumn *found = folding->view ? column_through(folding->view, name) : NULL;
  VEC_EACH (column, &folding->subject.relation->columns) {
    if (!folding->view && !column->compute && token_names(name, text_of(column->name)))
      found = column;
  }
  if (found) *at = name;
  return found;
}

// Appends the name of a new column of the folded relation. `of` is NULL for FOLD_ROWS.
static void add_column(Folding *folding, FoldKind kind, const RelationColumn *of) {
  Relation *folded = folding->folded;
  RelationColumn column =
      of && kind >= FOLD_MIN
          ? *of
          : (RelationColumn){.type = kind == FOLD_TOTAL ? COLUMN_REAL : COLUMN_INT};
  if (kind == FOLD_TESTED) column = *of;
  column.name = arena_format(&folded->arena, "$%zu", folded->columns.count);
  column.source = of ? of->source : ROW_NUMBER;
  column.fold = kind;
  column.figure = folded->figures.count;
  if (kind != FOLD_TESTED) vec_push(&folded->figures, (FoldColumn){kind, column.source});
  vec_push(&folded->columns, column);
  buffer_add_identifier(&folding->sql, column.name);
}

// `@` in the pattern stands for a column of each kind in turn.
static void add_call(Folding *folding, const char *pattern, const RelationColumn *of,
                     FoldKind first, FoldKind second) {
  for (; *pattern; pattern++) {
    if (*pattern != '@') {
      buffer_add_byte(&folding->sql, *pattern);
      continue;
    }
    add_column(folding, first, of);
    first = second;
  }
}

// Rewrites a call of an aggregate on one column of the subject, or on every row. Reals are not
// summed here, since the order of adding them would change the result.
static bool rewrite_call(Folding *folding, const Token *name, const Token *close) {
  const Token *last = name + 2;
  bool counts_rows =
      token_is(name, "count") &&
      (last == close || (last + 1 == close && (token_is(last, "*") || last->kind == TOKEN_NUMBER)));
  const RelationColumn *of = counts_rows || last == close ? NULL : read_column_name(folding, &last);
  if (!counts_rows && (!of || last + 1 != close)) return false;
  ColumnType type =
      of ? key_type(folding->subject.relation->contents->table, of->source) : COLUMN_INT;
  if (token_is(name, "count")) {
    add_call(folding, "coalesce(sum(@), 0)", of, of ? FOLD_COUNT : FOLD_ROWS, FOLD_NONE);
  } else if (IS_ANY(name, "min", "max") && type != COLUMN_STRING) {
    bool least = token_is(name, "min");
    add_call(folding, least ? "min(@)" : "max(@)", of, least ? FOLD_MIN : FOLD_MAX, FOLD_NONE);
    folding->extremes++;
    return true;
  } else if (type == COLUMN_INT && token_is(name, "sum")) {
    add_call(folding, "sum(@)", of, FOLD_SUM, FOLD_NONE);
  } else if (type == COLUMN_INT && IS_ANY(name, "avg", "total")) {
    add_call(folding, token_is(name, "avg") ? "(total(@) / sum(@))" : "total(@)", of, FOLD_TOTAL,
             FOLD_COUNT);
  } else {
    return false;
  }
  folding->sums++;
  return true;
}

// Whether the word before a bracket gives the same however often a row repeats.
static bool ignores_repeats(const Token *word) {
  return (token_is(word, "count") && token_is(word + 2, "DISTINCT")) ||
         IS_ANY(word, "SELECT", "DISTINCT", "WHERE", "HAVING", "BY", "ON", "USING", "AND", "NOT",
                "IN", "IS", "BETWEEN", "CASE", "WHEN", "THEN", "ELSE", "CAST", "min", "max", "abs",
                "coalesce", "ifnull", "iif", "nullif", "round", "printf", "format", "length",
                "lower", "upper", "substr", "instr", "replace", "trim", "extract_arg", "str_split",
                "trace_start", "trace_end", "trace_dur");
}

// Gives a column that is only compared, as in `WHERE dur > 5`, a name of its own for that.
static bool rewrite_test(Folding *folding, const Token **at) {
  const Token *last = *at;
  if (last <= folding->where || last >= folding->tail || !IS_ANY(last - 1, "WHERE", "AND"))
    return false;
  const RelationColumn *column = read_column_name(folding, &last);
  if (!column || last + 1 == folding->tail ||
      !IS_ANY(last + 1, "<", ">", "=", "!=", "GLOB", "IS", "IN"))
    return false;
  add_column(folding, FOLD_TESTED, column);
  *at = last;
  return true;
}

static bool rewrite(Folding *folding, Tokens tokens) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    const Token *close =
        token->kind != TOKEN_SYMBOL && token + 1 < tokens.end && token_is(token + 1, "(")
            ? token_closing(token + 1, tokens.end)
            : NULL;
    if (token == tokens.first || token[-1].text.data + token[-1].text.length != token->text.data)
      buffer_add_byte(&folding->sql, ' ');
    if (close && rewrite_call(folding, token, close)) {
      token = close;
    } else if (close && !ignores_repeats(token)) {
      return false;
    } else if (token == folding->subject.name) {
      folding->view_at = folding->sql.length;
      if (!folding->view) buffer_add_identifier(&folding->sql, folding->folded->name);
      if (folding->subject.alias == token)
        buffer_format(&folding->sql, " AS %.*s", TEXT_ARGS(token->text));
    } else if (!rewrite_test(folding, &token)) {
      buffer_add(&folding->sql, token->text);
    }
  }
  return true;
}

// A result without an alias is named by its text, which is then longer than any one token of it.
static bool is_named_by_text(Tokens result, const char *name) {
  size_t length = 0;
  for (const Token *token = result.first; token < result.end; token++) length += token->text.length;
  return strlen(name) >= length;
}

static bool rewrite_statement(Folding *folding, sqlite3_stmt *original) {
  const Token *first = folding->tokens.first + 1;
  first += IS_ANY(first, "DISTINCT", "ALL");
  TokenPieces results = {0};
  tokens_split((Tokens){first, folding->from}, &results);
  bool ok = rewrite(folding, (Tokens){folding->tokens.first, first});
  for (size_t i = 0; ok && i < results.count; i++) {
    size_t columns = folding->folded->columns.count;
    const char *name = sqlite3_column_name(original, (int)i);
    if (i) buffer_add_byte(&folding->sql, ',');
    ok = name && rewrite(folding, results.items[i]);
    if (!ok || columns == folding->folded->columns.count ||
        !is_named_by_text(results.items[i], name))
      continue;
    buffer_add_string(&folding->sql, " AS ");
    buffer_add_identifier(&folding->sql, name);
  }
  vec_free(&results);
  return ok && rewrite(folding, (Tokens){folding->from, folding->tokens.end});
}

// Writes the view out in its place, with every new column passed through it.
static bool insert_view(Folding *folding) {
  Folding *view = folding->view;
  const Relation *folded = view->folded = folding->folded;
  buffer_append(&view->sql, folding->sql.data, folding->view_at);
  buffer_add_byte(&view->sql, '(');
  bool ok = rewrite(view, (Tokens){view->tokens.first, view->from});
  VEC_EACH (column, &folded->columns) {
    if (column->fold) buffer_format(&view->sql, ", \"%s\"", column->name);
  }
  ok = ok && rewrite(view, (Tokens){view->from, view->tokens.end});
  buffer_format(&view->sql, ")%s", folding->sql.data + folding->view_at);
  SWAP(folding->sql, view->sql);
  buffer_free(&view->sql);
  return ok;
}

// A lone min or max is found sooner by its order.
static bool is_worth_it(const Folding *folding) {
  bool groups = folding->tail < folding->tokens.end && token_is(folding->tail, "GROUP");
  return (groups || folding->sums || folding->extremes > 1) &&
         folding->folded->columns.count <= MOST_COLUMNS;
}

static void prepare_folded(Engine *engine, Folding *folding, Prepared *prepared) {
  Relation *folded = folding->folded;
  sqlite3_stmt *statement = NULL;
  sqlite3_create_module_v2(engine->db, folded->name, &relation_module, folded, relation_free);
  prepared->folded = xstrdup(folded->name);
  if (sqlite3_prepare_v2(engine->db, folding->sql.data, -1, &statement, NULL) == SQLITE_OK &&
      !folded->folds_badly) {
    SWAP(prepared->statement, statement);
  }
  sqlite3_finalize(statement);
}

void fold_statement(Engine *engine, Prepared *prepared) {
  Folding folding = {.tokens = tokens_of(&prepared->tokens)};
  if (!find_parts(&folding) || !find_subject(engine, &folding, true)) return;
  Folding view;
  if (folding.subject.view.first && open_view(engine, folding.subject.view, &view))
    folding.view = &view;
  char *name = xformat("_folded %" PRIu64, engine->names_made++);
  Relation *folded = folding.folded = relation_new(engine, name);
  folded->folds = true;
  folded->contents = contents_share(folding.subject.relation->contents);
  VEC_EACH (column, &folding.subject.relation->columns) vec_push(&folded->columns, *column);
  if (rewrite_statement(&folding, prepared->statement) &&
      (!folding.view || insert_view(&folding)) && is_worth_it(&folding)) {
    prepare_folded(engine, &folding, prepared);
  } else {
    relation_free(folded);
  }
  buffer_free(&folding.sql);
  free(name);
}
