#include "importers/trackers/binder.h"

#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"

// From the kernel's uapi/linux/android/binder.h.
#define BC_TRANSACTION 0x40406300u
#define BC_REPLY 0x40406301u
#define BC_TRANSACTION_SG 0x40486311u
#define BC_REPLY_SG 0x40486312u
#define BR_TRANSACTION 0x80407202u
#define BR_TRANSACTION_SEC_CTX 0x80487202u
#define BR_DEAD_REPLY 0x7205u
#define BR_TRANSACTION_COMPLETE 0x7206u
#define BR_FAILED_REPLY 0x7211u
#define BR_FROZEN_REPLY 0x7212u
#define BR_ONEWAY_SPAM_SUSPECT 0x7213u
#define BR_TRANSACTION_PENDING_FROZEN 0x7214u
enum { TF_ONE_WAY = 0x1, TF_ROOT_OBJECT = 0x4, TF_STATUS_CODE = 0x8, TF_ACCEPT_FDS = 0x10 };

#define WORDS(WORD)                            \
  WORD(category, "binder")                     \
  WORD(call, "binder transaction")             \
  WORD(reply, "binder reply")                  \
  WORD(async_call, "binder transaction async") \
  WORD(async_receipt, "binder async rcv")      \
  WORD(lock_waiting, "binder lock waiting")    \
  WORD(lock_held, "binder lock held")          \
  WORD(id, "transaction id")                   \
  WORD(node, "destination node")               \
  WORD(to_pid, "destination process")          \
  WORD(to_tid, "destination thread")           \
  WORD(to_name, "destination name")            \
  WORD(is_reply, "reply transaction?")         \
  WORD(flags, "flags")                         \
  WORD(code, "code")                           \
  WORD(from_tid, "calling tid")                \
  WORD(data_size, "data size")                 \
  WORD(offsets_size, "offsets size")

// How far a thread has got with one of the calls that it makes or serves.
typedef enum {
  STEP_NONE,
  STEP_ANNOUNCED,
  STEP_AWAITING_REPLY,
  STEP_RECEIVED,
  STEP_DELIVERED,
  STEP_REPLYING,
  STEP_SENT,  // A one-way call or a reply that the driver has yet to acknowledge.
} Step;

typedef struct {
  VEC(uint8_t) steps;  // Calls nest.
  bool awaits_lock, holds_lock;
} Thread;

typedef struct {
  BinderTransaction transaction;
  uint32_t from_tid;
  Id track, slice;
} InFlight;

struct BinderTracker {
  Trackers *trackers;
  struct {
#define DECLARE(name, text) StringId name;
    WORDS(DECLARE)
  } words;
  VEC(Thread) threads;
  VEC(InFlight) in_flight;
  IdVec spare_slots;
  Map slot_of_id;
  Map flag_texts, code_texts;
};

static void free_tracker(void *state) {
  BinderTracker *binder = state;
  VEC_EACH (thread, &binder->threads) vec_free(&thread->steps);
  vec_free(&binder->threads);
  vec_free(&binder->in_flight);
  vec_free(&binder->spare_slots);
  map_free(&binder->slot_of_id);
  map_free(&binder->flag_texts);
  map_free(&binder->code_texts);
}

BinderTracker *binder_tracker(Trackers *trackers) {
  static const StateSpec spec = {sizeof(BinderTracker), free_tracker};
  BinderTracker *binder = states_get(&trackers->states, &spec);
  if (binder->trackers) return binder;
  binder->trackers = trackers;
#define INTERN(name, text) binder->words.name = store_intern(trackers->store, TEXT(text));
  WORDS(INTERN)
  return binder;
}

static Thread *thread_at(BinderTracker *binder, BinderSite site) {
  if (site.utid >= binder->threads.count) vec_resize(&binder->threads, (size_t)site.utid + 1);
  return &binder->threads.items[site.utid];
}

static Step step_of(const Thread *thread) {
  return thread->steps.count ? vec_last(&thread->steps) : STEP_NONE;
}

// Moves the thread's innermost call on, if it is at `from`. STEP_NONE ends the call.
static bool advance(Thread *thread, Step from, Step to) {
  if (step_of(thread) != from) return false;
  vec_last(&thread->steps) = (uint8_t)to;
  thread->steps.count -= to == STEP_NONE;
  return true;
}

static void describe_flags(Buffer *text, uint32_t flags) {
  if (flags & TF_ONE_WAY) buffer_add_string(text, "this is a one-way call: async, no return; ");
  if (flags & TF_ROOT_OBJECT) buffer_add_string(text, "contents are the components root object; ");
  if (flags & TF_STATUS_CODE) buffer_add_string(text, "contents are a 32-bit status code; ");
  if (flags & TF_ACCEPT_FDS) buffer_add_string(text, "allow replies with file descriptors; ");
  if (!flags) buffer_add_string(text, "No Flags Set");
}

