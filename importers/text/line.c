#include "importers/text/line.h"

#include <inttypes.h>
#include <stdio.h>

#include "importers/text/scan.h"
#include "importers/trackers/trackers.h"

// The kernel's names are 15 bytes, but systrace puts in whole ones from `ps`.
enum { LONGEST_TASK_COLUMNS = 512, NANOSECOND_PLACES = 9, LONGEST_ID = 10, LONGEST_FLAGS = 8 };

static void drop_last(Text *text, char byte) {
  while (text->length && text->data[text->length - 1] == byte) text->length--;
}

static inline bool take_last_id(Text *text, uint32_t *id) {
  uint64_t value = 0, unit = 1;
  size_t count = 0;
  for (; text->length && is_digit(text->data[text->length - 1]); count++, unit *= 10) {
    value += unit * (uint64_t)(text->data[--text->length] - '0');
  }
  *id = (uint32_t)value;
  return count && count <= LONGEST_ID && value <= UINT32_MAX;
}

bool line_parse_task(Text text, Line *line) {
  line->tgid = 0;
  drop_last(&text, ' ');
  if (drop_suffix(&text, TEXT(")"))) {
    if (!take_last_id(&text, &line->tgid)) line->tgid = 0;
    drop_last(&text, '-');
    drop_last(&text, ' ');
    if (!drop_suffix(&text, TEXT("("))) return false;
    drop_last(&text, ' ');
  }
  if (!take_last_id(&text, &line->tid) || !drop_suffix(&text, TEXT("-"))) return false;
  drop_last(&text, ' ');
  // `<...>` from the kernel, `<1234>` from systrace, `<unknown>` from converters, and `<idle>`.
  bool is_nameless = text_starts_with(text, TEXT("<")) && text_ends_with(text, TEXT(">"));
  line->task = is_nameless ? (Text){0} : text;
  return true;
}

// System calls print as `sys_read(fd: 3)` and `sys_read -> 0x0`, and the function tracer's lines
// as `callee <-caller`.
void line_parse_event(Text text, Line *line) {
  const char *at = text.data, *end = at + text.length;
  for (; end - at >= 8; at += 8) {
    uint64_t word = first_eight((Text){at, 8});
    uint64_t stops = match_byte(word, ':') | match_byte(word, ' ') | match_byte(word, '(');
    if (!stops) continue;
    at += bytes_before(stops);
    break;
  }
  while (at < end && *at != ':' && *at != ' ' && *at != '(') at++;
  line->name = (Text){text.data, (size_t)(at - text.data)};
  Text body = text_skip(text, line->name.length);
  if (!take_byte(&body, ':') && text_contains(body, TEXT(" <-"))) {
    line->name = TEXT("function");
    body = text;
  }
  skip_spaces(&body);
  line->body = body;
}

// `rest` follows the bracket that may open the CPU's column.
static bool parse_from_cpu(Text rest, Line *line) {
  uint64_t cpu;
  size_t digits = take_digits(&rest, &cpu);
  if (!digits || digits > LONGEST_ID || cpu >= MAX_CPUS || !take_byte(&rest, ']')) return false;
  line->cpu = (uint32_t)cpu;
  skip_spaces(&rest);
  line->flags = (Text){rest.data, 0};
  if (rest.length && !is_digit(*rest.data)) {
    size_t longest = MIN(rest.length, LONGEST_FLAGS), length = 0;
    while (length < longest && rest.data[length] != ' ') length++;
    line->flags.length = length;
    rest = text_skip(rest, length);
    skip_spaces(&rest);
  }
  if (!take_decimal(&rest, NANOSECOND_PLACES, &line->ts) || !take_byte(&rest, ':')) return false;
  skip_spaces(&rest);
  line_parse_event(rest, line);
  return line->name.length;
}

