#include "tui/cli/stack_report.h"

#include <errno.h>
#include <unistd.h>

#include "model/callstacks/choices.h"
#include "model/callstacks/export.h"
#include "model/callstacks/notes.h"
#include "sql/base/units.h"
#include "tui/cli/stack_flags.h"
#include "tui/widgets/bars.h"

enum {
  DEEPEST_INDENT = 24,
  TREND_WIDTH = 16,
  COUNTED_ROWS = 100000,  // Past this many, the table form stops counting what it left out.
};

typedef struct {
  const Invocation *invocation;
  VEC(Field) fields;
  VEC(Value) values;
  bool declaring;    // Whether columns are being declared, not filled.
  int64_t smallest;  // Rows below the outermost are left out under this magnitude.
  int64_t rows;
  bool full;
  Buffer label, trend;  // These and `share` hold the row's text.
  Label share;
} Printer;

static void column(Printer *printer, const char *name, Unit unit, unsigned flags, Value value) {
  if (printer->declaring) vec_push(&printer->fields, (Field){name, unit, flags});
  vec_push(&printer->values, value);
}

static Value indented_name(Printer *printer, const StackTree *tree, Id id) {
  const StackNode *node = stack_node(tree, id);
  const StackFrame *frame = stack_node_frame(tree, id);
  Buffer *label = &printer->label;
  buffer_truncate(label, 0);
  buffer_format(label, "%*s", (int)MIN(node->depth, DEEPEST_INDENT), "");
  if (node->depth > DEEPEST_INDENT) buffer_format(label, "[%u] ", node->depth);
  if (node->skipped) buffer_format(label, "(%u more) ", node->skipped);
  if (tree->query.shape == SHAPE_NEIGHBOURS && !node->depth) {
    buffer_add_string(label, node->upward ? "callers of " : "callees of ");
  }
  buffer_format(label, "%s%s", frame->short_name, frame->inlined ? " (inlined)" : "");
  bool by_line = tree->query.grouping == GROUP_LINE;
  bool leaks = tree->query.shape == SHAPE_LEAKS && tree->query.grouping != GROUP_LIBRARY;
  if ((by_line || leaks) && stack_node_line(tree, id)->file) {
    buffer_add_byte(label, ' ');
    stack_frame_add_position(label, stack_node_line(tree, id));
  }
  return value_text(buffer_text(label));
}

static void add_growth_columns(Printer *printer, const StackTree *tree, const Tally *tally,
                               Unit unit) {
  Growth growth = tally->growth;
  buffer_truncate(&printer->trend, 0);
  append_sparkline(&printer->trend, TREND_WIDTH, tally->trend, tree->paths.coverage.point_count);
  column(printer, "growth", unit, FIELD_DATA_ONLY, value_int(growth.change));
  column(printer, "per_dump", unit, FIELD_SIGNED, value_int(growth.per_dump));
  column(printer, "trend", UNIT_NONE, FIELD_TABLE_ONLY, value_text(buffer_text(&printer->trend)));
  column(printer, "verdict", UNIT_NONE, 0, value_string(growth_name(growth.kind)));
}

