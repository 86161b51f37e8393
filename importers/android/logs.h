// Rows of `android_logs`, which logcat and track events both write.
#pragma once

#include "sql/store/store.h"

typedef struct {
  int64_t ts;
  Id utid;
  int64_t priority;  // 0 stands for info.
  StringId tag, message;
} LogLine;

void logs_add(Store *store, const LogLine *line);
