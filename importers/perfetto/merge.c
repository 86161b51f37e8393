#include "importers/perfetto/merge.h"

// Later than any time, and one can still be added to it.
#define NEVER (UINT64_MAX - 1)

static void play(Contender *tree, size_t node, Contender winner) {
  for (tree[node] = winner; node > 1; node /= 2) {
    Contender other = tree[node ^ 1];
    uint64_t tie = pair_key(winner.rank, winner.slot), other_tie = pair_key(other.rank, other.slot);
    // Which one wins cannot be predicted, so masks choose it and not a branch.
    uint64_t mask = -(uint64_t)(other.ts < winner.ts + (other_tie < tie));
    tie ^= (tie ^ other_tie) & mask;
    winner = (Contender){winner.ts ^ ((winner.ts ^ other.ts) & mask), (uint32_t)(tie >> 32),
                         (uint32_t)tie};
    tree[node / 2] = winner;
  }
}

static void add_slots(Merge *merge) {
  size_t old = merge->slots, slots = old ? old * 2 : 1;
  Contender *tree = NEW_ARRAY(Contender, 2 * slots);
  for (size_t node = 0; node < 2 * slots; node++) tree[node].ts = NEVER;
  for (size_t slot = 0; slot < old; slot++) play(tree, slots + slot, merge->tree[old + slot]);
  free(merge->tree);
  merge->tree = tree;
  merge->sources = xrealloc(merge->sources, slots, sizeof(Source));
  memset(merge->sources + old, 0, (slots - old) * sizeof(Source));
  for (size_t slot = slots; slot-- > old;) vec_push(&merge->free_slots, (Id)slot);
  merge->slots = slots;
}

static void note_next_start(Merge *merge) {
  bool more = merge->started < merge->queues->streams.count;
  merge->next_start = more ? merge->waiting[merge->started].key : UINT64_MAX;
}

void merge_init(Merge *merge, const Queues *queues, Store *store, bool every_column) {
  *merge = (Merge){.queues = queues,
                   .store = store,
                   .every_column = every_column,
                   .waiting = NEW_ARRAY(SortItem, queues->streams.count),
                   .first_ranks = NEW_ARRAY(Id, queues->queues.count),
                   .current = NO_ID};
  for (size_t i = 0; i < queues->streams.count; i++) {
    merge->waiting[i] = (SortItem){(uint64_t)queues->streams.items[i].first_ts, (Id)i};
  }
  sort_items(merge->waiting, queues->streams.count);
  for (size_t i = 1; i < queues->queues.count; i++) {
    merge->first_ranks[i] = merge->first_ranks[i - 1] + queues->queues.items[i - 1].stream_count;
  }
  add_slots(merge);
  note_next_start(merge);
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
    stat_count(merge->store, STAT_compact_sched_has_parse_errors);
  }
  return false;
}

static inline bool advance(Merge *merge, Source *source) {
  if (!source->ftrace.left) return open_entry(merge, source);
  if (ftrace_cursor_next(&source->ftrace, source->queue->kind)) {
    source->ts = ftrace_cursor_time(&source->ftrace);
    return true;
  }
  stat_count(merge->store, STAT_compact_sched_has_parse_errors);
  source->ftrace.left = 0;
  return open_entry(merge, source);
}

static void start_stream(Merge *merge) {
  const Stream *stream = &merge->queues->streams.items[merge->waiting[merge->started++].id];
  note_next_start(merge);
  if (!merge->free_slots.count) add_slots(merge);
  Id slot = vec_last(&merge->free_slots);
  Source *source = &merge->sources[slot];
  source->queue = &merge->queues->queues.items[stream->queue];
  source->entry = (Entry){0};
  source->log = wire_of(text_skip(buffer_text(&source->queue->log), stream->start));
  source->entries_left = stream->entry_count;
  source->ftrace.left = 0;
  if (!open_entry(merge, source)) return;
  merge->free_slots.count--;
  Id rank = merge->first_ranks[stream->queue] + stream->ordinal;
  play(merge->tree, merge->slots + slot, (Contender){(uint64_t)source->ts, rank, slot});
}

Source *merge_next(Merge *merge) {
  uint32_t slot = merge->current;
  Contender moved = {.ts = NEVER};
  if (slot != NO_ID) {
    moved = merge->tree[merge->slots + slot];
    moved.ts = advance(merge, &merge->sources[slot]) ? (uint64_t)merge->sources[slot].ts : NEVER;
    if (moved.ts == NEVER) vec_push(&merge->free_slots, slot);
    play(merge->tree, merge->slots + slot, moved);
  }
  while (merge->next_start <= merge->tree[1].ts) start_stream(merge);
  Contender winner = merge->tree[1];
  if (winner.ts == NEVER) return NULL;
  // A tie between queues goes to the one that is being drained, as in Perfetto.
  if (__builtin_expect((winner.ts == moved.ts) & (winner.slot != slot), 0) &&
      merge->sources[winner.slot].queue != merge->sources[slot].queue) {
    winner.slot = slot;
  }
  merge->current = winner.slot;
  return &merge->sources[winner.slot];
}

void merge_free(Merge *merge) {
  for (size_t slot = 0; slot < merge->slots; slot++) vec_free(&merge->sources[slot].ftrace.comms);
  free(merge->waiting);
  free(merge->first_ranks);
  free(merge->sources);
  free(merge->tree);
  vec_free(&merge->free_slots);
}
