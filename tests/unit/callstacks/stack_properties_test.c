// Random profiles, checked against sums taken straight from their stacks.
#include "model/callstacks/flame.h"
#include "model/callstacks/outline.h"
#include "model/callstacks/place.h"
#include "model/callstacks/search.h"
#include "tests/support/stack_trees.h"
#include "tests/support/testing.h"

enum { STACKS = 40, LETTERS = 6, SEEDS = 60 };

// Every function is one letter, and a stack is "a;b;c".
typedef struct {
  char stacks[STACKS][24];
  int64_t bytes[STACKS];
  int64_t total;
  StackFixture fixture;
} Profile;

static void make_profile(Profile *profile, Random *random) {
  *profile = (Profile){0};
  Builder *b = builder_new();
  for (int32_t i = 0; i < STACKS; i++) {
    char *stack = profile->stacks[i];
    for (int64_t depth = random_between(random, 1, 9); depth > 0; depth--) {
      *stack++ = (char)('a' + random_between(random, 0, depth % 2 ? LETTERS - 1 : 1));
      *stack++ = depth > 1 ? ';' : '\0';
    }
    profile->bytes[i] = random_chance(random, 20) ? 0 : random_between(random, 1, 5000);
    profile->total += profile->bytes[i];
    builder_heap_dump(b, 100, 10 + i, {profile->stacks[i], profile->bytes[i] + 64, 64, 2, 1});
  }
  profile->fixture = stack_fixture(PROFILE_HEAP, b, NULL);
}

static int64_t bytes_through(const Profile *profile, char letter) {
  int64_t sum = 0;
  for (size_t i = 0; i < STACKS; i++)
    sum += strchr(profile->stacks[i], letter) ? profile->bytes[i] : 0;
  return sum;
}

static StackQuery random_query(Random *random, Shape shape) {
  return (StackQuery){.shape = shape,
                      .callers_of = "^a$",
                      .callees_of = "^a$",
                      .grouping = (Grouping)random_between(random, 0, GROUP_LINE),
                      .fold_recursion = random_chance(random, 40),
                      .fold_chains = random_chance(random, 40)};
}

typedef struct {
  int64_t roots, selves;
} Sums;

static bool add_up(void *context, StackTree *tree, Id id) {
  Sums *sums = context;
  StackNode node = *stack_node(tree, id);
  sums->selves += node.self;
  if (!node.depth) sums->roots += node.cumulative;
  int64_t below = 0;
  Children children = stack_children(tree, id);
  for (Id child = children.first; child < children.end; child++)
    below += stack_node(tree, child)->cumulative;
  assert_true(node.upward ? below <= node.cumulative : below + node.self == node.cumulative);
  assert_int_equal(node.has_children, children.first < children.end);
  return true;
}

static void assert_adds_up(const Profile *profile, StackQuery query, int64_t total) {
  StackTree *tree = fixture_tree(&profile->fixture, query);
  Sums sums = {0};
  assert_int_equal(stack_node(tree, TREE_ROOT)->cumulative, total);
  stack_tree_drain(tree, UINT32_MAX, add_up, &sums);
  assert_int_equal(sums.selves, total);
  if (query.shape != SHAPE_FLAT) assert_int_equal(sums.roots, total);
  stack_tree_free(tree);
}

TEST(roots_add_up_in_every_shape_and_under_every_filter) {
  static const Shape shapes[] = {SHAPE_TOP_DOWN, SHAPE_BOTTOM_UP, SHAPE_FLAT, SHAPE_LEAKS};
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    Profile profile;
    make_profile(&profile, &random);
    int64_t through = bytes_through(&profile, 'c');
    int64_t totals[FILTER_KIND_COUNT] = {through, profile.total, profile.total - through, through};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
      StackQuery query = random_query(&random, shapes[i]);
      if (random_chance(&random, 10)) query.grouping = GROUP_LIBRARY;
      assert_adds_up(&profile, query, profile.total);
      for (FilterKind kind = 0; kind < FILTER_KIND_COUNT; kind++) {
        StackFilter filters[] = {{kind, "^c$"}, {FILTER_HIDE_FRAME, "^[ab]$"}};
        query.filters.items = filters;
        query.filters.count = (size_t)random_between(&random, 1, 2);
        assert_adds_up(&profile, query, totals[kind]);
      }
    }
    stack_fixture_free(&profile.fixture);
  }
}

