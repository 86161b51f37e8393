// SQL text as tokens, each of which remembers where it was written.
#pragma once

#include "sql/base/arena.h"
#include "sql/base/buffer.h"
#include "sql/base/vec.h"

// A script or a module.
typedef struct {
  const char *name, *text;
  Arena arena;  // Holds those two, and whatever is made from its tokens.
  bool kept;    // Some definition refers to it.
} Source;

// Both strings are copied, the text without a byte order mark.
Source *sql_source_new(const char *name, const char *text);
void sql_source_free(Source *source);

typedef enum {
  TOKEN_WORD,
  TOKEN_QUOTED,  // An identifier in "", `` or [].
  TOKEN_STRING,
  TOKEN_NUMBER,
  TOKEN_VARIABLE,  // $name
  TOKEN_SYMBOL,    // Any other single character, or `!=`.
} TokenKind;

typedef struct Token {
  TokenKind kind;
  Text text;
  Text lead;  // The space and comments before it.
  Source *source;
  const char *at;            // Its place in the source, even if its text was rewritten.
  const struct Token *call;  // The name in the macro call whose body it came from, or NULL.
} Token;

typedef VEC(Token) TokenVec;

typedef struct {
  const Token *first, *end;
} Tokens;

static inline Tokens tokens_of(const TokenVec *vec) {
  return (Tokens){vec->items, vec->count ? vec->items + vec->count : vec->items};
}

// Reads the token at `*at` and moves past it. False at the end of the text.
bool token_read(Source *source, const char **at, Token *token);
// Replaces `tokens` with those of the next statement that has any, without its `;`.
bool tokens_read_statement(Source *source, const char **at, TokenVec *tokens);

// Whether it is this keyword or symbol, in any case.
bool token_is(const Token *token, const char *text);
// Whether it is this identifier, in any case, quoted or not.
bool token_names(const Token *token, Text name);
// An identifier or string without its quotes, in the source's arena.
const char *token_name(const Token *token);
// The `--` comments on the lines just above it, as one line; empty if there are none.
const char *token_comment(const Token *token, Arena *arena);
// The same for the comments that open a file and do not belong to its first definition.
const char *sql_source_comment(Source *source, Arena *arena);
// The `)` that closes the `(` at `open`, or NULL.
const Token *token_closing(const Token *open, const Token *end);

typedef VEC(Tokens) TokenPieces;
// Cuts at the commas outside brackets. No tokens give no pieces.
void tokens_split(Tokens tokens, TokenPieces *pieces);

// Appends the tokens as SQL, spaced as they were written.
void tokens_render(Tokens tokens, Buffer *out);
// The token that is rendered at this byte, or the last.
const Token *tokens_find_offset(Tokens tokens, size_t offset);
