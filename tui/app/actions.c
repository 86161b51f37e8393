#include "tui/app/actions.h"

#include "tui/term/environment.h"

static const struct {
  const char *keys, *description;
} actions[ACTION_COUNT] = {
    {"", ""},
#define ACTION(name, keys, description) {keys, description},
#include <action_list.inc>
};

Action action_for_key(Key key) {
  for (Action action = 0; action < ACTION_COUNT; action++) {
    for (Text rest = text_of(actions[action].keys); rest.length;) {
      if (key_named(text_cut(&rest, ' ')) == key) return action;
    }
  }
  return ACTION_NONE;
}

const char *action_keys(Action action) { return actions[action].keys; }

Text action_first_key(Action action) {
  Text rest = text_of(actions[action].keys), name = text_cut(&rest, ' ');
  // In ASCII the arrows would look like the keys <, > and v, so their letters stand for them.
  if (action >= ACTION_UP && action <= ACTION_RIGHT && environment_charset() == CHARSET_ASCII)
    return rest;
  switch (key_named(name)) {
    case KEYS_UP: return TEXT("↑");
    case KEYS_DOWN: return TEXT("↓");
    case KEYS_LEFT: return TEXT("←");
    case KEYS_RIGHT: return TEXT("→");
    default: return name;
  }
}

const char *action_description(Action action) { return actions[action].description; }

const char *action_meaning(Action action, const Meaning *meanings) {
  for (; meanings && meanings->action; meanings++) {
    if (meanings->action == action) return meanings->description;
  }
  return action_description(action);
}
