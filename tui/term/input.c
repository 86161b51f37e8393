#include "tui/term/input.h"

#include "sql/base/numbers.h"

Key key_named(Text name) {
  static const struct {
    const char *name;
    Key key;
  } keys[] = {{"Tab", KEYS_TAB},
              {"Enter", KEYS_ENTER},
              {"Esc", KEYS_ESCAPE},
              {"Backspace", KEYS_BACKSPACE},
              {"Up", KEYS_UP},
              {"Down", KEYS_DOWN},
              {"Left", KEYS_LEFT},
              {"Right", KEYS_RIGHT},
              {"PgUp", KEYS_PAGE_UP},
              {"PgDn", KEYS_PAGE_DOWN},
              {"Home", KEYS_HOME},
              {"End", KEYS_END},
              {"Delete", KEYS_DELETE},
              {"Shift-Tab", KEYS_BACK_TAB},
              {"Space", ' '},
              {"Ctrl-Left", KEYS_WORD_LEFT},
              {"Ctrl-Right", KEYS_WORD_RIGHT}};
  if (name.length == 1) return (uint8_t)name.data[0];
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    if (text_equal(name, text_of(keys[i].name))) return keys[i].key;
  }
  if (name.length == 6 && text_starts_with(name, TEXT("Ctrl-"))) return CONTROL(name.data[5]);
  int64_t number;
  bool is_function = text_starts_with(name, TEXT("F")) && text_to_int(text_skip(name, 1), &number);
  return is_function && number >= 1 && number <= 12 ? KEYS_F1 + (Key)number - 1 : 0;
}
