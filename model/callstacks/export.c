#include "model/callstacks/export.h"

#include "importers/pprof/pprof.h"

// The format has no escapes: ';' would split a frame and a line end would split a stack.
static void add_folded_text(Buffer *line, const char *text) {
  size_t start = line->length;
  buffer_add_string(line, text);
  for (char *byte = line->data + start; *byte; byte++) {
    if (*byte == ';') *byte = ':';
    if ((unsigned char)*byte < ' ' || *byte == 0x7f) *byte = '?';
  }
}

static void add_folded_frame(Buffer *line, const StackFrame *frame) {
  add_folded_text(line, frame->name);
  if (!frame->file) return;
  buffer_add_byte(line, ' ');
  add_folded_text(line, path_basename(frame->file));
  if (frame->line) buffer_format(line, ":%u", frame->line);
}

typedef struct {
  Id end;
  size_t length;  // Of the line before this path's frame.
} Prefix;

void stacks_write_folded(const StackTree *tree, FILE *out) {
  const Paths *paths = &tree->paths;
  Buffer line = {0};
  VEC(Prefix) prefixes = {0};
  for (Id path = 1; path < paths->count && !ferror(out); path++) {
    while (prefixes.count && vec_last(&prefixes).end <= path) {
      buffer_truncate(&line, vec_pop(&prefixes).length);
    }
    vec_push(&prefixes, (Prefix){paths->all[path].end, line.length});
    if (prefixes.count > 1) buffer_add_byte(&line, ';');
    add_folded_frame(&line, stack_frame(tree->source, path_key(paths, path)));
    long long value = path_own(paths, path, TALLY_VALUE), base = path_own(paths, path, TALLY_BASE);
    if (!value && !base) continue;
    fwrite(buffer_string(&line), 1, line.length, out);
    if (tree->source->side_count > 1) fprintf(out, " %lld", base);
    fprintf(out, " %lld\n", (long long)add_clamped(value, base));
  }
  buffer_free(&line);
  vec_free(&prefixes);
}

// Declares the measures, and gives how many there are and the figure that holds each.
static size_t declare_measures(const StackTree *tree, Pprof *pprof, size_t *figures) {
  static const char *const types[] = {"inuse_space", "alloc_space", "inuse_objects",
                                      "alloc_objects"};
  if (tree->source->kind == PROFILE_CPU) {
    pprof_add_measure(pprof, "samples", "count");
    figures[0] = TALLY_VALUE;
    return 1;
  }
  for (size_t i = 0; i < MEASURE_COUNT; i++) {
    Measure measure = (Measure)((tree->query.measure + 1 + i) % MEASURE_COUNT);
    pprof_add_measure(pprof, types[measure], measure_is_count(measure) ? "count" : "bytes");
    figures[i] = TALLY_MEASURES + (size_t)measure;
  }
  return MEASURE_COUNT;
}

static Id pprof_location(Pprof *pprof, const StackFrame *frame, Id *known) {
  if (!*known) {
    *known =
        1 + pprof_add_location(pprof, (PprofLocation){text_of(frame->name), text_of(frame->mapping),
                                                      text_of(frame->file), frame->line});
  }
  return *known - 1;
}

void stacks_add_pprof(const StackTree *tree, Buffer *out) {
  const Paths *paths = &tree->paths;
  Pprof *pprof = pprof_new();
  size_t figures[MEASURE_COUNT], count = declare_measures(tree, pprof, figures);
  Id *locations = NEW_ARRAY(Id, tree->source->frames.all.count);
  IdVec stack = {0};
  for (Id path = 1; path < paths->count; path++) {
    int64_t values[MEASURE_COUNT], any = 0;
    for (size_t i = 0; i < count; i++) any |= values[i] = path_own(paths, path, figures[i]);
    if (!any) continue;
    path_ancestry(paths, path, &stack);
    VEC_EACH (entry, &stack) {
      Id key = path_key(paths, *entry);
      *entry = pprof_location(pprof, stack_frame(tree->source, key), &locations[key]);
    }
    pprof_add_sample(pprof, stack.items, stack.count, values);
  }
  vec_free(&stack);
  free(locations);
  pprof_finish(pprof, out);
}

static void add_backtrace_line(Buffer *out, size_t number, const StackFrame *frame) {
  buffer_format(out, "#%-3zu %s%s", number, frame->name, frame->inlined ? " (inlined)" : "");
  if (frame->file) buffer_format(out, " at %s", frame->file);
  if (frame->file && frame->line) buffer_format(out, ":%u", frame->line);
  if (*frame->mapping) buffer_format(out, " in %s", frame->mapping);
  buffer_add_byte(out, '\n');
}

void stacks_add_backtrace(const StackTree *tree, Id node, Buffer *out) {
  StackOrigin origin = path_origin(&tree->paths, stack_spot(tree, node).stack);
  const StackSide *side = &tree->source->sides[origin.side];
  size_t number = 0;
  for (Id at = origin.callsite; at != NO_ID; at = side->callsites[at].parent) {
    CallsiteLines lines = callsite_lines(side, at);
    for (Id i = 0; i < lines.count; i++) {
      const StackFrame *frame = stack_frame(tree->source, lines.lines[i]);
      if (!stack_query_hides(&tree->query, tree->source, frame))
        add_backtrace_line(out, number++, frame);
    }
  }
}
