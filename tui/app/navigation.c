// Which views are open, which is shown, and the way back.
#include "tui/app/app.h"

#define VIEW(name) extern const ViewClass name;
#include <view_list.inc>
#undef VIEW

const ViewClass *const view_classes[] = {
#define VIEW(name) &(name),
#include <view_list.inc>
    NULL};

const ViewClass *find_view_class(const char *name) {
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    if (strcmp((*class)->name, name) == 0) return *class;
  }
  return NULL;
}

const ViewClass *view_class_at(char key) {
  for (const ViewClass *const *class = view_classes; *class && key; class ++) {
    if ((*class)->key == key) return *class;
  }
  return NULL;
}

bool view_is_ready(const View *view) { return !view->worker->opening && !view->worker->failure; }

static View **latest_of(const App *app, const ViewClass *class) {
  VEC_EACH (view, &app->latest) {
    if ((*view)->class == class) return view;
  }
  return NULL;
}

static void mark_latest(App *app, View *view) {
  View **latest = latest_of(app, view->class);
  if (latest) {
    *latest = view;
  } else {
    vec_push(&app->latest, view);
  }
}

static void open_view(App *app, const ViewClass *class, Scope scope, Opening opening) {
  static const Request no_request;
  View **sibling = latest_of(app, class);
  if (sibling && view_is_ready(*sibling)) opening.sibling = *sibling;
  if (!opening.request) opening.request = &no_request;
  View *view = xcalloc(1, class->size);
  *view = (View){class,
                 app,
                 app->trace,
                 app->base,
                 app->trace->store,
                 scope,
                 .hints = class->hints,
                 .command_line = app->request,
                 .worker = worker_new(app->wake[1])};
  vec_push(&app->views, view);
  vec_push(&app->trail, view);
  if (class->open) class->open(view, &opening);
  view->worker->opening = view_is_busy(view);
  mark_latest(app, view);
}

static void push_tab(App *app, const ViewClass *class, const Request *request) {
  View **latest = latest_of(app, class);
  if (latest && !(*latest)->worker->failure) {
    vec_push(&app->trail, *latest);
  } else {
    open_view(app, class, scope_copy(&app->scope, app->trace->store),
              (Opening){.request = request, .target = NO_TARGET});
  }
}

void show_tab(App *app, const ViewClass *class, const Request *request) {
  app->trail.count = 0;
  push_tab(app, class, request);
}

void visit_tab(App *app, const ViewClass *class) {
  if (current_view(app)->class != class) push_tab(app, class, NULL);
}

const ViewClass *current_tab(const App *app) {
  size_t at = app->trail.count - 1;
  while (at && !app->trail.items[at]->class->key) at--;
  return app->trail.items[at]->class;
}

void show_neighbouring_tab(App *app, int direction) {
  int count = (int)strlen(TAB_KEYS),
      at = (int)strcspn(TAB_KEYS, (char[]){current_tab(app)->key, 0});
  const ViewClass *class = NULL;
  while (!class) {
    at = (at + count + direction) % count;
    class = view_class_at(TAB_KEYS[at]);
  }
  show_tab(app, class, NULL);
}

void view_jump(View *view, const char *name, Target target) {
  const ViewClass *class = find_view_class(name);
  if (!class) die("a jump names a view that does not exist");
  // With no process chosen: the target may be in any.
  Scope scope = {view->app->scope.from, view->app->scope.to, NULL};
  open_view(view->app, class, scope, (Opening){.target = target});
}

bool go_back(App *app) {
  if (app->trail.count < 2) return false;
  app->trail.count--;
  mark_latest(app, current_view(app));
  return true;
}

void view_mark_range(View *view, int64_t from, int64_t to) {
  view->app->scope.from = from;
  view->app->scope.to = to;
}

void apply_marked_range(App *app) {
  View *view = current_view(app);
  if (!view_is_ready(view) ||
      (view->scope.from == app->scope.from && view->scope.to == app->scope.to))
    return;
  view->scope.from = app->scope.from;
  view->scope.to = app->scope.to;
  if (view->class->rescope) view->class->rescope(view);
}

static void close_view(View *view) {
  worker_free(view->worker);
  if (view->class->close) view->class->close(view);
  scope_free(&view->scope);
  pattern_free(view->search);
  free(view->search_text);
  free(view->filter);
  free(view);
}

static bool holds(const Views *views, const View *wanted) {
  VEC_EACH (view, views) {
    if (*view == wanted) return true;
  }
  return false;
}

void tend_views(App *app) {
  for (size_t i = app->views.count; i-- > 0;) {
    View *view = app->views.items[i];
    bool reachable = holds(&app->trail, view) || holds(&app->latest, view);
    if (!reachable) worker_abandon(view->worker);
    worker_collect(view->worker, view);
    if (reachable || view_is_busy(view)) continue;
    close_view(view);
    vec_remove(&app->views, i);
  }
  apply_marked_range(app);
}

void close_views(App *app) {
  VEC_EACH (view, &app->views) close_view(*view);
  vec_free(&app->views);
  vec_free(&app->trail);
  vec_free(&app->latest);
}