bool line_parse(Text text, Line *line) {
  size_t limit = MIN(text.length, LONGEST_TASK_COLUMNS);
  for (size_t at = 0; at < limit; at++) {
    const char *bracket = memchr(text.data + at, '[', limit - at);
    if (!bracket) break;
    at = (size_t)(bracket - text.data);
    if (line_parse_task((Text){text.data, at}, line) &&
        parse_from_cpu(text_skip(text, at + 1), line)) {
      return true;
    }
  }
  return false;
}

uint8_t line_flags(const Line *line) {
  static const uint8_t bits[UINT8_MAX + 1] = {['h'] = FLAG_HARDIRQ,
                                              ['s'] = FLAG_SOFTIRQ,
                                              ['H'] = FLAG_HARDIRQ | FLAG_SOFTIRQ,
                                              ['z'] = FLAG_NMI,
                                              ['Z'] = FLAG_NMI | FLAG_HARDIRQ};
  Text text = line->flags;
  // Further on, `d` is a digit of the preemption count.
  uint8_t flags = take_byte(&text, 'd') || take_byte(&text, 'D') ? FLAG_IRQS_OFF : 0;
  for (size_t i = 0; i < text.length; i++) flags |= bits[(uint8_t)text.data[i]];
  return flags;
}

// The kernel prints these numbers with three digits at most.
static bool ends_in_full_width(Text body) {
  enum { DIGITS = 3 };
  Text before = body;
  uint32_t number;
  return take_last_id(&before, &number) && body.length - before.length == DIGITS &&
         (text_ends_with(before, TEXT(" target_cpu=")) ||
          text_ends_with(before, TEXT(" next_prio=")) || text_ends_with(before, TEXT(" CPU:")));
}

static bool ends_in_unit(Text body) {
  uint32_t ignored;
  if (!drop_suffix(&body, TEXT("B"))) return false;
  take_last_id(&body, &ignored);
  return text_ends_with(body, TEXT(" total_allocated=")) || text_ends_with(body, TEXT(" size="));
}

// Whether `ending` has ended an earlier event of this name, and has never had more after it in one.
static bool is_known_ending(Text name, Text ending, Text earlier) {
  bool seen = false;
  for (Text before, after; earlier.length;) {
    Text line = text_trim(text_cut(&earlier, '\n'));
    if (!text_split(line, name, &before, &line) || !text_split(line, ending, &before, &after))
      continue;
    if (after.length) return false;
    seen = true;
  }
  return seen;
}

static bool ends_own_slice(const Line *line, Text earlier) {
  Text pid = line->body;
  int64_t number;
  if (!take_prefix(&pid, TEXT("E|")) || !text_to_int(pid, &number)) return false;
  char begin[32];
  snprintf(begin, sizeof begin, ": B|%" PRId64 "|", number);
  return text_contains(earlier, text_of(begin));
}

bool line_is_whole(const Line *line, Text earlier) {
  Text body = line->body;
  if (!body.length || text_starts_with(body, TEXT("C|"))) return false;  // Any value may come.
  // A marker's text is one field, whatever it holds. A space comes before either.
  const char *space =
      memchr(body.data, '|', MIN(body.length, 2)) ? NULL : memrchr(body.data, ' ', body.length);
  const char *last = space ? space : body.data - 1;
  return ends_in_full_width(body) || ends_in_unit(body) || ends_own_slice(line, earlier) ||
         is_known_ending(line->name, (Text){last, (size_t)(body.data + body.length - last)},
                         earlier);
}

bool line_salvage(Line *line) {
  Text body = line->body, before = body;
  uint32_t number;
  if (!body.length) return false;
  if (!take_last_id(&before, &number) && before.length == body.length) return true;
  // An end needs no pid, and a slice's name is no number.
  if (text_starts_with(body, TEXT("E|"))) line->body.length = 1;
  return line->body.length == 1 ? !is_digit(*body.data)
                                : text_starts_with(body, TEXT("B|")) || ends_in_full_width(body);
}
