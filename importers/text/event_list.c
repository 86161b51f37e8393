#include "importers/text/event_list.h"

#include "importers/ftrace/event_rows.h"
#include "importers/text/body.h"
#include "sql/base/sort.h"

typedef struct {
  KeptInput base;
  KernelTextReader *read;
} Kept;

typedef struct {
  EventRow row;
  uint32_t tid;
} Listed;

typedef struct {
  Store *store;
  Spellings *spellings;
  VEC(Listed) events;
  ArgVec args;  // Of the present event.
} Lister;

static void add_text(Lister *lister, Text key, Text text) {
  Store *store = lister->store;
  vec_push(&lister->args, arg_of_string(store_intern(store, key), store_intern(store, text)));
}

// A number if the text is one.
static void add_guessed(Lister *lister, Text key, Text text) {
  uint64_t number;
  if (body_integer(text, &number)) {
    ArgType type = (int64_t)number < 0 && *text.data != '-' ? ARG_UINT : ARG_INT;
    vec_push(&lister->args, arg_of(store_intern(lister->store, key), type, (int64_t)number));
  } else {
    add_text(lister, key, text);
  }
}

static void add_value(Lister *lister, const BodyValue *value) {
  const BodyField *field = value->field;
  if (!field->name.length) return;
  if (field->kind == BODY_TEXT) {
    add_text(lister, field->name, value->text);
  } else if (field->kind >= BODY_STATE) {
    add_guessed(lister, field->name, value->text);
  } else {
    ArgType type = field->declared == FIELD_SIGNED ? ARG_INT : ARG_UINT;
    vec_push(&lister->args,
             arg_of(store_intern(lister->store, field->name), type, (int64_t)value->number));
  }
}

static void add_args(Lister *lister, EventType type, Text text) {
  Body body;
  if (body_parse(lister->spellings, type, text, &body)) {
    for (size_t i = 0; i < body.count; i++) add_value(lister, &body.values[i]);
    text = body.rest;
  }
  for (Text key, value; body_next_pair(&text, &key, &value);) {
    if (key.length) {
      add_guessed(lister, key, value);
    } else {
      add_text(lister, TEXT("text"), value);
    }
  }
}

static void take_line(void *context, const Line *line) {
  Lister *lister = context;
  Store *store = lister->store;
  EventType type = spellings_find(lister->spellings, line->name);
  lister->args.count = 0;
  if (type == EVENT_print) {
    add_text(lister, TEXT("buf"), body_marker(line->name, line->body));
  } else {
    add_args(lister, type, line->body);
  }
  EventRow row = {line->ts, store_intern(store, type == EVENT_print ? TEXT("print") : line->name),
                  arg_sets_share(&store->event_args, lister->args.items, lister->args.count),
                  .cpu = (uint16_t)line->cpu, .flags = line_flags(line)};
  vec_push(&lister->events, (Listed){row, line->tid});
}

static void add_rows(const Lister *lister, const TidHistory *history) {
  size_t count = lister->events.count;
  SortItem *order = NEW_ARRAY(SortItem, count);
  for (Id i = 0; i < count; i++) order[i] = (SortItem){(uint64_t)lister->events.items[i].row.ts, i};
  sort_items(order, count);
  TidReplay tids = {.history = history};
  for (size_t i = 0; i < count; i++) {
    const Listed *event = &lister->events.items[order[i].id];
    tid_replay_until(&tids, event->row.ts);
    Id utid = map_get_id(&tids.utids, task_key(0, event->tid));
    if (store_holds_event(lister->store, event->row.ts, utid)) {
      if (store_holds_event(lister->store, event->row.ts, utid)) {
        event_row_add(lister->store, &event->row, utid);
      }
    }
  }
  map_free(&tids.utids);
  free(order);
}

static bool fill(void *context, Store *store, Progress *progress, Error *error) {
  const Kept *kept = context;
  Lister lister = {.store = store, .spellings = spellings_new()};
  Store *discarded = store_new();  // Takes the counts and processes that `store` has already.
  Trackers *trackers = trackers_new(discarded);
  KernelText *text = kernel_text_new_lister(trackers, take_line, &lister);
  bool filled = kept->read(&kept->base.input, trackers, text, progress, error);
  if (filled) add_rows(&lister, &kept->base.history);
  kernel_text_free(text);
  trackers_free(trackers);
  store_free(discarded);
  spellings_free(lister.spellings);
  vec_free(&lister.events);
  vec_free(&lister.args);
  return filled || (!progress_cancelled(progress) &&
                    FAIL(error, "cannot read the kernel events: %s", error->message));
}

EventSource event_list_source(Input *input, Trackers *trackers, KernelTextReader *read) {
  Kept *kept = NEW(Kept);
  *kept = (Kept){{input_take(input), threads_take_history(trackers)}, read};
  return (EventSource){kept, fill, kept_input_free};
}
