#include "tests/support/stack_trees.h"

#include "tests/support/testing.h"
#include "tests/support/traces.h"

StackFixture stack_fixture(ProfileKind kind, Builder *trace, Builder *base) {
  StackFixture fixture = {built_store(trace), base ? built_store(base) : NULL, NULL};
  Error error;
  fixture.source = stack_source_open(kind, fixture.store, fixture.base, NULL, NULL, &error);
  require(fixture.source);
  return fixture;
}

void stack_fixture_free(StackFixture *fixture) {
  stack_source_close(fixture->source);
  store_free(fixture->store);
  store_free(fixture->base);
}

StackTree *fixture_tree(const StackFixture *fixture, StackQuery query) {
  if (!query.scope.to) query.scope = (Scope){INT64_MIN, INT64_MAX, query.scope.processes};
  Error error;
  StackTree *tree = stack_tree_new(fixture->source, &query, NULL, &error);
  require(tree);
  stack_children(tree, TREE_ROOT);
  return tree;
}

static void add_rows(Buffer *out, StackTree *tree, Id parent) {
  Children children = stack_children(tree, parent);
  for (Id id = children.first; id < children.end; id++) {
    StackNode node = *stack_node(tree, id);
    const StackFrame *frame = stack_node_frame(tree, id);
    if (id > children.first) buffer_add_string(out, ", ");
    if (node.skipped) buffer_format(out, "+%u ", node.skipped);
    buffer_add_string(out, frame->name);
    if (frame->line) buffer_format(out, ":%u", frame->line);
    buffer_format(out, " %lld/%lld", (long long)node.cumulative, (long long)node.self);
    if (!node.has_children) continue;
    buffer_add_string(out, " {");
    add_rows(out, tree, id);
    buffer_add_byte(out, '}');
  }
}

static char *tree_text(StackTree *tree) {
  Buffer out = {0};
  add_rows(&out, tree, TREE_ROOT);
  return buffer_take(&out);
}

void check_tree(const StackFixture *fixture, StackQuery query, const char *expected,
                const char *file, int line) {
  StackTree *tree = fixture_tree(fixture, query);
  char *text = tree_text(tree);
  _assert_string_equal(text, expected, file, line);
  free(text);
  stack_tree_free(tree);
}

Builder *leaky_server(void) {
  const int64_t kib = 1024, mib = kib * kib;
  Builder *b = builder_new();
  builder_process(b, 10, "server");
  for (int64_t dump = 1; dump <= 8; dump++) {
    Writer *samples = builder_heap_dump(
        b, dump * 1000000000, 10, {"main;serve;remember;malloc", dump * 40 * kib, 0, dump * 10, 0},
        {"main;cache;malloc", 2 * mib, 0, 2, 0},
        {"main;serve;churn;malloc", dump * 64 * mib, dump * 64 * mib, dump, dump},
        {"main;spike;calloc", dump >= 3 ? 8 * mib : 0, dump >= 5 ? 8 * mib : 0, 0, 0},
        {"main;jump;malloc", dump >= 5 ? 4 * mib : 0, 0, 0, 0});
    writer_int(samples, 12, 4096);  // sampling_interval_bytes
  }
  return b;
}
