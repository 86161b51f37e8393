// A message's fields, found in one pass and then read by number. Numbers above 63 all count as 0.
#pragma once

#include "importers/wire/wire.h"

#define FIELD_BIT(number) (UINT64_C(1) << (number))

typedef struct {
  Text message;
  uint64_t present, repeated;  // A FIELD_BIT for each.
  struct {
    const char *data;  // NULL unless the field is length-delimited.
    uint64_t value;    // Or the length.
  } last[64];          // Set only where present.
} Fields;

// False if the message is damaged.
WIRE_INLINE bool fields_decode(Fields *fields, Text message) {
  uint64_t present = 0, repeated = 0;
  Wire wire = wire_of(message);
  for (Field field; wire_next(&wire, &field);) {
    if (field.number >= COUNT_OF(fields->last)) field.number = 0;
    repeated |= present & FIELD_BIT(field.number);
    present |= FIELD_BIT(field.number);
    fields->last[field.number].data = field.bytes.data;
    fields->last[field.number].value = field.value | field.bytes.length;
  }
  fields->message = message;
  fields->present = present;
  fields->repeated = repeated;
  return wire_done(wire);
}

WIRE_INLINE bool fields_has(const Fields *fields, unsigned number) {
  return fields->present & FIELD_BIT(number);
}

// An absent field reads as 0.
WIRE_INLINE uint64_t fields_uint(const Fields *fields, unsigned number) {
  return fields_has(fields, number) ? fields->last[number].value : 0;
}

WIRE_INLINE int64_t fields_int(const Fields *fields, unsigned number) {
  return (int64_t)fields_uint(fields, number);
}

WIRE_INLINE double fields_double(const Fields *fields, unsigned number) {
  return field_double(&(Field){.value = fields_uint(fields, number)});
}

// Its data is NULL if the field is absent or not length-delimited.
WIRE_INLINE Text fields_text(const Fields *fields, unsigned number) {
  if (!fields_has(fields, number) || !fields->last[number].data) return (Text){0};
  return (Text){fields->last[number].data, (size_t)fields->last[number].value};
}

// A walk over the values of a repeated field.
typedef struct {
  Wire rest, packed;
  unsigned number;
  const uint64_t *lone;  // The only value, which spares a second pass over the message.
} Repeated;

WIRE_INLINE Repeated fields_each(const Fields *fields, unsigned number) {
  Repeated values = {.number = number};
  if (!fields_has(fields, number)) return values;
  if (fields->repeated & FIELD_BIT(number) || fields->last[number].data) {
    values.rest = wire_of(fields->message);
  } else {
    values.lone = &fields->last[number].value;
  }
  return values;
}

WIRE_INLINE bool repeated_next_text(Repeated *values, Text *text) {
  for (Field field; wire_next(&values->rest, &field);) {
    if (field.number != values->number || field.type != WIRE_BYTES) continue;
    *text = field.bytes;
    return true;
  }
  return false;
}

bool repeated_scan(Repeated *values, WireType type, uint64_t *value);

// The next number, packed or not. `type` is WIRE_VARINT or WIRE_FIXED64.
WIRE_INLINE bool repeated_next(Repeated *values, WireType type, uint64_t *value) {
  if (!values->lone) return values->rest.at && repeated_scan(values, type, value);
  *value = *values->lone;
  values->lone = NULL;
  return true;
}
