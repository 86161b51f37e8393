#include "importers/input/feed.h"

#include "importers/input/relay.h"
#include "importers/input/spill.h"

enum { PLAIN_WINDOW_SIZE = 2 << 20, BATCH_SIZE = 1 << 20, BATCHES_AHEAD = 4 };
// Room before a batch for the unread end of the last, which saves copying the batch after it.
enum { HEADROOM = 64 << 10 };

typedef struct {
  Buffer bytes;  // HEADROOM, then what was decoded.
  size_t position;
  ExpandStatus status;
  bool refused;
} Batch;

// Decodes far ahead of a feed that looks like a bomb, so that one is refused without being parsed.
typedef struct {
  Expander *expander;  // NULL until it is needed.
  uint64_t unpacked;
  ExpandStatus status;
} Scout;

struct Feed {
  TraceFile file;
  Text mapping, window;
  WindowLife life;
  Store *store;
  size_t position;
  uint64_t offset;
  bool ended, refused;

  Relay *relay;   // Gives batches. NULL for a plain file.
  Buffer joined;  // The unread end, and after it batches if it is longer than the headroom.
  Spill spill;

  // Of the thread that decodes.
  Expander *expander;
  size_t start, released, skipped, given_size;
  uint64_t unpacked;
  Codec codec;
  Scout scout;
};

void damage_note(Store *store, Stat stat, uint64_t offset) {
  // Each layer finds the same cut, and the outermost finds it first.
  if (stat == STAT_trace_truncated && stat_get(store, stat)) return;
  stat_count(store, stat);
  damage_place(store, stat, offset);
}

void damage_place(Store *store, Stat stat, uint64_t offset) {
  pthread_mutex_lock(&store->stats.lock);
  uint64_t *first = map_slot(&store->stats.indexed[STAT_damage_offset], stat, offset);
  *first = MIN(*first, offset);
  pthread_mutex_unlock(&store->stats.lock);
}

static bool is_within_limit(const Feed *feed, const Expander *expander, uint64_t unpacked) {
  return is_sane_ratio(MIN(feed->start + expander_position(expander), feed->given_size), unpacked);
}

// False if the scout has come to the limit.
static bool scout_ahead(Feed *feed) {
  enum { SUSPECT_AFTER = 8 << 20, SCOUTS_PACE = 128 };
  Scout *scout = &feed->scout;
  // Whether it would pass the limit if it went on like this.
  uint64_t packed = MIN(feed->released, feed->given_size);
  if (feed->unpacked < SUSPECT_AFTER || feed->unpacked <= packed * GREATEST_RATIO) return true;
  if (!scout->expander)
    scout->expander = expander_new(feed->codec, text_skip(feed->mapping, feed->start));
  Buffer piece = {0};
  bool within = true;
  for (int i = 0; i < SCOUTS_PACE && within && scout->status == EXPAND_MORE; i++) {
    buffer_truncate(&piece, 0);
    scout->status = expander_read(scout->expander, &piece, BATCH_SIZE);
    scout->unpacked += piece.length;
    within = is_within_limit(feed, scout->expander, scout->unpacked);
  }
  buffer_free(&piece);
  return within;
}

static bool fill_batch(void *context, void *slot) {
  Feed *feed = context;
  Batch *batch = slot;
  buffer_reserve(&batch->bytes, batch->bytes.data ? 0 : HEADROOM + BATCH_SIZE);
  buffer_truncate(&batch->bytes, HEADROOM);
  batch->status = expander_read(feed->expander, &batch->bytes, feed->skipped);
  feed->skipped = 0;
  buffer_truncate(&batch->bytes, HEADROOM);
  if (batch->status == EXPAND_MORE) {
    batch->status = expander_read(feed->expander, &batch->bytes, BATCH_SIZE);
  }
  batch->position = feed->start + expander_position(feed->expander);
  trace_file_release((Text){feed->mapping.data + feed->released, batch->position - feed->released});
  feed->released = batch->position;
  feed->unpacked += batch->bytes.length - HEADROOM;
  batch->refused = !is_within_limit(feed, feed->expander, feed->unpacked) || !scout_ahead(feed);
  return batch->status == EXPAND_MORE && !batch->refused;
}

