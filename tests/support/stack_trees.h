// Callstack trees from built traces, and as text to compare.
#pragma once

#include "importers/builder/builder.h"
#include "model/callstacks/tree.h"

typedef struct {
  Store *store, *base;
  StackSource *source;
} StackFixture;

// Frees the builders. `base` may be NULL.
StackFixture stack_fixture(ProfileKind kind, Builder *trace, Builder *base);
void stack_fixture_free(StackFixture *fixture);

// The query's scope is taken as the whole trace if it is zeroed. Its outermost rows are worked out.
StackTree *fixture_tree(const StackFixture *fixture, StackQuery query);

// Each row reads "name cumulative/self", with its children after it in braces:
// assert_tree(&fixture, "main 3/1 {work 2/2}", .shape = SHAPE_TOP_DOWN);
#define assert_tree(fixture, expected, ...) \
  check_tree(fixture, (StackQuery){__VA_ARGS__}, expected, __FILE__, __LINE__)
void check_tree(const StackFixture *fixture, StackQuery query, const char *expected,
                const char *file, int line);

// .filters = FILTERS({FILTER_FOCUS, "main"})
#define FILTERS(...) \
  { (StackFilter[]){__VA_ARGS__}, COUNT_OF(((StackFilter[]){__VA_ARGS__})), 0 }

// A server, pid 10, with eight dumps a second apart. Under main, remember leaks 40 KiB a dump
// through malloc, cache holds 2 MiB, spike holds 8 MiB for two dumps, jump takes 4 MiB at the
// fifth, and churn frees all that it takes.
Builder *leaky_server(void);
