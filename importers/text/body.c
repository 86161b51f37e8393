#include "importers/text/body.h"

#include <ctype.h>

#include "importers/text/scan.h"
#include "sql/store/strings.h"

// A field, and the words that come before it.
typedef struct {
  Text label;
  BodyField field;
  bool optional;
} Step;

// The step after the last has only a label, which ends the pattern.
typedef struct {
  EventType type;
  size_t count;
  Step steps[MAX_BODY_VALUES + 1];
} Pattern;

static const struct {
  EventType type;
  const char *pattern;
} sources[] = {
#define SPELLING(event, pattern) {EVENT_##event, pattern},
#include "importers/text/spellings.def"
};

struct Spellings {
  StringPool names;
  IdVec types;                                // By the id of the name.
  Pattern patterns[COUNT_OF(sources) + 1];    // The last belongs to no event.
  const Pattern *first[EVENT_FIRST_UNKNOWN];  // An event's others follow it.
};

static BodyField declared_field(EventType type, Text name) {
  Text fields = catalog_fields(type);
  for (uint8_t number = 1; fields.length; number++) {
    FieldType field = catalog_next_field(&fields);
    if (text_equal(field.name, name)) return (BodyField){name, number, .declared = field.kind};
  }
  return (BodyField){.name = name};
}

static Step compile_step(EventType type, Text label, Text spec) {
  static const char marks[] = {[BODY_CLONE_FLAGS] = 'x',
                               [BODY_WORD] = 'w',
                               [BODY_STATE] = 't',
                               [BODY_SHORT_STATE] = 'u',
                               [BODY_TEXT] = 's'};
  bool optional = drop_suffix(&spec, TEXT("?"));
  Text number = text_cut(&spec, ':'), name = text_cut(&number, '=');
  Step step = {label, declared_field(type, name), optional};
  if (number.length) step.field.number = (uint8_t)(*number.data - '0');
  for (size_t kind = 0; spec.length && kind < COUNT_OF(marks); kind++) {
    if (marks[kind] == *spec.data) step.field.kind = (BodyKind)kind;
  }
  return step;
}

static Pattern compile(EventType type, Text source) {
  Pattern pattern = {.type = type};
  for (Text label, rest; text_split(source, TEXT("{"), &label, &rest); source = rest) {
    pattern.steps[pattern.count++] = compile_step(type, label, text_cut(&rest, '}'));
  }
  pattern.steps[pattern.count] = (Step){source, .field.kind = BODY_TEXT};
  return pattern;
}

static void add_name(Spellings *spellings, const char *name, EventType type) {
  StringId id = strings_intern(&spellings->names, text_of(name));
  if (id >= spellings->types.count) vec_resize(&spellings->types, id + 1);
  spellings->types.items[id] = type;
}

Spellings *spellings_new(void) {
  Spellings *spellings = NEW(Spellings);
  strings_init(&spellings->names);
  for (uint32_t type = 0; type < EVENT_FIRST_UNKNOWN; type++) {
    if (catalog_name(type)) add_name(spellings, catalog_name(type), type);
  }
  add_name(spellings, "tracing_mark_write", EVENT_print);
  add_name(spellings, "0", EVENT_print);
  for (size_t i = COUNT_OF(sources); i--;) {
    spellings->patterns[i] = compile(sources[i].type, text_of(sources[i].pattern));
    spellings->first[sources[i].type] = &spellings->patterns[i];
  }
  return spellings;
}

void spellings_free(Spellings *spellings) {
  strings_free(&spellings->names);
  vec_free(&spellings->types);
  free(spellings);
}

EventType spellings_find(Spellings *spellings, Text name) {
  StringId id = strings_find(&spellings->names, name);
  if (id) return spellings->types.items[id];
  // The function that writes markers may have a suffix, or without symbols be only an address.
  bool is_marker =
      text_starts_with(name, TEXT("tracing_mark_write")) || text_starts_with(name, TEXT("0x"));
  return is_marker ? EVENT_print : EVENT_generic;
}

static bool take_hex(Text *rest, uint64_t *value) {
  size_t count = 0;
  for (*value = 0; count < rest->length && isxdigit((uint8_t)rest->data[count]); count++) {
    char digit = rest->data[count];
    *value = *value << 4 | (uint64_t)(is_digit(digit) ? digit - '0' : (digit | ' ') - 'a' + 10);
  }
  *rest = text_skip(*rest, count);
  return count;
}

__attribute__((always_inline)) static inline bool take_integer(Text *rest, bool hex,
                                                               uint64_t *value) {
  if (take_prefix(rest, TEXT("0x")) || hex) return take_hex(rest, value);
  bool negative = take_byte(rest, '-');
  size_t digits = take_digits(rest, value);
  if (negative) *value = -*value;
  return digits;
}

bool body_integer(Text text, uint64_t *value) {
  enum { LONGEST = 20 };
  return text.length <= LONGEST && take_integer(&text, false, value) && !text.length;
}

static bool number_of_word(Text word, uint64_t *value) {
  static const struct {
    const char *word;
    uint64_t value;
  } words[] = {{"handled", 1},      {"unhandled", 0},   {"MM_FILEPAGES", 0},
               {"MM_ANONPAGES", 1}, {"MM_SWAPENTS", 2}, {"MM_SHMEMPAGES", 3}};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    *value = words[i].value;
    if (text_equal(word, text_of(words[i].word))) return true;
  }
  return body_integer(word, value);
}

// A name may hold anything, so the label of `next` ends it only where that step then fits too.
static inline bool step_fits(const Step *next, Text after_label) {
  uint64_t number;
  if (next->field.kind != BODY_INTEGER) return true;
  if (!take_integer(&after_label, false, &number)) return false;
  return text_ends_with(next->label, TEXT("=")) || text_starts_with(after_label, next[1].label);
}

