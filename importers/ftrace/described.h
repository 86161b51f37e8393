// Generic events: those that the recorder had no message for, and described in the trace itself.
#pragma once

#include "importers/ftrace/catalog.h"
#include "importers/perfetto/handler.h"

enum { MAX_DESCRIBED_FIELDS = 32 };

typedef struct {
  Text name;
  FieldType fields[MAX_DESCRIBED_FIELDS];  // By number.
  // The numbers of the fields that make it a slice or a counter; 0 for those that it lacks.
  uint32_t phase, slice_name, track_name, value, scope;
} DescribedEvent;

// Keeps the bundle's descriptors, for the current machine.
void described_read_bundle(Importer *importer, Text bundle);
// NULL if no descriptor has this field number.
const DescribedEvent *described_find(Importer *importer, Id machine, uint32_t number);
// Adds the slice or counter sample that the event stands for, if any.
void described_apply(Importer *importer, int64_t ts, Id utid, uint32_t number, Text payload);

static inline int64_t field_integer(FieldKind kind, uint64_t value) {
  return (int64_t)(kind == FIELD_ZIGZAG ? value >> 1 ^ -(value & 1) : value);
}
