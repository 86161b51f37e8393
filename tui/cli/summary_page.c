#include "tui/cli/summary_page.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "tui/term/ascii.h"
#include "tui/term/printable.h"
#include "tui/widgets/findings.h"
#include "tui/widgets/wrap.h"

enum { CHART_WIDTH = 32, WIDEST = 120, NARROWEST = 60 };

typedef struct {
  Report *report;
  int width;  // 0 unless it is for a terminal, so that grep finds whole sentences.
} Page;

static void print_line(const Page *page, Text line) {
  Buffer plain = {0};
  for (Text rest = line; rest.length && ascii_only();) {
    const char *start = rest.data;
    char stand_in = ascii_stand_in(text_next_character(&rest));
    if (stand_in == '?') {
      buffer_append(&plain, start, (size_t)(rest.data - start));
    } else {
      buffer_add_byte(&plain, stand_in);
    }
  }
  report_heading(page->report, "%.*s", TEXT_ARGS(plain.length ? buffer_text(&plain) : line));
  buffer_free(&plain);
}

// Prints `text` from column `indent`, with `lead` before its first line.
static void print_paragraph(const Page *page, const char *lead, int indent, Text text) {
  Buffer line = {0};
  for (; text.length; lead = "") {
    buffer_truncate(&line, 0);
    buffer_format(&line, "%s%*s", lead, MAX(indent - printable_width(text_of(lead)), 0), "");
    buffer_add(&line, wrap_line(&text, page->width ? page->width - indent : INT32_MAX));
    print_line(page, buffer_text(&line));
  }
  buffer_free(&line);
}

static void print_paragraphs(const Page *page, int indent, Text text) {
  while (text.length) print_paragraph(page, "", indent, text_cut(&text, '\n'));
}

static void print_fact(const Page *page, FactKind kind, const Fact *fact) {
  Buffer text = {0};
  if (fact->chart.count) {
    Cell cells[CHART_WIDTH];
    Canvas chart = {cells, CHART_WIDTH, CHART_WIDTH, 1};
    canvas_clear(chart, ROLE_TEXT);
    draw_trend(chart, ROLE_TEXT, fact->chart, fact->floor, fact->ceiling);
    for (size_t x = 0; x < CHART_WIDTH; x++) buffer_add_character(&text, cells[x].code);
    buffer_add_string(&text, "  ");
  }
  buffer_add_string(&text, fact->text);
  print_paragraph(page, fact_label(kind), FACT_LABEL_WIDTH, buffer_text(&text));
  buffer_free(&text);
}

void add_finding_command(Buffer *out, const Invocation *invocation, const Finding *finding) {
  if (finding->change == CHANGE_GONE) {
    add_link_command(out, invocation->base->path, NULL, finding->link);
  } else {
    add_link_command(out, invocation->trace->path, request_text(invocation->request, "member"),
                     finding->link);
  }
}

static void print_finding(const Page *page, const Finding *finding, int indent,
                          const Invocation *invocation) {
  print_line(page, TEXT(""));
  print_paragraph(page, finding_tag(finding).text, indent, text_of(finding->title));
  print_paragraphs(page, indent + 2, text_of(finding_comparison(finding).text));
  print_paragraphs(page, indent + 2, text_of(finding->detail));
  Buffer command = {0};  // On one line, to be copied.
  buffer_format(&command, "%*s$ ", indent + 2, "");
  add_finding_command(&command, invocation, finding);
  report_heading(page->report, "%s", command.data);
  buffer_free(&command);
}

static void print_findings(const Page *page, const Invocation *invocation, const Verdict *verdict) {
  const Findings *findings = &verdict->findings;
  size_t shown = (size_t)MIN((int64_t)findings->count, report_limit(page->report));
  int indent = findings_tag_width(findings) + 2;
  for (const Finding *finding = findings->items; shown && finding < findings->items + shown;
       finding++) {
    print_finding(page, finding, indent, invocation);
  }
  if (shown < findings->count)
    report_heading(page->report, "(%zu more; --limit 0 shows all)", findings->count - shown);
  if (findings->count) print_line(page, TEXT(""));
}

static int page_width(void) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col) return 0;
  return CLAMP(size.ws_col, NARROWEST, WIDEST);
}

void print_summary_page(const Invocation *invocation, const Head *head, const Verdict *verdict) {
  Page page = {invocation->report, page_width()};
  Buffer text = {0};
  add_summary_heading(&text, head, invocation->trace->path,
                      invocation->base ? invocation->base->path : NULL);
  print_line(&page, buffer_text(&text));
  for (FactKind kind = 0; kind < FACT_COUNT; kind++) {
    if (head->facts[kind].text) print_fact(&page, kind, &head->facts[kind]);
  }
  print_line(&page, TEXT(""));
  buffer_truncate(&text, 0);
  verdict_describe(verdict, invocation->base, &text);
  if (!verdict->findings.count) buffer_format(&text, ". %s", verdict_all_clear(verdict));
  print_paragraphs(&page, 0, buffer_text(&text));
  print_findings(&page, invocation, verdict);
  buffer_truncate(&text, 0);
  verdict_describe_checks(verdict, &text);
  print_paragraphs(&page, 0, buffer_text(&text));
  buffer_free(&text);
}
