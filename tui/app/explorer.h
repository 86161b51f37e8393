// The explorer: loads a trace behind a progress bar, then shows views until the user quits.
#pragma once

#include "tui/app/view.h"

// Every class, then NULL.
extern const ViewClass *const view_classes[];
const ViewClass *find_view_class(const char *name);

enum { MOST_TABS = 20 };

typedef struct {
  const ViewClass *classes[MOST_TABS];
  size_t count;
} TabOrder;

// The classes that have a key, by key and then by name.
TabOrder tab_order(void);

// `path` is the trace, or NULL for the demo. `first` is the view that the request's flags are for;
// NULL for the summary. Gives the exit status.
int explore(const char *path, const ViewClass *first, const Request *request);
