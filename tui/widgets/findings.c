#include "tui/widgets/findings.h"

#include <stdio.h>

#include "tui/term/printable.h"
#include "tui/widgets/bars.h"

void add_summary_heading(Buffer *out, const Head *head, const char *path, const char *base_path) {
  buffer_format(out, "%s · %s", path_basename(path), format_duration(head->duration).text);
  if (!base_path) return;
  buffer_format(out, " against %s · %s", path_basename(base_path),
                format_duration(head->base_duration).text);
}

Name finding_tag(const Finding *finding) {
  static const char *const marks[] = {"●··", "●●·", "●●●"};
  const char *kind = finding_kind_name(finding->kind);
  Name tag;
  if (finding->change) {
    snprintf(tag.text, sizeof tag.text, "%-6s %9s %s", change_name(finding->change),
             finding->size == finding->base_size ? "" : finding_change_label(finding).text, kind);
  } else {
    snprintf(tag.text, sizeof tag.text, "%s %s", marks[finding_severity(finding)], kind);
  }
  return tag;
}

int findings_tag_width(const Findings *findings) {
  int width = 0;
  VEC_EACH (finding, findings)
    width = MAX(width, printable_width(text_of(finding_tag(finding).text)));
  return width;
}

Style finding_style(const Finding *finding) {
  static const Style styles[] = {ROLE_ACCENT, ROLE_WARNING, ROLE_BAD};
  switch (finding->change) {
    case CHANGE_NONE: return styles[finding_severity(finding)];
    case CHANGE_NEW:
    case CHANGE_WORSE: return ROLE_BAD;
    case CHANGE_SAME: return ROLE_MUTED;
    default: return ROLE_GOOD;
  }
}

Name finding_comparison(const Finding *finding) {
  Name words = {""};
  if (finding->change == CHANGE_GONE) {
    snprintf(words.text, sizeof words.text, "Only the base has this finding.");
  } else if (finding->change && finding->base_size) {
    snprintf(words.text, sizeof words.text, "In all %s, against %s in the base.",
             size_label(finding->unit, finding->size).text,
             size_label(finding->unit, finding->base_size).text);
  }
  return words;
}

void draw_trend(Canvas canvas, Style style, Trend trend, int64_t floor, int64_t ceiling) {
  size_t width = (size_t)canvas.width;
  for (size_t x = 0; x < width && trend.count; x++) {
    size_t first = x * trend.count / width, end = MAX((x + 1) * trend.count / width, first + 1);
    double sum = 0, known = 0;
    for (size_t i = first; i < end; i++) {
      if (trend.values[i] == NO_INT) continue;
      sum += (double)trend.values[i];
      known++;
    }
    if (known == 0) continue;
    double fraction = (sum / known - (double)floor) / MAX((double)ceiling - (double)floor, 1);
    draw_column(canvas, (int)x, style, MAX(fraction, 1e-9));
  }
}
