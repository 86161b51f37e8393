#include "sql/dialect/token.h"

#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

Source *sql_source_new(const char *name, const char *text) {
  Source *source = NEW(Source);
  if (strncmp(text, BYTE_ORDER_MARK, 3) == 0) text += 3;
  source->name = arena_copy(&source->arena, text_of(name));
  source->text = arena_copy(&source->arena, text_of(text));
  return source;
}

void sql_source_free(Source *source) {
  arena_free(&source->arena);
  free(source);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static bool is_word_character(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$' ||
         (unsigned char)c >= 0x80;
}

// Files that were joined with `cat` have byte order marks in the middle, and text from a web page
// has no-break spaces.
static size_t space_at(const char *at) {
  if (is_space(*at)) return 1;
  if (at[0] == '\xC2' && at[1] == '\xA0') return 2;
  return *at == '\xEF' && strncmp(at, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

static const char *skip_lead(const char *at) {
  for (;;) {
    if (space_at(at)) {
      at += space_at(at);
    } else if (at[0] == '-' && at[1] == '-') {
      at += strcspn(at, "\r\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *close = strstr(at + 2, "*/");
      at = close ? close + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

static const char *skip_word(const char *at) {
  while (is_word_character(*at) && !space_at(at)) at++;
  return at;
}

static const char *skip_number(const char *at) {
  at = skip_word(at);
  return *at == '.' ? skip_word(at + 1) : at;
}

static char closing_quote(char open) { return (char)(open == '[' ? ']' : open); }

static const char *skip_quoted(const char *at) {
  char quote = closing_quote(*at);
  do {
    at = strchrnul(at + 1, quote);
    if (!*at) return at;
  } while (*++at == quote && quote != ']');
  return at;
}

bool token_read(Source *source, const char **at, Token *token) {
  const char *start = skip_lead(*at), *end;
  TokenKind kind;
  if (!*start) return false;
  if (strchr("'\"`[", *start)) {
    kind = *start == '\'' ? TOKEN_STRING : TOKEN_QUOTED;
    end = skip_quoted(start);
  } else if (is_digit(*start)) {
    kind = TOKEN_NUMBER;
    end = skip_number(start);
  } else if (is_word_character(*start)) {
    kind = *start == '$' ? TOKEN_VARIABLE : TOKEN_WORD;
    end = skip_word(start);
  } else {
    kind = TOKEN_SYMBOL;
    end = start + (start[0] == '!' && start[1] == '=' ? 2 : 1);
  }
  *token = (Token){
      kind, {start, (size_t)(end - start)}, {*at, (size_t)(start - *at)}, source, start, NULL};
  *at = end;
  return true;
}

// A trigger's body holds statements of its own, up to `; END`.
static bool inside_trigger(const TokenVec *tokens) {
  const Token *first = tokens->items;
  if (tokens->count < 4 || !token_is(first, "CREATE")) return false;
  bool temporary = token_is(first + 1, "TEMP") || token_is(first + 1, "TEMPORARY");
  const Token *last = &vec_last(tokens);
  return token_is(first + 1 + temporary, "TRIGGER") &&
         !(token_is(last - 1, ";") && token_is(last, "END"));
}

bool tokens_read_statement(Source *source, const char **at, TokenVec *tokens) {
  tokens->count = 0;
  for (Token token; token_read(source, at, &token);) {
    if (!token_is(&token, ";") || inside_trigger(tokens)) {
      vec_push(tokens, token);
    } else if (tokens->count) {
      break;
    }
  }
  return tokens->count > 0;
}

static bool same_letters(Text a, Text b) {
  return a.length == b.length && strncasecmp(a.data, b.data, a.length) == 0;
}

bool token_is(const Token *token, const char *text) {
  return (token->text.data[0] | 0x20) == (text[0] | 0x20) &&
         same_letters(token->text, text_of(text));
}

static bool is_quoted(const Token *token) {
  return (token->kind == TOKEN_QUOTED || token->kind == TOKEN_STRING) && token->text.length >= 2;
}

static Text inside_quotes(const Token *token) {
  return is_quoted(token) ? (Text){token->text.data + 1, token->text.length - 2} : token->text;
}

bool token_names(const Token *token, Text name) {
  return token->kind != TOKEN_STRING && same_letters(inside_quotes(token), name);
}

const char *token_name(const Token *token) {
  char *name = arena_copy(&token->source->arena, inside_quotes(token)), *out = name;
  if (!is_quoted(token)) return name;
  for (const char *in = name; *in; in++) {
    *out++ = *in;
    if (*in == closing_quote(*token->text.data) && in[1]) in++;
  }
  *out = '\0';
  return name;
}

// Joins the lines of the first or the last block of comments.
static const char *comment_block(Text lead, bool first, Arena *arena) {
  Buffer block = {0};
  while (lead.length) {
    bool whole_line = memchr(lead.data, '\n', lead.length) != NULL;
    Text line = text_trim(text_cut(&lead, '\n'));
    if (text_starts_with(line, TEXT("--"))) {
      line = text_trim(text_skip(line, 2));
      if (block.length && line.length) buffer_add_byte(&block, ' ');
      buffer_add(&block, line);
    } else if (first && block.length) {
      break;
    } else if (whole_line) {
      buffer_truncate(&block, 0);
    }
  }
  const char *comment = arena_copy(arena, buffer_text(&block));
  buffer_free(&block);
  return comment;
}

const char *token_comment(const Token *token, Arena *arena) {
  Text lead = token->lead;
  if (lead.data != token->source->text) text_cut(&lead, '\n');  // The end of the line before.
  return comment_block(lead, false, arena);
}

const char *sql_source_comment(Source *source, Arena *arena) {
  const char *start = skip_lead(source->text);
  Text lead = {source->text, (size_t)(start - source->text)};
  const char *opening = comment_block(lead, true, arena);
  bool of_definition = strncasecmp(start, "CREATE", 6) == 0 &&
                       strcmp(opening, comment_block(lead, false, arena)) == 0;
  return of_definition ? "" : opening;
}

const Token *token_closing(const Token *open, const Token *end) {
  size_t depth = 0;
  for (const Token *token = open; token < end; token++) {
    if (token_is(token, "(")) depth++;
    if (token_is(token, ")") && !--depth) return token;
  }
  return NULL;
}

void tokens_split(Tokens tokens, TokenPieces *pieces) {
  const Token *start = tokens.first;
  size_t depth = 0;
  for (const Token *token = start; token < tokens.end; token++) {
    if (token_is(token, "(")) depth++;
    if (token_is(token, ")")) depth--;
    if (depth || !token_is(token, ",")) continue;
    vec_push(pieces, (Tokens){start, token});
    start = token + 1;
  }
  if (tokens.first < tokens.end) vec_push(pieces, (Tokens){start, tokens.end});
}

// Whether two tokens that a macro has put side by side would read as something else.
static bool would_merge(const Token *before, const Token *token) {
  if (before->text.data + before->text.length == token->text.data) return false;
  char left = before->text.data[before->text.length - 1], right = token->text.data[0];
  return (is_word_character(left) && is_word_character(right)) || (left == '-' && right == '-') ||
         (left == '/' && right == '*');
}

// Plain spaces stay, since SQLite names a result column by its text. Anything else is one space.
static Text gap_before(const Token *token, const Token *first) {
  if (token == first) return TEXT("");
  if (!token->lead.length) return would_merge(token - 1, token) ? TEXT(" ") : TEXT("");
  for (size_t i = 0; i < token->lead.length; i++) {
    if (token->lead.data[i] != ' ') return TEXT(" ");
  }
  return token->lead;
}

void tokens_render(Tokens tokens, Buffer *out) {
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    buffer_add(out, gap_before(token, tokens.first));
    buffer_add(out, token->text);
  }
}

const Token *tokens_find_offset(Tokens tokens, size_t offset) {
  size_t end = 0;
  for (const Token *token = tokens.first; token < tokens.end; token++) {
    end += gap_before(token, tokens.first).length + token->text.length;
    if (offset < end) return token;
  }
  return tokens.end - 1;
}
