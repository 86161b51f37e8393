// The words of a finding.
#include <stdio.h>

#include "model/summary/inquiry.h"

enum { BRIEF_CHARACTERS = 72 };

Label counted(int64_t count, const char *noun) {
  Label label;
  snprintf(label.text, sizeof label.text, "%.16s %.20s%s", format_count(count).text, noun,
           count == 1 ? "" : "s");
  return label;
}

Label how_often(int64_t count) {
  return count == 1 ? (Label){"once"} : count == 2 ? (Label){"twice"} : counted(count, "time");
}

Name brief(Text name) {
  if (!name.length) return (Name){"(no name)"};
  Name label;
  Text rest = name;
  for (int i = 0; i < BRIEF_CHARACTERS && rest.length && rest.data[0] != '\n'; i++) {
    if (name.length - rest.length + sizeof "....1234" > sizeof label.text) break;
    text_next_character(&rest);
  }
  snprintf(label.text, sizeof label.text, "%.*s%s", (int)(name.length - rest.length), name.data,
           rest.length ? "..." : "");
  return label;
}

void add_detail(Inquiry *inquiry, Finding *finding, const char *format, ...) {
  Buffer line = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&line, format, arguments);
  va_end(arguments);
  finding->detail = say(inquiry, "%s%s%s\n", finding->detail, buffer_string(&line),
                        text_ends_with(buffer_text(&line), TEXT(".")) ? "" : ".");
  buffer_free(&line);
}

void add_list_detail(Inquiry *inquiry, Finding *finding, const ListSource *source, Id row,
                     size_t skipped) {
  Buffer lines = {0};
  source->describe(inquiry->store, row, &lines);
  Text rest = buffer_text(&lines);
  for (size_t at = 0; rest.length; at++) {
    Text line = text_cut(&rest, '\n');
    if (at >= skipped) add_detail(inquiry, finding, "%.*s", TEXT_ARGS(line));
  }
  buffer_free(&lines);
}
