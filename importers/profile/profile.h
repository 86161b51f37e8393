// The parts of the profile handler, one for each kind of packet.
#pragma once

#include "importers/perfetto/handler.h"

void heap_packet_apply(Importer *importer, const Item *item);
// Imports the dumps whose last packet never came.
void heap_dumps_finish(Importer *importer);

void perf_sample_apply(Importer *importer, const Item *item);

void streaming_samples_read(Importer *importer, const Packet *packet);
void streaming_sample_apply(Importer *importer, const Item *item);

// These two change frames, so they run once every frame exists.
void module_symbols_apply(Importer *importer, const Text *messages, size_t count);
void deobfuscation_apply(Importer *importer, Text message);
