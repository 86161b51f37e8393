// Regular expressions, in PCRE2's dialect.
#include "sql/base/pattern.h"
#include "sql/functions/describe.h"
#include "sql/vtab/values.h"

enum { KEPT_PATTERNS = 64 };

typedef struct {
  Pattern *pattern;
  Buffer source;
  bool ignores_case;
} Compiled;

// One function's latest patterns. SQLite would keep a pattern only for one run of a statement, and
// the body of a PERFETTO FUNCTION runs once for each call.
typedef struct {
  const char *name;
  Compiled kept[KEPT_PATTERNS];
  size_t made;
} Patterns;

static void compiled_free(Compiled *compiled) {
  if (compiled->pattern) pattern_free(compiled->pattern);
  buffer_free(&compiled->source);
}

static void patterns_free(void *pointer) {
  Patterns *patterns = pointer;
  for (size_t i = 0; i < KEPT_PATTERNS; i++) compiled_free(&patterns->kept[i]);
  free(patterns);
}

static void fail(sqlite3_context *context, const char *reason) {
  Error error;
  error_set(&error, "%s(): %s", ((Patterns *)sqlite3_user_data(context))->name, reason);
  sqlite3_result_error(context, error.message, -1);
}

// Numbers are read as text.
static Text text_in(sqlite3_value *value) {
  const char *text = (const char *)sqlite3_value_text(value);
  return (Text){text ? text : "", (size_t)sqlite3_value_bytes(value)};
}

// The pattern that argument `number` spells. NULL if it is wrong or any argument is NULL.
static Pattern *compile(sqlite3_context *context, int count, sqlite3_value **arguments, int number,
                        bool ignore_case) {
  for (int i = 0; i < count; i++) {
    if (sqlite3_value_type(arguments[i]) == SQLITE_NULL) return NULL;
  }
  Patterns *patterns = sqlite3_user_data(context);
  Text source = text_in(arguments[number]);
  for (size_t i = 0; i < MIN(patterns->made, KEPT_PATTERNS); i++) {
    const Compiled *kept = &patterns->kept[i];
    if (kept->ignores_case == ignore_case && text_equal(buffer_text(&kept->source), source))
      return kept->pattern;
  }
  Error error;
  Pattern *pattern = pattern_compile(source, ignore_case, &error);
  if (!pattern) {
    fail(context, error.message);
    return NULL;
  }
  Compiled *oldest = &patterns->kept[patterns->made++ % KEPT_PATTERNS];
  compiled_free(oldest);
  *oldest = (Compiled){.pattern = pattern, .ignores_case = ignore_case};
  buffer_add(&oldest->source, source);
  return pattern;
}

static void fail_if_given_up(sqlite3_context *context, const Pattern *pattern) {
  if (pattern_gave_up(pattern)) fail(context, "the expression backtracks too much; simplify it");
}

static void regexp(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Text flags = count > 2 ? text_in(arguments[2]) : TEXT("");
  if (strspn(flags.data, "ic") < flags.length) {
    fail(context, "the flags are i, to ignore case, and c, to heed it");
    return;
  }
  bool ignore_case = flags.length && flags.data[flags.length - 1] == 'i';
  Pattern *pattern = compile(context, count, arguments, 0, ignore_case);
  if (!pattern) return;
  sqlite3_result_int(context, pattern_matches(pattern, text_in(arguments[1])));
  fail_if_given_up(context, pattern);
}

static void regexp_extract(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Pattern *pattern = compile(context, count, arguments, 1, false);
  if (!pattern) return;
  Text subject = text_in(arguments[0]), found;
  if ((pattern_capture(pattern, subject, 1, &found) && found.length) ||
      pattern_capture(pattern, subject, 0, &found)) {
    result_copy(context, value_text(found));
  }
  fail_if_given_up(context, pattern);
}

static void regexp_replace(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Pattern *pattern = compile(context, count, arguments, 1, false);
  if (!pattern) return;
  Buffer out = {0};
  pattern_replace_all(pattern, text_in(arguments[0]), text_in(arguments[2]), &out);
  result_copy(context, value_text(buffer_text(&out)));
  buffer_free(&out);
  fail_if_given_up(context, pattern);
}

static void add(sqlite3 *db, const char *name, int count,
                void (*function)(sqlite3_context *, int, sqlite3_value **)) {
  Patterns *patterns = NEW(Patterns);
  patterns->name = name;
  sqlite3_create_function_v2(db, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC, patterns,
                             function, NULL, NULL, patterns_free);
}

static void install(Engine *engine, sqlite3 *db) {
  (void)engine;
  add(db, "regexp", 2, regexp);
  add(db, "regexp", 3, regexp);
  add(db, "regexp_extract", 2, regexp_extract);
  add(db, "regexp_replace_simple", 3, regexp_replace);
}

#define PATTERN \
  { "pattern", PARAMETER_TEXT, "A regular expression." }
#define SUBJECT \
  { "text", PARAMETER_TEXT, "What to search." }

static const ScalarFunction functions[] = {
    {"regexp", "Whether the pattern matches anywhere. Also written `text REGEXP pattern`.",
     PARAMETERS(PATTERN, SUBJECT), "BOOL", NULL},
    {"regexp", "Whether the pattern matches anywhere, with flags.",
     PARAMETERS(PATTERN, SUBJECT, {"flags", PARAMETER_TEXT, "i ignores case; c heeds it."}), "BOOL",
     NULL},
    {"regexp_extract", "What the pattern's first group matches or, failing that, the whole match.",
     PARAMETERS(SUBJECT, PATTERN), "STRING", NULL},
    {"regexp_replace_simple", "The text with every match replaced.",
     PARAMETERS(SUBJECT, PATTERN,
                {"replacement", PARAMETER_TEXT, "Plain text; it cannot name a group."}),
     "STRING", NULL},
};

const Extension regexp_extension = {
    .functions = functions, .function_count = COUNT_OF(functions), .install = install};
