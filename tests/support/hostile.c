#include "tests/support/hostile.h"

#include "importers/wire/wire.h"

// After the escape sequence come the one-character CSI, a switch
// to right-to-left, a byte that is no UTF-8, wide characters, and what a shell or SQL would run.
#define HOSTILE "\033#8\xc2\x9b\xe2\x80\xae\xff日本%s%n'\"$(touch pwned)`touch pwned`'),\\--"

static bool is_name(Text bytes) {
  size_t letters = 0;
  for (size_t i = 0; i < bytes.length; i++) {
    char byte = bytes.data[i];
    if ((byte < ' ' || byte > '~') && (byte != '\n' || i + 1 < bytes.length)) return false;
    letters += (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
  }
  return letters > 2;
}

static bool is_message(Text bytes) {
  Wire wire = wire_of(bytes);
  for (Field field; wire_next(&wire, &field);) {
    if (!field.number || field.type == WIRE_FIXED32) return false;
  }
  return wire_done(wire);
}

// Of an atrace marker, "B|pid|name", only the name changes.
static void write_name(Writer *out, uint32_t number, Text text, bool as_formula) {
  Text rest = text_trim(text), head = {text.data, 0};
  if (text.data[1] == '|') {
    text_cut(&rest, '|');
    text_cut(&rest, '|');
    head.length = (size_t)(rest.data - text.data);
  }
  Text name = text_cut(&rest, '|');
  char *changed = xformat("%.*s%s%.*s%s%s%.*s", TEXT_ARGS(head), as_formula ? FORMULA : "",
                          TEXT_ARGS(name), HOSTILE, rest.length ? "|" : "", TEXT_ARGS(rest));
  writer_string(out, number, changed);
  free(changed);
}

// `path` has a byte for the field number of each message around this one.
static void copy_message(Writer *out, Text message, uint64_t path, bool as_formula) {
  enum { COMPACT_SCHED = 0x010104, ITS_NAMES = 5 };
  Field field;
  for (Wire wire = wire_of(message); wire_next(&wire, &field);) {
    bool is_array = path == COMPACT_SCHED && field.number != ITS_NAMES;
    if (field.type != WIRE_BYTES) {
      (field.type == WIRE_VARINT ? writer_uint : writer_fixed64)(out, field.number, field.value);
    } else if (!is_array && is_name(field.bytes)) {
      write_name(out, field.number, field.bytes, as_formula);
    } else if (!is_array && is_message(field.bytes)) {
      copy_message(writer_begin(out, field.number), field.bytes, path << 8 | field.number,
                   as_formula);
      writer_end(out);
    } else {
      writer_bytes(out, field.number, field.bytes);
    }
  }
}

void write_hostile(Writer *out, Text trace, bool as_formula) {
  copy_message(out, trace, 0, as_formula);
}
