// Splits the body of a line into the fields of its event.
#pragma once

#include "importers/ftrace/catalog.h"

// Those before BODY_STATE give a number.
typedef enum {
  BODY_INTEGER,
  BODY_CLONE_FLAGS,
  BODY_WORD,
  BODY_STATE,
  BODY_SHORT_STATE,
  BODY_TEXT
} BodyKind;

typedef struct {
  Text name;
  uint8_t number;  // In the catalogue; 0 if it is not there.
  BodyKind kind;
  FieldKind declared;
} BodyField;

typedef struct {
  const BodyField *field;
  Text text;
  uint64_t number;
} BodyValue;

enum { MAX_BODY_VALUES = 8 };

typedef struct {
  BodyValue values[MAX_BODY_VALUES];
  size_t count;
  Text rest;  // What follows the last value.
} Body;

// The patterns of spellings.def, compiled, and the names of all events.
typedef struct Spellings Spellings;

Spellings *spellings_new(void);
void spellings_free(Spellings *spellings);

// EVENT_generic for a name that the catalogue lacks. A marker is EVENT_print.
EventType spellings_find(Spellings *spellings, Text name);
// False if the event has no pattern, or lacks a field that its patterns require.
bool body_parse(const Spellings *spellings, EventType type, Text text, Body *body);
// The marker in the body of an EVENT_print, which may start with the name of what wrote it.
Text body_marker(Text name, Text body);

// Takes the next `key=value` off `rest`. A value runs up to the next key, spaces included. Words
// before the first key come with an empty one. False at the end.
bool body_next_pair(Text *rest, Text *key, Text *value);
// Whether the whole text is an integer, in decimal or after `0x`.
bool body_integer(Text text, uint64_t *value);
