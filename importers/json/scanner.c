// jsmn runs to the end of its text or its tokens and checks little, so this bounds each run, picks
// whole values out of it, and checks their shape.
#include <limits.h>

#define JSMN_STATIC
#include "importers/input/relay.h"
#include "importers/json/value.h"

enum { FEWEST_TOKENS = 4, MOST_READ_AHEAD = 1024 };

enum { BATCHES = 12, BATCH_TOKENS = 4096 };

static void stop_helper(JsonScanner *scanner) {
  if (scanner->helper) relay_stop(scanner->helper);
  scanner->helper = NULL;
}

void json_scanner_reset(JsonScanner *scanner) {
  stop_helper(scanner);
  scanner->base = NULL;
  scanner->read_ahead = 0;
}

void json_scanner_free(JsonScanner *scanner) {
  stop_helper(scanner);
  vec_free(&scanner->tokens);
}

// JSON_CUT if the value in which the last token lies can still end well. The limit on depth matters
// to speed too: jsmn walks this chain at every closing bracket.
static JsonStatus open_value_status(const JsonScanner *scanner) {
  const jsmntok_t *tokens = scanner->tokens.items, *token = &vec_last(&scanner->tokens);
  for (int links = 0; token->parent >= 0; token = &tokens[token->parent]) {
    bool is_key = tokens[token->parent].type == JSMN_OBJECT;
    if (is_key && token->type != JSMN_STRING) return JSON_MALFORMED;
    if (++links > 2 * DEEPEST_JSON) return JSON_PAST_LIMIT;
  }
  return JSON_CUT;
}

// Tokenises at least the first value of `text`. If it cannot, `reached` is how far it looked.
static JsonStatus tokenise(JsonScanner *scanner, Text text, size_t *reached) {
  size_t length = MIN(text.length, LONGEST_JSON_VALUE), room = scanner->read_ahead;
  jsmn_parser parser;
  jsmn_init(&parser);
  int result;
  bool whole;
  do {
    vec_reserve(&scanner->tokens, room + 1);
    result = jsmn_parse(&parser, text.data, length, scanner->tokens.items, (unsigned)room);
    scanner->tokens.count = parser.toknext;
    whole = parser.toknext && scanner->tokens.items[0].end >= 0;
    room += MIN(room, MOST_READ_AHEAD);
  } while (!whole && result == JSMN_ERROR_NOMEM && open_value_status(scanner) == JSON_CUT);
  scanner->tokens.items[parser.toknext] = (jsmntok_t){.start = INT_MAX, .end = -1};
  scanner->base = text.data;
  scanner->next = 0;
  if (whole) return JSON_WHOLE;
  *reached = parser.pos;
  if (result == JSMN_ERROR_NOMEM) return open_value_status(scanner);
  if (result != JSMN_ERROR_PART) return JSON_MALFORMED;
  // jsmn takes a NUL for the end of the text.
  *reached += strnlen(text.data + parser.pos, length - parser.pos);
  if (*reached == text.length) return JSON_CUT;
  return *reached == length ? JSON_PAST_LIMIT : JSON_MALFORMED;
}

// Tokenises the next of the values in `context`, and leaves it at the first that is not whole.
static bool fill_batch(void *context, void *slot) {
  Text *rest = context;
  JsonScanner *batch = slot;
  batch->read_ahead = BATCH_TOKENS;
  if (tokenise(batch, *rest, &(size_t){0}) != JSON_WHOLE) {
    batch->base = NULL;
    return false;
  }
  const jsmntok_t *last = &vec_last(&batch->tokens);
  while (last->parent >= 0) last = &batch->tokens.items[last->parent];
  *rest = text_skip(*rest, (size_t)(last->end < 0 ? last->start : last->end));
  return last->type == JSMN_OBJECT && json_skip_to_value(rest, ',');
}

static void free_batch(void *slot) { json_scanner_free(slot); }

