// JSON values as arguments.
#include "importers/track_event/arg_list.h"

static StringId intern_string(ArgList *list, JsonValue value) {
  return store_intern(list->store, json_string(value, &list->text));
}

// A word that is no number, such as the NaN that Python writes, is kept as text.
static Arg primitive_arg(ArgList *list, JsonValue value) {
  Text word = json_raw(value);
  Value number = *word.data > '9' ? value_null() : json_number(word);
  if (number.type == VALUE_INT) return arg_of(NO_STRING, ARG_INT, number.integer);
  if (number.type == VALUE_REAL) return (Arg){.type = ARG_REAL, .real = number.real};
  if (text_equal(word, TEXT("true"))) return arg_of(NO_STRING, ARG_BOOL, true);
  if (text_equal(word, TEXT("false"))) return arg_of(NO_STRING, ARG_BOOL, false);
  return arg_of_string(NO_STRING, store_intern(list->store, word));
}

static void put_value(ArgList *list, ArgPath path, JsonValue value, int depth) {
  JsonValue key, child;
  if (json_is(value, JSMN_STRING)) {
    arg_list_put(list, path, arg_of_string(NO_STRING, intern_string(list, value)));
  } else if (json_is(value, JSMN_PRIMITIVE)) {
    if (!json_is_word(value, TEXT("null"))) arg_list_put(list, path, primitive_arg(list, value));
  } else if (depth >= DEEPEST_ARG) {
    stat_count(list->store, STAT_track_event_argument_dropped);
  } else if (json_is(value, JSMN_OBJECT)) {
    for (JsonCursor members = json_members(value); json_next_member(&members, &key, &child);) {
      StringId name = intern_string(list, key);
      put_value(list, arg_path_member(list, path, name, false), child, depth + 1);
    }
  } else {
    for (JsonCursor elements = json_elements(value); json_next_element(&elements, &child);) {
      put_value(list, arg_path_element(list, path), child, depth + 1);
    }
  }
}

void arg_list_put_json(ArgList *list, ArgPath path, JsonValue value) {
  put_value(list, path, value, 0);
}

bool arg_list_put_json_text(ArgList *list, ArgPath path, Text json) {
  JsonValue value = json_parse(&list->scanner, json);
  if (value.token) put_value(list, path, value, 0);
  return value.token;
}
