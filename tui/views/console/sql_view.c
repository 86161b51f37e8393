// The SQL console: an input above a result or the schema.
#include "model/console/subject.h"
#include "sql/base/units.h"
#include "tui/app/job.h"
#include "tui/views/console/console.h"
#include "tui/widgets/panes.h"

enum { ROWS_AHEAD = 200 };

static const Hint result_hints[] = {{ACTION_CONSOLE, "type", ACTION_NONE},
                                    {ACTION_ENTER, "open", ACTION_NONE},
                                    {ACTION_LEFT, "column", ACTION_RIGHT},
                                    {ACTION_SORT_PREVIOUS, "sort", ACTION_SORT_NEXT},
                                    {ACTION_REVERSE, "reverse", ACTION_NONE},
                                    {ACTION_SCHEMA, "schema", ACTION_NONE},
                                    {ACTION_SEARCH, "search", ACTION_NONE},
                                    {.action = ACTION_SHOW_IN_TIMELINE},
                                    {0}};

static const Hint schema_hints[] = {{ACTION_CONSOLE, "type", ACTION_NONE},
                                    {ACTION_ENTER, "use", ACTION_NONE},
                                    {ACTION_LEFT, "columns", ACTION_RIGHT},
                                    {ACTION_FILTER, "filter", ACTION_NONE},
                                    {ACTION_SCHEMA, "result", ACTION_NONE},
                                    {.action = ACTION_TOGGLE},
                                    {0}};

static void open_console(View *view, const Opening *opening) {
  Console *console = (Console *)view;
  sql_input_init(&console->input);
  console->typing = console->browsing = true;
  console_prepare(console, request_text(opening->request, "sql"));
}

static void close_console(View *view) {
  Console *console = (Console *)view;
  sql_input_free(&console->input);
  grid_free(&console->grid);
  browser_free(&console->browser);
  free(console->script);
  free(console->error);
}

static void add_on_one_line(Buffer *out, const char *script) {
  for (script += strspn(script, " \n"); *script; script += strspn(script, " \n")) {
    size_t length = strcspn(script, " \n");
    buffer_format(out, " %.*s", (int)length, script);
    script += length;
  }
}

static void add_outcome(const Console *console, Buffer *out) {
  const Result *result = console->grid.result;
  if (!result) {
    buffer_add_string(out, "Failed");
    return;
  }
  if (result->names.count) {
    buffer_format(out, "%s%s row%s%s", format_count((int64_t)result->rows).text,
                  result->complete ? "" : "+", result->rows == 1 ? "" : "s",
                  result->cut_short ? ", then stopped" : "");
  } else {
    buffer_add_string(out, "Done");
  }
  buffer_format(out, " · %s ms ·", console->took_ms ? format_count(console->took_ms).text : "<1");
  add_on_one_line(out, result->statement);
}

static void draw_status(const Console *console, Canvas line) {
  Buffer title = {0};
  if (console->browsing) {
    buffer_add_string(&title, "Schema");
    if (console->view.filter) buffer_format(&title, " [\\%s]", console->view.filter);
  } else {
    add_outcome(console, &title);
  }
  draw_rule(line, buffer_string(&title));
  buffer_free(&title);
}

// The first line is a sentence; those after it show a place, and must not wrap.
static void draw_error(Canvas canvas, const char *error) {
  Text rest = text_of(error);
  canvas = canvas_part(canvas, 2, 0, canvas.width - 3, canvas.height);
  int y = draw_wrapped(canvas, 0, ROLE_BAD | STYLE_BOLD, text_cut(&rest, '\n'));
  while (rest.length) canvas_text(canvas, 0, y++, ROLE_TEXT, text_cut(&rest, '\n'));
}

