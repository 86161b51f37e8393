#include "importers/perfetto/queues.h"

#include "sql/base/varint.h"

enum { ENTRY_NUMBERS = 6 };
enum { UNSPILLED_BYTES = 32 << 20, LEAST_SPILLED = 256 << 10 };

Id queues_add(Queues *queues, QueueKind kind, Id machine, uint32_t cpu) {
  vec_push(&queues->queues, (Queue){kind, (uint16_t)machine, (uint16_t)cpu, .last_ts = INT64_MAX});
  return (Id)queues->queues.count - 1;
}

static void start_stream(Queues *queues, Id queue_id, int64_t ts) {
  Queue *queue = &queues->queues.items[queue_id];
  if (queues->streams.count == NO_ID) die("time goes backwards more than 2^32 times");
  queue->stream = (Id)queues->streams.count;
  if (!queue->log.length) {
    queue->first_stream = queue->stream;
    queue->least_ts = queue->greatest_ts = ts;
  }
  queue->least_ts = MIN(queue->least_ts, ts);
  queue->previous = (Entry){0};
  vec_push(&queues->streams,
           (Stream){ts, {0}, queue->log.length, 0, queue_id, queue->stream_count++});
}

static Text spill_log(Queues *queues, Id queue_id) {
  Queue *queue = &queues->queues.items[queue_id];
  Text log = spill_keep(&queues->spill, buffer_text(&queue->log));
  for (Id i = queue->first_stream; i <= queue->stream; i++) {
    if (queues->streams.items[i].queue == queue_id) queues->streams.items[i].log = log;
  }
  buffer_free(&queue->log);
  return log;
}

Text queues_push(Queues *queues, Id queue_id, const Entry *entry, int64_t last_ts) {
  Queue *queue = &queues->queues.items[queue_id];
  if (entry->ts < queue->last_ts || !queue->log.length) start_stream(queues, queue_id, entry->ts);
  queues->streams.items[queue->stream].entry_count++;
  queues->event_count += queue->kind == QUEUE_OF_ITEMS ? 1 : entry->tag;

  buffer_reserve(&queue->log, ENTRY_NUMBERS * LONGEST_VARINT + entry->note.length);
  uint8_t *start = (uint8_t *)queue->log.data, *out = start + queue->log.length;
  out = varint_put(out, (uint64_t)(entry->ts - queue->previous.ts));
  out = varint_put(out, entry->state);
  out = varint_put(out, entry->tag);
  out = varint_put(out, entry->payload.length);
  if (entry->payload.length) {
    out = varint_put(out, (uintptr_t)entry->payload.data - (uintptr_t)queue->previous.payload.data);
    queue->previous.payload = entry->payload;
  }
  out = varint_put(out, entry->note.length);
  if (entry->note.length) out = mempcpy(out, entry->note.data, entry->note.length);
  queues->log_bytes += (size_t)(out - start) - queue->log.length;
  queue->log.length = (size_t)(out - start);
  queue->previous.ts = entry->ts;
  queue->last_ts = last_ts;
  queue->greatest_ts = MAX(queue->greatest_ts, last_ts);
  bool spills = queues->log_bytes > UNSPILLED_BYTES && queue->log.length > LEAST_SPILLED;
  return spills ? spill_log(queues, queue_id) : (Text){0};
}

WIRE_INLINE uint64_t take(Wire *log) {
  uint64_t value = 0;
  wire_small_varint(log, &value);
  return value;
}

void entry_read(Wire *log, Entry *entry) {
  Wire wire = *log;
  entry->ts += (int64_t)take(&wire);
  entry->state = (Id)take(&wire);
  entry->tag = (uint32_t)take(&wire);
  entry->payload.length = (size_t)take(&wire);
  if (entry->payload.length) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the log holds addresses as differences.
    entry->payload.data = (const char *)((uintptr_t)entry->payload.data + (uintptr_t)take(&wire));
  }
  wire_bytes(&wire, &entry->note);
  *log = wire;
}

void queues_free(Queues *queues) {
  VEC_EACH (queue, &queues->queues) buffer_free(&queue->log);
  vec_free(&queues->queues);
  vec_free(&queues->streams);
  spill_free(&queues->spill);
}
