// Which views are open, which is shown, the way back, and the scope that they share.
#include <inttypes.h>

#include "model/slices/slices.h"
#include "tui/app/app.h"

enum { LONGEST_TRAIL = 32 };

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

static const ViewClass *class_named(const char *name) {
  const ViewClass *class = find_view_class(name);
  if (!class) die("a jump names a view that does not exist");
  return class;
}

bool view_is_ready(const View *view) {
  return view->visit->begun && !view->worker->opening && !view->worker->failure;
}

// The view of this class that was last shown, or NULL.
static View *latest_view(const App *app, const ViewClass *class) {
  VEC_EACH (view, &app->latest) {
    if ((*view)->class == class) return *view;
  }
  return NULL;
}

// SIZE_MAX if it is not among them.
static size_t position_of(const Views *views, const View *wanted) {
  for (size_t i = 0; i < views->count; i++) {
    if (views->items[i] == wanted) return i;
  }
  return SIZE_MAX;
}

static void remove_view(Views *views, const View *view) {
  size_t position = position_of(views, view);
  if (position != SIZE_MAX) vec_remove(views, position);
}

static void describe_losses(Store *store, const ViewClass *class, Buffer *out) {
  const Narrowing *held = store->narrowing;
  if (class->crosses_time && held && (held->from != INT64_MIN || held->to != INT64_MAX)) {
    buffer_add_string(out, "only the time asked for is loaded; R reads the rest");
  } else if (class->reads) {
    problems_describe(store, class->reads, false, out);
  }
}

// Takes the scope and the command line.
static View *add_view(App *app, const ViewClass *class, Scope scope, CommandLine line) {
  Visit *visit = NEW(Visit);
  *visit =
      (Visit){line, .process_choices = app->process_choices, .range_choices = app->range_choices};
  describe_losses(app->trace->store, class, &visit->losses);
  View *view = xcalloc(1, class->size);
  *view = (View){class,
                 app,
                 app->trace,
                 app->base,
                 app->trace->store,
                 scope,
                 .hints = class->hints,
                 .command_line = app->request,
                 .worker = worker_new(app->wake[1]),
                 .visit = visit};
  vec_push(&app->views, view);
  return view;
}

// A view is on the trail once, so that Esc does not go round in circles. The request and the target
// are for one that has yet to open; without a request it has its own.
static void show_view(View *view, const Request *request, Target target) {
  App *app = view->app;
  const View *sibling = latest_view(app, view->class);
  remove_view(&app->trail, view);
  if (app->trail.count == LONGEST_TRAIL) vec_remove(&app->trail, 0);
  vec_push(&app->trail, view);
  remove_view(&app->latest, sibling);
  vec_push(&app->latest, view);
  if (view->visit->begun) return;
  Opening opening = {request ? request : &view->visit->opened_with.request, target,
                     sibling && view_is_ready(sibling) ? sibling : NULL};
  view->visit->begun = true;
  if (view->class->open) view->class->open(view, &opening);
  view->worker->opening = view_is_busy(view);
}

static bool is_given_up(const View *view) {
  return view->worker->failure ||
         (view->worker->opening && progress_cancelled(&view->worker->progress));
}

void show_tab(App *app, const ViewClass *class, const Request *request) {
  View *latest = latest_view(app, class);
  if (!latest || is_given_up(latest)) {
    remove_view(&app->trail, latest);
    latest = add_view(app, class, scope_copy(&app->scope, app->trace->store), (CommandLine){0});
  }
  show_view(latest, request, NO_TARGET);
}

// The chosen process holds unless the target may lie outside it.
static bool scope_holds_target(const Scope *scope, const Store *store, Target target) {
  if (target.slice != NO_ID) return scope_has_process(scope, process_of_slice(store, target.slice));
  if (target.utid != NO_ID) return scope_has_thread(scope, store, target.utid);
  return target.upid == NO_ID ? target.callsite == NO_ID : scope_has_process(scope, target.upid);
}

void view_jump(View *view, const char *name, Target target) {
  Scope scope = scope_copy(&view->app->scope, view->store);
  if (!scope_holds_target(&scope, view->store, target)) scope_set_upid(&scope, view->store, NO_ID);
  show_view(add_view(view->app, class_named(name), scope, (CommandLine){0}), NULL, target);
}

bool parse_view_flags(const ViewClass *class, const char *flags, CommandLine *line, Error *error) {
  OptionLists options = {0};
  vec_push(&options, &explorer_options[0]);
  if (class) vec_push(&options, class->options);
  add_common_options(&options, ~0u);
  bool understood = parse_command_line(flags, &options, line, error);
  vec_free(&options);
  return understood;
}

// NULL if the flags are wrong.
static View *add_view_with_flags(App *app, const ViewClass *class, const char *flags,
                                 Error *error) {
  CommandLine line;
  Scope scope;
  if (parse_view_flags(class, flags, &line, error) &&
      request_scope(&line.request, app->trace->store, &scope, error)) {
    View *view = add_view(app, class, scope, line);
    view->visit->flags = xstrdup(flags);
    return view;
  }
  command_line_free(&line);
  return NULL;
}

void view_open(View *view, const char *name, const char *flags) {
  Error error;
  View *opened = add_view_with_flags(view->app, class_named(name), flags, &error);
  if (opened) {
    show_view(opened, NULL, NO_TARGET);
  } else {
    view_notice(view, "%s", error.message);
  }
}