// The flags or the code as its argument spells it.
static StringId spell(BinderTracker *binder, Map *known, uint32_t number) {
  StringId id = (StringId)map_get(known, number, NO_STRING);
  if (id) return id;
  Buffer text = {0};
  buffer_format(&text, "0x%02x ", number);
  if (known == &binder->flag_texts) {
    describe_flags(&text, number);
  } else {
    buffer_add_string(&text, "Java Layer Dependent");
  }
  id = store_intern(binder->trackers->store, buffer_text(&text));
  buffer_free(&text);
  map_put(known, number, id);
  return id;
}

enum { TRANSACTION_ARGS = 7 };

static void describe(BinderTracker *binder, const InFlight *sent, Arg args[TRANSACTION_ARGS]) {
  const BinderTransaction *transaction = &sent->transaction;
  args[0] = arg_of(binder->words.id, ARG_INT, transaction->id);
  args[1] = arg_of(binder->words.node, ARG_INT, transaction->node);
  args[2] = arg_of(binder->words.to_pid, ARG_INT, transaction->to_pid);
  args[3] = arg_of(binder->words.is_reply, ARG_BOOL, transaction->is_reply);
  args[4] =
      arg_of_string(binder->words.flags, spell(binder, &binder->flag_texts, transaction->flags));
  args[5] =
      arg_of_string(binder->words.code, spell(binder, &binder->code_texts, transaction->code));
  args[6] = arg_of(binder->words.from_tid, ARG_UINT, sent->from_tid);
}

// With NO_STRING, an event that ends whatever is topmost.
static SliceEvent event_at(BinderTracker *binder, BinderSite site, StringId name) {
  return (SliceEvent){.ts = site.ts,
                      .track = tracks_of_thread(binder->trackers, site.utid),
                      .category = name ? binder->words.category : NO_STRING,
                      .name = name};
}

static void end_topmost(BinderTracker *binder, BinderSite site) {
  SliceEvent event = event_at(binder, site, NO_STRING);
  slices_end(binder->trackers, &event);
}

static void add_destination(BinderTracker *binder, Id track, StringId slice_name, BinderSite to) {
  StringId name = thread_name(binder->trackers->store, to.utid);
  ArgType tid_type = slice_name == binder->words.reply ? ARG_INT : ARG_UINT;
  Arg args[] = {arg_of(binder->words.to_tid, tid_type, to.tid),
                arg_of_string(binder->words.to_name, name)};
  SliceEvent event = {to.ts, track, binder->words.category, slice_name, args, name ? 2 : 1};
  slices_annotate(binder->trackers, &event);
}

static uint64_t key_of(const BinderTracker *binder, int32_t id) {
  return pair_key(binder->trackers->machine, (uint32_t)id);
}

static void remember(BinderTracker *binder, const InFlight *sent) {
  uint64_t *slot = map_slot(&binder->slot_of_id, key_of(binder, sent->transaction.id), NO_ID);
  if (*slot == NO_ID && binder->spare_slots.count) {
    *slot = vec_pop(&binder->spare_slots);
  } else if (*slot == NO_ID) {
    *slot = binder->in_flight.count;
    vec_push(&binder->in_flight, *sent);
  }
  binder->in_flight.items[*slot] = *sent;
}

void binder_send(BinderTracker *binder, BinderSite site, const BinderTransaction *transaction) {
  Trackers *trackers = binder->trackers;
  Thread *thread = thread_at(binder, site);
  bool one_way = transaction->flags & TF_ONE_WAY;
  StringId name = one_way ? binder->words.async_call : binder->words.call;
  SliceEvent event = event_at(binder, site, transaction->is_reply ? NO_STRING : name);
  InFlight sent = {*transaction, site.tid, event.track, NO_ID};
  Arg args[TRANSACTION_ARGS];
  describe(binder, &sent, args);
  event.args = args;
  event.arg_count = TRANSACTION_ARGS;
  if (transaction->is_reply) {
    BinderSite caller = {site.ts, threads_lookup(trackers, transaction->to_tid),
                         transaction->to_tid};
    add_destination(binder, event.track, binder->words.reply, caller);
    slices_end(trackers, &event);
    if (!advance(thread, STEP_REPLYING, STEP_SENT)) advance(thread, STEP_RECEIVED, STEP_NONE);
  } else {
    sent.slice = one_way ? slices_complete(trackers, &event, 0) : slices_begin(trackers, &event);
    advance(thread, STEP_ANNOUNCED, one_way ? STEP_SENT : STEP_AWAITING_REPLY);
  }
  remember(binder, &sent);
}

