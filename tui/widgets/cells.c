#include "tui/widgets/cells.h"

#include <ctype.h>

#include "tui/term/printable.h"

enum { LONGEST_NUMBER = 3 };

Style change_style(int64_t change) {
  return change > 0 ? ROLE_BAD : change < 0 ? ROLE_GOOD : ROLE_MUTED;
}

void draw_amount(Canvas cell, Style style, int64_t value, Label label) {
  if (value != NO_INT) canvas_right(cell, 0, value ? style : ROLE_MUTED, value ? label.text : "·");
}

int draw_name(Canvas cell, int x, Style style, Text name, Pattern *search) {
  int end = canvas_text(cell, x, 0, style, name);
  Text match;
  if (search && name.length && pattern_capture(search, name, 0, &match)) {
    x += printable_width((Text){name.data, (size_t)(match.data - name.data)});
    canvas_restyle(canvas_part(cell, x, 0, printable_width(match), 1),
                   STYLE_MATCH | STYLE_UNDERLINE);
  }
  return end;
}

static Text without_brackets(Text name) {
  const char *bracket = memrchr(name.data, '(', name.length);
  bool ends_so =
      bracket && bracket > name.data && bracket[-1] == ' ' && text_ends_with(name, TEXT(")"));
  return ends_so ? (Text){name.data, (size_t)(bracket - 1 - name.data)} : name;
}

// The length of "com.example." or "IService::"; 0 if the name starts with no such thing.
static size_t qualifier_length(Text name) {
  Text scope, rest;
  if (text_split(name, TEXT("::"), &scope, &rest)) return name.length - rest.length;
  Text package = text_cut(&(Text){name.data, name.length}, '@');  // A HAL's version follows that.
  const char *last_dot = memrchr(package.data, '.', package.length);
  bool is_package = last_dot != memchr(package.data, '.', package.length);
  return is_package ? (size_t)(last_dot + 1 - name.data) : 0;
}

static Text closing_number(Text name) {
  size_t digits = 0;
  while (digits < MIN(name.length, LONGEST_NUMBER) &&
         isdigit((unsigned char)name.data[name.length - digits - 1]))
    digits++;
  return text_skip(name, name.length - digits);
}

int draw_fitted_name(Canvas cell, int x, Style style, Text name, Pattern *search) {
  int room = cell.width - x;
  if (room <= 0) return x;
  if (printable_width(name) > room) name = without_brackets(name);
  int excess = printable_width(name) - room;
  size_t qualifier = excess > 0 ? qualifier_length(name) : 0;
  if (qualifier) {
    x = canvas_string(cell, x, 0, style, "…");
    name = text_skip(name, MIN(printable_prefix(name, excess + 1).length, qualifier));
    while (name.length && strchr(".:", *name.data)) name = text_skip(name, 1);
  }
  Text number = printable_width(name) > cell.width - x ? closing_number(name) : (Text){0};
  x = draw_name(canvas_part(cell, 0, 0, cell.width - (int)number.length, 1), x, style, name,
                search);
  return canvas_text(cell, x, 0, style, number);
}
