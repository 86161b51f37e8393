// Building the tree.
#include "model/memory/tree.h"

#include "sql/base/pattern.h"
#include "sql/base/sort.h"

typedef struct {
  MemoryTree *tree;
  Progress *progress;
  Id (*places)[2];  // By item and side.
  IdVec kept;       // Items; a parent precedes its children.
  // The children of item k are children[starts[k + 1]] up to children[starts[k + 2]]. So the
  // processes are those of NO_ID.
  SortItem *children;
  Id *starts;
} Draft;

MemoryQuery memory_query_copy(const MemoryQuery *query, const Store *store) {
  MemoryQuery copy = *query;
  copy.scope = scope_copy(&query->scope, store);
  if (query->filter) copy.filter = xstrdup(query->filter);
  return copy;
}

void memory_query_free(MemoryQuery *query) {
  scope_free(&query->scope);
  free(query->filter);
}

// A process that only the base has is in the scope if all the trace's of its name are.
static bool *processes_in_scope(const MemoryAtlas *atlas, const Scope *scope) {
  bool *chosen = NEW_ARRAY(bool, atlas->processes.count);
  Map whole_names = {0};
  StringPool names;
  strings_init(&names);
  for (Id item = 0; item < atlas->processes.count; item++) {
    Id upid = atlas->processes.items[item].upid;
    StringId name = strings_intern(&names, text_of(memory_process_name(atlas, item)));
    chosen[item] = scope_has_process(scope, upid);
    if (upid == NO_ID) {
      chosen[item] |= map_get(&whole_names, name, false);
    } else {
      *map_slot(&whole_names, name, true) &= chosen[item];
    }
  }
  strings_free(&names);
  map_free(&whole_names);
  return chosen;
}

static bool has_chosen_process(const MemoryTrace *trace, Id snapshot, const bool *chosen) {
  for (Id part = trace->first_parts[snapshot]; part < trace->first_parts[snapshot + 1]; part++) {
    if (chosen[trace->item_of_part[part]]) return true;
  }
  return false;
}

// A range between two snapshots has the one before it, which is the last word on that time.
static void list_dumps(MemoryTree *tree, const bool *chosen) {
  const MemoryTrace *trace = &tree->atlas->trace;
  Id earlier = NO_ID;
  for (Id snapshot = 0; snapshot < memory_snapshot_rows(trace->store); snapshot++) {
    int64_t ts = memory_snapshot_timestamp(trace->store, snapshot);
    if (ts > tree->query.scope.to || !has_chosen_process(trace, snapshot, chosen)) continue;
    if (ts < tree->query.scope.from) {
      earlier = snapshot;
    } else {
      vec_push(&tree->dumps, snapshot);
    }
  }
  if (!tree->dumps.count && earlier != NO_ID) vec_push(&tree->dumps, earlier);
}

static bool check_dump(const Store *store, const char *whose, uint32_t dump, Error *error) {
  Id count = memory_snapshot_rows(store);
  if (dump <= count) return true;
  if (!count) return FAIL(error, "%s has no memory snapshots", whose);
  return FAIL(error, "%s has only %u memory snapshot%s", whose, count, count == 1 ? "" : "s");
}

static bool check_query(const MemoryAtlas *atlas, const MemoryQuery *query, Error *error) {
  if (!check_dump(atlas->trace.store, "the trace", query->dump, error)) return false;
  if (!atlas->base.store) return check_dump(atlas->trace.store, "the trace", query->since, error);
  return !atlas->processes.count ||
         check_dump(atlas->base.store, "the base", MAX(query->since, 1), error);
}

// The base's last snapshot up to the same time from its start, or else its first. Counts from 1.
static uint32_t last_of_base(const MemoryTree *tree) {
  Store *base = tree->atlas->base.store;
  Scope times = {tree->query.scope.from, tree->query.scope.to, NULL};
  Scope scope = scope_in_base(&times, tree->atlas->trace.store, base);
  uint32_t dump = memory_snapshot_rows(base);
  while (dump > 1 && memory_snapshot_timestamp(base, dump - 1) > scope.to) dump--;
  scope_free(&scope);
  return dump;
}

static void read_sides(MemoryTree *tree) {
  const MemoryAtlas *atlas = tree->atlas;
  uint32_t dump = tree->query.dump, since = tree->query.since;
  if (!dump && !tree->dumps.count) return;
  tree->sides[NOW] = memory_snapshot_read(&atlas->trace, dump ? dump - 1 : vec_last(&tree->dumps));
  if (!since && atlas->base.store) since = last_of_base(tree);
  if (!since) return;
  tree->sides[BEFORE] =
      memory_snapshot_read(atlas->base.store ? &atlas->base : &atlas->trace, since - 1);
}

static void place_item(Draft *draft, Id item, MemorySide side, Id place) {
  Id *places = draft->places[item];
  if (places[NOW] == NO_ID && places[BEFORE] == NO_ID) vec_push(&draft->kept, item);
  places[side] = place;
}

