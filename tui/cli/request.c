#include "tui/cli/request.h"

#include "sql/base/memory_limit.h"

static const Setting *last_setting(const Request *request, const char *name) {
  const Setting *last = NULL;
  VEC_EACH (setting, &request->settings) {
    if (strcmp(setting->option->name, name) == 0) last = setting;
  }
  return last;
}

bool request_has(const Request *request, const char *name) { return last_setting(request, name); }

const char *request_text(const Request *request, const char *name) {
  const Setting *setting = last_setting(request, name);
  return setting ? setting->text : NULL;
}

int64_t request_number(const Request *request, const char *name, int64_t fallback) {
  const Setting *setting = last_setting(request, name);
  return setting ? setting->number : fallback;
}

const char *request_text_at(const Request *request, const char *name, size_t index) {
  VEC_EACH (setting, &request->settings) {
    if (strcmp(setting->option->name, name) == 0 && index-- == 0) return setting->text;
  }
  return NULL;
}

int64_t request_time(const Request *request, const char *name, const Store *store,
                     int64_t fallback) {
  const Setting *setting = last_setting(request, name);
  return setting ? add_clamped(store->start_ts, setting->number) : fallback;
}

void add_flag(Buffer *flags, const char *name, const char *value) {
  if (!value) return;
  buffer_format(flags, " --%s ", name);
  buffer_add_shell_word(flags, value);
}

uint64_t request_memory(const Request *request) {
  uint64_t bytes;
  Error error;
  const char *size = request_text(request, "max-memory");
  return size && memory_size_parse(size, &bytes, &error) ? bytes : memory_available();
}

ImportOptions request_import_options(const Request *request) {
  int64_t selected;
  if (!text_to_int(text_of(request_text(request, "select")), &selected)) selected = -1;
  return (ImportOptions){.member = request_text(request, "member"),
                         .from = request_number(request, "from", INT64_MIN),
                         .to = request_number(request, "to", INT64_MAX),
                         .process = request_text(request, "process"),
                         .slice = request_number(request, "slice", selected)};
}

bool request_scope(const Request *request, Store *store, Scope *scope, Error *error) {
  *scope = (Scope){.from = request_time(request, "from", store, INT64_MIN),
                   .to = request_time(request, "to", store, INT64_MAX)};
  const char *process = request_text(request, "process");
  return !process || scope_set_process(scope, store, process, error);
}
