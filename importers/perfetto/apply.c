// The second half of an import. One thread merges the queues and decodes kernel events into
// batches; the calling thread applies each batch to the tables.
#include "importers/ftrace/apply.h"

#include "importers/ftrace/decode.h"
#include "importers/perfetto/merge.h"
#include "importers/perfetto/reader.h"

enum { BATCHES = 16, BATCH_WORDS = 16 << 10 };

typedef struct {
  uint64_t words[BATCH_WORDS];  // Events, each followed by its values.
  size_t length, event_count;
  NewNames new_names;
  bool last;
} Batch;

typedef struct {
  Merge merge;
  Decoder *decoder;
  Batch *batches;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  size_t filled, emptied;  // How many batches so far.
  bool stopped;
} Pipeline;

enum { ITEM_FIELD, ITEM_PAYLOAD, ITEM_NOTE = 3, ITEM_VALUES = 5 };

static void write_item(Event *event, const Entry *entry) {
  event->type = EVENT_ITEM;
  event->count = ITEM_VALUES;
  event->values[ITEM_FIELD] = entry->tag;
  event_set_text(event, ITEM_PAYLOAD, entry->payload.length ? entry->payload : TEXT(""));
  event_set_text(event, ITEM_NOTE, entry->note);
}

static void fill_batch(Pipeline *pipeline, Batch *batch) {
  uint64_t *at = batch->words, *limit = batch->words + BATCH_WORDS - LARGEST_EVENT_WORDS;
  size_t count = 0;
  Source *source;
  for (; at <= limit && (source = merge_next(&pipeline->merge)); count++) {
    Event *event = (Event *)at;
    const Queue *queue = source->queue;
    event->ts = source->ts;
    event->state = source->entry.state;
    event->machine = queue->machine;
    event->cpu = queue->cpu;
    if (queue->kind == QUEUE_OF_ITEMS) {
      write_item(event, &source->entry);
    } else {
      decode_event(pipeline->decoder, queue->kind, &source->ftrace, event);
    }
    at = event->values + event->count;
  }
  batch->length = (size_t)(at - batch->words);
  batch->event_count = count;
  batch->last = at <= limit;
  decoder_take_names(pipeline->decoder, &batch->new_names);
}

static void *fill_batches(void *argument) {
  Pipeline *pipeline = argument;
  for (bool more = true; more;) {
    Batch *batch = &pipeline->batches[pipeline->filled % BATCHES];
    fill_batch(pipeline, batch);
    more = !batch->last;
    pthread_mutex_lock(&pipeline->lock);
    pipeline->filled++;
    // Waking the other thread costs as much as many events, so it is left a few batches to do.
    if (!more || pipeline->filled - pipeline->emptied >= BATCHES / 4) {
      pthread_cond_signal(&pipeline->changed);
    }
    while (more && !pipeline->stopped && pipeline->filled - pipeline->emptied == BATCHES) {
      pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    }
    more &= !pipeline->stopped;
    pthread_mutex_unlock(&pipeline->lock);
  }
  return NULL;
}

// Hands back the batch before, if `any_before`, and waits for the next.
static const Batch *next_batch(Pipeline *pipeline, bool any_before) {
  pthread_mutex_lock(&pipeline->lock);
  pipeline->emptied += any_before;
  if (pipeline->filled - pipeline->emptied <= BATCHES * 3 / 4) pthread_cond_signal(&pipeline->changed);
  while (pipeline->emptied == pipeline->filled) pthread_cond_wait(&pipeline->changed, &pipeline->lock);
  pthread_mutex_unlock(&pipeline->lock);
  return &pipeline->batches[pipeline->emptied % BATCHES];
}

static void apply_item(Reader *reader, const Event *event) {
  Importer *importer = &reader->importer;
  Item item = {(uint32_t)event->values[ITEM_FIELD], event_text(event, ITEM_PAYLOAD),
               event_text(event, ITEM_NOTE), event->ts, reader->sequences.states.items[event->state]};
  const PacketHandler *handler = reader->handlers[item.field];
  importer->trackers->machine = item.state->sequence->machine;
  if (handler->apply) handler->apply(importer, &item);
  if (importer->scratch.chunk) arena_reset(&importer->scratch);
}

static void apply_batch(Reader *reader, FtraceApplier *ftrace, const Batch *batch) {
  ftrace_define_names(ftrace, &batch->new_names);
  for (const uint64_t *at = batch->words, *end = at + batch->length; at < end;) {
    const Event *event = (const Event *)at;
    __builtin_prefetch(at + 64);
    reader->importer.trackers->now = event->ts;
    if (event->type == EVENT_ITEM) {
      apply_item(reader, event);
    } else {
      ftrace_apply(ftrace, event);
    }
    at = event->values + event->count;
  }
}

static bool apply_batches(Reader *reader, Pipeline *pipeline) {
  FtraceApplier *ftrace = ftrace_applier_new(reader);
  bool finished = false;
  for (uint64_t done = 0; !finished && !progress_cancelled(reader->importer.progress);) {
    const Batch *batch = next_batch(pipeline, done > 0);
    apply_batch(reader, ftrace, batch);
    done += batch->event_count;
    finished = batch->last;
    reader_passed(reader, reader->importer.trackers->now, done);
  }
  ftrace_applier_free(ftrace);
  return finished;
}

bool reader_apply(Reader *reader) {
  Pipeline pipeline = {.decoder = decoder_new(),
                       .batches = NEW_ARRAY(Batch, BATCHES),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
  merge_init(&pipeline.merge, &reader->queues, reader->importer.store, false);
  pthread_t thread;
  if (pthread_create(&thread, NULL, fill_batches, &pipeline)) die("cannot start a thread");
  bool finished = apply_batches(reader, &pipeline);

  pthread_mutex_lock(&pipeline.lock);
  pipeline.stopped = true;
  pthread_cond_signal(&pipeline.changed);
  pthread_mutex_unlock(&pipeline.lock);
  pthread_join(thread, NULL);
  for (size_t i = 0; i < BATCHES; i++) vec_free(&pipeline.batches[i].new_names);
  free(pipeline.batches);
  decoder_free(pipeline.decoder);
  merge_free(&pipeline.merge);
  return finished;
}