static void add_columns(Printer *printer, const StackTree *tree, Id id) {
  const StackNode *node = stack_node(tree, id);
  const StackFrame *frame = stack_node_frame(tree, id), *line = stack_node_line(tree, id);
  if (tree->query.grouping == GROUP_LIBRARY) line = frame;
  Unit unit = stack_tree_counts_bytes(tree) ? UNIT_BYTES : UNIT_COUNT;
  unsigned sign = stack_tree_is_signed(tree) ? FIELD_SIGNED : 0;
  bool table = report_format(printer->invocation->report) == FORMAT_TABLE;
  bool leaks = tree->query.shape == SHAPE_LEAKS, diff = tree->source->side_count > 1;
  Tally tally = leaks || diff ? stack_node_sum(tree, node) : (Tally){0};
  printer->values.count = 0;
  column(printer, "depth", UNIT_NONE, FIELD_DATA_ONLY, value_int(node->depth));
  column(printer, "name", UNIT_NONE, FIELD_DATA_ONLY, value_string(frame->name));
  column(printer, "mapping", UNIT_NONE, FIELD_DATA_ONLY,
         value_string(*frame->mapping ? frame->mapping : NULL));
  column(printer, "self", unit, sign | (leaks ? FIELD_DATA_ONLY : 0), value_int(node->self));
  column(printer, "cumulative", unit, sign, value_int(node->cumulative));
  if (diff) column(printer, "base", unit, 0, value_int(tally.figures[TALLY_BASE]));
  if (leaks) add_growth_columns(printer, tree, &tally, unit);
  free(tally.trend);
  column(printer, "file", UNIT_NONE, FIELD_DATA_ONLY, value_string(line->file));
  column(printer, "line", UNIT_NONE, FIELD_DATA_ONLY,
         line->line ? value_int(line->line) : value_null());
  column(printer, "inlined", UNIT_NONE, FIELD_DATA_ONLY, value_int(frame->inlined));
  if (tree->query.fold_chains)
    column(printer, "skipped", UNIT_NONE, FIELD_DATA_ONLY, value_int(node->skipped));
  if (tree->query.shape == SHAPE_NEIGHBOURS) {
    column(printer, "direction", UNIT_NONE, FIELD_DATA_ONLY,
           value_string(node->upward ? "callers" : "callees"));
  }
  if (!table) return;
  printer->share =
      format_percent(magnitude_of(node->cumulative), stack_node(tree, TREE_ROOT)->magnitude);
  if (!leaks) column(printer, "share", UNIT_COUNT, 0, value_string(printer->share.text));
  column(printer, "function", UNIT_NONE, FIELD_ELASTIC, indented_name(printer, tree, id));
  column(printer, "library", UNIT_NONE, FIELD_ELASTIC, value_string(path_basename(frame->mapping)));
}

static bool print_row(void *context, StackTree *tree, Id id) {
  Printer *printer = context;
  Report *report = printer->invocation->report;
  const StackNode *node = stack_node(tree, id);
  printer->rows++;
  if (!printer->full && (!node->depth || node->magnitude >= printer->smallest)) {
    add_columns(printer, tree, id);
    printer->full = !report_row(report, printer->values.items);
  }
  if (progress_cancelled(printer->invocation->progress)) return false;
  return !printer->full || (report_format(report) == FORMAT_TABLE && printer->rows < COUNTED_ROWS);
}

static void print_heading(const Invocation *invocation, const StackTree *tree) {
  Phrases parts = stack_heading(tree);
  Buffer heading = {0};
  VEC_EACH (part, &parts.all) buffer_format(&heading, "%s, ", *part);
  if (invocation->base)
    buffer_format(&heading, "minus %s, ", path_basename(invocation->base->path));
  Label label = stack_amount(tree, stack_node(tree, TREE_ROOT)->cumulative);
  report_heading(invocation->report, "%s%s in all", buffer_string(&heading), label.text);
  buffer_free(&heading);
  phrases_free(&parts);
}

static void print_tree(const Invocation *invocation, StackTree *tree) {
  const Request *request = invocation->request;
  Report *report = invocation->report;
  bool list = tree->query.shape == SHAPE_FLAT || tree->query.shape == SHAPE_LEAKS;
  int64_t levels = request_number(request, "depth", list);
  Printer printer = {.invocation = invocation, .declaring = true};
  // Depth first, the small rows under the first branch would fill the table's default length.
  if (report_format(report) == FORMAT_TABLE && !request_has(request, "limit") &&
      tree->paths.count > report_limit(report)) {
    printer.smallest = stack_node(tree, TREE_ROOT)->magnitude / 100;
  }
  if (!profile_is_absent(tree->source->kind, invocation->trace->store))
    print_heading(invocation, tree);
  add_columns(&printer, tree, TREE_ROOT);
  printer.declaring = false;
  report_begin(report, printer.fields.items, printer.fields.count);
  bool counted = stack_tree_drain(tree, levels ? (uint32_t)MIN(levels, UINT32_MAX) : UINT32_MAX,
                                  print_row, &printer);
  report_end(report, counted ? printer.rows : -1);
  vec_free(&printer.fields);
  vec_free(&printer.values);
  buffer_free(&printer.label);
  buffer_free(&printer.trend);
}

