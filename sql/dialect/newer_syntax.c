#include "sql/dialect/newer_syntax.h"

// Deeper calls are left as they are; SQLite's parser refuses them anyway.
enum { DEEPEST_CALL = 100 };

static void rewrite(Tokens tokens, unsigned depth, TokenVec *out);

// Adds text that errors blame on `origin`.
static void add_text(TokenVec *out, const Token *origin, const char *text) {
  Token token = *origin;
  token.text = text_of(text);
  token.lead = TEXT(" ");
  vec_push(out, token);
}

static void drop_digit_separators(Token *number) {
  char *digits = arena_copy(&number->source->arena, number->text), *out = digits;
  for (const char *in = digits; *in; in++) {
    if (*in != '_' || !in[1] || in[1] == '_') *out++ = *in;
  }
  number->text = (Text){digits, (size_t)(out - digits)};
}

static bool rewrite_if(const Token *name, Tokens inside, unsigned depth, TokenVec *out) {
  TokenPieces arguments = {0};
  tokens_split(inside, &arguments);
  bool needed = arguments.count >= 2 && (arguments.count != 3 || token_is(name, "if"));
  for (size_t i = 0; needed && i < arguments.count; i++) {
    add_text(out, name,
             !i                        ? "CASE WHEN"
             : i % 2                   ? "THEN"
             : i + 1 < arguments.count ? "WHEN"
                                       : "ELSE");
    size_t start = out->count;
    rewrite(arguments.items[i], depth, out);
    if (out->count > start) out->items[start].lead = TEXT(" ");
  }
  if (needed) add_text(out, name, "END");
  vec_free(&arguments);
  return needed;
}

static const Token *find_outside_brackets(Tokens tokens, const char *word) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    if (token_is(token, word)) return token;
    if (token_is(token, "(")) token = token_closing(token, tokens.end);
  }
  return NULL;
}

static bool take_last(Tokens *tokens, const char *word) {
  bool found = tokens->first < tokens->end && token_is(tokens->end - 1, word);
  tokens->end -= found;
  return found;
}

// Takes the direction off the end of a key.
static char take_direction(Tokens *key) {
  bool has_nulls = key->end - key->first > 2 && token_is(key->end - 2, "NULLS");
  bool nulls_last = has_nulls && token_is(key->end - 1, "LAST");
  if (has_nulls) key->end -= 2;
  if (take_last(key, "DESC")) return has_nulls && !nulls_last ? 'Z' : 'z';
  take_last(key, "ASC");
  return nulls_last ? 'A' : 'a';
}

static bool rewrite_ordered_concat(const Token *name, Tokens inside, unsigned depth,
                                   TokenVec *out) {
  const Token *order = find_outside_brackets(inside, "ORDER");
  if (!order || order == inside.first || inside.end - order < 3) return false;
  Tokens key_list = {order + 2, inside.end};
  if (find_outside_brackets(key_list, "COLLATE")) return false;
  bool distinct = token_is(inside.first, "DISTINCT");
  Tokens values = {inside.first + distinct, order};
  TokenPieces keys = {0};
  tokens_split(key_list, &keys);
  char *how = arena_format(&name->source->arena, "_ordered_concat('%c%*s',", distinct ? 'd' : '-',
                           (int)keys.count, "");
  char *directions = strchr(how, ' ');
  VEC_EACH (key, &keys) *directions++ = take_direction(key);
  add_text(out, name, how);
  rewrite(values, depth, out);
  if (!find_outside_brackets(values, ",")) add_text(out, name, ", ','");
  VEC_EACH (key, &keys) {
    add_text(out, name, ",");
    rewrite(*key, depth, out);
  }
  add_text(out, name, ")");
  vec_free(&keys);
  return true;
}

static void rewrite(Tokens tokens, unsigned depth, TokenVec *out) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    bool is_call = token + 1 < tokens.end && token_is(token + 1, "(") && depth < DEEPEST_CALL;
    bool is_if = is_call && (token_is(token, "iif") || token_is(token, "if"));
    bool is_concat = is_call && (token_is(token, "group_concat") || token_is(token, "string_agg"));
    const Token *close = is_if || is_concat ? token_closing(token + 1, tokens.end) : NULL;
    if (close && (is_if ? rewrite_if : rewrite_ordered_concat)(token, (Tokens){token + 2, close},
                                                               depth + 1, out)) {
      token = close;
      continue;
    }
    vec_push(out, *token);
    if (is_concat && token_is(token, "string_agg")) vec_last(out).text = TEXT("group_concat");
    if (token->kind == TOKEN_NUMBER && memchr(token->text.data, '_', token->text.length)) {
      drop_digit_separators(&vec_last(out));
    }
  }
}

void rewrite_newer_syntax(TokenVec *tokens) {
  TokenVec rewritten = {0};
  rewrite(tokens_of(tokens), 0, &rewritten);
  vec_free(tokens);
  *tokens = rewritten;
}
