#include "model/summary/summary.h"

#include "tui/cli/command.h"
#include "tui/cli/summary_page.h"

static const Field fields[] = {
    {"kind", UNIT_NONE, 0},
    {"title", UNIT_NONE, FIELD_ELASTIC},
    {"detail", UNIT_NONE, FIELD_DATA_ONLY},
    {"command", UNIT_NONE, FIELD_DATA_ONLY},
    {"rank", UNIT_NONE, FIELD_DATA_ONLY},
    {"severity", UNIT_NONE, FIELD_DATA_ONLY},
    {"subject", UNIT_NONE, FIELD_DATA_ONLY},
    {"size", UNIT_NONE, FIELD_DATA_ONLY},
    {"unit", UNIT_NONE, FIELD_DATA_ONLY},
    {"count", UNIT_NONE, FIELD_DATA_ONLY},
    {"ts", UNIT_NONE, FIELD_DATA_ONLY},
    {"pid", UNIT_NONE, FIELD_DATA_ONLY},
    {"base_size", UNIT_NONE, FIELD_DATA_ONLY},
    {"change", UNIT_NONE, 0},
};
enum { BASE_FIELDS = 2 };

// A finding, or a row of the same shape that is none.
typedef struct {
  const char *kind;
  int64_t rank;  // 0 unless it is a finding.
  Finding finding;
} Row;

static void add_row(const Invocation *invocation, Row row) {
  const Finding *finding = &row.finding;
  Buffer command = {0}, detail = {0};
  add_finding_command(&command, invocation, finding);
  for (Text rest = text_of(finding->detail); rest.length;) {
    if (detail.length) buffer_add_byte(&detail, ' ');
    buffer_add(&detail, text_cut(&rest, '\n'));
  }
  const char *change = change_name(finding->change);
  report_row(invocation->report,
             (Value[]){
                 value_string(row.kind),
                 value_string(finding->title),
                 value_text(buffer_text(&detail)),
                 value_text(buffer_text(&command)),
                 value_int(row.rank),
                 value_string(row.rank ? severity_name(finding_severity(finding)) : "none"),
                 value_string(finding->subject),
                 value_optional(finding->size),
                 value_string(size_unit_name(finding->unit)),
                 value_int(finding->count),
                 value_optional(finding->ts),
                 value_optional(finding->pid),
                 value_optional(finding->base_size),
                 value_string(change ? change : ""),
             });
  buffer_free(&command);
  buffer_free(&detail);
}

static void add_findings(const Invocation *invocation, const Verdict *verdict) {
  int64_t rank = 0;
  VEC_EACH (finding, &verdict->findings) {
    Row row = {finding_kind_name(finding->kind), 0, *finding};
    char *title = NULL;
    if (finding->change == CHANGE_GONE) {
      row.finding.title = title = xformat("No longer a %s finding: %s", row.kind, finding->title);
      row.kind = "gone";

    } else {
      row.rank = ++rank;
    }
    add_row(invocation, row);
    free(title);
  }
}

static Finding plain_row(const char *title, const char *subject, Link link) {
  return (Finding){.subject = subject,
                   .title = title,
                   .link = link,
                   .count = 1,
                   .ts = NO_INT,
                   .pid = NO_INT,
                   .base_size = NO_INT};
}

static void add_verdict(const Invocation *invocation, const Verdict *verdict) {
  Buffer title = {0}, checks = {0};
  verdict_describe(verdict, invocation->base, &title);
  if (!verdict->findings.count) buffer_format(&title, ". %s", verdict_all_clear(verdict));
  verdict_describe_checks(verdict, &checks);
  Finding row = plain_row(buffer_string(&title), "trace", (Link){"summary", ""});
  row.detail = buffer_string(&checks);
  VEC_EACH (finding, &verdict->findings) row.size += finding->change != CHANGE_GONE;
  add_row(invocation, (Row){"verdict", 0, row});
  buffer_free(&title);
  buffer_free(&checks);
}

static void add_facts(const Invocation *invocation, const Head *head) {
  for (FactKind kind = 0; kind < FACT_COUNT; kind++) {
    const Fact *fact = &head->facts[kind];
    if (!fact->text) continue;
    char *detail = xformat("%s: %s.", fact_label(kind), fact->text);
    Finding row =
        plain_row(fact->text, fact->shares.count ? fact->shares.items->name : "trace", fact->link);
    row.detail = detail;
    row.size = fact->size;
    row.unit = fact->unit;
    row.base_size = fact->base_size;
    add_row(invocation, (Row){fact_name(kind), 0, row});
    free(detail);
  }
}

// Among other traces, people get the findings alone, or the word that there are none.
static void add_rows(const Invocation *invocation, const Head *head, const Verdict *verdict) {
  Report *report = invocation->report;
  bool is_data = report_format(report) != FORMAT_TABLE;
  report_begin(report, fields, COUNT_OF(fields) - (invocation->base ? 0 : BASE_FIELDS));
  add_findings(invocation, verdict);
  if (is_data || !verdict->findings.count) add_verdict(invocation, verdict);
  if (is_data) add_facts(invocation, head);
  report_end(report, (int64_t)verdict->findings.count);
}

static bool read_fail_on(const Request *request, KindSet *kinds, Error *error) {
  *kinds = 0;
  const char *list;
  for (size_t i = 0; (list = request_text_at(request, "fail-on", i)); i++) {
    if (!parse_kinds(list, kinds, error)) return FAIL(error, "--fail-on: %s", error->message);
  }
  return true;
}

static bool check(const Request *request, Error *error) {
  KindSet kinds;
  return read_fail_on(request, &kinds, error);
}

// Evidence follows waits into other processes, and beyond the range.
static void adjust_import(const Request *request, ImportOptions *options) {
  (void)request;
  options->process = NULL;
  options->explains = true;
}

static void fail_on(const Invocation *invocation, KindSet kinds) {
  if (!kinds) return;
  Buffer names = {0};
  add_kind_names(&names, kinds);
  warn_user("%s has %sfindings of kind %s", invocation->trace->path,
            invocation->base ? "new or worse " : "", names.data);
  buffer_free(&names);
  *invocation->status = EXIT_FINDING;
}

static bool run(const Invocation *invocation, Error *error) {
  KindSet fatal;
  if (!read_fail_on(invocation->request, &fatal, error)) return false;
  SummaryQuery query = {invocation->trace->store, invocation->base ? invocation->base->store : NULL,
                        &invocation->scope, request_text(invocation->request, "symbols")};
  Head head;
  Verdict verdict = summarize(&query, &head, invocation->progress);
  bool done = !verdict.failure || FAIL(error, "%s", verdict.failure);
  if (done && !progress_cancelled(invocation->progress)) {
    if (report_format(invocation->report) == FORMAT_TABLE && !invocation->one_of_many) {
      print_summary_page(invocation, &head, &verdict);
    } else {
      add_rows(invocation, &head, &verdict);
    }
    fail_on(invocation, verdict_failures(&verdict) & fatal);
  }
  verdict_free(&verdict);
  head_free(&head);
  return done;
}

const Command summary_command = {
    .name = "summary",
    .operands = "TRACE...",
    .summary = "what is in the trace and what is wrong in it, as ranked findings",
    .options =
        (const Option[]){
            {"fail-on", OPTION_TEXT, "KIND,...",
             "exit with 3 if there is such a finding; with --base, a new or worse one"},
            {"symbols", OPTION_TEXT, "DIR",
             "resolve frames from the ELF files under DIR, by build id"},
            {0}},
    .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
    .check = check,
    .adjust_import = adjust_import,
    .run = run,
};