TEST(a_function_weighs_the_stacks_that_have_it) {
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    Profile profile;
    make_profile(&profile, &random);
    StackQuery queries[] = {random_query(&random, SHAPE_FLAT),
                            {.shape = SHAPE_NEIGHBOURS, .callers_of = ".", .callees_of = "."}};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
      StackTree *tree = fixture_tree(&profile.fixture, queries[i]);
      Children roots = stack_children(tree, TREE_ROOT);
      assert_true(roots.first < roots.end);
      for (Id id = roots.first; id < roots.end; id++) {
        assert_int_equal(stack_node(tree, id)->cumulative,
                         bytes_through(&profile, stack_node_frame(tree, id)->name[0]));
      }
      stack_tree_free(tree);
    }
    stack_fixture_free(&profile.fixture);
  }
}

// The rows of the wholly unfolded outline.
static IdVec all_rows(StackTree *tree) {
  IdVec rows = {0};
  stack_outline_set_below(tree, TREE_ROOT, true);
  for (Id id = TREE_ROOT; (id = stack_outline_next(tree, id)) != NO_ID;) vec_push(&rows, id);
  require(rows.count);
  return rows;
}

// Searches a tree that is not yet worked out, and compares with a walk through all of a twin.
static void check_search(const Profile *profile, StackQuery query, bool backward) {
  StackTree *tree = fixture_tree(&profile->fixture, query),
            *twin = fixture_tree(&profile->fixture, query);
  IdVec rows = all_rows(twin);
  Pattern *pattern = pattern_for_search("^e$");
  StackSearch search = stack_search_new(tree, pattern);
  pattern_free(pattern);
  Id found = TREE_ROOT;
  for (size_t i = 0; i < 2 * rows.count; i++) {
    Id row = rows.items[backward ? rows.count - 1 - i % rows.count : i % rows.count];
    if (strcmp(stack_node_frame(twin, row)->name, "e") != 0) continue;
    found = stack_search_next(&search, tree, found, backward);
    require(found != NO_ID);
    assert_int_equal(stack_node(tree, found)->identity, stack_node(twin, row)->identity);
  }
  if (found == TREE_ROOT)
    assert_int_equal(stack_search_next(&search, tree, found, backward), NO_ID);
  for (size_t i = 1; i < rows.count; i++)
    assert_int_equal(stack_outline_previous(twin, rows.items[i]), rows.items[i - 1]);
  stack_search_free(&search);
  vec_free(&rows);
  stack_tree_free(tree);
  stack_tree_free(twin);
}

TEST(search_finds_every_match_in_order) {
  static const Shape shapes[] = {SHAPE_TOP_DOWN, SHAPE_BOTTOM_UP, SHAPE_NEIGHBOURS};
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    Profile profile;
    make_profile(&profile, &random);
    check_search(&profile, random_query(&random, shapes[seed % COUNT_OF(shapes)]), seed % 2);
    stack_fixture_free(&profile.fixture);
  }
}

TEST(the_selected_function_survives_a_change_of_shape) {
  static const Shape shapes[] = {SHAPE_TOP_DOWN, SHAPE_BOTTOM_UP, SHAPE_FLAT, SHAPE_LEAKS};
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    Profile profile;
    make_profile(&profile, &random);
    StackTree *from = fixture_tree(&profile.fixture, (StackQuery){.shape = shapes[seed % 3]});
    IdVec rows = all_rows(from);
    Id selected = rows.items[random_between(&random, 0, (int64_t)rows.count - 1)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
      StackPlace place = stack_place_of(from, selected);
      StackQuery query = from->query;
      query.shape = shapes[i];
      Error error;
      StackTree *to = stack_tree_new(profile.fixture.source, &query, NULL, &error);
      require(to);
      Id restored = stack_place_restore(&place, to);
      assert_string_equal(stack_node_frame(to, restored)->name,
                          stack_node_frame(from, selected)->name);
      if (query.shape == from->query.shape) {
        assert_int_equal(stack_node(to, restored)->identity, stack_node(from, selected)->identity);
        assert_int_equal(stack_node(to, stack_outline_last(to))->identity,
                         stack_node(from, vec_last(&rows))->identity);
      }
      stack_place_free(&place);
      stack_tree_free(to);
    }
    vec_free(&rows);
    stack_tree_free(from);
    stack_fixture_free(&profile.fixture);
  }
}

