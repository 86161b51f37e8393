#include "tui/views/console/input.h"

#include <ctype.h>
#include <strings.h>

#include "sql/dialect/token.h"
#include "tui/term/printable.h"
#include "tui/widgets/sheet.h"

enum { PROMPT_WIDTH = 6, MOST_OFFERED = 8, OFFER_WIDTH = 78 };

void sql_input_init(SqlInput *input) {
  input->editor.multiline = true;
  history_load(&input->history);
}

void sql_input_free(SqlInput *input) {
  editor_free(&input->editor);
  history_free(&input->history);
  vec_free(&input->completions.words);
  free(input->draft);
}

static const char *script_of(const SqlInput *input) { return buffer_string(&input->editor.text); }

static bool recall(SqlInput *input, bool older) {
  size_t count = input->history.entries.count;
  if (input->recalled == (older ? count : 0)) return older;
  if (!input->recalled) {
    free(input->draft);
    input->draft = xstrdup(script_of(input));
  }
  input->recalled = older ? input->recalled + 1 : input->recalled - 1;
  editor_set(&input->editor,
             text_of(input->recalled ? input->history.entries.items[count - input->recalled]
                                     : input->draft));
  return true;
}

const char *sql_input_submit(SqlInput *input) {
  history_add(&input->history, script_of(input));
  input->recalled = 0;
  return script_of(input);
}

static void find_completions(SqlInput *input, const Catalog *catalog) {
  vec_free(&input->completions.words);
  input->completions = complete_sql(catalog, script_of(input), input->editor.cursor);
  list_set(&input->offered, input->completions.words.count, 0);
}

static void replace_word(SqlInput *input, Text word) {
  editor_delete(&input->editor, input->completions.start, input->editor.cursor);
  editor_insert(&input->editor, word);
}

static void accept_completion(SqlInput *input) {
  replace_word(input, text_of(input->completions.words.items[input->offered.selected].word));
  vec_free(&input->completions.words);
}

// Types as much as all the completions share, and offers them if there are several.
static void complete(SqlInput *input, const Catalog *catalog) {
  find_completions(input, catalog);
  if (input->offered.count == 1) accept_completion(input);
  if (!input->completions.words.count) return;
  Text shared = text_of(input->completions.words.items[0].word);
  VEC_EACH (other, &input->completions.words) {
    while (strncasecmp(other->word, shared.data, shared.length) != 0) shared.length--;
  }
  if (shared.length > input->editor.cursor - input->completions.start) replace_word(input, shared);
}

static bool steer_completions(SqlInput *input, Key key) {
  List *list = &input->offered;
  switch (key) {
    case KEYS_TAB:
    case KEYS_DOWN: list->selected = (list->selected + 1) % list->count; return true;
    case KEYS_BACK_TAB:
    case KEYS_UP: list->selected = (list->selected + list->count - 1) % list->count; return true;
    case KEYS_ENTER: accept_completion(input); return true;
    case KEYS_ESCAPE: vec_free(&input->completions.words); return true;
    default: return false;
  }
}

static bool is_blank(const char *text) { return !text[strspn(text, " \n")]; }

static InputOutcome enter(SqlInput *input) {
  if (is_blank(script_of(input))) return INPUT_IGNORED;
  if (script_is_complete(script_of(input))) return INPUT_SUBMITTED;
  editor_insert(&input->editor, TEXT("\n"));
  return INPUT_TAKEN;
}

InputOutcome sql_input_key(SqlInput *input, const Catalog *catalog, const Input *key) {
  bool offering = input->completions.words.count;
  if (offering && steer_completions(input, key->key)) return INPUT_TAKEN;
  vec_free(&input->completions.words);
  if (key->key == KEYS_ENTER) return enter(input);
  if (key->key == KEYS_TAB) {
    complete(input, catalog);
  } else if (key->key == CONTROL('o')) {
    editor_insert(&input->editor, TEXT("\n"));
  } else if (key->key == CONTROL('x')) {
    editor_set(&input->editor, TEXT(""));
  } else if (editor_key(&input->editor, key)) {
    bool in_word = key->key < 0x80 && (isalnum((int)key->key) || key->key == '_' ||
                                       key->key == '.' || key->key == KEYS_BACKSPACE);
    if (offering && in_word) find_completions(input, catalog);
  } else if ((key->key != KEYS_UP && key->key != KEYS_DOWN) ||
             !recall(input, key->key == KEYS_UP)) {
    return INPUT_IGNORED;
  }
  return INPUT_TAKEN;
}

