#include "importers/wire/fields.h"

bool repeated_scan(Repeated *values, WireType type, uint64_t *value) {
  for (Field field;;) {
    if (type == WIRE_VARINT ? wire_varint(&values->packed, value)
                            : wire_fixed(&values->packed, sizeof *value, value)) {
      return true;
    }
    if (!wire_next(&values->rest, &field)) return false;
    if (field.number != values->number) continue;
    *value = field.value;
    if (field.type != WIRE_BYTES) return true;
    values->packed = wire_of(field.bytes);
  }
}
