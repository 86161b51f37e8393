#include "sql/store/args.h"

#include <inttypes.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sql/base/varint.h"

// An argument is packed as: key << 4 | has a flat key << 3 | type, the flat key if it has one,
// and the value, each as a varint.
enum { TYPE_MASK = 7, HAS_FLAT_KEY = 8, KEY_SHIFT = 4, LONGEST_ARG = 3 * LONGEST_VARINT };

static uint64_t take(ArgCursor *cursor) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint8_t byte = *cursor->at++;
    value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

static bool holds_string(ArgType type) { return type == ARG_STRING || type == ARG_JSON; }

Id arg_sets_add(ArgSets *sets, const Arg *args, size_t count) {
  if (!count) return NO_ID;
  buffer_reserve(&sets->bytes, count * LONGEST_ARG);
  uint8_t *start = (uint8_t *)sets->bytes.data, *out = start + sets->bytes.length;
  for (const Arg *arg = args; arg < args + count; arg++) {
    bool has_flat_key = arg->flat_key && arg->flat_key != arg->key;
    out = varint_put(
        out, (uint64_t)arg->key << KEY_SHIFT | (has_flat_key ? HAS_FLAT_KEY : 0) | arg->type);
    if (has_flat_key) out = varint_put(out, arg->flat_key);
    out = varint_put(out, holds_string(arg->type) ? arg->string : (uint64_t)arg->integer);
  }
  buffer_truncate(&sets->bytes, (size_t)(out - start));
  vec_push(&sets->ends, sets->bytes.length);
  return numbering_id(&sets->numbering, (Id)sets->ends.count - 1);
}

ArgCursor arg_sets_read(const ArgSets *sets, Id id) {
  size_t index = numbering_place(&sets->numbering, id);
  if (index >= sets->ends.count) return (ArgCursor){0};
  const uint8_t *bytes = (const uint8_t *)sets->bytes.data;
  return (ArgCursor){bytes + (index ? sets->ends.items[index - 1] : 0),
                     bytes + sets->ends.items[index]};
}

static Text bytes_of(const ArgSets *sets, Id id) {
  ArgCursor set = arg_sets_read(sets, id);
  return (Text){(const char *)set.at, (size_t)(set.end - set.at)};
}

Id arg_sets_share(ArgSets *sets, const Arg *args, size_t count) {
  Id id = arg_sets_add(sets, args, count);
  if (id == NO_ID) return id;
  Text bytes = bytes_of(sets, id);
  Id first = (Id)*map_slot(&sets->shared, XXH3_64bits(bytes.data, bytes.length), id);
  if (first == id || !text_equal(bytes, bytes_of(sets, first))) return id;
  sets->ends.count--;
  buffer_truncate(&sets->bytes, sets->bytes.length - bytes.length);
  return first;
}

bool arg_next(ArgCursor *cursor, Arg *arg) {
  if (cursor->at == cursor->end) return false;
  uint64_t head = take(cursor);
  *arg = (Arg){.key = (StringId)(head >> KEY_SHIFT), .type = (ArgType)(head & TYPE_MASK)};
  arg->flat_key = head & HAS_FLAT_KEY ? (StringId)take(cursor) : arg->key;
  if (holds_string(arg->type)) {
    arg->string = (StringId)take(cursor);
  } else {
    arg->integer = (int64_t)take(cursor);
  }
  return true;
}

void arg_sets_keep(ArgSets *sets, bool *kept) {
  MAP_EACH (entry, &sets->shared) kept[numbering_place(&sets->numbering, (Id)entry->value)] = true;
  numbering_keep(&sets->numbering, kept, (Id)sets->ends.count);
  size_t count = 0, length = 0, start = 0;
  for (size_t place = 0; place < sets->ends.count; place++) {
    size_t end = sets->ends.items[place];
    if (kept[place]) {
      memmove(sets->bytes.data + length, sets->bytes.data + start, end - start);
      sets->ends.items[count++] = length += end - start;
    }
    start = end;
  }
  sets->ends.count = count;
  sets->bytes.length = length;
}

void arg_sets_free(ArgSets *sets) {
  numbering_free(&sets->numbering);
  buffer_free(&sets->bytes);
  vec_free(&sets->ends);
  map_free(&sets->shared);
}

const char *arg_type_name(ArgType type) {
  static const char *const names[] = {"null",    "int",  "uint",   "bool",
                                      "pointer", "real", "string", "json"};
  return names[type];
}

Value arg_value(const StringPool *strings, const Arg *arg) {
  if (arg->type == ARG_NULL) return value_null();
  if (arg->type == ARG_REAL) return value_real(arg->real);
  if (holds_string(arg->type)) return value_text(strings_text(strings, arg->string));
  return value_int(arg->integer);
}

void arg_display(const StringPool *strings, const Arg *arg, Buffer *out) {
  switch (arg->type) {
    case ARG_NULL: break;
    case ARG_INT: buffer_add_int(out, arg->integer); break;
    case ARG_UINT: buffer_format(out, "%" PRIu64, (uint64_t)arg->integer); break;
    case ARG_BOOL: buffer_add_string(out, arg->integer ? "true" : "false"); break;
    case ARG_POINTER: buffer_format(out, "0x%" PRIx64, (uint64_t)arg->integer); break;
    case ARG_REAL: buffer_add_real(out, arg->real); break;
    default: buffer_add(out, strings_text(strings, arg->string));
  }
}
