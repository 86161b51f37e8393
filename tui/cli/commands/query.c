// tracedig query: the rows of a PerfettoSQL script's last statement.
#include <unistd.h>

#include "sql/engine/script_file.h"
#include "tui/cli/command.h"
#include "tui/cli/packages.h"

static const Option options[] = {
    {"f", OPTION_TEXT, "FILE", "read the SQL from a file, or with -, from standard input"},
    {"sql", OPTION_TEXT, "SQL", "the SQL, if it is not the last operand"},
    PACKAGE_OPTION,
    {0}};

static bool has_script_flag(const Request *request) {
  return request_has(request, "f") || request_has(request, "sql");
}

static size_t count_traces(const Request *request) {
  return request->operands.count - !has_script_flag(request);
}

// Tells SQL that is in the wrong place, or lacks its quotes, from a trace that is missing.
static bool is_misplaced_sql(const char *operand) {
  size_t length = strcspn(operand, " \n");
  return access(operand, F_OK) != 0 && length == strlen("SELECT") &&
         strncasecmp(operand, "SELECT", length) == 0;
}

static bool check(const Request *request, Error *error) {
  const char *file = request_text(request, "f");
  if (!count_traces(request)) return FAIL(error, "give SQL, or -f FILE");
  if (request_text_at(request, "f", 1)) return FAIL(error, "give -f only once");
  bool twice = file && request_has(request, "sql");
  for (size_t i = 0; i < count_traces(request) && !twice; i++) {
    const char *operand = request->operands.items[i];
    if (file && strcmp(file, "-") == 0 && strcmp(operand, "-") == 0) {
      return FAIL(error, "the trace and the SQL cannot both come from standard input");
    }
    twice = is_misplaced_sql(operand);
  }
  return !twice ||
         FAIL(error, has_script_flag(request) ? "give either SQL or -f FILE, not both"
                                              : "too many operands: the SQL comes last, in quotes");
}

static char *read_script(const Request *request, Error *error) {
  if (request_has(request, "f")) return script_file_read(request_text(request, "f"), error);
  return xstrdup(request_has(request, "sql") ? request_text(request, "sql")
                                             : vec_last(&request->operands));
}

// With `count_all`, it reads on past the report's limit, to say how many rows are left out.
static bool print_rows(Query *query, Report *report, bool count_all, Error *error) {
  size_t count = query_column_count(query);
  Field *fields = NEW_ARRAY(Field, count);
  Value *values = NEW_ARRAY(Value, count);
  // A query that fails before its first row prints nothing.
  Step step = query_step(query, error);
  if (step != STEP_FAILED) {
    for (size_t i = 0; i < count; i++) fields[i].name = query_column_name(query, i);
    report_begin(report, fields, count);
    int64_t total = 0;
    for (; step == STEP_ROW; step = query_step(query, error), total++) {
      if (total >= report_limit(report)) {
        if (count_all) continue;
        break;
      }
      for (size_t i = 0; i < count; i++) values[i] = query_value(query, i);
      report_row(report, values);
    }
    report_end(report, step == STEP_ROW ? -1 : total);
  }
  free(fields);
  free(values);
  return step != STEP_FAILED;
}

static bool run(const Invocation *invocation, Error *error) {
  const Request *request = invocation->request;
  Engine *engine = trace_engine(invocation->trace);
  const char *file = request_text(request, "f");
  if (!add_packages(engine, request, error)) return false;

  const char *source = !file ? "query" : strcmp(file, "-") == 0 ? "stdin" : file;
  Query *query = engine_query(engine, invocation->text, source, invocation->progress, error);
  bool ok = query && print_rows(query, invocation->report, !request_has(request, "limit"), error);
  query_close(query);

  return ok;
}

const Command query_command = {
    .name = "query",
    .operands = "TRACE... [SQL]",
    .summary = "the rows of the last statement of a PerfettoSQL script",
    .options = options,
    .takes = TAKES_PROCESS | TAKES_TIME | TAKES_REPORT,
    .adjust_import = import_bare,
    .check = check,
    .count_traces = count_traces,
    .read_text = read_script,
    .run = run,
};
