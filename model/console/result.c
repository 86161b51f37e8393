#include "model/console/result.h"

#include "sql/dialect/token.h"

enum { PAGE_ROWS = 256 };

// A value is a byte that holds its type and how many bytes follow; those are the number, or the
// length of the text, which comes after them.
struct ResultPage {
  size_t starts[PAGE_ROWS];
  char bytes[];
};

static void pack_value(Buffer *out, Value value) {
  bool has_text = value.type == VALUE_TEXT || value.type == VALUE_BLOB;
  uint64_t number = has_text                   ? value.text.length
                    : value.type == VALUE_NULL ? 0
                                               : (uint64_t)value.integer;
  uint8_t bytes[9], count = 0;
  for (; number; number >>= 8) bytes[++count] = (uint8_t)number;
  bytes[0] = (uint8_t)(value.type << 4 | count);
  buffer_append(out, bytes, count + 1u);
  if (has_text) buffer_add(out, value.text);
}

static Value unpack_value(const char **at) {
  uint8_t head = (uint8_t) * (*at)++;
  uint64_t number = 0;
  for (unsigned i = 0; i < (head & 15u); i++) number |= (uint64_t)(uint8_t) * (*at)++ << 8 * i;
  Value value = {(ValueType)(head >> 4), .integer = (int64_t)number};
  if (value.type == VALUE_TEXT || value.type == VALUE_BLOB) {
    value.text = (Text){*at, number};
    *at += number;
  }
  return value;
}

void result_stop(Result *result) {
  query_close(result->query);
  result->query = NULL;
}

static bool fetch_page(Result *result, Buffer *bytes, Error *error) {
  size_t starts[PAGE_ROWS], rows = 0;
  Step step = STEP_ROW;
  buffer_truncate(bytes, 0);
  while (rows < PAGE_ROWS && (step = query_step(result->query, error)) == STEP_ROW) {
    starts[rows++] = bytes->length;
    for (size_t i = 0; i < result->names.count; i++)
      pack_value(bytes, query_value(result->query, i));
  }
  ResultPage *page = xmalloc(sizeof *page + bytes->length);
  memcpy(page->starts, starts, rows * sizeof *starts);
  memcpy(page->bytes, buffer_string(bytes), bytes->length);
  vec_push(&result->fresh, page);
  result->fetched += rows;
  result->finished = step == STEP_DONE;
  if (step != STEP_ROW) result_stop(result);
  return step != STEP_FAILED;
}

bool result_fetch(Result *result, size_t wanted, Error *error) {
  Buffer bytes = {0};
  bool ok = true;
  while (ok && result->query && result->fetched < wanted) ok = fetch_page(result, &bytes, error);
  buffer_free(&bytes);
  return ok;
}

void result_publish(Result *result) {
  VEC_EACH (page, &result->fresh) vec_push(&result->pages, *page);
  result->fresh.count = 0;
  result->rows = result->fetched;
  result->complete = !result->query;
  result->cut_short = !result->query && !result->finished;
}

static char *last_statement(const char *script) {
  Source *source = sql_source_new("", script);
  Buffer statement = {0};
  TokenVec tokens = {0};
  for (const char *at = source->text; tokens_read_statement(source, &at, &tokens);) {
    buffer_truncate(&statement, 0);
    tokens_render(tokens_of(&tokens), &statement);
  }
  vec_free(&tokens);
  sql_source_free(source);
  return buffer_take(&statement);
}

Result *result_open(Engine *engine, const char *script, Progress *progress, Error *error) {
  Query *query = engine_query(engine, script, "console", progress, error);
  if (!query) return NULL;
  Result *result = NEW(Result);
  *result = (Result){.statement = last_statement(script), .query = query};
  for (size_t i = 0; i < query_column_count(query); i++)
    vec_push(&result->names, xstrdup(query_column_name(query, i)));
  if (result_fetch(result, 1, error)) {
    result_publish(result);
    return result;
  }
  result_free(result);
  return NULL;
}

Result *result_sorted(Engine *engine, const Result *result, size_t column, bool descending,
                      Progress *progress, Error *error) {
  char *script = xformat("SELECT * FROM (%s\n) ORDER BY %zu%s", result->statement, column + 1,
                         descending ? " DESC" : "");
  Result *sorted = result_open(engine, script, progress, error);
  free(script);
  if (!sorted) return NULL;
  free(sorted->statement);
  sorted->statement = xstrdup(result->statement);
  return sorted;
}

void result_free(Result *result) {
  if (!result) return;
  result_stop(result);
  result_publish(result);
  VEC_EACH (page, &result->pages) free(*page);
  VEC_EACH (name, &result->names) free(*name);
  vec_free(&result->pages);
  vec_free(&result->fresh);
  vec_free(&result->names);
  free(result->statement);
  free(result);
}

void result_row(const Result *result, size_t row, Value *values) {
  size_t index = row / PAGE_ROWS, published = result->pages.count;
  const ResultPage *page =
      index < published ? result->pages.items[index] : result->fresh.items[index - published];
  const char *at = page->bytes + page->starts[row % PAGE_ROWS];
  for (size_t i = 0; i < result->names.count; i++) values[i] = unpack_value(&at);
}

static bool row_matches(const Result *result, size_t row, Pattern *pattern, Value *values,
                        Buffer *number) {
  result_row(result, row, values);
  for (const Value *value = values; value < values + result->names.count; value++) {
    buffer_truncate(number, 0);
    if (value->type == VALUE_INT) buffer_add_int(number, value->integer);
    if (value->type == VALUE_REAL) buffer_add_real(number, value->real);
    if (pattern_matches(pattern, value->type == VALUE_TEXT ? value->text : buffer_text(number)))
      return true;
  }
  return false;
}

// Moves to the row beside `*row`, wrapping round.
static bool step_row(Result *result, int direction, size_t *row, Error *error) {
  if (!result_fetch(result, direction >= 0 ? *row + 2 : *row ? 0 : SIZE_MAX, error)) return false;
  *row = (*row + (direction >= 0 ? 1 : result->fetched - 1)) % result->fetched;
  return true;
}

bool result_find(Result *result, Pattern *pattern, int direction, size_t *row, Progress *progress,
                 Error *error) {
  Value *values = NEW_ARRAY(Value, result->names.count);
  Buffer number = {0};
  size_t start = *row;
  bool ok = true, found = !direction && row_matches(result, start, pattern, values, &number);
  while (!found && !progress_cancelled(progress) &&
         (ok = step_row(result, direction, row, error))) {
    found = row_matches(result, *row, pattern, values, &number);
    if (*row == start) break;
  }
  if (!found) *row = SIZE_MAX;
  buffer_free(&number);
  free(values);
  return ok;
}
