// Functions whose unreleased memory grows steadily: the first rows of `heap --leaks`.
#include "model/summary/stacks.h"

// The heap of the heaviest stack through a row.
static const Heap *heap_of(const Inquiry *inquiry, StackTree *tree, Id node) {
  Store *store = inquiry->store;
  const Heaps *heaps = heaps_of(store);
  Id callsite = path_origin(&tree->paths, stack_spot(tree, node).stack).callsite;
  int64_t *sizes = NEW_ARRAY(int64_t, heaps->all.count);
  VEC_EACH (rows, &heaps->rows) {
    for (Id row = rows->first; row < rows->end; row++) {
      if (heap_profile_allocation_callsite_id(store, row) == callsite)
        sizes[rows->heap] =
            add_clamped(sizes[rows->heap], heap_profile_allocation_size(store, row));
    }
  }
  size_t most = 0;
  for (size_t i = 0; i < heaps->all.count; i++) {
    const Heap *heap = &heaps->all.items[i];
    if (!heap_records_frees(heap) || !scope_has_process(inquiry->scope, heap->upid))
      sizes[i] = INT64_MIN;
    if (sizes[i] > sizes[most]) most = i;
  }
  free(sizes);
  return &heaps->all.items[most];
}

// "999 KiB/s" or, where that would be next to nothing, by the minute or the hour.
static const char *rate_of(Inquiry *inquiry, const Heap *heap, int64_t per_dump) {
  static const char *const units[] = {"s", "min", "h"};
  int64_t span = subtract_clamped(vec_last(&heap->dumps).ts, heap->dumps.items[0].ts);
  if (span < MILLISECOND) return say(inquiry, "%s a dump", format_size(per_dump).text);
  double rate = (double)per_dump * (double)(heap->dumps.count - 1) / ((double)span / 1e9);
  size_t unit = 0;
  for (; rate < 1024 && unit + 1 < COUNT_OF(units); unit++) rate *= 60;
  return say(inquiry, "%s/%s", format_size((int64_t)MIN(rate, 0x1p62)).text, units[unit]);
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  StackTree *tree = context;
  Finding *finding = &candidate->finding;
  Id node = candidate->worst.row;
  Tally tally = stack_tally(tree, node);
  const Heap *heap = heap_of(inquiry, tree, node);
  const StackFrame *line = stack_node_line(tree, node);
  finding->pid = process_pid(inquiry->store, heap->upid);
  finding->title =
      say(inquiry, "%s leaks %s, and holds %s", brief(text_of(finding->subject)).text,
          rate_of(inquiry, heap, tally.growth.per_dump), format_size(candidate->worst.size).text);
  Buffer place = {0};
  stack_frame_add_position(&place, line);
  if (!place.length) buffer_add_string(&place, path_basename(line->mapping));
  add_detail(inquiry, finding, "In %s%s%s: it grew by %s over %s, and is %s of what is unreleased",
             process_label(inquiry->store, heap->upid).text, place.length ? ", " : "",
             buffer_string(&place), format_size(tally.growth.change).text,
             counted(heap_dumps_until(heap, inquiry->scope->to), "dump").text,
             format_percent(candidate->worst.size, stack_node(tree, TREE_ROOT)->cumulative).text);
  buffer_free(&place);
  add_callers_detail(inquiry, finding, tree, node);
  if (strstr(line->name, "+0x"))
    add_detail(inquiry, finding, "It has no symbol: --symbols DIR finds its name");
  size_t points = tree->paths.coverage.point_count, size = points * sizeof *tally.trend;
  finding->trend = (Trend){memcpy(arena_alloc(inquiry->arena, size), tally.trend, size), points};
  set_link(inquiry, finding, "heap", "--leaks");
  add_link_flag(inquiry, finding, "select", stack_node_frame(tree, node)->name);
}

static void remark_on_holder(Inquiry *inquiry, StackTree *tree, Children rows, int64_t whole) {
  Id most = rows.first;
  for (Id node = rows.first; node < rows.end; node++) {
    if (stack_node(tree, node)->cumulative > stack_node(tree, most)->cumulative) most = node;
  }
  inquiry->remark =
      say(inquiry, "Of %s unreleased, %s holds most: %s. %s", format_size(whole).text,
          brief(text_of(stack_node_frame(tree, most)->short_name)).text,
          format_size(stack_node(tree, most)->cumulative).text,
          inquiry->is_blind ? "One dump cannot show a leak; continuous_dump_config records more"
                            : "Nothing large grows steadily");
}

static void note_rows(Inquiry *inquiry, StackTree *tree) {
  Children rows = stack_children(tree, TREE_ROOT);
  int64_t whole = stack_node(tree, TREE_ROOT)->cumulative;
  for (Id node = rows.first; node < rows.end; node++) {
    Growth growth = stack_tally(tree, node).growth;
    if (growth.kind != GROWTH_STEADY) break;
    // Jumps are left out.
    double steady =
        MIN((double)growth.change, (double)growth.per_dump * tree->paths.coverage.point_count *
                                       tree->paths.coverage.stride);
    bool is_large_part = steady >= LEAST_LEAK && steady * 100 >= (double)whole * NOTICED_PERCENT;
    Sighting sighting = {stack_node_frame(tree, node)->short_name,
                         node,
                         NO_ID,
                         NO_INT,
                         stack_node(tree, node)->cumulative,
                         steady / NOTICED_LEAK};
    inquiry_note(inquiry, sighting)->is_notable |= steady >= NOTICED_LEAK || is_large_part;
  }
  inquiry->is_blind = tree->paths.coverage.dumps.last < 2;
  if (whole > 0) remark_on_holder(inquiry, tree, rows, whole);
}

static void find(Inquiry *inquiry) {
  inquire_of_stacks(inquiry, PROFILE_HEAP, SHAPE_LEAKS, note_rows, describe);
}

static bool applies(Store *store) {
  VEC_EACH (heap, &heaps_of(store)->all) {
    if (heap_records_frees(heap)) return true;
  }
  return false;
}

const Finder leak_finder = {"leak", FINDING_LEAK, SIZE_BYTES, FINDINGS_OF_A_KIND, applies, find};