static const FlameBar *bar_of(const FlameBars *bars, Id node) {
  for (size_t i = 0; i < bars->count; i++) {
    if (bars->items[i].node == node) return &bars->items[i];
  }
  return NULL;
}

TEST(flame_bars_lie_within_their_parents_and_any_row_can_be_shown) {
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    Profile profile;
    make_profile(&profile, &random);
    StackTree *tree = fixture_tree(&profile.fixture, random_query(&random, SHAPE_TOP_DOWN));
    IdVec rows = all_rows(tree);
    int width = (int)random_between(&random, 10, 200);
    Id zoom = TREE_ROOT;
    FlameBars bars = {0};
    for (int round = 0; round < 10; round++) {
      Id wanted = rows.items[random_between(&random, 0, (int64_t)rows.count - 1)];
      zoom = flame_zoom_to_show(tree, zoom, wanted, width);
      flame_layout(tree, zoom, width, 0, 20, &bars);
      const FlameBar *shown = bar_of(&bars, wanted);
      require(shown);
      assert_int_equal(shown->level, flame_level(tree, zoom, wanted));
      for (const FlameBar *bar = bars.items + 1; bar < bars.items + bars.count; bar++) {
        const FlameBar *parent = bar_of(&bars, stack_node(tree, bar->node)->parent);
        require(parent);
        assert_true(bar->width >= 1 && bar->x >= parent->x &&
                    bar->x + bar->width <= parent->x + parent->width);
        assert_true(bar[-1].level < bar->level || bar[-1].x + bar[-1].width <= bar->x);
      }
    }
    vec_free(&bars);
    vec_free(&rows);
    stack_tree_free(tree);
    stack_fixture_free(&profile.fixture);
  }
}

TEST(a_run_of_stacks_has_the_sum_of_their_trends) {
  enum { POINTS = 7, STEPS = 300 };
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Random random = {seed};
    Id numbers[STACKS];
    for (Id i = 0; i < STACKS; i++)
      numbers[i] = random_chance(&random, 20) ? NO_ID : (Id)random_between(&random, 0, STACKS - 1);
    Id first = (Id)random_between(&random, 0, STACKS),
       end = (Id)random_between(&random, first, STACKS);
    TrendSteps steps = {0};
    uint64_t expected[POINTS] = {0}, sums[POINTS] = {0};
    for (int i = 0; i < STEPS; i++) {
      TrendStep step = {(Id)random_between(&random, 0, STACKS - 1),
                        (uint32_t)random_between(&random, 0, POINTS - 1),
                        random_between(&random, -99, 99)};
      vec_push(&steps, step);
      if (numbers[step.stack] >= first && numbers[step.stack] < end)
        expected[step.point] += (uint64_t)step.amount;
    }
    Trends trends = trends_new(&steps, numbers, STACKS, POINTS);
    trends_add(&trends, first, end, sums);
    assert_memory_equal(sums, expected, sizeof sums);
    trends_free(&trends);
    vec_free(&steps);
  }
}

RUN_TESTS(cmocka_unit_test(a_run_of_stacks_has_the_sum_of_their_trends),
          cmocka_unit_test(roots_add_up_in_every_shape_and_under_every_filter),
          cmocka_unit_test(a_function_weighs_the_stacks_that_have_it),
          cmocka_unit_test(search_finds_every_match_in_order),
          cmocka_unit_test(the_selected_function_survives_a_change_of_shape),
          cmocka_unit_test(flame_bars_lie_within_their_parents_and_any_row_can_be_shown))
