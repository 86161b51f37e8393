#include "importers/ftrace/catalog.h"

static const struct {
  const char *name, *fields;
} catalog[EVENT_FIRST_UNKNOWN] = {
#define KERNEL_EVENT(number, name, fields) [number] = {#name, fields},
#include "importers/ftrace/catalog.def"
};

const char *catalog_name(uint32_t type) { return catalog[type].name; }

Text catalog_fields(uint32_t type) { return text_of(catalog[type].fields); }

FieldType catalog_next_field(Text *fields) {
  Text mark = text_cut(fields, ' '), name = text_cut(&mark, ':');
  FieldKind kind = !mark.length ? FIELD_SIGNED : *mark.data == 'k' ? FIELD_SYMBOL : FIELD_UNSIGNED;
  return (FieldType){*name.data == '-' ? (Text){0} : name, kind};
}
