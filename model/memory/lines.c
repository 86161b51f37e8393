// Reading a tree that has been built.
#include "model/memory/tree.h"
#include "sql/base/pattern.h"
#include "sql/base/units.h"

int64_t memory_line_side_size(const MemoryTree *tree, const MemoryLine *line, MemorySide side,
                              MemoryMeasure measure) {
  return memory_place_size(tree->atlas, tree->sides[side].trace, line->item, line->places[side],
                           measure);
}

int64_t memory_line_size(const MemoryTree *tree, const MemoryLine *line, MemoryMeasure measure) {
  return memory_line_side_size(tree, line, NOW, measure) -
         memory_line_side_size(tree, line, BEFORE, measure);
}

size_t memory_line_depth(const MemoryTree *tree, const MemoryLine *line) {
  size_t depth = 0;
  for (; line->parent != NO_ID; line = &tree->lines.items[line->parent]) depth++;
  return depth;
}

static const NodeEntry *entry_before(const MemoryTree *tree, const MemoryLine *line, StringId key) {
  if (line->places[BEFORE] == NO_ID) return NULL;
  Store *base = tree->atlas->base.store;
  if (base) key = strings_find(&base->strings, store_text(tree->atlas->trace.store, key));
  return memory_node_entry(&tree->sides[BEFORE], line->places[BEFORE], key);
}

static int64_t number_of(const NodeEntry *entry) {
  return entry && entry->kind != ENTRY_TEXT ? entry->value : 0;
}

LineEntry memory_line_entry(const MemoryTree *tree, const MemoryLine *line, StringId key) {
  if (memory_is_process(tree->atlas, line->item)) return (LineEntry){0};
  const NodeEntry *now = memory_node_entry(&tree->sides[NOW], line->places[NOW], key);
  const NodeEntry *before = entry_before(tree, line, key), *either = now ? now : before;
  if (!either) return (LineEntry){0};
  if (either->kind == ENTRY_TEXT) {
    const Store *store = tree->sides[now ? NOW : BEFORE].trace->store;
    return (LineEntry){.value = value_text(store_text(store, (StringId)either->value))};
  }
  return (LineEntry){value_int(number_of(now) - number_of(before)), either->kind == ENTRY_BYTES,
                     !either->own};
}

size_t memory_trend(const MemoryTree *tree, Id item, int64_t *sizes, size_t most) {
  const MemoryAtlas *atlas = tree->atlas;
  size_t count = MIN(most, tree->dumps.count);
  for (size_t i = 0; i < count; i++) {
    Id snapshot = tree->dumps.items[i * (tree->dumps.count - 1) / MAX(count - 1, 1)];
    Id place = memory_place_in(atlas, item, snapshot);
    sizes[i] = place == NO_ID
                   ? NO_INT
                   : memory_place_size(atlas, &atlas->trace, item, place, tree->query.measure);
  }
  return count;
}

static bool item_matches(const MemoryAtlas *atlas, Id item, Pattern *pattern, bool by_path) {
  if (memory_is_process(atlas, item)) {
    return pattern_matches(pattern, text_of(memory_process_label(atlas, item).text));
  }
  return pattern_matches(pattern, by_path ? memory_path(atlas, atlas->items.items[item].path)
                                          : memory_item_name(atlas, item));
}

Id memory_tree_search(const MemoryTree *tree, const char *typed, Id from, int direction,
                      Progress *progress) {
  Pattern *pattern = pattern_for_search(typed);
  bool by_path = strchr(typed, '/');
  size_t count = tree->lines.count;
  Id found = NO_ID;
  for (size_t tried = 0; tried < count && found == NO_ID && !progress_cancelled(progress);
       tried++) {
    size_t distance = tried + (direction != 0);
    Id line = (Id)((from + (direction < 0 ? count - distance : distance)) % count);
    if (item_matches(tree->atlas, tree->lines.items[line].item, pattern, by_path)) found = line;
  }
  pattern_free(pattern);
  return found;
}

static const char *level_of(const MemorySnapshot *snapshot) {
  const Store *store = snapshot->trace->store;
  return store_string(store, memory_snapshot_detail_level(store, snapshot->id));
}

void memory_tree_add_heading(const MemoryTree *tree, const char *base_name, Buffer *out) {
  const MemorySnapshot *now = &tree->sides[NOW], *before = &tree->sides[BEFORE];
  const Store *store = now->trace->store;
  int64_t ts = subtract_clamped(memory_snapshot_timestamp(store, now->id), store->start_ts);
  buffer_format(out, "snapshot %u/%u at %s", now->id + 1, memory_snapshot_rows(store),
                format_time(ts, 1000000).text);
  bool levels_differ = before->trace && strcmp(level_of(now), level_of(before)) != 0;
  if (!before->trace || levels_differ) buffer_format(out, ", %s", level_of(now));
  if (!before->trace) return;
  if (base_name) {
    buffer_format(out, " · against %s %u/%u", base_name, before->id + 1,
                  memory_snapshot_rows(before->trace->store));
  } else {
    buffer_format(out, " · since snapshot %u", before->id + 1);
  }
  if (levels_differ) buffer_format(out, ", %s", level_of(before));
}
