#include "tui/cli/batch.h"

#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sql/base/arena.h"
#include "sql/base/memory_limit.h"
#include "tui/cli/tape.h"

// A child that came to its own end exits with this plus its status. Any other has died.
enum { FINISHED = 64, RUNNING = -1 };

typedef struct {
  pid_t pid;
  int tape, messages;  // Files in memory.
  int outcome;         // RUNNING, or what waitpid gave.
  size_t share;        // It may use this fraction of the memory.
} Child;

typedef struct {
  const char *const *paths;
  uint64_t memory;
  BatchWork *work;
  void *context;
  Child *children;
  size_t started, running;

  Report *report;
  VEC(Field) fields;
  Arena names;
  int64_t total;  // Negative if unknown.

} Batch;

static void start_child(Batch *batch, size_t index, size_t share) {
  Child *child = &batch->children[index];
  *child = (Child){0, memfd_create("rows", 0), memfd_create("messages", 0), RUNNING, share};
  fflush(stdout);
  if (child->tape < 0 || child->messages < 0 || (child->pid = fork()) < 0)
    die("cannot start a process");
  batch->running++;
  if (child->pid) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(child->messages, STDERR_FILENO);
  memory_limit_set(batch->memory / share);
  FILE *tape = fdopen(child->tape, "w");
  _exit(tape ? FINISHED + batch->work(batch->context, batch->paths[index], tape) : EXIT_FAILURE);
}

static void await_child(Batch *batch) {
  int outcome;
  pid_t pid = wait(&outcome);
  for (Child *child = batch->children; child < batch->children + batch->started; child++) {
    if (child->pid != pid || child->outcome != RUNNING) continue;
    child->outcome = outcome;
    batch->running--;
  }
}

static bool has_died(const Child *child) {
  return !WIFEXITED(child->outcome) || WEXITSTATUS(child->outcome) < FINISHED;
}

static void close_child(const Child *child) {
  close(child->tape);
  close(child->messages);
}

// A child may have died only because the others had their share of the memory.
static void retry_alone(Batch *batch, size_t index) {
  while (batch->running) await_child(batch);
  close_child(&batch->children[index]);
  start_child(batch, index, 1);
  while (batch->running) await_child(batch);
}

static Text map_file(int descriptor) {
  size_t length = (size_t)MAX(lseek(descriptor, 0, SEEK_END), 0);
  void *bytes = length ? mmap(NULL, length, PROT_READ, MAP_SHARED, descriptor, 0) : NULL;
  if (bytes == MAP_FAILED) die("cannot map a trace's rows");
  return (Text){bytes, length};
}

static void unmap_file(Text bytes) {
  if (bytes.length) munmap((void *)bytes.data, bytes.length);
}

// False if these are not the columns of the traces before.
static bool begin_rows(Batch *batch, const TapeValues *values) {
  enum { NAME, UNIT, FLAGS, PARTS };
  bool first = !batch->fields.count,
       same = first || batch->fields.count == 1 + values->count / PARTS;
  if (first) vec_push(&batch->fields, (Field){"trace", UNIT_NONE, FIELD_ELASTIC});
  for (size_t i = 0; i < values->count / PARTS && same; i++) {
    const Value *parts = &values->items[i * PARTS];
    if (first)
      vec_push(&batch->fields, (Field){arena_copy(&batch->names, parts[NAME].text),
                                       (Unit)parts[UNIT].integer, (unsigned)parts[FLAGS].integer});
    same = text_equal(text_of(batch->fields.items[1 + i].name), parts[NAME].text);
  }
  if (first) report_begin(batch->report, batch->fields.items, batch->fields.count);
  return same;
}

static void add_row(Batch *batch, const char *path, TapeValues *values) {
  vec_push(values, value_null());
  memmove(values->items + 1, values->items, (values->count - 1) * sizeof(Value));
  values->items[0] = value_string(path);
  report_row(batch->report, values->items);
}

static bool replay(Batch *batch, const char *path, Text tape) {
  TapeValues values = {0};
  bool fits = true;
  while (tape.length && fits) {
    switch (tape_read(&tape, &values)) {
      case TAPE_HEADING:
        report_heading(batch->report, "%.*s", TEXT_ARGS(values.items[0].text));
        break;
      case TAPE_BEGIN: fits = begin_rows(batch, &values); break;
      case TAPE_ROW: add_row(batch, path, &values); break;
      case TAPE_END:
        batch->total = batch->total < 0 || values.items[0].integer < 0
                           ? -1
                           : batch->total + values.items[0].integer;
        break;
    }
  }
  vec_free(&values);
  if (!fits) warn_user("%s: its columns are not those of the traces before it", path);
  return fits;
}

// Each line names the trace, whether or not the child's did.
static void pass_on_messages(const char *path, Text messages) {
  static const Text program = TEXT("tracedig: ");
  while (messages.length) {
    Text line = text_cut(&messages, '\n');
    if (!text_starts_with(line, program)) {
      fprintf(stderr, "%.*s\n", TEXT_ARGS(line));
    } else if (text_contains(line, text_of(path))) {
      warn_user("%.*s", TEXT_ARGS(text_skip(line, program.length)));
    } else {
      warn_user("%s: %.*s", path, TEXT_ARGS(text_skip(line, program.length)));
    }
  }
}

static int print_child(Batch *batch, size_t index) {
  const Child *child = &batch->children[index];
  const char *path = batch->paths[index];
  Text messages = map_file(child->messages), tape = map_file(child->tape);
  pass_on_messages(path, messages);
  if (WIFSIGNALED(child->outcome)) warn_user("%s: %s", path, strsignal(WTERMSIG(child->outcome)));
  int status = has_died(child) ? EXIT_FAILURE : WEXITSTATUS(child->outcome) - FINISHED;
  if (status != EXIT_FAILURE && !replay(batch, path, tape)) status = EXIT_FAILURE;
  unmap_file(messages);
  unmap_file(tape);
  close_child(child);
  return status;
}

static size_t usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

int run_batch(const char *const *paths, size_t count, uint64_t memory, BatchWork *work,
              void *context, Report *report) {
  Batch batch = {paths, memory, work, context, NEW_ARRAY(Child, count), .report = report};
  size_t width = MIN(usable_cores(), count);
  int status = EXIT_SUCCESS;
  signal(SIGCHLD, SIG_DFL);
  for (size_t printed = 0; printed < count;) {
    // Rows wait in memory until their turn, so the children may not get far ahead.
    while (batch.running < width && batch.started < MIN(count, printed + 2 * width)) {
      start_child(&batch, batch.started++, width);
    }
    Child *child = &batch.children[printed];
    if (child->outcome == RUNNING) {
      await_child(&batch);
      continue;
    }
    if (has_died(child) && child->share > 1) retry_alone(&batch, printed);
    int outcome = print_child(&batch, printed++);
    status = MAX(status, outcome);
  }
  if (batch.fields.count) report_end(report, batch.total);
  vec_free(&batch.fields);
  arena_free(&batch.names);
  free(batch.children);
  return status;
}
