#include "tests/support/narrowed.h"

#include <inttypes.h>
#include <stdio.h>

#include "model/narrowing/narrowing.h"
#include "sql/analysis/slice_search.h"
#include "tui/cli/arguments.h"
#include "tui/cli/command.h"

static const char *const command_lines[] = {
    "slices",
    "slices --measure self",
    "slices --by name",
    "slices --nesting outermost --sort io",
    "binder",
    "binder --by call",
    "locks",
    "locks --by owner",
    "frames",
    "frames --by process",
    "startups",
    "dmabuf",
    "dmabuf --by process",
    "dmabuf --events",
    "logs",
    "logs --tag a",
    "processes",
};

// What SQL must see the same. Each has the window's ends for its two numbers.
#define TOUCHES "ts <= %2$" PRId64 " AND (dur < 0 OR ts + dur >= %1$" PRId64 ")"
#define INSIDE "ts BETWEEN %1$" PRId64 " AND %2$" PRId64
static const char *const queries[] = {
    "SELECT ts, dur, track_id, name, depth, (SELECT group_concat(display_value) FROM args a WHERE "
    "a.arg_set_id = s.arg_set_id), (SELECT ts FROM slice p WHERE p.id = s.parent_id) FROM slice s "
    "WHERE " TOUCHES,
    "SELECT ts, dur, utid, state, io_wait, blocked_function, waker_utid, ucpu FROM thread_state "
    "WHERE " TOUCHES,
    "SELECT ts, dur, utid, end_state, ucpu FROM sched WHERE " TOUCHES,
    "SELECT ts, track_id, value FROM counter WHERE " INSIDE,
    "SELECT track_id, max(id) > -1, value FROM counter WHERE ts <= %1$" PRId64
    " AND ts <= %2$" PRId64 " GROUP BY track_id",
    "SELECT * FROM trace_bounds WHERE %1$" PRId64 " <= %2$" PRId64,
};

// To free(). NULL if there is no such command, or it does not take the flags.
static char *output_of(Trace *trace, const char *words) {
  Text rest = text_of(words), word = text_cut(&rest, ' ');
  char *name = xformat("%.*s", TEXT_ARGS(word)), *text = NULL;
  const Command *command = find_command(name);
  free(name);
  if (!command) return NULL;
  OptionLists lists = {0};
  if (command->options) vec_push(&lists, command->options);
  add_common_options(&lists, command_takes(command));
  CommandLine line;
  Error error = {{0}};
  if (parse_command_line(rest.data, &lists, &line, &error)) {
    size_t size;
    FILE *out = open_memstream(&text, &size);
    Invocation invocation = {&line.request,
                             trace,
                             .scope = WHOLE_TRACE,
                             .report = report_new(out, FORMAT_CSV, -1, trace->store->start_ts),
                             .progress = &(Progress){0},
                             .status = &(int){0},
                             .text = request_text(&line.request, "f"),
                             .one_of_many = true};
    if (!request_scope(&line.request, trace->store, &invocation.scope, &error) ||
        !command->run(&invocation, &error)) {
      fputs(error.message, out);
    }
    report_free(invocation.report);
    scope_free(&invocation.scope);
    fclose(out);
  }
  command_line_free(&line);
  vec_free(&lists);
  return text;
}

static bool differs(Trace *whole, Trace *part, const char *command, const char *flags) {
  char *words = xformat("%s%s", command, flags);
  char *expected = output_of(whole, words), *actual = output_of(part, words);
  bool differ = expected && strcmp(expected, actual) != 0;
  for (Text left = text_of(expected), right = text_of(actual); differ;) {
    Text a = text_cut(&left, '\n'), b = text_cut(&right, '\n');
    if (text_equal(a, b) && (left.length || right.length)) continue;
    printf("%s\n  whole:    %.*s\n  narrowed: %.*s\n", words, TEXT_ARGS(a), TEXT_ARGS(b));
    break;
  }
  free(words);
  free(expected);
  free(actual);
  return differ;
}

