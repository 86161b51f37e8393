// Regular expressions, in PCRE2's dialect. A pattern serves one thread at a time.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/error.h"

typedef struct Pattern Pattern;

// NULL if `source` is not a valid expression.
Pattern *pattern_compile(Text source, bool ignore_case, Error *error);
// What a user types to search or filter: it matches as plain text or, if it is one, as an
// expression, so `operator[]` and `^a|b` both work. Case is ignored unless it has a capital.
Pattern *pattern_for_search(const char *typed);

// Whether the pattern matches anywhere in `subject`.
bool pattern_matches(Pattern *pattern, Text subject);
// Sets `found` to what capture group `group` matched (0: the whole match), if anything.
bool pattern_capture(Pattern *pattern, Text subject, unsigned group, Text *found);
// Appends `subject` with every match replaced by `replacement`, which is taken literally.
void pattern_replace_all(Pattern *pattern, Text subject, Text replacement, Buffer *out);
// Whether the last match gave up at PCRE2's limit on backtracking, which counts as no match.
bool pattern_gave_up(const Pattern *pattern);
void pattern_free(Pattern *pattern);
