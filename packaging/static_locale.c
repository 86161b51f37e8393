// A UTF-8 locale for the static binaries. glibc reads its own from files, which a device lacks, so
// the linker sends here (--wrap) each call through which curses or tracedig would depend on it.
#include <errno.h>
#include <langinfo.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>
#include <wchar.h>

// The linker fixes the names, and the C library the signatures.
// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming,*-non-const-parameter)

char *__real_nl_langinfo(nl_item item);

char *__wrap_nl_langinfo(nl_item item) {
  return item == CODESET ? "UTF-8" : __real_nl_langinfo(item);
}

int __wrap_iswprint(wint_t code) {
  utf8proc_category_t category = utf8proc_category((int32_t)code);
  return category != UTF8PROC_CATEGORY_CN && category != UTF8PROC_CATEGORY_CC &&
         category != UTF8PROC_CATEGORY_CS;
}

// utf8proc gives no width to spacing marks, and some to the Hangul letters that join a syllable.
// Terminals follow glibc, which does the opposite.
int __wrap_wcwidth(wchar_t character) {
  int32_t code = (int32_t)character;
  if (!__wrap_iswprint((wint_t)code)) return code ? -1 : 0;
  if (utf8proc_category(code) == UTF8PROC_CATEGORY_MC) return 1;
  if (code >= 0x1160 && code <= 0x11FF) return 0;
  return utf8proc_charwidth(code);
}

size_t __wrap_wcrtomb(char *out, wchar_t code, mbstate_t *state) {
  (void)state;
  if (!out) return 1;
  if (utf8proc_codepoint_valid((int32_t)code)) {
    return (size_t)utf8proc_encode_char((int32_t)code, (uint8_t *)out);
  }
  errno = EILSEQ;
  return (size_t)-1;
}

// curses calls it again with one more byte until it succeeds.
int __wrap_mbtowc(wchar_t *out, const char *bytes, size_t count) {
  if (!bytes) return 0;
  int32_t code;
  utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)bytes, (ssize_t)count, &code);
  if (length <= 0) return -1;
  if (out) *out = (wchar_t)code;
  return code ? (int)length : 0;
}

int __wrap_mblen(const char *bytes, size_t count) { return __wrap_mbtowc(NULL, bytes, count); }

// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming,*-non-const-parameter)