static const char *typing_hint(const Console *console) {
  if (console->input.completions.words.count) return "Tab ↑↓ choose  Enter take  Esc close";
  if (console->input.editor.text.length)
    return "Enter runs after ;  Tab complete  ↑ history  Ctrl-X clear  F2 schema  Esc leave";
  return console->browsing
             ? "Type SQL, ending in ;  ↑ history  ↓ schema  Tab 1-9 views  ? help"
             : "Type SQL, ending in ;  ↑ history  ↓ rows  F2 schema  Tab 1-9 views  ? help";
}

static void draw(View *view, Canvas canvas) {
  Console *console = (Console *)view;
  view->hints = console->browsing ? schema_hints : result_hints;
  view->typing_hint = console->typing ? typing_hint(console) : NULL;
  int lines = MIN(sql_input_lines(&console->input), MAX(canvas.height * 2 / 5, 1));
  int word_x =
      sql_input_draw(&console->input, view, canvas_take_top(&canvas, lines), console->typing);
  Canvas lower = canvas;
  draw_status(console, canvas_take_top(&lower, 1));
  console->lower_top = lines + 1;
  if (console->browsing) {
    browser_draw(&console->browser, lower, !console->typing, view->search);
  } else if (console->error) {
    draw_error(lower, console->error);
  } else {
    grid_draw(&console->grid, lower, !console->typing, view->search);
  }
  sql_input_draw_completions(&console->input, canvas, word_x);
}

static bool has_rows(const Console *console) {
  return !console->browsing && console->grid.list.count;
}

// No statement begins with these, so in an empty input they keep their usual meaning.
static bool leaves_empty_input(Key key) {
  return key == KEYS_TAB || key == KEYS_BACK_TAB ||
         (key < 0x80 && strchr("0123456789?:;q", (int)key));
}

static bool key_press(View *view, const Input *input) {
  Console *console = (Console *)view;
  if (input->key == KEYS_PASTE) console->typing = true;
  bool empty = !console->input.editor.text.length;
  if (!console->typing || (empty && leaves_empty_input(input->key))) return false;
  InputOutcome outcome = sql_input_key(&console->input, console->browser.catalog, input);
  if (outcome == INPUT_SUBMITTED) {
    console_run(console, sql_input_submit(&console->input));
    editor_set(&console->input.editor, TEXT(""));
  }
  if (outcome != INPUT_IGNORED) return true;
  bool goes_below =
      input->key == KEYS_DOWN || input->key == KEYS_PAGE_DOWN || input->key == KEYS_ENTER;
  if (input->key == KEYS_ESCAPE ? !empty || has_rows(console)
                                : goes_below && (has_rows(console) || console->browsing)) {
    console->typing = false;
    return true;
  }
  return false;
}

static void open_row(Console *console, bool in_timeline) {
  const Grid *grid = &console->grid;
  RowSubject subject =
      row_subject(console->view.store, grid->result, grid->list.selected, grid->column);
  Target target = {subject.slice, subject.utid, subject.upid, subject.callsite,
                   subject.ts,    subject.dur,  NULL};
  const char *name = NULL;
  if (subject.slice != NO_ID || subject.utid != NO_ID || subject.upid != NO_ID ||
      subject.ts != NO_INT)
    name = "timeline";
  if (!in_timeline && subject.callsite != NO_ID) name = subject.cpu_samples ? "cpu" : "heap";
  if (!in_timeline && subject.slice != NO_ID) name = "slices";
  if (name) {
    view_jump(&console->view, name, target);
  } else {
    view_notice(&console->view, "This row has no slice id, callsite_id, utid, upid or ts to open");
  }
}

// The first press sorts by the chosen column, and later ones move on.
static void sort_beside(Console *console, int direction) {
  const Grid *grid = &console->grid;
  size_t count = grid->columns.count, column = grid->column;
  if (column == grid->sorted) column = (column + (direction > 0 ? 1 : count - 1)) % count;
  console_sort(console, column, grid->columns.items[column].numeric);
}