static inline bool take_text(Text *rest, const Step *next) {
  Text label = next->label;
  if (!label.length) {
    *rest = text_skip(*rest, rest->length);
    return true;
  }
  for (size_t at = 0; at + label.length <= rest->length; at++) {
    if (rest->data[at] != *label.data) continue;
    Text after = text_skip(*rest, at);
    if (!take_prefix(&after, label) || !step_fits(next, after)) continue;
    *rest = text_skip(*rest, at);
    return true;
  }
  return false;
}

// The low byte is the signal sent on exit: SIGCHLD or none.
static bool could_be_clone_flags(uint64_t flags) {
  return (flags & 0xFF) == 0 || (flags & 0xFF) == 17;
}

// The kernel prints them in hex with no prefix, and Perfetto's converter in decimal.
static bool take_clone_flags(Text *rest, uint64_t *flags) {
  Text start = *rest;
  if (!take_integer(rest, true, flags)) return false;
  uint64_t decimal;
  if (!could_be_clone_flags(*flags) &&
      body_integer((Text){start.data, start.length - rest->length}, &decimal) &&
      could_be_clone_flags(decimal)) {
    *flags = decimal;
  }
  return true;
}

static inline bool take_value(Text *rest, const Step *step, BodyValue *value) {
  BodyKind kind = step->field.kind;
  Text start = *rest;
  if (kind == BODY_INTEGER) {
    if (!take_integer(rest, false, &value->number)) return false;
  } else if (kind == BODY_CLONE_FLAGS) {
    if (!take_clone_flags(rest, &value->number)) return false;
  } else if (kind == BODY_TEXT) {
    if (!take_text(rest, step + 1)) return false;
  } else {
    while (rest->length && *rest->data != ' ') *rest = text_skip(*rest, 1);
  }
  value->field = &step->field;
  value->text = (Text){start.data, start.length - rest->length};
  return kind != BODY_WORD || number_of_word(value->text, &value->number);
}

// Passes over words that the pattern lacks.
static bool find_label(Text *rest, Text label) {
  Text before, after;
  if (*label.data != ' ' || !text_starts_with(*rest, TEXT(" ")) ||
      !text_split(*rest, label, &before, &after)) {
    return false;
  }
  *rest = after;
  return true;
}

static bool match(const Pattern *pattern, Text rest, Body *body) {
  size_t count = 0;
  const Step *step = pattern->steps;
  for (; step < pattern->steps + pattern->count; step++) {
    if (!take_prefix(&rest, step->label) && !find_label(&rest, step->label)) {
      if (step->optional) continue;
      return false;
    }
    if (!take_value(&rest, step, &body->values[count++])) return false;
  }
  if (!take_prefix(&rest, step->label) && !step[-1].optional) return false;
  body->count = count;
  body->rest = rest;
  return true;
}

static bool find_pair(Text text, const BodyField *field, BodyValue *value) {
  for (Text key; body_next_pair(&text, &key, &value->text);) {
    if (!text_equal(key, field->name)) continue;
    value->field = field;
    if (field->kind >= BODY_STATE) return true;
    return number_of_word(value->text, &value->number);
  }
  return false;
}

// As `trace-cmd report -R` and converters print any event.
static bool match_pairs(const Pattern *pattern, Text text, Body *body) {
  size_t count = 0;
  for (const Step *step = pattern->steps; step < pattern->steps + pattern->count; step++) {
    if (find_pair(text, &step->field, &body->values[count])) {
      count++;
    } else if (!step->optional) {
      return false;
    }
  }
  body->count = count;
  body->rest = (Text){0};
  return true;
}

bool body_parse(const Spellings *spellings, EventType type, Text text, Body *body) {
  const Pattern *first = spellings->first[type];
  if (!first) return false;
  for (const Pattern *pattern = first; pattern->type == type; pattern++) {
    if (match(pattern, text, body)) return true;
  }
  for (const Pattern *pattern = first; pattern->type == type; pattern++) {
    if (match_pairs(pattern, text, body)) return true;
  }
  return false;
}

Text body_marker(Text name, Text body) {
  if (!text_equal(name, TEXT("print"))) return body;
  Text rest = body, writer = take_word(&rest);
  if (text_starts_with(writer, TEXT("ip=")) && take_prefix(&rest, TEXT("buf="))) return rest;
  bool is_writer = text_ends_with(writer, TEXT(":")) && !text_contains(writer, TEXT("|")) &&
                   !text_equal(writer, TEXT("trace_event_clock_sync:"));
  return is_writer ? rest : body;
}

// The length of the key that `text` starts with; 0 if it starts with none.
static size_t key_length(Text text) {
  size_t length = 0;
  for (; length < text.length; length++) {
    char byte = text.data[length];
    bool is_letter = (uint8_t)((byte | ' ') - 'a') <= 'z' - 'a' || byte == '_';
    if (!is_letter && (!length || (!is_digit(byte) && byte != '-'))) break;
  }
  return length < text.length && text.data[length] == '=' ? length : 0;
}

bool body_next_pair(Text *rest, Text *key, Text *value) {
  skip_spaces(rest);
  if (!rest->length) return false;
  *key = (Text){rest->data, key_length(*rest)};
  *rest = text_skip(*rest, key->length ? key->length + 1 : 0);
  size_t end = 0;
  while (end < rest->length && (rest->data[end] != ' ' || !key_length(text_skip(*rest, end + 1)))) {
    end++;
  }
  *value = text_trim((Text){rest->data, end});
  *rest = text_skip(*rest, end);
  value->length -= rest->length && text_ends_with(*value, TEXT(","));
  return true;
}
