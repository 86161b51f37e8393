// Sizes, counts and times as people read and type them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Returned by value: `format_size(n).text` lasts to the end of the expression that holds it.
typedef struct {
  char text[40];
} Label;

// "512 B", "16.2 MiB", "412 MiB"; at most 8 characters, and a sign.
Label format_size(int64_t bytes);
// "870 ns", "12.3 us", "156 ms", "12.4 s"; three figures.
Label format_duration(int64_t ns);
// A time from the trace's start, "1.204 s", with as many decimals as tell apart two times
// `resolution` ns apart, and at least three.
Label format_time(int64_t ns, int64_t resolution);
// "1,234,567".
Label format_count(int64_t count);
// "85%", "0.4%", "<0.1%"; "0%" if the whole is 0.
Label format_percent(int64_t part, int64_t whole);
// The label with a "+" before it if `value` is positive.
Label with_sign(Label label, int64_t value);

// Reads "1.5s", "250ms", "40us", "7ns", "2m" or "0" exactly. False if it is none of those.
bool parse_duration(const char *text, int64_t *ns);