static int lines_before(const SqlInput *input, size_t offset) {
  int count = 0;
  for (size_t i = 0; i < offset; i++) count += script_of(input)[i] == '\n';
  return count;
}

int sql_input_lines(const SqlInput *input) {
  return 1 + lines_before(input, input->editor.text.length);
}

// Colours a line by itself, so a string or comment of several lines is coloured only on its first.
static void draw_sql(Canvas canvas, int x, int y, Text line) {
  char *text = xformat("%.*s", TEXT_ARGS(line));
  Source *source = sql_source_new("", text);
  const char *drawn = source->text;
  Token token;
  for (const char *at = drawn; token_read(source, &at, &token); drawn = at) {
    Style style = token.kind == TOKEN_STRING                               ? ROLE_GOOD
                  : token.kind == TOKEN_NUMBER                             ? ROLE_WARNING
                  : token.kind == TOKEN_WORD && is_sql_keyword(token.text) ? ROLE_ACCENT
                                                                           : ROLE_TEXT;
    x = canvas_text(canvas, canvas_text(canvas, x, y, ROLE_MUTED, token.lead), y, style,
                    token.text);
  }
  canvas_string(canvas, x, y, ROLE_MUTED, drawn);
  sql_source_free(source);
  free(text);
}

int sql_input_draw(SqlInput *input, View *view, Canvas canvas, bool focused) {
  const Editor *editor = &input->editor;
  Canvas prompts = canvas_take_left(&canvas, PROMPT_WIDTH);
  size_t start = editor_line_start(editor, editor->cursor);
  int line = lines_before(input, start), lines = sql_input_lines(input);
  int column = printable_width((Text){script_of(input) + start, editor->cursor - start});
  int left = MIN(canvas.width - 2 - column, 0);
  input->top =
      CLAMP(input->top, MAX(line + 1 - canvas.height, 0), MIN(line, lines - canvas.height));

  Text rest = buffer_text(&editor->text);
  for (int y = -input->top; y < canvas.height && y + input->top < lines; y++) {
    Text text = text_cut(&rest, '\n');
    if (y < 0) continue;
    canvas_string(prompts, 1, y, focused ? ROLE_ACCENT | STYLE_BOLD : ROLE_MUTED,
                  y + input->top ? "   ·" : "sql>");
    draw_sql(canvas, left, y, text);
  }
  if (focused) view_show_cursor(view, canvas, left + column, line - input->top);
  return PROMPT_WIDTH + left + column -
         (int)(editor->cursor - MIN(input->completions.start, editor->cursor));
}

void sql_input_draw_completions(SqlInput *input, Canvas below, int x) {
  const Completions *completions = &input->completions;
  if (!completions->words.count) return;
  int word_width = 0, kind_width = 0, width = MIN(OFFER_WIDTH, below.width);
  VEC_EACH (completion, &completions->words) {
    word_width = MAX(word_width, printable_width(text_of(completion->word)));
    kind_width = MAX(kind_width, printable_width(text_of(completion->kind)));
  }
  List *list = &input->offered;
  Canvas box = canvas_part(below, CLAMP(x - 2, 0, below.width - width), 0, width,
                           (int)MIN(list->count, MOST_OFFERED));
  list_layout(list, box.height);
  canvas_clear(canvas_part(below, 0, 0, below.width, box.height + 1), ROLE_TEXT);
  canvas_repeat(below, 0, box.height, ROLE_MUTED, "─", below.width);
  for (int y = 0; y < box.height; y++) {
    const Completion *completion = &completions->words.items[list->top + (size_t)y];
    canvas_string(box, 2, y, STYLE_BOLD, completion->word);
    canvas_string(box, word_width + 4, y, ROLE_ACCENT, completion->kind);
    canvas_string(box, word_width + kind_width + 6, y, ROLE_MUTED, completion->description);
  }
  mark_selection(canvas_row(box, (int)(list->selected - list->top)));
  draw_scroll_bar(canvas_take_right(&box, 1), list);
}
