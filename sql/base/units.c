#include "sql/base/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sql/base/numbers.h"

static uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

Label format_size(int64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double value = (double)bytes;
  size_t unit = 0;
  for (; fabs(value) >= 1023.5; unit++) value /= 1024;
  Label label;
  snprintf(label.text, sizeof label.text, "%.*f %s", unit && fabs(value) < 99.95, value,
           units[unit]);
  return label;
}

Label format_duration(int64_t ns) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  double value = (double)ns;
  size_t unit = 0;
  for (; fabs(value) >= 999.5 && unit + 1 < COUNT_OF(units); unit++) value /= 1000;
  int decimals = !unit || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
  Label label;
  snprintf(label.text, sizeof label.text, "%.*f %s", decimals, value, units[unit]);
  return label;
}

Label format_time(int64_t ns, int64_t resolution) {
  int decimals = 3;
  for (int64_t step = 1000000; decimals < 9 && step > resolution; decimals++) step /= 10;
  Label label;
  char fraction[16];
  snprintf(fraction, sizeof fraction, "%09u", (unsigned)(magnitude(ns) % 1000000000));
  snprintf(label.text, sizeof label.text, "%s%" PRIu64 ".%.*s s", ns < 0 ? "-" : "",
           magnitude(ns) / 1000000000, decimals, fraction);
  return label;
}

Label format_count(int64_t count) {
  char digits[24];
  int length = snprintf(digits, sizeof digits, "%" PRIu64, magnitude(count));
  Label label = {{0}};
  char *out = label.text;
  if (count < 0) *out++ = '-';
  for (int i = 0; i < length; i++) {
    if (i && (length - i) % 3 == 0) *out++ = ',';
    *out++ = digits[i];
  }
  return label;
}

Label format_percent(int64_t part, int64_t whole) {
  double percent = whole ? 100.0 * (double)part / (double)whole : 0;
  if (percent != 0 && fabs(percent) < 0.05) return (Label){"<0.1%"};
  Label label;
  snprintf(label.text, sizeof label.text, "%.*f%%", percent != 0 && fabs(percent) < 0.95, percent);
  return label;
}

Label with_sign(Label label, int64_t value) {
  if (value <= 0) return label;
  memmove(label.text + 1, label.text, sizeof label.text - 1);
  label.text[0] = '+';
  return label;
}

bool parse_duration(const char *text, int64_t *ns) {
  static const struct {
    const char *name;
    int64_t ns;
  } units[] = {{"ns", 1},         {"us", 1000},       {"µs", 1000},         {"ms", 1000000},
               {"s", 1000000000}, {"m", 60000000000}, {"min", 60000000000}, {"h", 3600000000000}};
  const char *end = text + strspn(text, "0123456789."), *name = end + strspn(end, " ");
  int64_t scale = strcmp(text, "0") == 0;
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    if (strcmp(name, units[i].name) == 0) scale = units[i].ns;
  }
  if (!scale || !strpbrk(text, "0123456789")) return false;
  int64_t whole = 0, fraction = 0;
  for (; isdigit((unsigned char)*text); text++) {
    if (whole > (INT64_MAX - 9) / 10) return false;
    whole = whole * 10 + (*text - '0');
  }
  if (*text == '.') text++;
  for (int64_t place = scale / 10; isdigit((unsigned char)*text); text++, place /= 10) {
    fraction += (*text - '0') * place;
  }
  return text == end && !__builtin_mul_overflow(whole, scale, ns) &&
         !__builtin_add_overflow(*ns, fraction, ns);
}
