// The names of the kernel events that Perfetto has messages for, and of their fields.
#pragma once

#include "importers/ftrace/event.h"

typedef enum { FIELD_SIGNED, FIELD_UNSIGNED, FIELD_ZIGZAG, FIELD_SYMBOL } FieldKind;

typedef struct {
  Text name;  // Its data is NULL if there is no such field.
  FieldKind kind;
} FieldType;

// `type` is below EVENT_FIRST_UNKNOWN. NULL if no event has that number.
const char *catalog_name(uint32_t type);
// The event's fields, from number 1, for catalog_next_field() to take off one by one.
Text catalog_fields(uint32_t type);
FieldType catalog_next_field(Text *fields);
