// A UTF-8 locale for the static binaries. glibc reads its own from files, which a device lacks, so
// the linker sends here (--wrap) each call through which curses or tracedig would depend on it.
#include <errno.h>
#include <langinfo.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>
#include <wchar.h>

#include "sql/base/numbers.h"

// The linker fixes the names, and the C library the signatures.
// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming,*-non-const-parameter)

char *__real_nl_langinfo(nl_item item);

char *__wrap_nl_langinfo(nl_item item) {
  return item == CODESET ? "UTF-8" : __real_nl_langinfo(item);
}

int __wrap_iswprint(wint_t code) { return uc_is_print(code); }

int __wrap_wcwidth(wchar_t code) {
  return !code || uc_is_print((ucs4_t)code) ? uc_width((ucs4_t)code, "UTF-8") : -1;
}

size_t __wrap_wcrtomb(char *out, wchar_t code, mbstate_t *state) {
  (void)state;
  int length = out ? u8_uctomb((uint8_t *)out, (ucs4_t)code, 4) : 1;
  if (length < 0) errno = EILSEQ;
  return (size_t)MAX(length, -1);
}

// curses calls it again with one more byte until it succeeds.
int __wrap_mbtowc(wchar_t *out, const char *bytes, size_t count) {
  if (!bytes) return 0;
  ucs4_t code = 0;
  int length = count ? u8_mbtoucr(&code, (const uint8_t *)bytes, count) : -1;
  if (length < 0) return -1;
  if (out) *out = (wchar_t)code;
  return code ? length : 0;
}

int __wrap_mblen(const char *bytes, size_t count) { return __wrap_mbtowc(NULL, bytes, count); }

// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming,*-non-const-parameter)
