#include "tui/widgets/list.h"

#include "sql/base/numbers.h"

void list_set(List *list, size_t count, size_t selected) {
  list->count = count;
  list->selected = count ? MIN(selected, count - 1) : 0;
}

static void move_by(List *list, size_t rows, bool down, bool scroll) {
  list_set(list, list->count,
           down ? list->selected + rows : list->selected - MIN(rows, list->selected));
  if (scroll) list->top = down ? list->top + rows : list->top - MIN(rows, list->top);
}

bool list_act(List *list, Action action) {
  size_t page = (size_t)MAX(list->height - 1, 1);
  switch (action) {
    case ACTION_UP: move_by(list, 1, false, false); return true;
    case ACTION_DOWN: move_by(list, 1, true, false); return true;
    case ACTION_PAGE_UP: move_by(list, page, false, true); return true;
    case ACTION_PAGE_DOWN: move_by(list, page, true, true); return true;
    case ACTION_FIRST: list_set(list, list->count, 0); return true;
    case ACTION_LAST: list_set(list, list->count, SIZE_MAX); return true;
    default: return false;
  }
}

void list_layout(List *list, int height) {
  list->height = height;
  size_t rows = (size_t)MAX(height, 1), at = list->selected;
  if (at + rows / 2 < list->top || at > list->top + rows + rows / 2) {
    list->top = at - MIN(at, rows / 2);
  } else if (at < list->top) {
    list->top = at;
  } else if (at >= list->top + rows) {
    list->top = at + 1 - rows;
  }
  list->top = MIN(list->top, list->count - MIN(list->count, rows));
}

bool list_click(List *list, int y) {
  if (y < 0 || y >= list->height || list->top + (size_t)y >= list->count) return false;
  list->selected = list->top + (size_t)y;
  return true;
}

bool list_search(List *list, int direction, bool (*matches)(void *context, size_t row),
                 void *context) {
  for (size_t tried = 0; tried < list->count; tried++) {
    size_t distance = tried + (direction != 0);
    size_t row =
        (list->selected + (direction < 0 ? list->count - distance : distance)) % list->count;
    if (!matches(context, row)) continue;
    list->selected = row;
    return true;
  }
  return false;
}