static void place_side(Draft *draft, MemorySide side, const bool *chosen) {
  const MemorySnapshot *snapshot = &draft->tree->sides[side];
  const MemoryTrace *trace = snapshot->trace;
  for (Id part = snapshot->first_part; part < snapshot->part_end; part++) {
    Id process = trace->item_of_part[part];
    Id first = trace->first_rows[part], end = trace->first_rows[part + 1];
    if (!chosen[process] || first == end) continue;
    place_item(draft, process, side, part);
    for (Id row = first; row < end; row++) place_item(draft, trace->item_of_row[row], side, row);
  }
}

static void apply_filter(Draft *draft) {
  enum { MATCHES = 1, ABOVE_A_MATCH = 2 };
  const MemoryAtlas *atlas = draft->tree->atlas;
  Pattern *pattern = pattern_for_search(draft->tree->query.filter);
  uint8_t *marks = NEW_ARRAY(uint8_t, atlas->items.count);
  VEC_EACH (id, &draft->kept) {
    const MemoryItem *item = &atlas->items.items[*id];
    if (item->parent == NO_ID || progress_cancelled(draft->progress)) continue;
    if (marks[item->parent] != MATCHES &&
        !pattern_matches(pattern, memory_path(atlas, item->path))) {
      continue;
    }
    marks[*id] = MATCHES;
    for (Id up = item->parent; up != NO_ID && !marks[up]; up = atlas->items.items[up].parent) {
      marks[up] = ABOVE_A_MATCH;
      vec_push(&draft->tree->above_matches, up);
    }
  }
  size_t count = 0;
  VEC_EACH (id, &draft->kept) {
    if (marks[*id]) draft->kept.items[count++] = *id;
  }
  draft->kept.count = count;
  free(marks);
  pattern_free(pattern);
}

static MemoryLine line_of(const Draft *draft, Id item) {
  return (MemoryLine){item, NO_ID, NO_ID, {draft->places[item][NOW], draft->places[item][BEFORE]}};
}

// Changes rank by how large they are, whichever their sign.
static uint64_t largest_first(int64_t value) { return ~(uint64_t)(value < 0 ? -value : value); }

// Texts share a key, between the numbers and the lines that have no value.
enum { NO_VALUE = -1, SOME_TEXT = -2 };

static uint64_t sort_key(const Draft *draft, Id item) {
  const MemoryTree *tree = draft->tree;
  MemoryLine line = line_of(draft, item);
  MemorySort sort = tree->query.sort;
  uint64_t flip = tree->query.reversed ? UINT64_MAX >> 1 : 0;
  if (sort == SORT_BY_ENTRY && memory_is_process(tree->atlas, item)) {
    sort = (MemorySort)tree->query.measure;
  }
  if (sort == SORT_BY_NAME) return (uint64_t)SOME_TEXT;
  Value value = sort == SORT_BY_ENTRY
                    ? memory_line_entry(tree, &line, tree->query.sort_entry).value
                    : value_int(memory_line_size(tree, &line, (MemoryMeasure)sort));
  if (value.type == VALUE_INT) return (largest_first(value.integer) & UINT64_MAX >> 1) ^ flip;
  return (uint64_t)(value.type == VALUE_TEXT ? SOME_TEXT : NO_VALUE);
}

static Text sort_text(const Draft *draft, Id item) {
  const MemoryTree *tree = draft->tree;
  if (memory_is_process(tree->atlas, item)) return text_of(memory_process_name(tree->atlas, item));
  if (tree->query.sort == SORT_BY_NAME) return memory_item_name(tree->atlas, item);
  MemoryLine line = line_of(draft, item);
  return memory_line_entry(tree, &line, tree->query.sort_entry).value.text;
}

typedef struct {
  Text text;
  Id item;
} Named;

static int compare_names(const void *left, const void *right) {
  const Named *a = left, *b = right;
  int order = text_compare(a->text, b->text);
  return order ? order : COMPARE(a->item, b->item);
}

static void sort_by_text(const Draft *draft, SortItem *siblings, size_t count) {
  Named *named = NEW_ARRAY(Named, count);
  for (size_t i = 0; i < count; i++)
    named[i] = (Named){sort_text(draft, siblings[i].id), siblings[i].id};
  qsort(named, count, sizeof *named, compare_names);
  for (size_t i = 0; i < count; i++) {
    siblings[draft->tree->query.reversed ? count - 1 - i : i].id = named[i].item;
  }
  free(named);
}

static void sort_siblings(Draft *draft, SortItem *siblings, size_t count) {
  sort_items(siblings, count);
  size_t first = 0, end = count;
  while (first < end && siblings[first].key < (uint64_t)SOME_TEXT) first++;
  while (first < end && siblings[end - 1].key > (uint64_t)SOME_TEXT) end--;
  if (end - first > 1) sort_by_text(draft, siblings + first, end - first);
}

