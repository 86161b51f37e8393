#include "model/summary/stacks.h"

void inquire_of_stacks(Inquiry *inquiry, ProfileKind kind, Shape shape,
                       void (*note_rows)(Inquiry *, StackTree *),
                       void (*describe)(Inquiry *, Candidate *, void *tree)) {
  Error error;
  StackSource *source =
      stack_source_open(kind, inquiry->store, NULL, inquiry->symbols, inquiry->progress, &error);
  if (!source && !progress_cancelled(inquiry->progress)) {
    inquiry->remark = inquiry->failure = say(inquiry, "%s", error.message);
    inquiry->is_blind = true;
  }
  StackQuery query = {.scope = *inquiry->scope, .shape = shape};
  StackTree *tree = source ? stack_tree_new(source, &query, inquiry->progress, &error) : NULL;
  if (tree) {
    note_rows(inquiry, tree);
    inquiry_describe(inquiry, describe, tree);
  }
  for (size_t i = 0; inquiry->symbols && i < inquiry->described; i++)
    add_link_flag(inquiry, &inquiry->candidates.items[i].finding, "symbols", inquiry->symbols);
  stack_tree_free(tree);
  stack_source_close(source);
}

void add_callers_detail(Inquiry *inquiry, Finding *finding, StackTree *tree, Id node) {
  enum { NAMED = 3 };
  Buffer callers = {0};
  for (int i = 0; i < NAMED; i++) {
    Children children = stack_children(tree, node);
    if (children.first == children.end) break;
    node = children.first;
    buffer_format(&callers, "%s%s", i ? " < " : "",
                  brief(text_of(stack_node_frame(tree, node)->short_name)).text);
  }
  if (callers.length) add_detail(inquiry, finding, "Called from %s", callers.data);
  buffer_free(&callers);
}