void json_scanner_run_ahead(JsonScanner *scanner, Text objects) {
  static const RelaySpec SPEC = {BATCHES, sizeof(JsonScanner), fill_batch, free_batch, NULL};
  json_scanner_reset(scanner);
  scanner->helper_rest = objects;
  scanner->helper = relay_start(&SPEC, &scanner->helper_rest);
}

// False, and the helper is stopped, unless its next batch begins at `rest`.
static bool take_batch(JsonScanner *scanner, Text rest) {
  JsonScanner *batch = scanner->helper ? relay_next(scanner->helper) : NULL;
  if (!batch || batch->base != rest.data) {
    stop_helper(scanner);
    return false;
  }
  SWAP(scanner->tokens, batch->tokens);
  scanner->base = rest.data;
  scanner->next = 0;
  return true;
}

// The token after the value at `first`; NULL unless each key in it is a string with one value.
static const jsmntok_t *check_shape(const jsmntok_t *tokens, const jsmntok_t *first) {
  const jsmntok_t *token = first + 1;
  bool bad = false;
  for (; token->start < first->end; token++) {
    bool is_key = tokens[token->parent].type == JSMN_OBJECT, is_leaf = token->type >= JSMN_STRING;
    bad |= (is_key & (token->type != JSMN_STRING)) | (is_leaf & (token->size != is_key));
  }
  return bad ? NULL : token;
}

static bool is_read_ahead(const JsonScanner *scanner, Text rest) {
  if (!scanner->base) return false;
  const jsmntok_t *token = &scanner->tokens.items[scanner->next];
  return token->end >= 0 &&
         scanner->base + token->start - (token->type == JSMN_STRING) == rest.data;
}

static JsonStatus take_next(JsonScanner *scanner, Text *rest, bool last, JsonValue *value) {
  const jsmntok_t *token = &scanner->tokens.items[scanner->next];
  const jsmntok_t *after = check_shape(scanner->tokens.items, token);
  const char *end = scanner->base + token->end + (token->type == JSMN_STRING);
  Text own = {rest->data, (size_t)(end - rest->data)};
  *rest = text_skip(*rest, own.length);
  // A stray colon after a value gives its last token a child, so it is tried again by itself.
  if (!after && tokenise(scanner, own, &(size_t){0}) == JSON_WHOLE) {
    token = scanner->tokens.items;
    after = check_shape(token, token);
  }
  if (!after) return JSON_MALFORMED;
  if (token->type == JSMN_PRIMITIVE && !rest->length && !last) return JSON_CUT;
  scanner->next = (size_t)(after - scanner->tokens.items);
  *value = (JsonValue){scanner->base, token};
  return JSON_WHOLE;
}

JsonStatus json_scan(JsonScanner *scanner, Text *rest, bool last, JsonValue *value) {
  if (!rest->length) return JSON_CUT;
  if (*rest->data == ',' || *rest->data == ':') return JSON_MALFORMED;
  JsonStatus status = JSON_WHOLE;
  size_t reached = 0;
  if (!is_read_ahead(scanner, *rest) && !take_batch(scanner, *rest)) {
    bool used_up = scanner->base && 2 * scanner->next >= scanner->tokens.count;
    size_t wanted = used_up ? 2 * scanner->read_ahead : scanner->read_ahead / 2;
    scanner->read_ahead = CLAMP(wanted, FEWEST_TOKENS, MOST_READ_AHEAD);
    status = tokenise(scanner, *rest, &reached);
  }
  *rest = text_skip(*rest, reached);
  if (status == JSON_WHOLE) status = take_next(scanner, rest, last, value);
  if (status != JSON_WHOLE) json_scanner_reset(scanner);
  return status;
}

JsonValue json_parse(JsonScanner *scanner, Text text) {
  JsonValue value;
  text = text_trim(text);
  scanner->base = NULL;
  scanner->read_ahead = 2 * (size_t)MOST_READ_AHEAD;
  bool whole = json_scan(scanner, &text, true, &value) == JSON_WHOLE && !text.length;
  return whole ? value : (JsonValue){0};
}
