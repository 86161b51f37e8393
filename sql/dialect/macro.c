#include "sql/dialect/macro.h"

enum { DEEPEST_EXPANSION = 100, MOST_TOKENS = 2000000 };

typedef struct {
  FindMacro *find;
  void *context;
  Arena *arena;
  Error *error;
  unsigned depth;
  size_t tokens_made;
} Expander;

static bool expand(Expander *expander, Tokens tokens, TokenVec *out);

static bool may_make(Expander *expander, const Token *call, size_t count) {
  expander->tokens_made += count + 1;
  return expander->tokens_made <= MOST_TOKENS ||
         fail_here(expander->error, call, "macros expand this statement to more than %d tokens",
                   MOST_TOKENS);
}

static bool substitute(Expander *expander, const Statement *macro, const Token *call,
                       const Tokens *arguments, TokenVec *out) {
  for (const Token *token = macro->body.first; token < macro->body.end; token++) {
    size_t start = out->count, number = macro->parameters.count;
    if (token->kind == TOKEN_VARIABLE) {
      number = declarations_find(macro->parameters, text_skip(token->text, 1));
    }
    bool is_parameter = number < macro->parameters.count;
    Tokens piece = is_parameter ? arguments[number] : (Tokens){token, token + 1};
    if (!may_make(expander, call, (size_t)(piece.end - piece.first))) return false;
    for (const Token *copied = piece.first; copied < piece.end; copied++) vec_push(out, *copied);
    if (!is_parameter) vec_last(out).call = call;
    if (out->count > start) out->items[start].lead = token->lead;
  }
  return true;
}

static bool apply(Expander *expander, const Token *name, const TokenPieces *arguments,
                  TokenVec *out) {
  const Statement *macro = expander->find(expander->context, name, expander->error);
  if (!macro) return false;
  size_t count = macro->parameters.count;
  if (arguments->count != count) {
    return fail_here(expander->error, name, "%s! takes %zu argument%s, not %zu", macro->name, count,
                     count == 1 ? "" : "s", arguments->count);
  }
  const Token *call = memcpy(arena_alloc(expander->arena, sizeof *name), name, sizeof *name);
  TokenVec body = {0};
  bool ok = substitute(expander, macro, call, arguments->items, &body) &&
            expand(expander, tokens_of(&body), out);
  vec_free(&body);
  return ok;
}

static bool stringify(Expander *expander, const Token *name, Tokens tokens, TokenVec *out) {
  Buffer text = {0}, quoted = {0};
  tokens_render(tokens, &text);
  buffer_add_byte(&quoted, '\'');
  for (size_t i = 0; i < text.length; i++) {
    buffer_add_byte(&quoted, text.data[i]);
    if (text.data[i] == '\'') buffer_add_byte(&quoted, '\'');
  }
  buffer_add_byte(&quoted, '\'');
  Token string = *name;
  string.kind = TOKEN_STRING;
  string.text = (Text){arena_copy(expander->arena, buffer_text(&quoted)), quoted.length};
  vec_push(out, string);
  buffer_free(&text);
  buffer_free(&quoted);
  return may_make(expander, name, string.text.length / 8);
}

static bool is_bracketed(Tokens tokens) {
  return tokens.first < tokens.end && token_is(tokens.first, "(") &&
         token_closing(tokens.first, tokens.end) == tokens.end - 1;
}

static bool is_repeater(const Token *name) {
  return token_is(name, "_each") || token_is(name, "_union_each");
}

static void add_separator(const Token *name, const Token *comma, TokenVec *out) {
  vec_push(out, *comma);
  if (token_is(name, "_each")) return;
  vec_last(out).text = TEXT(" UNION ALL ");
}

static bool apply_to_each(Expander *expander, const Token *name, const TokenPieces *arguments,
                          TokenVec *out) {
  bool ok = arguments->count > 1 && arguments->items[0].end - arguments->items[0].first == 1;
  for (size_t i = 1; i < arguments->count; i++) ok &= is_bracketed(arguments->items[i]);
  if (!ok)
    return fail_here(expander->error, name, "_each! takes a macro's name and bracketed lists");

  size_t list_count = arguments->count - 1, length = SIZE_MAX;
  TokenPieces *lists = NEW_ARRAY(TokenPieces, list_count), row = {0};
  for (size_t i = 0; i < list_count; i++) {
    Tokens list = arguments->items[i + 1];
    tokens_split((Tokens){list.first + 1, list.end - 1}, &lists[i]);
    length = MIN(length, lists[i].count);
  }
  if (!length && out->count && token_is(&vec_last(out), ",")) out->count--;
  for (size_t at = 0; ok && at < length; at++) {
    if (at) add_separator(name, lists[0].items[at - 1].end, out);
    row.count = 0;
    for (size_t i = 0; i < list_count; i++) vec_push(&row, lists[i].items[at]);
    ok = apply(expander, arguments->items[0].first, &row, out);
  }
  for (size_t i = 0; i < list_count; i++) vec_free(&lists[i]);
  free(lists);
  vec_free(&row);
  return ok;
}

// Each argument is expanded by itself first, so commas that come out of it do not split it.
static bool expand_arguments(Expander *expander, TokenPieces *arguments, TokenVec *expanded) {
  size_t *ends = NEW_ARRAY(size_t, arguments->count + 1);
  bool ok = true;
  vec_reserve(expanded, 1);
  for (size_t i = 0; ok && i < arguments->count; i++) {
    ok = expand(expander, arguments->items[i], expanded);
    ends[i + 1] = expanded->count;
  }
  for (size_t i = 0; ok && i < arguments->count; i++) {
    arguments->items[i] = (Tokens){expanded->items + ends[i], expanded->items + ends[i + 1]};
  }
  free(ends);
  return ok;
}

static bool expand_call(Expander *expander, const Token *name, Tokens inside, TokenVec *out) {
  TokenPieces arguments = {0};
  TokenVec expanded = {0};
  bool as_text = token_is(name, "_stringify");
  size_t start = out->count;
  if (!as_text) tokens_split(inside, &arguments);
  bool ok = as_text
                ? expand(expander, inside, &expanded) &&
                      stringify(expander, name, tokens_of(&expanded), out)
                : expand_arguments(expander, &arguments, &expanded) &&
                      (is_repeater(name) ? apply_to_each : apply)(expander, name, &arguments, out);
  if (out->count > start) out->items[start].lead = name->lead;
  vec_free(&expanded);
  vec_free(&arguments);
  return ok;
}

static bool expand(Expander *expander, Tokens tokens, TokenVec *out) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    if (token->kind != TOKEN_WORD || tokens.end - token < 3 || !token_is(token + 1, "!") ||
        !token_is(token + 2, "(")) {
      vec_push(out, *token);
      continue;
    }
    const Token *close = token_closing(token + 2, tokens.end);
    if (!close) return fail_here(expander->error, token + 2, "this bracket is never closed");
    if (expander->depth == DEEPEST_EXPANSION) {
      return fail_here(expander->error, token,
                       "macros nest more than %d deep; does %.*s! call itself?", DEEPEST_EXPANSION,
                       TEXT_ARGS(token->text));
    }
    expander->depth++;
    bool ok = expand_call(expander, token, (Tokens){token + 3, close}, out);
    expander->depth--;
    if (!ok) return false;
    token = close;
  }
  return true;
}

bool macros_expand(Tokens tokens, FindMacro *find, void *context, Arena *arena, TokenVec *out,
                   Error *error) {
  Expander expander = {find, context, arena, error, 0, 0};
  return expand(&expander, tokens, out);
}
