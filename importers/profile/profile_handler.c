#include "importers/profile/profile.h"

enum {
  PROFILE_PACKET = 37,
  STREAMING_PROFILE_PACKET = 54,
  MODULE_SYMBOLS = 61,
  DEOBFUSCATION_MAPPING = 64,
  PERF_SAMPLE = 66,
};

typedef VEC(Text) Messages;

// Held until the end, so that it does not matter where in the file they were put.
typedef struct {
  Messages symbols, deobfuscations;
  Arena bytes;
} FrameNames;

static void free_frame_names(void *state) {
  FrameNames *names = state;
  vec_free(&names->symbols);
  vec_free(&names->deobfuscations);
  arena_free(&names->bytes);
}

static FrameNames *frame_names(Importer *importer) {
  static const StateSpec spec = {sizeof(FrameNames), free_frame_names};
  return states_get(&importer->states, &spec);
}

static void hold(Importer *importer, const Packet *packet) {
  FrameNames *names = frame_names(importer);
  Messages *held = packet->field == MODULE_SYMBOLS ? &names->symbols : &names->deobfuscations;
  vec_push(held, (Text){arena_copy(&names->bytes, packet->payload), packet->payload.length});
}

static void read_packet(Importer *importer, const Packet *packet) {
  switch (packet->field) {
    case STREAMING_PROFILE_PACKET: streaming_samples_read(importer, packet); break;
    case MODULE_SYMBOLS:
    case DEOBFUSCATION_MAPPING: hold(importer, packet); break;
    default:
      importer_queue(importer, packet, QUEUE_PACKETS, packet->ts, packet->payload, (Text){0});
  }
}

static void apply_item(Importer *importer, const Item *item) {
  switch (item->field) {
    case PROFILE_PACKET: heap_packet_apply(importer, item); break;
    case PERF_SAMPLE: perf_sample_apply(importer, item); break;
    default: streaming_sample_apply(importer, item);
  }
}

static void finish(Importer *importer) {
  heap_dumps_finish(importer);
  FrameNames *names = frame_names(importer);
  module_symbols_apply(importer, names->symbols.items, names->symbols.count);
  VEC_EACH (message, &names->deobfuscations) {
    deobfuscation_apply(importer, *message);
    arena_reset(&importer->scratch);
  }
}

const PacketHandler profile_handler = {
    .fields = {PROFILE_PACKET, STREAMING_PROFILE_PACKET, MODULE_SYMBOLS, DEOBFUSCATION_MAPPING,
               PERF_SAMPLE},
    .read = read_packet,
    .apply = apply_item,
    .finish = finish,
};