static void group_children(Draft *draft) {
  const MemoryAtlas *atlas = draft->tree->atlas;
  Id *starts = draft->starts = NEW_ARRAY(Id, atlas->items.count + 3);
  draft->children = NEW_ARRAY(SortItem, draft->kept.count);
  VEC_EACH (item, &draft->kept) starts[(Id)(atlas->items.items[*item].parent + 3)]++;
  for (size_t i = 2; i < atlas->items.count + 3; i++) starts[i] += starts[i - 1];
  VEC_EACH (item, &draft->kept) {
    Id at = starts[(Id)(atlas->items.items[*item].parent + 2)]++;
    draft->children[at] = (SortItem){sort_key(draft, *item), *item};
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the importer limits the depth of a path.
static void add_lines(Draft *draft, Id parent_item, Id parent_line) {
  MemoryTree *tree = draft->tree;
  Id first = draft->starts[(Id)(parent_item + 1)], end = draft->starts[(Id)(parent_item + 2)];
  if (first == end || progress_cancelled(draft->progress)) return;
  sort_siblings(draft, draft->children + first, end - first);
  for (Id at = first; at < end; at++) {
    Id item = draft->children[at].id, line = (Id)tree->lines.count;
    tree->line_of_item[item] = line;
    vec_push(&tree->lines, line_of(draft, item));
    add_lines(draft, item, line);
    tree->lines.items[line].parent = parent_line;
    tree->lines.items[line].end = (Id)tree->lines.count;
  }
}

static int compare_allocators(const void *left, const void *right) {
  const MemoryAllocator *a = left, *b = right;
  uint64_t first = largest_first(a->total), second = largest_first(b->total);
  return first != second ? COMPARE(first, second) : COMPARE(a->path, b->path);
}

static void add_up_allocators(MemoryTree *tree) {
  const MemoryLine *lines = tree->lines.items;
  Map positions = {0};
  for (Id process = 0; process < tree->lines.count; process = lines[process].end) {
    vec_push(&tree->processes, process);
    tree->total =
        add_clamped(tree->total, memory_line_size(tree, &lines[process], tree->query.measure));
    for (Id line = process + 1; line < lines[process].end; line = lines[line].end) {
      PathKey path = tree->atlas->items.items[lines[line].item].path;
      size_t at = *map_slot(&positions, path, tree->allocators.count);
      if (at == tree->allocators.count) vec_push(&tree->allocators, (MemoryAllocator){path, 0});
      int64_t *total = &tree->allocators.items[at].total;
      *total = add_clamped(*total, memory_line_size(tree, &lines[line], tree->query.measure));
    }
  }
  map_free(&positions);
  vec_sort(&tree->allocators, compare_allocators);
}

static void *new_unset_ids(size_t count) {
  return memset(xrealloc(NULL, count + 1, sizeof(Id)), 0xFF, count * sizeof(Id));
}

static void build_lines(MemoryTree *tree, const bool *chosen, Progress *progress) {
  size_t items = tree->atlas->items.count;
  Draft draft = {.tree = tree, .progress = progress, .places = new_unset_ids(2 * items)};
  tree->line_of_item = new_unset_ids(items);
  place_side(&draft, NOW, chosen);
  place_side(&draft, BEFORE, chosen);
  if (tree->query.filter) apply_filter(&draft);
  progress_report(progress, 2, 4);
  group_children(&draft);
  progress_report(progress, 3, 4);
  vec_reserve(&tree->lines, draft.kept.count);
  add_lines(&draft, NO_ID, NO_ID);
  free(draft.places);
  vec_free(&draft.kept);
  free(draft.children);
  free(draft.starts);
}

MemoryTree *memory_tree_new(const MemoryAtlas *atlas, const MemoryQuery *query, Progress *progress,
                            Error *error) {
  if (!check_query(atlas, query, error)) return NULL;
  MemoryTree *tree = NEW(MemoryTree);
  tree->atlas = atlas;
  tree->query = memory_query_copy(query, atlas->trace.store);
  bool *chosen = processes_in_scope(atlas, &query->scope);
  list_dumps(tree, chosen);
  read_sides(tree);
  progress_report(progress, 1, 4);
  build_lines(tree, chosen, progress);
  free(chosen);
  add_up_allocators(tree);
  if (!progress_cancelled(progress)) return tree;
  memory_tree_free(tree);
  error_set(error, "cancelled");
  return NULL;
}

void memory_tree_free(MemoryTree *tree) {
  if (!tree) return;
  memory_query_free(&tree->query);
  vec_free(&tree->dumps);
  memory_snapshot_free(&tree->sides[NOW]);
  memory_snapshot_free(&tree->sides[BEFORE]);
  vec_free(&tree->lines);
  free(tree->line_of_item);
  vec_free(&tree->processes);
  vec_free(&tree->allocators);
  vec_free(&tree->above_matches);
  free(tree);
}
