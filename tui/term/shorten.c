#include "tui/term/shorten.h"

#include <string.h>

#include "sql/base/numbers.h"

#define CSI "\033["
#define SELECT_ASCII TEXT("\033(B")  // Nothing else is ever selected.

enum { SHORTEST_REPEAT = 2 };

// What Select Graphic Rendition has set. A colour is its parameters, or empty for the default.
typedef struct {
  Text foreground, background;
  unsigned attributes;  // Bit N for parameter N, from 1 to 9.
} Rendition;

// False for a parameter that is not understood.
static bool apply_parameters(Rendition *rendition, Text parameters) {
  do {
    Text first = text_cut(&parameters, ';'), colour = first;
    int64_t code = 0;
    if (first.length && !text_to_int(first, &code)) return false;
    if (code == 38 || code == 48) {
      if (!text_equal(text_cut(&parameters, ';'), TEXT("5"))) return false;
      colour.length += strlen(";5;") + text_cut(&parameters, ';').length;
    }
    if (code == 0) {
      *rendition = (Rendition){0};
    } else if (code < 10) {
      rendition->attributes |= 1u << code;
    } else if (code >= 30 && code < 50) {
      *(code < 40 ? &rendition->foreground : &rendition->background) =
          code % 10 == 9 ? (Text){0} : colour;
    } else {
      return false;
    }
  } while (parameters.length);
  return true;
}

static void append_colour(Buffer *out, Text from, Text to, Text by_default) {
  if (text_equal(from, to)) return;
  buffer_add(out, to.length ? to : by_default);
  buffer_add_byte(out, ';');
}

static void append_change(Buffer *out, Rendition *shown, Rendition wanted) {
  size_t start = out->length;
  buffer_add_string(out, CSI);
  bool plain = !wanted.attributes && !wanted.foreground.length && !wanted.background.length;
  if (shown->attributes & ~wanted.attributes ||
      (plain && shown->foreground.length + shown->background.length)) {
    *shown = (Rendition){0};
    buffer_add_string(out, plain ? ";" : "0;");
  }
  for (unsigned code = 1; code < 10; code++) {
    if (wanted.attributes & ~shown->attributes & 1u << code) buffer_format(out, "%u;", code);
  }
  append_colour(out, shown->foreground, wanted.foreground, TEXT("39"));
  append_colour(out, shown->background, wanted.background, TEXT("49"));
  if (out->length == start + strlen(CSI)) {
    buffer_truncate(out, start);
  } else {
    out->data[out->length - 1] = 'm';
  }
  *shown = wanted;
}

// Whether a blank looks the same in both.
static bool have_same_blanks(Rendition a, Rendition b) {
  const unsigned bold = 1u << 1;
  return !((a.attributes | b.attributes) & ~bold) && text_equal(a.background, b.background);
}

// Cuts off one escape sequence or character.
static Text cut_token(Text *rest) {
  Text token = *rest;
  if (text_starts_with(token, TEXT(CSI))) {
    size_t length = strlen(CSI);
    while (length < token.length && (uint8_t)token.data[length++] < '@') continue;
    *rest = text_skip(token, length);
  } else if (text_starts_with(token, SELECT_ASCII)) {
    *rest = text_skip(token, SELECT_ASCII.length);
  } else {
    text_next_character(rest);
  }
  token.length -= rest->length;
  return token;
}

// Only box and block characters, which are narrow and have runs.
static void append_repeats(Buffer *out, Text character, Text *rest) {
  Text copy = character;
  uint32_t code = text_next_character(&copy);
  if (code < 0x2500 || code >= 0x25A0) return;
  size_t count = 0;
  while (text_starts_with(text_skip(*rest, count * character.length), character)) count++;
  if (count < SHORTEST_REPEAT) return;
  buffer_format(out, CSI "%zub", count);
  *rest = text_skip(*rest, count * character.length);
}

void append_shortened(Buffer *out, Text frame, bool can_repeat) {
  size_t start = out->length;
  Rendition shown = {0}, wanted = {0};
  for (Text rest = frame; rest.length;) {
    Text token = cut_token(&rest);
    if (text_equal(token, SELECT_ASCII)) continue;
    bool control = text_starts_with(token, TEXT(CSI));
    char last = token.data[token.length - 1];
    if (control && last == 'm') {
      if (apply_parameters(&wanted, (Text){token.data + 2, token.length - 3})) continue;
      buffer_truncate(out, start);
      buffer_add(out, frame);
      return;
    }
    bool only_moves = control && strchr("ABCDGHd", last);
    bool is_blank = control ? strchr("XK", last) != NULL : last == ' ';
    if (!only_moves && !(is_blank && have_same_blanks(shown, wanted)))
      append_change(out, &shown, wanted);
    buffer_add(out, token);
    if (can_repeat) append_repeats(out, token, &rest);
  }
  append_change(out, &shown, wanted);
}
