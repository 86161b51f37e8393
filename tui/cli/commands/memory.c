#include "model/memory/ownership.h"
#include "sql/base/units.h"
#include "tui/cli/command.h"
#include "tui/cli/memory_flags.h"
#include "tui/widgets/bars.h"

enum { TREND_WIDTH = 12 };

typedef struct {
  const MemoryTree *tree;
  Report *report;
  bool for_people;
  size_t depth;   // The deepest level to give.
  IdVec entries;  // The keys of the columns that follow the fixed ones.
  // A row is built by one function, which also declares the fields when there are none yet.
  VEC(Field) fields;
  VEC(Value) values;
  Arena names, scratch;
  Buffer text;
} Printer;

static void put(Printer *printer, const char *name, Unit unit, unsigned flags, Value value) {
  if (printer->values.count == printer->fields.count) {
    vec_push(&printer->fields, (Field){name, unit, flags});
  }
  vec_push(&printer->values, value);
}

// The text built so far, or NULL if there is none.
static Value take_text(Printer *printer) {
  Text text = buffer_text(&printer->text);
  if (!text.length) return value_null();
  text.data = arena_copy(&printer->scratch, text);
  buffer_truncate(&printer->text, 0);
  return value_text(text);
}

static unsigned sign_flag(const Printer *printer) {
  return memory_tree_is_difference(printer->tree) ? FIELD_SIGNED : 0;
}

static Value size_of(const Printer *printer, const MemoryLine *line, MemoryMeasure measure) {
  return line ? value_int(memory_line_size(printer->tree, line, measure)) : value_null();
}

static Value size_before(const Printer *printer, const MemoryLine *line, MemoryMeasure measure) {
  return line ? value_int(memory_line_side_size(printer->tree, line, BEFORE, measure))
              : value_null();
}

static Value trend_of(Printer *printer, const MemoryLine *line) {
  int64_t sizes[TREND_WIDTH];
  size_t count = line ? memory_trend(printer->tree, line->item, sizes, TREND_WIDTH) : 0;
  for (size_t i = 0; i < count; i++) sizes[i] = MAX(sizes[i], 0);
  if (count) append_sparkline(&printer->text, (int)count, sizes, count);
  return take_text(printer);
}

static Value indented_name(Printer *printer, const MemoryLine *line) {
  const MemoryTree *tree = printer->tree;
  if (line && line->parent == NO_ID) {
    buffer_add_string(&printer->text, memory_process_label(tree->atlas, line->item).text);
  } else if (line) {
    buffer_format(&printer->text, "%*s", 2 * (int)memory_line_depth(tree, line), "");
    buffer_add(&printer->text, memory_item_name(tree->atlas, line->item));
  }
  return take_text(printer);
}

static void put_for_people(Printer *printer, const MemoryLine *line) {
  const MemoryTree *tree = printer->tree;
  put(printer, "effective", UNIT_BYTES, sign_flag(printer),
      size_of(printer, line, MEMORY_EFFECTIVE));
  put(printer, "size", UNIT_BYTES, sign_flag(printer), size_of(printer, line, MEMORY_SIZE));
  if (memory_tree_is_difference(tree)) {
    put(printer, "before", UNIT_BYTES, 0, size_before(printer, line, tree->query.measure));
  } else if (tree->dumps.count > 1) {
    put(printer, "trend", UNIT_NONE, 0, trend_of(printer, line));
  }
  put(printer, "node", UNIT_NONE, FIELD_ELASTIC, indented_name(printer, line));
}

static void put_ownership(Printer *printer, const MemoryLine *line) {
  const MemoryTree *tree = printer->tree;
  size_t links = line ? memory_link_count(tree, line) : 0, owned = 0;
  while (owned < links && !memory_link(tree, line, owned).is_owner) owned++;
  if (owned) memory_item_add_key(tree->atlas, memory_link(tree, line, 0).item, &printer->text);
  put(printer, "owns", UNIT_NONE, 0, take_text(printer));
  put(printer, "owners", UNIT_NONE, 0, value_int((int64_t)(links - owned)));
  if (line) memory_add_explanation(tree, line, &printer->text);
  put(printer, "explanation", UNIT_NONE, 0, take_text(printer));
}

static void put_data(Printer *printer, const MemoryLine *line) {
  const MemoryTree *tree = printer->tree;
  const MemoryAtlas *atlas = tree->atlas;
  put(printer, "pid", UNIT_NONE, 0, value_int(line ? memory_item_pid(atlas, line->item) : 0));
  put(printer, "path", UNIT_NONE, 0,
      value_text(memory_path(atlas, line ? atlas->items.items[line->item].path : NO_STRING)));
  put(printer, "size", UNIT_NONE, 0, size_of(printer, line, MEMORY_SIZE));
  put(printer, "effective_size", UNIT_NONE, 0, size_of(printer, line, MEMORY_EFFECTIVE));
  if (memory_tree_is_difference(tree)) {
    put(printer, "base_size", UNIT_NONE, 0, size_before(printer, line, MEMORY_SIZE));
    put(printer, "base_effective_size", UNIT_NONE, 0, size_before(printer, line, MEMORY_EFFECTIVE));
  }
  put(printer, "process", UNIT_NONE, 0,
      value_string(line ? memory_process_name(atlas, line->item) : NULL));
  put(printer, "depth", UNIT_NONE, 0,
      value_int(line ? (int64_t)memory_line_depth(tree, line) - 1 : 0));
  put_ownership(printer, line);
}

static Value entry_for_people(Printer *printer, LineEntry entry) {
  if (entry.value.type != VALUE_INT || !entry.is_bytes) return entry.value;
  Label size = format_size(entry.value.integer);
  if (sign_flag(printer)) size = with_sign(size, entry.value.integer);
  buffer_format(&printer->text, "%9s", size.text);
  return take_text(printer);
}

