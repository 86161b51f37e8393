// One SQL value. Its text is borrowed.
#pragma once

#include "sql/base/numbers.h"
#include "sql/base/text.h"

typedef enum { VALUE_NULL, VALUE_INT, VALUE_REAL, VALUE_TEXT, VALUE_BLOB } ValueType;

typedef struct {
  ValueType type;
  union {
    int64_t integer;
    double real;
    Text text;  // Also a blob's bytes.
  };
} Value;

static inline Value value_null(void) { return (Value){.type = VALUE_NULL}; }
static inline Value value_int(int64_t integer) { return (Value){VALUE_INT, .integer = integer}; }
static inline Value value_real(double real) { return (Value){VALUE_REAL, .real = real}; }

// These four give NULL for their type's "none": NULL data, NULL, NO_INT and NO_ID.
static inline Value value_text(Text text) {
  return text.data ? (Value){VALUE_TEXT, .text = text} : value_null();
}
static inline Value value_string(const char *string) { return value_text(text_of(string)); }
static inline Value value_optional(int64_t integer) {
  return integer == NO_INT ? value_null() : value_int(integer);
}
static inline Value value_id(Id id) { return id == NO_ID ? value_null() : value_int(id); }
