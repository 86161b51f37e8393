#include "model/problems.h"

static void add_problems(Problems *problems, Store *store, const char *severity, bool data_loss) {
  StringId wanted = store_find_string(store, severity);
  for (Id row = 0; row < stats_rows(store); row++) {
    if (stats_severity(store, row) != wanted || stats_value(store, row) == 0) continue;
    const char *name = store_string(store, stats_name(store, row));
    if (!problems->count || vec_last(problems).name != name) {
      const char *description = store_string(store, stats_description(store, row));
      vec_push(problems, (Problem){name, description, 0, data_loss});
    }
    vec_last(problems).count = add_clamped(vec_last(problems).count, stats_value(store, row));
  }
}

Problems trace_problems(Store *store) {
  Problems problems = {0};
  add_problems(&problems, store, "data_loss", true);
  add_problems(&problems, store, "error", false);
  return problems;
}