static bool move_in_rows(Console *console, Action action) {
  Grid *grid = &console->grid;
  if (!grid_act(grid, action)) return false;
  if (grid->result->complete || view_is_busy(&console->view)) return true;
  if (action == ACTION_LAST) {
    console_fetch(console, SIZE_MAX);
  } else if (grid->list.selected + ROWS_AHEAD > grid->list.count) {
    console_fetch(console, grid->list.count + ROWS_AHEAD);
  }
  return true;
}

static bool act_on_rows(Console *console, Action action) {
  const Grid *grid = &console->grid;
  switch (action) {
    case ACTION_ENTER:
    case ACTION_SHOW_IN_TIMELINE: open_row(console, action == ACTION_SHOW_IN_TIMELINE); return true;
    case ACTION_SORT_NEXT: sort_beside(console, 1); return true;
    case ACTION_SORT_PREVIOUS: sort_beside(console, -1); return true;
    case ACTION_REVERSE:
      if (grid->sorted == SIZE_MAX) {
        console_sort(console, grid->column, true);
      } else {
        console_sort(console, grid->sorted, !grid->descending);
      }
      return true;
    default: return move_in_rows(console, action);
  }
}

static void use_schema_row(Console *console) {
  Buffer sql = {0};
  browser_add_sql(&console->browser, !console->input.editor.text.length, &sql);
  editor_insert(&console->input.editor, buffer_text(&sql));
  buffer_free(&sql);
  console->typing = true;
}

static bool act(View *view, Action action) {
  Console *console = (Console *)view;
  if (action == ACTION_CONSOLE) {
    console->typing = true;
  } else if (action == ACTION_SCHEMA) {
    console->browsing = !console->script || !console->browsing || console->typing;
    console->typing = !console->browsing && !has_rows(console);
  } else if (action == ACTION_FILTER && !console->browsing) {
    view_notice(view, "Filter rows with a WHERE clause; / searches them");
  } else if (action == ACTION_ENTER && console->browsing) {
    use_schema_row(console);
  } else {
    return console->browsing ? browser_act(&console->browser, action)
                             : has_rows(console) && act_on_rows(console, action);
  }
  return true;
}

static bool mouse(View *view, Mouse event) {
  Console *console = (Console *)view;
  int y = event.y - console->lower_top;
  console->typing = y < 0 || !(console->browsing || has_rows(console));
  if (console->typing || event.kind != MOUSE_CLICK) return console->typing;
  return console->browsing ? list_click(&console->browser.list, y - 1)
                           : grid_click(&console->grid, event.x, y);
}

static bool search(View *view, int direction) {
  Console *console = (Console *)view;
  if (console->browsing) return browser_search(&console->browser, view->search, direction);
  if (has_rows(console)) console_find(console, direction);
  return has_rows(console);
}

static void refilter(View *view) { browser_filter(&((Console *)view)->browser, view->filter); }

static void describe(const View *view, Buffer *flags) {
  add_flag(flags, "sql", ((const Console *)view)->script);
}

static const char *command(const Request *request) {
  return request_has(request, "sql") ? "query" : NULL;
}

const ViewClass sql_view = {
    .name = "sql",
    .title = "SQL",
    .key = '0',
    .size = sizeof(Console),
    .options = (const Option[]){{"sql", OPTION_TEXT, "SQL", "run this first"}, {0}},
    .command = command,
    .hints = schema_hints,
    .notes =
        "Enter\twhile typing: run if it ends in ; or else break the line\n"
        "Tab\tcomplete a table, column, function or module\n"
        "Up Down\tfrom the first or last line: go through the history\n"
        "Ctrl-O Ctrl-X\tbreak the line in any case; clear the text\n"
        "Ctrl-W U K\tdelete a word, to the line's start, to its end\n",
    .reads = DATA_ALL,
    .crosses_processes = true,
    .crosses_time = true,
    .open = open_console,
    .close = close_console,
    .draw = draw,
    .act = act,
    .key_press = key_press,
    .mouse = mouse,
    .search = search,
    .refilter = refilter,
    .describe = describe,
};