static Trace *load_part(const Trace *whole, ImportOptions options, Id sweep_rows) {
  Error error;
  Store *store = import_narrowed_in_steps(whole->path, options, sweep_rows, &(Progress){0}, &error);
  require(store);
  Trace *part = NEW(Trace);
  *part = (Trace){.store = store, .path = xstrdup(whole->path)};
  return part;
}

static size_t differences_in_sql(Trace *whole, ImportOptions options, Id sweep_rows) {
  options.bare = true;
  Trace *part = load_part(whole, options, sweep_rows);
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(queries); i++) {
    char *sql = xformat(queries[i], part->store->narrowing->from, part->store->narrowing->to);
    Buffer flags = {0};
    buffer_add_string(&flags, " -f ");
    buffer_add_shell_word(&flags, sql);
    count += differs(whole, part, "query", buffer_string(&flags));
    buffer_free(&flags);
    free(sql);
  }
  trace_close(part);
  return count;
}

static size_t differences_in_summary(Trace *whole, ImportOptions options, Id sweep_rows,
                                     const char *flags) {
  options.explains = true;
  Trace *part = load_part(whole, options, sweep_rows);
  size_t count = differs(whole, part, "summary", flags);
  trace_close(part);
  return count;
}

// Half of those tried cross the window's start, if they can.
static size_t differences_in_why(Trace *whole, Trace *part, const char *flags, Random *random) {
  enum { TRIED = 8 };
  const Store *store = part->store;
  IdVec touching = {0};
  size_t crossing = 0, count = 0;
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    if (slice_ts(store, slice) > store->narrowing->to) break;
    if (end_of_slice(store, slice) < store->narrowing->from) continue;
    vec_push(&touching, slice_public_id(store, slice));
    crossing += slice_ts(store, slice) < store->narrowing->from;
  }
  for (size_t i = 0; touching.count && i < TRIED; i++) {
    size_t choices = i % 2 && crossing ? crossing : touching.count;
    char *command = xformat("why --slice %u", touching.items[random_next(random) % choices]);
    count += differs(whole, part, command, flags);
    free(command);
  }
  vec_free(&touching);
  return count;
}

// That of some slice, so that it has something to show. To free(); NULL if there is none.
static char *random_pid(const Store *store, Random *random) {
  if (!slice_rows(store)) return NULL;
  Id slice = (Id)(random_next(random) % slice_rows(store));
  Id upid = process_of_thread(store, thread_of_slice(store, slice));
  return upid == NO_ID ? NULL : xformat("%" PRId64, process_pid(store, upid));
}

size_t narrowed_differences(Trace *whole, Id sweep_rows, Random *random) {
  int64_t length = subtract_clamped(whole->store->end_ts, whole->store->start_ts);
  char *process = random_chance(random, 35) ? random_pid(whole->store, random) : NULL;
  ImportOptions options = IMPORT_ALL;
  options.process = process;
  options.slice = 0;
  Buffer flags = {0};
  add_flag(&flags, "process", process);
  if (!process || random_chance(random, 50)) {
    options.from = random_between(random, 0, length);
    options.to = add_clamped(options.from, random_between(random, 0, length / 10));
    buffer_format(&flags, " --from %" PRId64 "ns --to %" PRId64 "ns", options.from, options.to);
  }
  Trace *part = load_part(whole, options, sweep_rows);
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(command_lines); i++) {
    count += differs(whole, part, command_lines[i], buffer_string(&flags));
  }
  if (!process) count += differences_in_why(whole, part, buffer_string(&flags), random);
  trace_close(part);
  if (!process) count += differences_in_summary(whole, options, sweep_rows, buffer_string(&flags));
  if (!process) count += differences_in_sql(whole, options, sweep_rows);
  buffer_free(&flags);
  free(process);
  return count;
}
