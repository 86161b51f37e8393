// The one table of actions, tui/actions/*.def, from which come the bindings, the hint line, the
// help, the palette and docs/keys.md. A key has one action.
#pragma once

#include "tui/term/input.h"

typedef enum {
  ACTION_NONE,
#define ACTION(name, keys, description) ACTION_##name,
#include <action_list.inc>
#undef ACTION
  ACTION_COUNT
} Action;

// An action that a view answers. A list of them ends with a zeroed entry. Those with a label are
// on the hint line, in order, as far as there is room; all are in the help and the palette.
typedef struct {
  Action action;
  const char *label;
  Action partner;  // Shares the label, as in "←→ fold" and "[ ] dump".
} Hint;

// What an action does in one view, where its own description is too general to tell. A list of them
// ends with a zeroed entry.
typedef struct {
  Action action;
  const char *description;
} Meaning;

Action action_for_key(Key key);
const char *action_keys(Action action);
// The first key, as the hint line shows it.
Text action_first_key(Action action);
const char *action_description(Action action);
// Its description among `meanings`, which may be NULL, or else its own.
const char *action_meaning(Action action, const Meaning *meanings);
