#include "sql/base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "sql/base/memory.h"

struct Pattern {
  pcre2_code *code;
  pcre2_match_data *match;
  Pattern *otherwise;
  int result;
};

static PCRE2_SPTR units(Text text) { return (PCRE2_SPTR)(text.data ? text.data : ""); }

static Pattern *compile(Text source, uint32_t options, Error *error) {
  int problem;
  PCRE2_SIZE offset;
  pcre2_code *code = pcre2_compile(units(source), source.length, options, &problem, &offset, NULL);
  if (!code) {
    PCRE2_UCHAR reason[256];
    pcre2_get_error_message(problem, reason, sizeof reason);
    error_set(error, "bad regular expression '%.*s': %s", TEXT_ARGS(source), (char *)reason);
    return NULL;
  }
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  Pattern *pattern = NEW(Pattern);
  *pattern = (Pattern){.code = code, .match = pcre2_match_data_create_from_pattern(code, NULL)};
  if (!pattern->match) out_of_memory();
  return pattern;
}

Pattern *pattern_compile(Text source, bool ignore_case, Error *error) {
  return compile(source, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (ignore_case ? PCRE2_CASELESS : 0),
                 error);
}

Pattern *pattern_for_search(const char *typed) {
  bool ignore_case = !strpbrk(typed, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  Error error;
  Pattern *plain =
      compile(text_of(typed), PCRE2_LITERAL | (ignore_case ? PCRE2_CASELESS : 0), &error);
  // Only text too long for PCRE2 fails as a literal.
  if (!plain) return compile(TEXT("(*FAIL)"), 0, &error);
  if (strpbrk(typed, "\\^$.|?*+([{")) {
    plain->otherwise = pattern_compile(text_of(typed), ignore_case, &error);
  }
  return plain;
}

bool pattern_matches(Pattern *pattern, Text subject) {
  pattern->result =
      pcre2_match(pattern->code, units(subject), subject.length, 0, 0, pattern->match, NULL);
  return pattern->result >= 0 ||
         (pattern->otherwise && pattern_matches(pattern->otherwise, subject));
}

bool pattern_capture(Pattern *pattern, Text subject, unsigned group, Text *found) {
  if (!pattern_matches(pattern, subject)) return false;
  if (pattern->result < 0) pattern = pattern->otherwise;
  if (group >= (unsigned)pattern->result) return false;
  const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(pattern->match) + 2 * (size_t)group;
  if (bounds[0] == PCRE2_UNSET || bounds[0] > bounds[1]) return false;
  *found = (Text){(const char *)units(subject) + bounds[0], bounds[1] - bounds[0]};
  return true;
}

void pattern_replace_all(Pattern *pattern, Text subject, Text replacement, Buffer *out) {
  const uint32_t options =
      PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_LITERAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
  PCRE2_SIZE length = subject.length + 1;  // On overflow it becomes the room that is needed.
  do {
    buffer_reserve(out, length);
    pattern->result = pcre2_substitute(pattern->code, units(subject), subject.length, 0, options,
                                       pattern->match, NULL, units(replacement), replacement.length,
                                       (PCRE2_UCHAR *)out->data + out->length, &length);
  } while (pattern->result == PCRE2_ERROR_NOMEMORY);
  buffer_truncate(out, out->length + (pattern->result < 0 ? 0 : length));
}

bool pattern_gave_up(const Pattern *pattern) { return pattern->result < PCRE2_ERROR_NOMATCH; }

void pattern_free(Pattern *pattern) {
  if (!pattern) return;
  pattern_free(pattern->otherwise);
  pcre2_match_data_free(pattern->match);
  pcre2_code_free(pattern->code);
  free(pattern);
}
