#include "importers/input/relay.h"

#include <pthread.h>

#include "sql/base/memory.h"

struct Relay {
  const RelaySpec *spec;
  void *context;
  char *slots;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  size_t filled, emptied;  // How many slots so far.
  bool holding, finished, stopped;
};

static void *slot_at(const Relay *relay, size_t count) {
  return relay->slots + count % relay->spec->slot_count * relay->spec->slot_size;
}

static bool is_full(const Relay *relay) {
  return relay->filled - relay->emptied == relay->spec->slot_count;
}

// Waking a thread is costly, so it is done only when there are this many slots for it.
static size_t worth_waking(const Relay *relay) { return (relay->spec->slot_count + 3) / 4; }

static void *work_ahead(void *argument) {
  Relay *relay = argument;
  for (bool more = true; more;) {
    more = relay->spec->fill(relay->context, slot_at(relay, relay->filled));
    pthread_mutex_lock(&relay->lock);
    relay->filled++;
    relay->finished = !more;
    if (!more || relay->filled - relay->emptied >= worth_waking(relay)) {
      pthread_cond_signal(&relay->changed);
    }
    if (more && relay->spec->idle && is_full(relay)) {
      pthread_mutex_unlock(&relay->lock);
      relay->spec->idle(relay->context);
      pthread_mutex_lock(&relay->lock);
    }
    while (more && !relay->stopped && is_full(relay)) {
      pthread_cond_wait(&relay->changed, &relay->lock);
    }
    more &= !relay->stopped;
    pthread_mutex_unlock(&relay->lock);
  }
  return NULL;
}

Relay *relay_start(const RelaySpec *spec, void *context) {
  Relay *relay = NEW(Relay);
  *relay = (Relay){spec, context, .slots = xcalloc(spec->slot_count, spec->slot_size)};
  pthread_mutex_init(&relay->lock, NULL);
  pthread_cond_init(&relay->changed, NULL);
  if (pthread_create(&relay->thread, NULL, work_ahead, relay)) out_of_threads();
  return relay;
}

void *relay_next(Relay *relay) {
  pthread_mutex_lock(&relay->lock);
  relay->emptied += relay->holding;
  if (relay->filled - relay->emptied + worth_waking(relay) <= relay->spec->slot_count) {
    pthread_cond_signal(&relay->changed);
  }
  while (relay->emptied == relay->filled && !relay->finished) {
    pthread_cond_wait(&relay->changed, &relay->lock);
  }
  relay->holding = relay->emptied < relay->filled;
  pthread_mutex_unlock(&relay->lock);
  return relay->holding ? slot_at(relay, relay->emptied) : NULL;
}

void relay_stop(Relay *relay) {
  pthread_mutex_lock(&relay->lock);
  relay->stopped = true;
  pthread_cond_signal(&relay->changed);
  pthread_mutex_unlock(&relay->lock);
  pthread_join(relay->thread, NULL);
  for (size_t i = 0; i < relay->spec->slot_count; i++) relay->spec->free_slot(slot_at(relay, i));
  pthread_mutex_destroy(&relay->lock);
  pthread_cond_destroy(&relay->changed);
  free(relay->slots);
  free(relay);
}
