// Opening the view, and the job that builds its trees and searches them.
#include "tui/app/job.h"
#include "tui/cli/memory_flags.h"
#include "tui/views/memory/memory_screen.h"

typedef struct {
  const MemoryScreen *screen;  // For its atlas and tree, which change only between jobs.
  bool builds;
  MemoryQuery query;
  MemoryTree *tree;

  // Only for the first tree:
  const Request *request;
  MemoryAtlas *atlas;
  bool *open;

  // Only for a search:
  char *typed;
  int direction;
  Id item;  // Where it starts, and then what it found.
} Work;

static void unfold_levels(Work *work, int64_t levels) {
  VEC_EACH (line, &work->tree->lines) {
    work->open[line->item] = !levels || memory_line_depth(work->tree, line) < (uint64_t)levels;
  }
}

static bool build_first_tree(Work *work, Progress *progress, Error *error) {
  const View *view = &work->screen->view;
  Scope scope = work->query.scope;
  bool valid = memory_query_of_flags(work->request, view->store, &scope, &work->query, error) &&
               check_memory_flags(work->request, error);
  scope_free(&scope);
  if (!valid) return false;
  work->atlas = memory_atlas_new(view->store, view->base ? view->base->store : NULL);
  work->open = NEW_ARRAY(bool, work->atlas->items.count);
  work->tree = memory_tree_new(work->atlas, &work->query, progress, error);
  if (work->tree && request_has(work->request, "depth")) {
    unfold_levels(work, request_number(work->request, "depth", 0));
  }
  return work->tree;
}

static void search_tree(Work *work, Progress *progress) {
  const MemoryTree *tree = work->builds ? work->tree : work->screen->tree;
  Id from = work->item == NO_ID ? NO_ID : tree->line_of_item[work->item];
  Id found =
      memory_tree_search(tree, work->typed, from == NO_ID ? 0 : from, work->direction, progress);
  work->item = found == NO_ID ? NO_ID : tree->lines.items[found].item;
}

static bool do_work(void *context, Progress *progress, Error *error) {
  Work *work = context;
  if (work->request) return build_first_tree(work, progress, error);
  if (work->builds) {
    work->tree = memory_tree_new(work->screen->atlas, &work->query, progress, error);
    if (!work->tree) return false;
  }
  if (work->typed) search_tree(work, progress);
  return true;
}

static MemoryCursor first_cursor(MemoryScreen *screen, const Request *request) {
  const MemoryAtlas *atlas = screen->atlas;
  const char *key = request_text(request, "select");
  MemoryCursor cursor = {.item = key ? memory_item_of_key(atlas, key) : NO_ID};
  if (key && cursor.item == NO_ID) view_notice(&screen->view, "No snapshot has %s", key);
  cursor.in_tree = !request_has(request, "overview") &&
                   (key || request_has(request, "depth") || request_has(request, "filter"));
  for (Id item = cursor.item; item != NO_ID && !memory_is_process(atlas, item);
       item = atlas->items.items[item].parent) {
    cursor.allocator = atlas->items.items[item].path;
  }
  return cursor;
}

static void take_first_tree(MemoryScreen *screen, Work *work) {
  SWAP(screen->atlas, work->atlas);
  SWAP(screen->outline.open, work->open);
  view_set_filter(&screen->view, work->query.filter);
  screen->cursor = first_cursor(screen, work->request);
}

static void adopt_settings(MemoryScreen *screen) {
  screen->query = screen->tree->query;
  screen->query.scope = WHOLE_TRACE;
  screen->query.filter = NULL;
  screen->stale = false;
}

// The work is left with what the view had, to free.
static void show_result(View *view, void *context) {
  MemoryScreen *screen = (MemoryScreen *)view;
  Work *work = context;
  if (work->request) take_first_tree(screen, work);
  if (work->builds) {
    SWAP(screen->tree, work->tree);
    adopt_settings(screen);
    if (!work->tree || !text_equal(text_of(work->tree->query.filter), text_of(view->filter))) {
      VEC_EACH (item, &screen->tree->above_matches) screen->outline.open[*item] = true;
    }
  }
  MemoryCursor cursor = screen->cursor;
  if (work->typed && work->item == NO_ID) view_notice(view, "Nothing matches %s", work->typed);
  if (work->typed && work->item != NO_ID) {
    cursor.item = work->item;
    cursor.in_tree |= !memory_is_process(screen->atlas, work->item);
  }
  memory_go_to(screen, cursor);
}

// The view goes on showing the tree that it has.
static void keep_tree(View *view, void *context, const Error *error) {
  (void)context;
  MemoryScreen *screen = (MemoryScreen *)view;
  adopt_settings(screen);
  view_set_filter(view, screen->tree->query.filter);
  scope_free(&view->scope);
  view->scope = scope_copy(&screen->tree->query.scope, view->store);
  view_notice(view, "Reading the snapshot: %s", error->message);
}