// With no line, it only declares the fields.
static void put_row(Printer *printer, const MemoryLine *line) {
  printer->values.count = 0;
  arena_reset(&printer->scratch);
  (printer->for_people ? put_for_people : put_data)(printer, line);
  VEC_EACH (key, &printer->entries) {
    const Store *store = printer->tree->atlas->trace.store;
    LineEntry entry = line ? memory_line_entry(printer->tree, line, *key) : (LineEntry){0};
    put(printer, line ? NULL : arena_copy(&printer->names, memory_entry_name(store, *key)),
        UNIT_COUNT, sign_flag(printer),
        printer->for_people ? entry_for_people(printer, entry) : entry.value);
  }
}

// Only the table form has a row for each process.
static bool is_listed(const Printer *printer, const MemoryLine *line) {
  const MemoryTree *tree = printer->tree;
  if (memory_line_depth(tree, line) > printer->depth) return false;
  return printer->for_people || line->parent != NO_ID;
}

static void print_rows(Printer *printer) {
  put_row(printer, NULL);
  report_begin(printer->report, printer->fields.items, printer->fields.count);
  int64_t total = 0;
  bool has_room = true;
  VEC_EACH (line, &printer->tree->lines) {
    if (!is_listed(printer, line)) continue;
    total++;
    if (!has_room) continue;
    put_row(printer, line);
    has_room = report_row(printer->report, printer->values.items);
  }
  report_end(printer->report, total);
}

// Every entry of the tree's allocators that is not a column yet.
static void add_all_entries(Printer *printer) {
  const MemoryTree *tree = printer->tree;
  Map seen = {0};
  VEC_EACH (key, &printer->entries) map_put(&seen, *key, true);
  VEC_EACH (line, &tree->lines) {
    if (memory_line_depth(tree, line) != 1) continue;
    NodeEntries entries = memory_node_entries(&tree->sides[NOW], line->places[NOW]);
    for (size_t i = 0; i < entries.count; i++) {
      StringId key = entries.items[i].key;
      if (!(*map_slot(&seen, key, 0))++) vec_push(&printer->entries, key);
    }
  }
  map_free(&seen);
}

static bool choose_entries(Printer *printer, const Request *request, Error *error) {
  Store *store = printer->tree->atlas->trace.store;
  const char *name;
  for (size_t i = 0; (name = request_text_at(request, "entry", i)); i++) {
    StringId key;
    if (!find_memory_entry(store, name, &key, error)) return false;
    vec_push(&printer->entries, key);
  }
  if (request_has(request, "entries")) add_all_entries(printer);
  return true;
}

// The table form starts with the allocators, and goes deeper as the question narrows.
static size_t deepest_level(const Printer *printer, const Request *request) {
  const MemoryQuery *query = &printer->tree->query;
  int64_t usual = !printer->for_people || query->filter ? 0 : query->scope.processes ? 2 : 1;
  int64_t depth = request_number(request, "depth", usual);
  return depth ? (size_t)depth : SIZE_MAX;
}

static void print_heading(Printer *printer, const Invocation *invocation) {
  const MemoryTree *tree = printer->tree;
  if (!tree->sides[NOW].trace) {
    warn_user(memory_snapshot_rows(invocation->trace->store)
                  ? "no memory snapshot has these processes at this time"
                  : "this trace has no memory snapshots; Chrome records them for the category "
                    "disabled-by-default-memory-infra");
    return;
  }
  Label total = format_size(tree->total);
  memory_tree_add_heading(tree, invocation->base ? path_basename(invocation->base->path) : NULL,
                          &printer->text);
  if (printer->depth != SIZE_MAX)
    buffer_add_string(&printer->text, " · --depth 0 shows all levels");
  report_heading(printer->report, "%s %s · %s",
                 (sign_flag(printer) ? with_sign(total, tree->total) : total).text,
                 tree->query.measure == MEMORY_SIZE ? "size" : "effective",
                 buffer_string(&printer->text));
  buffer_truncate(&printer->text, 0);
}

static bool print_tree(const MemoryTree *tree, const Invocation *invocation, Error *error) {
  Printer printer = {.tree = tree,
                     .report = invocation->report,
                     .for_people = report_format(invocation->report) == FORMAT_TABLE};
  printer.depth = deepest_level(&printer, invocation->request);
  bool chosen = choose_entries(&printer, invocation->request, error);
  if (chosen) {
    print_heading(&printer, invocation);
    print_rows(&printer);
  }
  vec_free(&printer.entries);
  vec_free(&printer.fields);
  vec_free(&printer.values);
  arena_free(&printer.names);
  arena_free(&printer.scratch);
  buffer_free(&printer.text);
  return chosen;
}

static bool run(const Invocation *invocation, Error *error) {
  Store *store = invocation->trace->store;
  MemoryQuery query;
  bool done = memory_query_of_flags(invocation->request, store, &invocation->scope, &query, error);
  if (done) {
    MemoryAtlas *atlas = memory_atlas_new(store, invocation->base ? invocation->base->store : NULL);
    MemoryTree *tree = memory_tree_new(atlas, &query, invocation->progress, error);
    done = tree && print_tree(tree, invocation, error);
    memory_tree_free(tree);
    memory_atlas_free(atlas);
  }
  memory_query_free(&query);
  return done;
}

const Command memory_command = {
    .name = "memory",
    .operands = "TRACE",
    .summary = "Chrome's memory graph: processes, allocators and who owns what",
    .options = memory_options,
    .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
    .check = check_memory_flags,
    .run = run};
