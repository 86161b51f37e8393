#include "tui/cli/tape.h"

typedef struct {
  size_t call, count;
} Header;

static bool has_bytes(Value value) { return value.type == VALUE_TEXT || value.type == VALUE_BLOB; }

void tape_write(FILE *tape, TapeCall call, const Value *values, size_t count) {
  fwrite(&(Header){call, count}, sizeof(Header), 1, tape);
  for (const Value *value = values; value < values + count; value++) {
    fwrite(value, sizeof *value, 1, tape);
    if (has_bytes(*value) && value->text.length)
      fwrite(value->text.data, 1, value->text.length, tape);
  }
}

static void take(Text *rest, void *into, size_t size) {
  memcpy(into, rest->data, size);
  *rest = text_skip(*rest, size);
}

TapeCall tape_read(Text *rest, TapeValues *values) {
  Header header;
  take(rest, &header, sizeof header);
  values->count = 0;
  for (size_t i = 0; i < header.count; i++) {
    Value value;
    take(rest, &value, sizeof value);
    if (has_bytes(value)) {
      value.text.data = rest->data;
      *rest = text_skip(*rest, value.text.length);
    }
    vec_push(values, value);
  }
  return (TapeCall)header.call;
}