static void free_work(void *context) {
  Work *work = context;
  memory_query_free(&work->query);
  memory_tree_free(work->tree);
  memory_atlas_free(work->atlas);
  free(work->open);
  free(work->typed);
  free(work);
}

static Work *new_work(const MemoryScreen *screen) {
  MemoryQuery query = screen->query;
  query.scope = screen->view.scope;
  query.filter = screen->view.filter;
  Work *work = NEW(Work);
  *work = (Work){.screen = screen,
                 .builds = screen->stale,
                 .query = memory_query_copy(&query, screen->view.store)};
  return work;
}

void memory_rebuild(MemoryScreen *screen) {
  static const JobClass job = {"Reading the snapshot", do_work, show_result, keep_tree, free_work};
  screen->stale = true;
  view_start_job(&screen->view, &job, new_work(screen));
}

static bool search(View *view, int direction) {
  static const JobClass job = {"Searching", do_work, show_result, keep_tree, free_work};
  MemoryScreen *screen = (MemoryScreen *)view;
  Work *work = new_work(screen);
  work->typed = xstrdup(view->search_text);
  work->direction = direction;
  work->item = screen->cursor.item;
  view_start_job(view, &job, work);
  return true;
}

static void open_view(View *view, const Opening *opening) {
  static const JobClass job = {"Reading the snapshot", do_work, show_result, NULL, free_work};
  MemoryScreen *screen = (MemoryScreen *)view;
  if (opening->target.upid != NO_ID)
    scope_set_upid(&view->scope, view->store, opening->target.upid);
  screen->stale = true;
  Work *work = new_work(screen);
  work->request = opening->request;
  view_start_job(view, &job, work);
}

static void close_view(View *view) {
  MemoryScreen *screen = (MemoryScreen *)view;
  memory_forget_steps(screen);
  vec_free(&screen->steps);
  vec_free(&screen->outline.visible);
  free(screen->outline.open);
  memory_tree_free(screen->tree);
  memory_atlas_free(screen->atlas);
}

static void refilter(View *view) { memory_rebuild((MemoryScreen *)view); }

static void rescope(View *view) {
  MemoryScreen *screen = (MemoryScreen *)view;
  memory_forget_steps(screen);
  if (screen->query.dump) {
    int64_t ts = memory_snapshot_timestamp(view->store, screen->query.dump - 1);
    if (!scope_overlaps(&view->scope, ts, ts)) screen->query.dump = 0;
  }
  memory_rebuild(screen);
}

static void describe(const View *view, Buffer *flags) {
  const MemoryScreen *screen = (const MemoryScreen *)view;
  memory_query_add_flags(&screen->tree->query, view->store, flags);
  if (!screen->tree->lines.count) return;
  if (!screen->cursor.in_tree) buffer_add_string(flags, " --overview");
  const MemoryLine *line =
      (screen->cursor.in_tree ? outline_selection : overview_selection)(screen);
  Buffer key = {0};
  memory_item_add_key(screen->atlas, line->item, &key);
  add_flag(flags, "select", buffer_string(&key));
  buffer_free(&key);
}

static bool has_snapshots(const Store *store) { return memory_snapshot_rows(store); }

static const Meaning meanings[] = {
    {ACTION_ENTER, "open the tree; in it, go to an owner or what is owned"},
    {ACTION_GROUP, "switch between the overview and the tree"},
    {ACTION_PREVIOUS, "go to the previous snapshot"},
    {ACTION_NEXT, "go to the next snapshot"},
    {ACTION_SINCE, "show only the change since a snapshot"},
    {ACTION_MEASURE, "switch between effective size and size"},
    {0}};

const ViewClass memory_view = {
    .name = "memory",
    .title = "Memory",
    .key = '4',
    .size = sizeof(MemoryScreen),
    .has_content = has_snapshots,
    .reads = DATA_MEMORY_GRAPH,
    .crosses_processes = true,
    .options = memory_view_options,
    .hints = overview_hints,
    .meanings = meanings,
    .notes =
        "SIZE\tall its bytes, with those that other nodes count too\n"
        "EFFECTIVE\teach byte once, under the node that best explains it\n"
        "TREND\tthe row at each snapshot\n"
        "→ ←\tthe node owns another, or is owned\n"
        "dim entries\tsums over the node's children",
    .open = open_view,
    .close = close_view,
    .draw = memory_draw,
    .act = memory_act,
    .mouse = memory_mouse,
    .search = search,
    .refilter = refilter,
    .rescope = rescope,
    .describe = describe};
