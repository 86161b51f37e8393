// Rows on standard output, as a table for people or as CSV or JSON, within --limit.
#pragma once

#include <stdio.h>

#include "sql/base/value.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } Format;

// How the table form shows a column's integers. CSV and JSON always give them raw.
typedef enum { UNIT_NONE, UNIT_COUNT, UNIT_BYTES, UNIT_DURATION, UNIT_TIME } Unit;

enum {
  FIELD_DATA_ONLY = 1,    // Left out of the table form.
  FIELD_TABLE_ONLY = 2,   // Left out of CSV and JSON: a bar, an indented name.
  FIELD_SIGNED = 4,       // The table form puts "+" before a positive number.
  FIELD_ELASTIC = 8,      // The table form cuts it short to fit a terminal.
  FIELD_DROP_RANK = 256,  // Times 1 or more: on a narrow terminal the greatest is left out first.
};

typedef struct {
  const char *name;
  Unit unit;
  unsigned flags;
} Field;

typedef struct Report Report;

// `limit` is the most rows to give: 0 for all, or negative for the format's default, which is
// all but for the table form. UNIT_TIME counts from `start_ts`.
Report *report_new(FILE *out, Format format, int64_t limit, int64_t start_ts);
// The same, but it writes its calls to a tape (tape.h) for another report to print.
Report *report_new_tape(FILE *tape, Format format, int64_t limit, int64_t start_ts);
Format report_format(const Report *report);
// The most rows it will take, or INT64_MAX, so that a model need not sort or build the rest.
int64_t report_limit(const Report *report);
// A line above the table form, such as what the rows cover. CSV and JSON leave it out.
__attribute__((format(printf, 2, 3))) void report_heading(Report *report, const char *format, ...);
// The fields must last until report_end. Nothing is printed for a report that never begins.
void report_begin(Report *report, const Field *fields, size_t count);
// Takes a value for each field. False, and the row is not taken, once the limit is reached.
bool report_row(Report *report, const Value *values);
// `total` is how many rows there were in all, or negative if that is not known; the table form
// says how many it left out.
void report_end(Report *report, int64_t total);
void report_free(Report *report);

// One line on standard error.
__attribute__((format(printf, 1, 2))) void warn_user(const char *format, ...);