// The slice in which the call arrives.
static Id receive_call(BinderTracker *binder, BinderSite site, const InFlight *sent) {
  if (sent->transaction.flags & TF_ONE_WAY) {
    Arg args[TRANSACTION_ARGS];
    describe(binder, sent, args);
    SliceEvent event = event_at(binder, site, binder->words.async_receipt);
    event.args = args;
    event.arg_count = TRANSACTION_ARGS;
    return slices_complete(binder->trackers, &event, 0);
  }
  Thread *thread = thread_at(binder, site);
  vec_push(&thread->steps, STEP_RECEIVED);
  add_destination(binder, sent->track, binder->words.call, site);
  SliceEvent event = event_at(binder, site, binder->words.reply);
  return slices_begin(binder->trackers, &event);
}

void binder_receive(BinderTracker *binder, BinderSite site, int32_t id) {
  Id slot = map_get_id(&binder->slot_of_id, key_of(binder, id));
  if (slot == NO_ID) {
    stat_count(binder->trackers->store, STAT_binder_unknown_transaction);
    return;
  }
  map_remove(&binder->slot_of_id, key_of(binder, id));
  vec_push(&binder->spare_slots, slot);
  const InFlight *sent = &binder->in_flight.items[slot];
  if (sent->transaction.is_reply) {
    advance(thread_at(binder, site), STEP_AWAITING_REPLY, STEP_NONE);
    end_topmost(binder, site);
    return;
  }
  Id slice = receive_call(binder, site, sent);
  if (sent->slice != NO_ID && slice != NO_ID)
    flows_link(binder->trackers, sent->slice, slice, NO_INT);
}

void binder_allocate(BinderTracker *binder, BinderSite site, uint64_t data_size,
                     uint64_t offsets_size) {
  Arg args[] = {arg_of(binder->words.data_size, ARG_UINT, (int64_t)data_size),
                arg_of(binder->words.offsets_size, ARG_UINT, (int64_t)offsets_size)};
  SliceEvent event = event_at(binder, site, binder->words.call);
  event.args = args;
  event.arg_count = COUNT_OF(args);
  slices_annotate(binder->trackers, &event);
}

void binder_note_command(BinderTracker *binder, BinderSite site, uint32_t command) {
  Thread *thread = thread_at(binder, site);
  if (command == BC_TRANSACTION || command == BC_TRANSACTION_SG) {
    vec_push(&thread->steps, STEP_ANNOUNCED);
  } else if (command == BC_REPLY || command == BC_REPLY_SG) {
    advance(thread, STEP_DELIVERED, STEP_REPLYING);
  }
}

// Forgets an innermost call that has no slice open.
static void settle(Thread *thread) {
  if (!advance(thread, STEP_SENT, STEP_NONE)) advance(thread, STEP_ANNOUNCED, STEP_NONE);
}

void binder_note_return(BinderTracker *binder, BinderSite site, uint32_t command) {
  Thread *thread = thread_at(binder, site);
  switch (command) {
    case BR_TRANSACTION:
    case BR_TRANSACTION_SEC_CTX: advance(thread, STEP_RECEIVED, STEP_DELIVERED); break;
    case BR_TRANSACTION_COMPLETE:
    case BR_ONEWAY_SPAM_SUSPECT: settle(thread); break;
    case BR_DEAD_REPLY:
    case BR_FAILED_REPLY:
    case BR_FROZEN_REPLY:
    case BR_TRANSACTION_PENDING_FROZEN:
      if (advance(thread, STEP_AWAITING_REPLY, STEP_NONE) ||
          advance(thread, STEP_REPLYING, STEP_NONE)) {
        end_topmost(binder, site);
      } else {
        settle(thread);
      }
      break;
    default: break;
  }
}

void binder_await_lock(BinderTracker *binder, BinderSite site) {
  SliceEvent event = event_at(binder, site, binder->words.lock_waiting);
  slices_begin(binder->trackers, &event);
  thread_at(binder, site)->awaits_lock = true;
}

void binder_take_lock(BinderTracker *binder, BinderSite site) {
  Thread *thread = thread_at(binder, site);
  if (!thread->awaits_lock) return;
  end_topmost(binder, site);
  SliceEvent event = event_at(binder, site, binder->words.lock_held);
  slices_begin(binder->trackers, &event);
  thread->awaits_lock = false;
  thread->holds_lock = true;
}

void binder_release_lock(BinderTracker *binder, BinderSite site) {
  Thread *thread = thread_at(binder, site);
  if (!thread->holds_lock) return;
  SliceEvent event = event_at(binder, site, binder->words.lock_held);
  slices_end(binder->trackers, &event);
  thread->holds_lock = false;
}
