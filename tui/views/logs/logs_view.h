// The Logs view's state, shared by its files.
#pragma once

#include "model/logs.h"
#include "tui/app/view.h"
#include "tui/widgets/list.h"

typedef struct {
  View view;
  LogLevel level;
  char *tag;    // NULL for all.
  int64_t tid;  // NO_INT for all.
  IdVec rows;
  LogTags tags;  // Of the rows that pass every filter but the tag.
  bool stale;    // The filters have changed since `rows` was made.
  List list;
  // The message last moved to, and its time. The selection keeps near it as the filters change.
  Id wanted;
  int64_t wanted_ts;
  int shift;  // Columns of each message that are scrolled out to the left.
  bool more_details;
  // Its level and process came with the jump, so Esc leaves them and goes back.
  bool was_jumped_to;
} LogsView;

static inline Id selected_row(const LogsView *self) {
  return self->rows.count ? self->rows.items[self->list.selected] : NO_ID;
}

static inline void note_selection(LogsView *self) {
  if (!self->rows.count) return;
  self->wanted = selected_row(self);
  self->wanted_ts = android_logs_ts(self->view.store, self->wanted);
}

static inline char *copy_of(const char *text) { return text ? xstrdup(text) : NULL; }

// In a job: filters the rows if they are stale, and then searches them unless `search` is NULL.
void start_log_work(LogsView *self, const char *search, int direction);
void draw_logs(View *view, Canvas canvas);
