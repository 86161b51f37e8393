#include "sql/engine/replay.h"

void replay_add(Replay *replay, sqlite3_stmt *statement) {
  replay->columns = (size_t)sqlite3_column_count(statement);
  for (size_t i = 0; i < replay->columns; i++) {
    Value value = value_from_sqlite(sqlite3_column_value(statement, (int)i));
    if (value.type == VALUE_TEXT || value.type == VALUE_BLOB)
      value.text.data = arena_copy(&replay->texts, value.text);
    vec_push(&replay->values, value);
  }
  replay->rows++;
}

static uint64_t key_of(Replay *replay, Value value) {
  return value.type == VALUE_TEXT ? strings_intern(&replay->words, value.text)
                                  : (uint64_t)value.integer;
}

static void make_index(Replay *replay, size_t column) {
  replay->indexed = column;
  strings_init(&replay->words);
  replay->types = 1u << VALUE_NULL;
  vec_resize(&replay->nexts, replay->rows);
  for (Id row = replay->rows; row-- > 0;) {
    Value value = replay->values.items[row * replay->columns + column];
    replay->types |= 1u << value.type;
    if (value.type != VALUE_INT && value.type != VALUE_TEXT) continue;
    uint64_t *first = map_slot(&replay->firsts, key_of(replay, value), NO_ID);
    replay->nexts.items[row] = (Id)*first;
    *first = row;
  }
}

bool replay_find(Replay *replay, size_t column, Value key, Id *first) {
  if (key.type != VALUE_INT && key.type != VALUE_TEXT && key.type != VALUE_NULL) return false;
  if (!replay->types) make_index(replay, column);
  bool alike = column == replay->indexed && !(replay->types & ~(1u << VALUE_NULL | 1u << key.type));
  *first = key.type == VALUE_NULL ? NO_ID : map_get_id(&replay->firsts, key_of(replay, key));
  return alike || key.type == VALUE_NULL;
}

void replay_free(Replay *replay) {
  if (!replay->rows && !replay->types) return;
  vec_free(&replay->values);
  arena_free(&replay->texts);
  if (replay->types) strings_free(&replay->words);
  map_free(&replay->firsts);
  vec_free(&replay->nexts);
  *replay = (Replay){0};
}
