// The function with most CPU samples of its own: the first row of `cpu --bottom-up`.
#include "model/summary/stacks.h"

// Fewer samples than this say nothing.
enum { LEAST_SAMPLES = 10, NAMED = 3 };

// An idle CPU is at no one's service. Samples that a tracepoint triggered all end in the tracer,
// and count events rather than time.
static bool is_work(const StackFrame *frame) {
  static const char *const prefixes[] = {
      "(idle)",        "(program)",        "(root)",          "cpuidle_",     "default_idle",
      "arch_cpu_idle", "cpu_do_idle",      "intel_idle",      "acpi_idle",    "mwait_idle",
      "poll_idle",     "native_safe_halt", "pv_native_safe_", "do_idle",      "__traceiter_",
      "perf_trace_",   "trace_event_raw_", "bpf_trace_run",   "perf_tp_event"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    if (text_starts_with(text_of(frame->name), text_of(prefixes[i]))) return false;
  }
  return true;
}

// The process with most samples in the heaviest stack that ends in the function.
static Id process_of(const Inquiry *inquiry, const StackTree *tree, Id node) {
  const Store *store = inquiry->store;
  Id callsite = path_origin(&tree->paths, stack_spot(tree, node).stack).callsite, most = NO_ID;
  Map counts = {0};
  for (size_t i = 0; i < cpu_sample_count(store); i++) {
    CpuSample sample = cpu_sample_at(store, i);
    Id upid = sample.callsite == callsite ? process_of_thread(store, sample.utid) : NO_ID;
    if (upid == NO_ID || !scope_has_process(inquiry->scope, upid)) continue;
    if (++*map_slot(&counts, upid, 0) > map_get(&counts, most, 0)) most = upid;
  }
  map_free(&counts);
  return most;
}

static void describe(Inquiry *inquiry, Candidate *candidate, void *context) {
  StackTree *tree = context;
  Finding *finding = &candidate->finding;
  Id node = candidate->worst.row, upid = process_of(inquiry, tree, node);
  const StackFrame *frame = stack_node_frame(tree, node);
  int64_t all = stack_node(tree, TREE_ROOT)->cumulative;
  if (upid != NO_ID) finding->pid = process_pid(inquiry->store, upid);
  finding->title = say(
      inquiry, "%s is the hottest function, with %s of %s", brief(text_of(finding->subject)).text,
      format_percent(candidate->worst.size, all).text, counted(all, "CPU sample").text);
  add_detail(inquiry, finding, "In %s%s%s", process_label(inquiry->store, upid).text,
             *frame->mapping ? ", " : "", path_basename(frame->mapping));
  add_callers_detail(inquiry, finding, tree, node);
  Buffer next = {0};
  for (size_t i = 1; i < MIN(inquiry->candidates.count, NAMED + 1); i++) {
    const Finding *other = &inquiry->candidates.items[i].finding;
    buffer_format(&next, "%s%s %s", i > 1 ? ", " : "", brief(text_of(other->subject)).text,
                  format_percent(other->size, all).text);
  }
  if (next.length) add_detail(inquiry, finding, "Next: %s", next.data);
  buffer_free(&next);
  set_link(inquiry, finding, "cpu", "--bottom-up");
  add_link_flag(inquiry, finding, "select", frame->name);
}

static void note_rows(Inquiry *inquiry, StackTree *tree) {
  Children rows = stack_children(tree, TREE_ROOT);
  double all = (double)stack_node(tree, TREE_ROOT)->cumulative;
  for (Id node = rows.first; node < rows.end; node++) {
    const StackFrame *frame = stack_node_frame(tree, node);
    int64_t samples = stack_node(tree, node)->cumulative;
    if (!is_work(frame)) {
      if (node == rows.first)
        inquiry->remark =
            say(inquiry,
                "Most CPU samples end in %s, which is idling or tracing, so no function is hot",
                brief(text_of(frame->short_name)).text);
      continue;
    }
    // Half of all samples have an impact of 1.
    Sighting sighting = {frame->short_name,        node, NO_ID, NO_INT, samples,
                         2 * (double)samples / all};
    bool is_first = !inquiry->candidates.count;
    inquiry_note(inquiry, sighting)->is_notable |= is_first && samples >= LEAST_SAMPLES;
  }
}

static void find(Inquiry *inquiry) {
  inquire_of_stacks(inquiry, PROFILE_CPU, SHAPE_BOTTOM_UP, note_rows, describe);
}

static bool applies(Store *store) { return cpu_sample_count(store); }

const Finder hot_function_finder = {"hottest", FINDING_CPU, SIZE_COUNT, 1, applies, find};
