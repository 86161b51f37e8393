// The second half of an import. One thread merges the queues and decodes kernel events into
// batches; the calling thread applies each batch to the tables.
#include "importers/ftrace/apply.h"

#include "importers/ftrace/bundles.h"
#include "importers/ftrace/decode.h"
#include "importers/ftrace/described.h"
#include "importers/input/relay.h"
#include "importers/perfetto/merge.h"
#include "importers/perfetto/reader.h"

enum { BATCHES = 16, BATCH_WORDS = 8 << 10 };

// The file is released between batches, so one with large packets ends early.
enum { BATCH_PAYLOAD = 1 << 20 };

typedef struct {
  size_t length, event_count;
  NewNames new_names;
  uint64_t words[BATCH_WORDS];  // Events, each followed by its values.
} Batch;

typedef struct {
  Merge merge;
  Decoder *decoder;
} Pipeline;

enum { ITEM_FIELD, ITEM_PAYLOAD, ITEM_NOTE = 3, ITEM_VALUES = 5 };

static void write_item(Event *event, const Entry *entry) {
  event->type = EVENT_ITEM;
  event->count = ITEM_VALUES;
  event->values[ITEM_FIELD] = entry->tag;
  event_set_text(event, ITEM_PAYLOAD, entry->payload.length ? entry->payload : TEXT(""));
  __builtin_prefetch(entry->payload.data);
  event_set_text(event, ITEM_NOTE, entry->note);
}

static void place_damage(Reader *reader, const Source *source) {
  const FtraceCursor *cursor = &source->ftrace;
  reader_place_damage(reader, STAT_ftrace_event_malformed,
                      source->queue->kind == QUEUE_OF_EVENTS ? cursor->body.at : cursor->rest.at);
}

static bool fill_batch(void *context, void *slot) {
  Pipeline *pipeline = context;
  Batch *batch = slot;
  uint64_t *at = batch->words, *limit = batch->words + BATCH_WORDS - LARGEST_EVENT_WORDS;
  size_t count = 0, payload = 0;
  Source *source;
  for (; at <= limit && payload < BATCH_PAYLOAD && (source = merge_next(&pipeline->merge));
       count++) {
    Event *event = (Event *)at;
    __builtin_prefetch(at + 64, 1);
    const Queue *queue = source->queue;
    event->ts = source->ts;
    event->state = source->entry.state;
    event->machine = queue->machine;
    event->cpu = queue->cpu;
    if (queue->kind == QUEUE_OF_ITEMS) {
      write_item(event, &source->entry);
      payload += source->entry.payload.length;
    } else {
      decode_event(pipeline->decoder, queue->kind, &source->ftrace, event);
      if (event->type == EVENT_DAMAGED) place_damage(pipeline->merge.reader, source);
    }
    at = event->values + event->count;
  }
  batch->length = (size_t)(at - batch->words);
  batch->event_count = count;
  decoder_take_names(pipeline->decoder, &batch->new_names);
  return at > limit || payload >= BATCH_PAYLOAD;
}

static void free_batch(void *slot) { vec_free(&((Batch *)slot)->new_names); }

static void prepare_memory(void *context) {
  Store *store = ((Pipeline *)context)->merge.reader->importer.store;
  if (store->sieve) return;  // Its tables move.
  for (size_t i = 0; i < TABLE_COUNT; i++) block_heap_prepare(&store->tables[i].heap);
}

static void apply_item(Reader *reader, const Event *event) {
  Importer *importer = &reader->importer;
  Item item = {(uint32_t)event->values[ITEM_FIELD], event_text(event, ITEM_PAYLOAD),
               event_text(event, ITEM_NOTE), event->ts,
               reader->sequences.states.items[event->state]};
  const PacketHandler *handler = reader->handlers[item.field];
  importer->trackers->now = item.ts;
  importer->trackers->machine = item.state->sequence->machine;
  if (handler->apply) handler->apply(importer, &item);
  if (importer->scratch.chunk) arena_reset(&importer->scratch);
}

static void apply_batch(Reader *reader, FtraceApplier *ftrace, const Batch *batch) {
  ftrace_define_names(ftrace, &batch->new_names);
  const Event *event = (const Event *)batch->words,
              *end = (const Event *)(batch->words + batch->length);
  for (; (event = ftrace_apply(ftrace, event, end)) < end; event = event_after(event)) {
    apply_item(reader, event);
  }
}

static StringId find_symbol(void *context, const Event *event, uint64_t iid) {
  Reader *reader = context;
  return kernel_symbol(reader->importer.store, reader->sequences.states.items[event->state], iid);
}

static void apply_described(void *context, const Event *event, Id utid) {
  described_apply(&((Reader *)context)->importer, event->ts, utid,
                  (uint32_t)event->values[DESCRIBED_FIELD], event_text(event, DESCRIBED_PAYLOAD));
}

static FtraceApplier *new_applier(Reader *reader) {
  FtraceApplier *ftrace = ftrace_applier_new(reader->importer.trackers,
                                             (FtraceOrigin){reader, find_symbol, apply_described});
  for (Id i = 0; i < reader->machines.count; i++) {
    const Machine *machine = &reader->machines.items[i];
    ftrace_set_machine(ftrace, i, ftrace_thresholds(machine), machine->has_wakings);
  }
  return ftrace;
}

bool reader_apply(Reader *reader, Error *error) {
  static const RelaySpec spec = {BATCHES, sizeof(Batch), fill_batch, free_batch, prepare_memory};
  Importer *importer = &reader->importer;
  Pipeline pipeline = {.decoder = decoder_new()};
  merge_init(&pipeline.merge, reader, false);
  Relay *relay = relay_start(&spec, &pipeline);
  FtraceApplier *ftrace = new_applier(reader);
  uint64_t done = 0;
  for (const Batch *batch;
       !progress_cancelled(importer->progress) && (batch = relay_next(relay));) {
    apply_batch(reader, ftrace, batch);
    done += batch->event_count;
    reader_passed(reader, importer->trackers->now, done);
  }
  relay_stop(relay);
  ftrace_applier_free(ftrace);
  decoder_free(pipeline.decoder);
  merge_free(&pipeline.merge);
  return reader_check(reader, error);
}
