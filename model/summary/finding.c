#include "model/summary/finding.h"

#include <math.h>

#include "model/summary/thresholds.h"

const char *finding_kind_name(FindingKind kind) {
  static const char *const names[FINDING_KIND_COUNT] = {"leak",    "dmabuf", "memory",   "kill",
                                                        "startup", "jank",   "lock",     "io",
                                                        "binder",  "cpu",    "data-loss"};
  return names[kind];
}

void add_kind_names(Buffer *out, KindSet kinds) {
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
    if (!(kinds >> kind & 1)) continue;
    buffer_format(out, "%s%s", finding_kind_name(kind), kinds >> kind > 1 ? ", " : "");
  }
}

static KindSet kind_named(Text name) {
  for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
    if (text_equal(name, text_of(finding_kind_name(kind)))) return 1u << kind;
  }
  return 0;
}

bool parse_kinds(const char *list, KindSet *kinds, Error *error) {
  Text rest = text_of(list);
  do {
    Text name = text_trim(text_cut(&rest, ','));
    *kinds |= kind_named(name);
    if (kind_named(name)) continue;
    Buffer known = {0};
    add_kind_names(&known, ALL_KINDS);
    error_set(error, "no kind of finding is called '%.*s'; there are %s", TEXT_ARGS(name),
              buffer_string(&known));
    buffer_free(&known);
    return false;
  } while (rest.length);
  return true;
}

const char *size_unit_name(SizeUnit unit) {
  return unit == SIZE_BYTES ? "bytes" : unit == SIZE_NS ? "ns" : "count";
}

Label size_label(SizeUnit unit, int64_t size) {
  return (unit == SIZE_BYTES ? format_size
          : unit == SIZE_NS  ? format_duration
                             : format_count)(size);
}

void add_link_command(Buffer *out, const char *path, const char *member, Link link) {
  buffer_add_string(out, "tracedig ");
  buffer_add_shell_word(out, path);
  if (member) {
    buffer_add_string(out, " --member ");
    buffer_add_shell_word(out, member);
  }
  buffer_format(out, " --view %s%s", link.view, link.flags);
}

const char *change_name(Change change) {
  static const char *const names[] = {NULL, "new", "worse", "better", "gone", "same"};
  return names[change];
}

Severity finding_severity(const Finding *finding) {
  return finding->impact >= HIGH_IMPACT ? SEVERITY_HIGH
         : finding->impact >= 1         ? SEVERITY_MEDIUM
                                        : SEVERITY_LOW;
}

const char *severity_name(Severity severity) {
  static const char *const names[] = {"low", "medium", "high"};
  return names[severity];
}

void add_finding_key(Buffer *out, const Finding *finding) {
  buffer_format(out, "%s:%s", finding->finder, finding->subject);
}

Label finding_change_label(const Finding *finding) {
  int64_t change = subtract_clamped(finding->size, finding->base_size);
  return with_sign(size_label(finding->unit, change), change);
}

// Without a base, the whole size is the change.
static double impact_of_change(const Finding *finding) {
  double size = (double)finding->size, base = (double)finding->base_size;
  double whole = finding->change == CHANGE_GONE ? base : size;
  return whole > 0 ? finding->impact * fabs(size - base) / whole : finding->impact;
}

int finding_order(const void *left, const void *right) {
  const Finding *a = left, *b = right;
  int order = COMPARE(a->change == CHANGE_SAME, b->change == CHANGE_SAME);
  if (!order && a->change != CHANGE_SAME) order = COMPARE(impact_of_change(b), impact_of_change(a));
  if (!order) order = COMPARE(b->impact, a->impact);
  if (!order) order = COMPARE(b->size, a->size);
  if (!order) order = strcmp(a->finder, b->finder);
  return order ? order : strcmp(a->subject, b->subject);
}