static void free_batch(void *slot) { buffer_free(&((Batch *)slot)->bytes); }

Feed *feed_open(const Input *input, WindowLife life, Store *store, Error *error) {
  static const RelaySpec spec = {BATCHES_AHEAD, sizeof(Batch), fill_batch, free_batch, NULL};
  Text mapping;
  if (!trace_file_map(&input->file, &mapping, error)) return NULL;
  Feed *feed = NEW(Feed);
  *feed = (Feed){input->file, mapping, .life = life, .store = store, .start = input->start};
  if (input->codec) {
    feed->codec = input->codec;
    feed->skipped = input->skipped;
    feed->given_size = input->given_size;
    feed->expander = expander_new(input->codec, text_skip(mapping, input->start));
    feed->relay = relay_start(&spec, feed);
  } else {
    feed->position = input->start + input->skipped;
  }
  return feed;
}

static Text next_plain(Feed *feed, size_t unread) {
  if (feed->life == WINDOWS_PASSING) {
    trace_file_release((Text){feed->window.data, feed->window.length - unread});
  }
  size_t from = feed->position - unread;
  feed->position += MIN(MAX(PLAIN_WINDOW_SIZE, unread), feed->mapping.length - feed->position);
  feed->ended = feed->position == feed->mapping.length;
  return (Text){feed->mapping.data + from, feed->position - from};
}

static Text take_batch(Feed *feed) {
  Batch *batch = relay_next(feed->relay);
  feed->position = batch->position;
  feed->refused = batch->refused;
  feed->ended = batch->status != EXPAND_MORE || batch->refused;
  if (feed->store && batch->status > EXPAND_DONE) {
    damage_note(feed->store,
                batch->status == EXPAND_CUT_SHORT ? STAT_trace_truncated : STAT_gzip_damaged,
                batch->position);
  }
  return text_skip(buffer_text(&batch->bytes), HEADROOM);
}

static Text next_decoded(Feed *feed, size_t unread) {
  Buffer *joined = &feed->joined;
  if (unread) {
    if (joined->capacity <= unread)
      buffer_reserve(joined, unread);  // Never if it holds the window.
    memmove(joined->data, feed->window.data + feed->window.length - unread, unread);
  }
  buffer_truncate(joined, unread);
  if (unread > HEADROOM) {
    while (!feed->ended && joined->length < 2 * unread) buffer_add(joined, take_batch(feed));
    return buffer_text(joined);
  }
  Text batch = take_batch(feed);
  char *start = (char *)batch.data - unread;
  memcpy(start, buffer_string(joined), unread);
  return (Text){start, unread + batch.length};
}

Text feed_next(Feed *feed, size_t unread) {
  feed->offset += feed->window.length - unread;
  if (feed->ended) return feed->window = text_skip(feed->window, feed->window.length - unread);
  if (!feed->relay) return feed->window = next_plain(feed, unread);
  feed->window = next_decoded(feed, unread);
  bool spills = feed->life == WINDOWS_LASTING && feed->window.length;
  return spills ? spill_keep(&feed->spill, feed->window) : feed->window;
}

bool feed_ended(const Feed *feed) { return feed->ended; }

uint64_t feed_offset(const Feed *feed) { return feed->offset; }

size_t feed_position(const Feed *feed) { return feed->position; }

bool feed_check(const Feed *feed, Error *error) {
  return feed->refused ? refuse_ratio(error) : trace_file_check(&feed->file, error);
}

void feed_close(Feed *feed) {
  if (!feed) return;
  if (feed->relay) relay_stop(feed->relay);
  expander_free(feed->expander);
  expander_free(feed->scout.expander);
  buffer_free(&feed->joined);
  spill_free(&feed->spill);
  trace_file_unmap(feed->mapping);
  free(feed);
}
