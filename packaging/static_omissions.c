// What the static binaries do without, to stay under 5 MB. With these entry points defined here,
// the linker leaves out the libraries' own. The names and signatures are theirs.
#include <math.h>
#include <sqlite3.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define UNUSED __attribute__((unused))

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-*)

// Full-text search and R-trees, which PerfettoSQL does not have.
int sqlite3Fts3Init(UNUSED sqlite3 *db) { return SQLITE_OK; }
int sqlite3Fts5Init(UNUSED sqlite3 *db) { return SQLITE_OK; }
int sqlite3RtreeInit(UNUSED sqlite3 *db) { return SQLITE_OK; }

// Its code is larger, so it does without more.
#ifdef __x86_64__

// SQL's trigonometry. glibc has up to four tuned copies of each; the x87 needs a few instructions.
double sin(double x) { return (double)sinl(x); }
double cos(double x) { return (double)cosl(x); }
double tan(double x) { return (double)tanl(x); }
double asin(double x) { return (double)asinl(x); }
double acos(double x) { return (double)acosl(x); }
double atan(double x) { return (double)atanl(x); }
double atan2(double y, double x) { return (double)atan2l(y, x); }

// PCRE2's JIT. Its interpreter gives the same matches.
int pcre2_jit_compile(UNUSED pcre2_code *code, UNUSED uint32_t options) {
  return PCRE2_ERROR_JIT_BADOPTION;
}
int pcre2_jit_match(UNUSED const pcre2_code *code, UNUSED PCRE2_SPTR subject, UNUSED size_t length,
                    UNUSED size_t start, UNUSED uint32_t options, UNUSED pcre2_match_data *match,
                    UNUSED pcre2_match_context *context) {
  return PCRE2_ERROR_JIT_BADOPTION;
}
void _pcre2_jit_free_8(UNUSED void *code, UNUSED void *allocator) {}
size_t _pcre2_jit_get_size_8(UNUSED void *code) { return 0; }
int _pcre2_jit_check_exec_8(UNUSED void *code, UNUSED uint32_t options) { return 0; }

#endif

// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-*)
