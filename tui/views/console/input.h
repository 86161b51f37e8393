// Where SQL is typed: an editor with history and completion.
#pragma once

#include "model/console/completion.h"
#include "model/console/history.h"
#include "tui/app/view.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/list.h"

typedef struct {
  Editor editor;
  History history;
  size_t recalled;          // How far back in the history the text is from; 0 for the draft.
  char *draft;              // What was being typed before going back.
  Completions completions;  // Offered in a list, if there are any.
  List offered;
  int top;  // The first line shown.
} SqlInput;

typedef enum { INPUT_IGNORED, INPUT_TAKEN, INPUT_SUBMITTED } InputOutcome;

void sql_input_init(SqlInput *input);
void sql_input_free(SqlInput *input);

InputOutcome sql_input_key(SqlInput *input, const Catalog *catalog, const Input *key);
// Records the text in the history, and gives it.
const char *sql_input_submit(SqlInput *input);

int sql_input_lines(const SqlInput *input);
// Shows the cursor only if `focused`, and gives the x of the word being completed.
int sql_input_draw(SqlInput *input, View *view, Canvas canvas, bool focused);
// Draws the completions, if any, over the top of `below`.
void sql_input_draw_completions(SqlInput *input, Canvas below, int x);
