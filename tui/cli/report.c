#include "tui/cli/report.h"

#include "sql/base/units.h"
#include "sql/store/strings.h"
#include "tui/cli/encode.h"
#include "tui/cli/tape.h"
#include "tui/cli/text_table.h"
#include "tui/term/printable.h"

enum { TABLE_ROWS = 100, WRITE_SIZE = 1 << 16 };

struct Report {
  FILE *out;
  Format format;
  int64_t limit, start_ts, rows;
  bool refused_a_row;
  const Field *fields;
  VEC(size_t) shown;  // The fields that this format has.
  VEC(char *) json_keys;
  Buffer pending;
  TextTable table;
  bool is_tape;
  size_t field_count;
};

Report *report_new(FILE *out, Format format, int64_t limit, int64_t start_ts) {
  if (limit < 0) limit = format == FORMAT_TABLE ? TABLE_ROWS : 0;
  Report *report = NEW(Report);
  *report = (Report){out, format, limit ? limit : INT64_MAX, start_ts, .table = {.out = out}};
  return report;
}

Report *report_new_tape(FILE *tape, Format format, int64_t limit, int64_t start_ts) {
  Report *report = report_new(tape, format, limit, start_ts);
  report->is_tape = true;
  return report;
}

Format report_format(const Report *report) { return report->format; }

int64_t report_limit(const Report *report) { return report->limit; }

__attribute__((format(printf, 3, 0))) static void print_line(FILE *out, const char *prefix,
                                                             const char *format,
                                                             va_list arguments) {
  Buffer raw = {0}, line = {0};
  buffer_vformat(&raw, format, arguments);
  printable_append(&line, buffer_text(&raw));
  fprintf(out, "%s%s\n", prefix, buffer_string(&line));
  buffer_free(&raw);
  buffer_free(&line);
}

void report_heading(Report *report, const char *format, ...) {
  if (report->format != FORMAT_TABLE) return;
  va_list arguments;
  va_start(arguments, format);
  if (report->is_tape) {
    buffer_vformat(&report->pending, format, arguments);
    tape_write(report->out, TAPE_HEADING, (Value[]){value_text(buffer_text(&report->pending))}, 1);
    buffer_truncate(&report->pending, 0);
  } else {
    print_line(report->out, "", format, arguments);
  }
  va_end(arguments);
}

void warn_user(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(stderr, "tracedig: ", format, arguments);
  va_end(arguments);
}

static void write_pending(Report *report) {
  fwrite(buffer_string(&report->pending), 1, report->pending.length, report->out);
  buffer_truncate(&report->pending, 0);
}

static void add_table_cell(Report *report, Value value) {
  encode_plain(&report->pending, value);
  text_table_add(&report->table, buffer_text(&report->pending));
  buffer_truncate(&report->pending, 0);
}

static void begin_table(Report *report) {
  VEC_EACH (index, &report->shown) {
    const Field *field = &report->fields[*index];
    vec_push(&report->table.columns, (TextColumn){.right_aligned = field->unit != UNIT_NONE,
                                                  .elastic = field->flags & FIELD_ELASTIC,
                                                  .drop_rank = field->flags / FIELD_DROP_RANK});
  }
  VEC_EACH (index, &report->shown)
    add_table_cell(report, value_string(report->fields[*index].name));
}

static void begin_csv(Report *report) {
  VEC_EACH (index, &report->shown) {
    encode_csv(&report->pending, value_string(report->fields[*index].name));
    buffer_add_byte(&report->pending, index == &vec_last(&report->shown) ? '\n' : ',');
  }
}

// A name that repeats, as after a join, becomes "name:1", or a JSON reader would drop a column.
static void begin_json(Report *report) {
  StringPool used;
  strings_init(&used);
  Buffer name = {0}, key = {0};
  VEC_EACH (index, &report->shown) {
    buffer_truncate(&name, 0);
    buffer_add_string(&name, report->fields[*index].name);
    size_t length = name.length;
    for (int repeat = 1; strings_find(&used, buffer_text(&name)); repeat++) {
      buffer_truncate(&name, length);
      buffer_format(&name, ":%d", repeat);
    }
    strings_intern(&used, buffer_text(&name));
    buffer_add_byte(&key, report->json_keys.count ? ',' : '{');
    encode_json(&key, value_text(buffer_text(&name)));
    buffer_add_byte(&key, ':');
    vec_push(&report->json_keys, buffer_take(&key));
  }
  buffer_add_byte(&report->pending, '[');
  buffer_free(&name);
  strings_free(&used);
}

static void begin_tape(Report *report) {
  TapeValues values = {0};
  for (const Field *field = report->fields; field < report->fields + report->field_count; field++) {
    vec_push(&values, value_string(field->name));
    vec_push(&values, value_int(field->unit));
    vec_push(&values, value_int(field->flags));
  }
  tape_write(report->out, TAPE_BEGIN, values.items, values.count);
  vec_free(&values);
}

