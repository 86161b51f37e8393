#include "importers/perfetto/merge.h"

#include "importers/perfetto/reader.h"

#define NO_KEY UINT64_MAX

static inline uint64_t key_of(const Merge *merge, int64_t ts, Id rank) {
  return MIN((uint64_t)(ts - merge->base), merge->far_ahead) << merge->rank_bits | rank;
}

// Gives the overall winner.
static inline uint64_t play(uint64_t *tree, size_t node, uint64_t key) {
  for (tree[node] = key; node > 1; node /= 2) {
    uint64_t other = tree[node ^ 1];
    key = MIN(key, other);
    tree[node / 2] = key;
  }
  return key;
}

static void replay(Merge *merge) {
  uint64_t *tree = merge->tree;
  for (size_t slot = 0; slot < merge->slots; slot++) {
    const Source *source = &merge->sources[slot];
    tree[merge->slots + slot] = source->queue ? key_of(merge, source->ts, source->rank) : NO_KEY;
  }
  for (size_t node = merge->slots; --node;) tree[node] = MIN(tree[2 * node], tree[2 * node + 1]);
}

static void add_slots(Merge *merge) {
  size_t old = merge->slots, slots = old ? old * 2 : 1;
  merge->tree = xrealloc(merge->tree, 2 * slots, sizeof *merge->tree);
  merge->sources = xrealloc(merge->sources, slots, sizeof(Source));
  memset(merge->sources + old, 0, (slots - old) * sizeof(Source));
  for (size_t slot = slots; slot-- > old;) vec_push(&merge->free_slots, (Id)slot);
  merge->slots = slots;
  replay(merge);
}

void merge_init(Merge *merge, Reader *reader, bool every_column) {
  const Queues *queues = &reader->queues;
  *merge = (Merge){.queues = queues,
                   .reader = reader,
                   .every_column = every_column,
                   .waiting = NEW_ARRAY(SortItem, queues->streams.count),
                   .first_ranks = NEW_ARRAY(Id, queues->queues.count),
                   .slot_of_rank = NEW_ARRAY(Id, queues->streams.count),
                   .current = NO_ID};
  for (size_t i = 0; i < queues->streams.count; i++) {
    merge->waiting[i] = (SortItem){(uint64_t)queues->streams.items[i].first_ts, (Id)i};
  }
  sort_items(merge->waiting, queues->streams.count);
  while (queues->streams.count >> merge->rank_bits) merge->rank_bits++;
  merge->far_ahead = (NO_KEY >> merge->rank_bits) - 1;
  for (size_t i = 1; i < queues->queues.count; i++) {
    merge->first_ranks[i] = merge->first_ranks[i - 1] + queues->queues.items[i - 1].stream_count;
  }
  add_slots(merge);
}

// False at the end of the stream.
static bool open_entry(Merge *merge, Source *source) {
  while (source->entries_left) {
    source->entries_left--;
    entry_read(&source->log, &source->entry);
    source->ts = source->entry.ts;
    QueueKind kind = source->queue->kind;
    if (kind == QUEUE_OF_ITEMS) return true;
    if (ftrace_cursor_open(&source->ftrace, kind, &source->entry, merge->every_column)) return true;
    reader_note_damage(merge->reader, STAT_compact_sched_has_parse_errors,
                       source->entry.payload.data);
  }
  return false;
}

static inline bool advance(Merge *merge, Source *source) {
  if (source->ftrace.left) {
    if (ftrace_cursor_next(&source->ftrace, source->queue->kind)) {
      source->ts = ftrace_cursor_time(&source->ftrace);
      return true;
    }
    reader_note_damage(merge->reader, STAT_compact_sched_has_parse_errors,
                       source->entry.payload.data);
    source->ftrace.left = 0;
  }
  return open_entry(merge, source);
}

static void start_stream(Merge *merge) {
  const Stream *stream = &merge->queues->streams.items[merge->waiting[merge->started++].id];
  if (!merge->free_slots.count) add_slots(merge);
  Id slot = vec_last(&merge->free_slots);
  Source *source = &merge->sources[slot];
  source->queue = &merge->queues->queues.items[stream->queue];
  source->entry = (Entry){0};
  Text log = stream->log.data ? stream->log : buffer_text(&source->queue->log);
  source->log = wire_of(text_skip(log, stream->start));
  source->entries_left = stream->entry_count;
  source->rank = merge->first_ranks[stream->queue] + stream->ordinal;
  source->ftrace.left = 0;
  if (!open_entry(merge, source)) {
    source->queue = NULL;
    return;
  }
  merge->free_slots.count--;
  merge->slot_of_rank[source->rank] = slot;
  play(merge->tree, merge->slots + slot, key_of(merge, source->ts, source->rank));
}

// The key that the next stream to start would have with the best rank.
static uint64_t next_start(const Merge *merge) {
  if (merge->started == merge->queues->streams.count) return NO_KEY;
  return key_of(merge, (int64_t)merge->waiting[merge->started].key, 0);
}

static void move_base(Merge *merge) {
  bool waiting = merge->started < merge->queues->streams.count;
  merge->base = waiting ? (int64_t)merge->waiting[merge->started].key : INT64_MAX;
  for (size_t slot = 0; slot < merge->slots; slot++) {
    if (merge->sources[slot].queue) merge->base = MIN(merge->base, merge->sources[slot].ts);
  }
  replay(merge);
}

// Starts the streams whose time has come, and gives the winner.
static uint64_t attend(Merge *merge) {
  const uint64_t far = merge->far_ahead << merge->rank_bits;
  for (;;) {
    uint64_t start = next_start(merge), winner = merge->tree[1];
    if (start == NO_KEY && winner == NO_KEY) return NO_KEY;
    if (MIN(start, winner) >= far) {
      move_base(merge);
    } else if (start <= winner) {
      start_stream(merge);
    } else {
      merge->attention = MIN(start, far);
      return winner;
    }
  }
}

Source *merge_next(Merge *merge) {
  Id last = merge->current;
  uint64_t winner = NO_KEY;
  if (last != NO_ID) {
    Source *source = &merge->sources[last];
    uint64_t key = NO_KEY;
    if (advance(merge, source)) {
      key = key_of(merge, source->ts, source->rank);
    } else {
      source->queue = NULL;
      vec_push(&merge->free_slots, last);
    }
    winner = play(merge->tree, merge->slots + last, key);
    if (key == NO_KEY) last = NO_ID;
  }
  if (winner >= merge->attention && (winner = attend(merge)) == NO_KEY) return NULL;
  Id slot = merge->slot_of_rank[winner & ((UINT64_C(1) << merge->rank_bits) - 1)];
  Source *sources = merge->sources;
  // A tie between queues goes to the one that is being drained, as in Perfetto.
  if (last != NO_ID && ((uint64_t)(sources[slot].ts ^ sources[last].ts) | (slot == last)) == 0 &&
      sources[slot].queue != sources[last].queue) {
    slot = last;
  }
  merge->current = slot;
  return &sources[slot];
}

void merge_free(Merge *merge) {
  for (size_t slot = 0; slot < merge->slots; slot++) vec_free(&merge->sources[slot].ftrace.comms);
  free(merge->waiting);
  free(merge->first_ranks);
  free(merge->slot_of_rank);
  free(merge->sources);
  free(merge->tree);
  vec_free(&merge->free_slots);
}
