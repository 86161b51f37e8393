#include "tui/widgets/wrap.h"

#include <ctype.h>

#include "sql/base/numbers.h"
#include "tui/term/printable.h"

static bool is_word_byte(Text text, size_t at) {
  return at < text.length && (isalnum((unsigned char)text.data[at]) || text.data[at] == '_');
}

// The length of the unit at `at`, with the space before it.
static size_t unit_length(Text text, size_t at) {
  static const char *const units[] = {"%",  " ns",  " us",  " ms",  " s",
                                      " B", " KiB", " MiB", " GiB", " TiB"};
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    size_t end = at + strlen(units[i]);
    if (!text_starts_with(text_skip(text, at), text_of(units[i])) || is_word_byte(text, end))
      continue;
    if (end < text.length && text.data[end] == '/') {
      for (end++; is_word_byte(text, end);) end++;
    }
    return end - at;
  }
  return 0;
}

size_t figure_length(Text text, size_t at) {
  if (!isdigit((unsigned char)text.data[at]) || (at && text.data[at - 1] != ' ')) return 0;
  size_t end = at;
  while (end < text.length && (isdigit((unsigned char)text.data[end]) || text.data[end] == '.'))
    end++;
  return unit_length(text, end) ? end - at + unit_length(text, end) : 0;
}

static bool can_break(Text text, size_t at) {
  return text.data[at] == ' ' &&
         !(isdigit((unsigned char)text.data[at - 1]) && unit_length(text, at));
}

Text wrap_line(Text *rest, int width) {
  Text line = printable_prefix(*rest, width);
  if (!line.length) line.length = 1;
  if (line.length < rest->length) {
    size_t end = line.length;
    while (end > line.length / 8 && !can_break(*rest, end)) end--;
    if (end > line.length / 8) line.length = end;
  }
  *rest = text_skip(*rest, line.length);
  if (text_starts_with(*rest, TEXT(" "))) *rest = text_skip(*rest, 1);
  return line;
}