static void print_missing_symbols(Report *report, const StackSide *side) {
  static const Field fields[] = {
      {"build_id", UNIT_NONE, 0}, {"frames", UNIT_COUNT, 0}, {"mapping", UNIT_NONE, 0}};
  report_begin(report, fields, COUNT_OF(fields));
  VEC_EACH (missing, &side->symbols->missing) {
    Text build_id = store_text(side->store, missing->build_id);
    Value values[] = {build_id.length ? value_text(build_id) : value_null(),
                      value_int((int64_t)missing->frames),
                      value_text(store_text(side->store, missing->mapping))};
    if (!report_row(report, values)) break;
  }
  report_end(report, (int64_t)side->symbols->missing.count);
}

static bool write_pprof(const StackTree *tree, const char *path, Error *error) {
  bool piped = strcmp(path, "-") == 0;
  if (piped && isatty(STDOUT_FILENO))
    return FAIL(error, "a pprof file is binary; redirect it or name a file");
  FILE *out = piped ? stdout : fopen(path, "wb");
  if (!out) return FAIL(error, "cannot write %s: %s", path, strerror(errno));
  Buffer bytes = {0};
  stacks_add_pprof(tree, &bytes);
  bool written = fwrite(bytes.data, 1, bytes.length, out) == bytes.length;
  written &= piped || fclose(out) == 0;
  buffer_free(&bytes);
  return written || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static void warn_of_missing_symbols(const StackSource *source) {
  enum { NAMED = 3 };
  Phrases missing = stack_missing_symbols(source);
  Buffer list = {0};
  for (size_t i = 0; i < MIN(missing.all.count, NAMED); i++) {
    buffer_format(&list, "%s%s", i ? ", " : "", missing.all.items[i]);
  }
  if (missing.all.count > NAMED)
    buffer_format(&list, " and %zu more (--missing-symbols)", missing.all.count - NAMED);
  if (list.length) warn_user("No symbols for %s; --symbols DIR finds them.", list.data);
  buffer_free(&list);
  phrases_free(&missing);
}

static bool print_query(const Invocation *invocation, const StackSource *source,
                        const StackQuery *query, Error *error) {
  const Request *request = invocation->request;
  StackTree *tree = stack_tree_new(source, query, invocation->progress, error);
  if (!tree) return false;
  stack_children(tree, TREE_ROOT);
  Phrases notes = stack_notes(tree);
  VEC_EACH (note, &notes.all) warn_user("%s", *note);
  phrases_free(&notes);
  if (tree->paths.stacks.count) warn_of_missing_symbols(source);
  bool printed = true;
  if (request_has(request, "pprof")) {
    printed = write_pprof(tree, request_text(request, "pprof"), error);
  } else if (request_has(request, "folded")) {
    stacks_write_folded(tree, stdout);
  } else {
    print_tree(invocation, tree);
  }
  stack_tree_free(tree);
  return printed;
}

bool report_stacks(ProfileKind kind, const Invocation *invocation, Error *error) {
  const Request *request = invocation->request;
  Store *store = invocation->trace->store;
  StackSource *source =
      stack_source_open(kind, store, invocation->base ? invocation->base->store : NULL,
                        request_text(request, "symbols"), invocation->progress, error);
  if (!source) return false;
  StackQuery query = stack_query_of_flags(request, store, &invocation->scope);
  if (request_has(request, "pprof") && !request_has(request, "by")) query.grouping = GROUP_LINE;
  bool done = true;
  if (request_has(request, "missing-symbols")) {
    print_missing_symbols(invocation->report, &source->sides[SIDE_TRACE]);
  } else {
    done =
        stack_query_check(&query, source, error) && print_query(invocation, source, &query, error);
  }
  stack_query_free(&query);
  stack_source_close(source);
  return done;
}