void describe_scope(const App *app, const Scope *scope, Buffer *flags) {
  const Store *store = app->trace->store;
  Id upid = scope_only_process(scope, store);
  if (upid != NO_ID) {
    buffer_format(flags, " --process %" PRId64, process_pid(store, upid));
  } else if (scope->processes) {
    add_flag(flags, "process", request_text(app->request, "process"));
  }
  if (scope->from > store->start_ts) {
    buffer_format(flags, " --from %" PRId64 "ns", subtract_clamped(scope->from, store->start_ts));
  }
  if (scope->to != INT64_MAX && scope->to >= store->start_ts) {
    buffer_format(flags, " --to %" PRId64 "ns", subtract_clamped(scope->to, store->start_ts));
  }
}

void view_describe_scope(const View *view, Buffer *flags) {
  describe_scope(view->app, &view->scope, flags);
}

void describe_view(const View *view, Buffer *flags) {
  if (view->class->describe && view_is_ready(view)) view->class->describe(view, flags);
  if (view->class->rescope) view_describe_scope(view, flags);
}

bool can_go_back(const App *app) {
  return app->trail.count > 1 || current_view(app)->class != class_named("summary");
}

void go_back(App *app) {
  if (--app->trail.count) {
    show_view(current_view(app), NULL, NO_TARGET);
  } else {
    show_tab(app, class_named("summary"), NULL);
  }
}

void view_choose_process(View *view, Id upid) {
  scope_set_upid(&view->app->scope, view->store, upid);
  view->app->process_choices++;
}

void view_mark_range(View *view, int64_t from, int64_t to) {
  view->app->scope.from = from;
  view->app->scope.to = to;
  view->app->range_choices++;
}

static void apply_choices(View *view) {
  const App *app = view->app;
  Visit *visit = view->visit;
  if (!view_is_ready(view) || (visit->process_choices == app->process_choices &&
                               visit->range_choices == app->range_choices))
    return;
  Scope scope = scope_copy(
      visit->process_choices == app->process_choices ? &view->scope : &app->scope, view->store);
  const Scope *times = visit->range_choices == app->range_choices ? &view->scope : &app->scope;
  scope.from = times->from;
  scope.to = times->to;
  visit->process_choices = app->process_choices;
  visit->range_choices = app->range_choices;
  SWAP(view->scope, scope);
  if (view->class->rescope && !scope_equal(&scope, &view->scope, view->store))
    view->class->rescope(view);
  scope_free(&scope);
}

static void close_view(View *view) {
  worker_free(view->worker);
  if (view->visit->begun && view->class->close) view->class->close(view);
  scope_free(&view->scope);
  pattern_free(view->search);
  command_line_free(&view->visit->opened_with);
  buffer_free(&view->visit->losses);
  free(view->visit->flags);
  free(view->visit);
  free(view->search_text);
  free(view->filter);
  free(view);
}

void tend_views(App *app) {
  for (size_t i = app->views.count; i-- > 0;) {
    View *view = app->views.items[i];
    bool reachable =
        position_of(&app->trail, view) != SIZE_MAX || position_of(&app->latest, view) != SIZE_MAX;
    if (!reachable) worker_abandon(view->worker);
    worker_collect(view->worker, view);
    if (reachable || view_is_busy(view)) continue;
    close_view(view);
    vec_remove(&app->views, i);
  }
  apply_choices(current_view(app));
  if (app->deferred && !current_view(app)->worker->opening) {
    Action action = app->deferred;
    app->deferred = ACTION_NONE;
    perform_action(current_view(app), action);
  }
}

void close_views(App *app) {
  VEC_EACH (view, &app->views) close_view(*view);
  vec_free(&app->views);
  vec_free(&app->trail);
  vec_free(&app->latest);
}

static void add_place(Places *places, View *view, bool on_trail) {
  Buffer flags = {0};
  if (view_is_ready(view)) {
    describe_view(view, &flags);
  } else if (view->visit->flags) {
    buffer_add_string(&flags, view->visit->flags);
  } else {
    view_describe_scope(view, &flags);
  }
  vec_push(places, (Place){view->class, buffer_take(&flags), on_trail,
                           latest_view(view->app, view->class) == view,
                           view->visit->process_choices, view->visit->range_choices});
}

Places leave_views(App *app) {
  Places places = {0};
  VEC_EACH (view, &app->latest) {
    if (position_of(&app->trail, *view) == SIZE_MAX) add_place(&places, *view, false);
  }
  VEC_EACH (view, &app->trail) add_place(&places, *view, true);
  close_views(app);
  return places;
}

void return_to_views(App *app, Places places) {
  VEC_EACH (place, &places) {
    Error error;
    View *view = add_view_with_flags(app, place->class, place->flags, &error);
    if (!view)
      view =
          add_view(app, place->class, scope_copy(&app->scope, app->trace->store), (CommandLine){0});
    view->visit->process_choices = place->process_choices;
    view->visit->range_choices = place->range_choices;
    if (place->on_trail) vec_push(&app->trail, view);
    if (place->latest) vec_push(&app->latest, view);
    free(place->flags);
  }
  vec_free(&places);
  show_view(current_view(app), NULL, NO_TARGET);
}
