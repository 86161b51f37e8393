#include "sql/dialect/location.h"

// A long line is cut to these many characters on each side of the caret.
enum { CONTEXT_BEFORE = 60, CONTEXT_AFTER = 36, LONGEST_MESSAGE = 500 };

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

static const char *skip_characters(const char *at, const char *end, size_t count) {
  for (; count && at < end; count--) {
    do at++;
    while (at < end && continues_character(*at));
  }
  return at;
}

static void add_excerpt(Buffer *out, const char *line, size_t column) {
  const char *end = line + strcspn(line, "\r\n");
  size_t skipped = column > CONTEXT_BEFORE ? column - CONTEXT_BEFORE : 0;
  const char *from = skip_characters(line, end, skipped);
  const char *to = skip_characters(from, end, CONTEXT_BEFORE + CONTEXT_AFTER);
  buffer_add_string(out, skipped ? "\n  ..." : "\n  ");
  for (const char *at = from; at < to; at++) {
    buffer_append(out, (unsigned char)*at < ' ' || *at == '\x7F' ? " " : at, 1);
  }
  buffer_format(out, "%s\n  %*s^", to < end ? "..." : "",
                (int)(column - skipped) + (skipped ? 3 : 0), "");
}

static void add_place(Buffer *out, const Token *token, const char *message) {
  const char *line = token->source->text;
  size_t number = 1, column = 0;
  for (const char *at = line; at < token->at; at++) {
    column += !continues_character(*at);
    if (*at != '\n' && (*at != '\r' || at[1] == '\n')) continue;
    line = at + 1;
    number++;
    column = 0;
  }
  buffer_format(out, "%s:%zu:%zu: ", token->source->name, number, column + 1);
  buffer_append(out, message, strcspn(message, "\r\n"));
  add_excerpt(out, line, column);
}

// Notes repeat in a recursion, and the last matters most: it is in the user's own statement. So a
// note that is there already is left out, and one that does not fit replaces those before it.
static void add_note(Error *error, const Token *token, const char *note) {
  Buffer place = {0};
  buffer_add_byte(&place, '\n');
  add_place(&place, token, note);
  char *message = error->message;
  if (!strstr(message, place.data)) {
    for (size_t lines = 0; strlen(message) + place.length >= sizeof error->message || lines % 3;
         lines++) {
      char *last_line = strrchr(message, '\n');
      if (!last_line) break;
      *last_line = '\0';
    }
    error_set(error, "%s%s", message, place.data);
  }
  buffer_free(&place);
}

static void add_macro_calls(Error *error, const Token *token) {
  for (const Token *call = token->call; call; call = call->call) {
    char *note = xformat("note: in the macro %.*s!, called here", TEXT_ARGS(call->text));
    add_note(error, call, note);
    free(note);
  }
}

bool fail_here(Error *error, const Token *token, const char *format, ...) {
  Buffer message = {0}, out = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&message, format, arguments);
  va_end(arguments);
  buffer_truncate(&message, MIN(message.length, LONGEST_MESSAGE));
  add_place(&out, token, buffer_string(&message));
  error_set(error, "%s", out.data);
  buffer_free(&message);
  buffer_free(&out);
  add_macro_calls(error, token);
  return false;
}

bool fail_through(Error *error, const Token *token, const char *note) {
  size_t length = strlen(error->message);
  bool has_place = length > 2 && strcmp(error->message + length - 2, " ^") == 0;
  if (!has_place) return fail_here(error, token, "%s", error->message);
  char *labelled = xformat("note: %s", note);
  add_note(error, token, labelled);
  free(labelled);
  add_macro_calls(error, token);
  return false;
}
