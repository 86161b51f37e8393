#include "importers/text/event_log.h"

static Text bytes_of(const LogBlock *block) {
  return (Text){(const char *)block->words, block->length * sizeof *block->words};
}

static void release(LogBlock *block) {
  if (block->is_spilled) {
    trace_file_release(bytes_of(block));
  } else {
    free(block->words);
    block->words = NULL;
  }
}

static void spill(EventLog *log, LogBlock *block) {
  Text kept = spill_keep(&log->spill, bytes_of(block));
  release(block);
  *block = (LogBlock){(uint64_t *)kept.data, block->length, .is_spilled = true};
}

void event_log_grow(EventLog *log) {
  if (log->spills && log->blocks.count) spill(log, &vec_last(&log->blocks));
  if (log->blocks.count == UINT32_MAX / LOG_BLOCK_WORDS) die("more than 32 GiB of kernel events");
  vec_push(&log->blocks, (LogBlock){.words = xmalloc(LOG_BLOCK_WORDS * sizeof(uint64_t))});
}

static size_t words_of(const Event *event) {
  return sizeof *event / sizeof(uint64_t) + event->count;
}

void event_log_close(EventLog *log) {
  if (!log->out_of_order) return;
  vec_reserve(&log->order, log->count);
  for (size_t i = 0; i < log->blocks.count; i++) {
    const LogBlock *block = &log->blocks.items[i];
    for (size_t word = 0; word < block->length;) {
      const Event *event = (const Event *)(block->words + word);
      vec_push(&log->order, (SortItem){(uint64_t)event->ts, (Id)(i * LOG_BLOCK_WORDS + word)});
      word += words_of(event);
    }
  }
  sort_items(log->order.items, log->order.count);
}

const Event *event_log_peek(EventLog *log) {
  if (log->taken == log->count) return NULL;
  if (log->out_of_order) {
    log->block = log->order.items[log->taken].id / LOG_BLOCK_WORDS;
    log->word = log->order.items[log->taken].id % LOG_BLOCK_WORDS;
  }
  return (const Event *)(log->blocks.items[log->block].words + log->word);
}

void event_log_take(EventLog *log, const Event *event) {
  LogBlock *block = &log->blocks.items[log->block];
  log->taken++;
  log->word += words_of(event);
  if (log->out_of_order || log->word < block->length) return;
  release(block);
  log->block++;
  log->word = 0;
}

void event_log_free(EventLog *log) {
  VEC_EACH (block, &log->blocks) release(block);
  spill_free(&log->spill);
  vec_free(&log->blocks);
  vec_free(&log->order);
}
