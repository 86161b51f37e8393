#include "model/callstacks/draft.h"

void draft_init(Draft *draft, const Id *keys, size_t expected_paths) {
  *draft = (Draft){.keys = keys};
  vec_reserve(&draft->all, expected_paths + 1);
  vec_push(&draft->all, (DraftPath){ROOT_PATH, HIDDEN_FRAME, 0});
}

void draft_free(Draft *draft) {
  vec_free(&draft->all);
  map_free(&draft->later_children);
}

// Leaves in each `first_child` how many paths its subtree keeps.
static void count_subtrees(Draft *draft, const Paths *paths) {
  DraftPath *all = draft->all.items;
  VEC_EACH (path, &draft->all) path->first_child = 0;
  all[ROOT_PATH].first_child = 1;
  VEC_EACH (stack, &paths->stacks) all[stack->path].first_child = 1;
  for (size_t i = draft->all.count; i-- > 1;) {
    DraftPath *parent = &all[all[i].parent];
    if (all[i].first_child) parent->first_child = MAX(parent->first_child, 1) + all[i].first_child;
  }
}

void draft_finish(Draft *draft, Paths *paths) {
  count_subtrees(draft, paths);
  DraftPath *drafted = draft->all.items;
  free(paths->all);
  paths->count = drafted[ROOT_PATH].first_child;
  Path *all = paths->all = NEW_ARRAY(Path, (size_t)paths->count + 1);
  // From here `first_child` is a path's new number, and `end` grows as its children are placed.
  all[ROOT_PATH].end = 1;
  drafted[ROOT_PATH].first_child = ROOT_PATH;
  for (size_t i = 1; i < draft->all.count; i++) {
    Id size = drafted[i].first_child;
    if (!size) continue;
    Id parent = drafted[drafted[i].parent].first_child, path = all[parent].end;
    all[parent].end += size;
    all[path] = (Path){parent, path + 1, drafted[i].line, 0};
    drafted[i].first_child = path;
  }
  VEC_EACH (stack, &paths->stacks) {
    stack->path = drafted[stack->path].first_child;
    all[stack->path + 1].first_tally = 1;
  }
  for (Id path = 1; path <= paths->count; path++) {
    all[path].first_tally += all[path - 1].first_tally;
  }
}

// What entering a path did to the folded stack, so that leaving it can undo that.
typedef struct {
  Id end;
  Id length;       // Of the folded stack before.
  Id overwritten;  // What lay just past it.
  Id key, level;   // The path's key, and the level that key had.
} Undo;

typedef struct {
  Draft draft;
  IdVec stack;  // Paths of the draft. Entries past `length` are those that an undo may restore.
  Id length;
  Id *levels;  // By key, where in the stack it last was.
  VEC(Undo) undos;
} Folder;

static void leave_paths_before(Folder *folder, Id path) {
  while (folder->undos.count && vec_last(&folder->undos).end <= path) {
    Undo undo = vec_pop(&folder->undos);
    folder->length = undo.length;
    folder->stack.items[undo.length] = undo.overwritten;
    folder->levels[undo.key] = undo.level;
  }
}

static Id enter_path(Folder *folder, const Path *path) {
  if (folder->stack.count == folder->length) vec_push(&folder->stack, ROOT_PATH);
  Id *stack = folder->stack.items, length = folder->length;
  Id key = folder->draft.keys[path->line], level = folder->levels[key];
  vec_push(&folder->undos, (Undo){path->end, length, stack[length], key, level});
  if (!level || level >= length || draft_key(&folder->draft, stack[level]) != key) {
    level = folder->levels[key] = length;
    stack[level] = draft_child(&folder->draft, stack[length - 1], path->line);
  }
  folder->length = level + 1;
  return stack[level];
}

void paths_fold_recursion(Paths *paths, size_t frame_count) {
  Folder folder = {.length = 1, .levels = NEW_ARRAY(Id, frame_count)};
  draft_init(&folder.draft, paths->keys, paths->count);
  vec_push(&folder.stack, ROOT_PATH);
  Id *folded = NEW_ARRAY(Id, paths->count);
  for (Id path = 1; path < paths->count; path++) {
    leave_paths_before(&folder, path);
    folded[path] = enter_path(&folder, &paths->all[path]);
  }
  VEC_EACH (stack, &paths->stacks) stack->path = folded[stack->path];
  free(folded);
  draft_finish(&folder.draft, paths);
  draft_free(&folder.draft);
  vec_free(&folder.stack);
  vec_free(&folder.undos);
  free(folder.levels);
}
