// A parsed command line. Commands and views both read their flags from one.
#pragma once

#include "model/scope.h"
#include "model/trace.h"
#include "sql/base/buffer.h"

typedef enum { OPTION_FLAG, OPTION_TEXT, OPTION_NUMBER, OPTION_TIME, OPTION_CHOICE } OptionKind;

typedef struct {
  const char *name;  // Without the dashes. One letter makes a short option, such as -f.
  OptionKind kind;
  const char *value;  // The value's name in help; for a choice, the choices, as "a|b|c".
  const char *help;
} Option;

static inline const char *option_dashes(const Option *option) {
  return option->name[1] ? "--" : "-";
}

typedef struct {
  const Option *option;
  const char *text;
  int64_t number;  // A NUMBER, a TIME in ns, or the position of a CHOICE.
} Setting;

typedef struct {
  VEC(const char *) operands;  // After the command's name. The first is the trace.
  VEC(Setting) settings;       // In the order given; values are already checked.
} Request;

bool request_has(const Request *request, const char *name);
// These two read the last use of the option.
const char *request_text(const Request *request, const char *name);  // NULL if absent.
int64_t request_number(const Request *request, const char *name, int64_t fallback);
// For an option that may repeat: the value of use number `index`, or NULL past the last.
const char *request_text_at(const Request *request, const char *name, size_t index);
// A TIME option, which counts from the trace's start, as a trace time.
int64_t request_time(const Request *request, const char *name, const Store *store,
                     int64_t fallback);

// Appends " --name value" for a shell, unless the value is NULL.
void add_flag(Buffer *flags, const char *name, const char *value);

// The bytes of --max-memory, or else those that are available.
uint64_t request_memory(const Request *request);
// What --member, --process, --from and --to ask of an import.
ImportOptions request_import_options(const Request *request);
// The base trace's processes are found by the names that they have in the other.
static inline ImportOptions options_for_base(ImportOptions options) {
  return (ImportOptions){.from = options.from, .to = options.to, .slice = -1};
}
// The scope that --process, --from and --to give in this store.
bool request_scope(const Request *request, Store *store, Scope *scope, Error *error);