void report_begin(Report *report, const Field *fields, size_t count) {
  report->fields = fields;
  report->field_count = count;
  if (report->is_tape) {
    begin_tape(report);
    return;
  }
  unsigned left_out = report->format == FORMAT_TABLE ? FIELD_DATA_ONLY : FIELD_TABLE_ONLY;
  for (size_t i = 0; i < count; i++) {
    if (!(fields[i].flags & left_out)) vec_push(&report->shown, i);
  }
  switch (report->format) {
    case FORMAT_TABLE: begin_table(report); break;
    case FORMAT_CSV: begin_csv(report); break;
    case FORMAT_JSON: begin_json(report); break;
  }
}

static Label with_unit(const Report *report, Unit unit, int64_t value) {
  switch (unit) {
    case UNIT_BYTES: return format_size(value);
    case UNIT_DURATION: return format_duration(value);
    case UNIT_TIME: return format_time(subtract_clamped(value, report->start_ts), 1000);
    default: return format_count(value);
  }
}

static void add_table_row(Report *report, const Value *values) {
  for (size_t i = 0; i < report->shown.count; i++) {
    const Field *field = &report->fields[report->shown.items[i]];
    Value value = values[report->shown.items[i]];
    if (value.type == VALUE_INT || value.type == VALUE_REAL) {
      report->table.columns.items[i].right_aligned = true;
    }
    Label label;
    if (value.type == VALUE_INT && field->unit != UNIT_NONE) {
      label = with_unit(report, field->unit, value.integer);
      if (field->flags & FIELD_SIGNED) label = with_sign(label, value.integer);
      value = value_string(label.text);
    }
    add_table_cell(report, value.type == VALUE_NULL ? value_string("-") : value);
  }
}

static void add_data_row(Report *report, const Value *values) {
  Buffer *out = &report->pending;
  bool json = report->format == FORMAT_JSON;
  if (json) buffer_add(out, report->rows ? TEXT(",\n") : TEXT("\n"));
  for (size_t i = 0; i < report->shown.count; i++) {
    if (json) {
      buffer_add_string(out, report->json_keys.items[i]);
      encode_json(out, values[report->shown.items[i]]);
    } else {
      if (i) buffer_add_byte(out, ',');
      encode_csv(out, values[report->shown.items[i]]);
    }
  }
  buffer_add_byte(out, json ? '}' : '\n');
  if (out->length >= WRITE_SIZE) write_pending(report);
}

// The table that a tape ends up in knows no trace's start.
static void add_tape_row(Report *report, const Value *values) {
  TapeValues row = {0};
  for (size_t i = 0; i < report->field_count; i++) {
    bool shifts = report->format == FORMAT_TABLE && report->fields[i].unit == UNIT_TIME &&
                  values[i].type == VALUE_INT;
    vec_push(&row,
             shifts ? value_int(subtract_clamped(values[i].integer, report->start_ts)) : values[i]);
  }
  tape_write(report->out, TAPE_ROW, row.items, row.count);
  vec_free(&row);
}

bool report_row(Report *report, const Value *values) {
  report->refused_a_row = report->rows == report->limit;
  if (report->refused_a_row || ferror(report->out)) return false;
  if (report->is_tape) {
    add_tape_row(report, values);
  } else if (report->format == FORMAT_TABLE) {
    add_table_row(report, values);
  } else {
    add_data_row(report, values);
  }
  report->rows++;
  return true;
}

static void end_table(Report *report, int64_t total) {
  text_table_end(&report->table);
  int64_t left_out = total - report->rows;
  if (left_out > 0) {
    fprintf(report->out, "(%s more row%s; --limit 0 shows all)\n", format_count(left_out).text,
            left_out == 1 ? "" : "s");
  } else if (report->refused_a_row) {
    fputs("(more rows; --limit 0 shows all)\n", report->out);
  } else if (!report->rows && report->shown.count) {
    fputs("(no rows)\n", report->out);
  }
}

void report_end(Report *report, int64_t total) {
  if (report->is_tape) {
    tape_write(report->out, TAPE_END, (Value[]){value_int(total)}, 1);
    return;
  }
  if (report->format == FORMAT_TABLE) end_table(report, total);
  if (report->format == FORMAT_JSON) {
    buffer_add_string(&report->pending, report->rows ? "\n]\n" : "]\n");
  }
  write_pending(report);
}

void report_free(Report *report) {
  if (!report) return;
  report->table.cells.count = 0;
  text_table_end(&report->table);
  VEC_EACH (key, &report->json_keys) free(*key);
  vec_free(&report->json_keys);
  vec_free(&report->shown);
  buffer_free(&report->pending);
  free(report);
}
