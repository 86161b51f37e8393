// What the recording asked for, as rows of `metadata`, so that an empty view can say what to add.
#include <android.pb-c.h>

#include "importers/perfetto/handler.h"

enum { TRACE_CONFIG = 33, DAY_MS = 24 * 60 * 60 * 1000 };

static void free_pairs(void *pairs) { map_free(pairs); }

// Adds a row for each value that `name` does not have yet.
static void add_each(Importer *importer, const char *name, const ProtobufCBinaryData *values,
                     size_t count) {
  static const StateSpec ADDED = {sizeof(Map), free_pairs};
  Store *store = importer->store;
  for (size_t i = 0; i < count; i++) {
    Text value = text_of_binary(values[i]);
    uint64_t pair = pair_key(store_intern_string(store, name), store_intern(store, value));
    if ((*map_slot(states_get(&importer->states, &ADDED), pair, 0))++) continue;
    metadata_append(importer->trackers, name, value_text(value));
  }
}

// "1 linux.ftrace", which tells what a buffer's losses touch.
static void add_buffer_source(Importer *importer, const Android__DataSourceConfig *source) {
  char *pair = xformat("%u %.*s", source->target_buffer, TEXT_ARGS(text_of_binary(source->name)));
  add_each(importer, "config_buffer_source", &(ProtobufCBinaryData){strlen(pair), (uint8_t *)pair},
           1);
  free(pair);
}

static void read_source(Importer *importer, const Android__DataSourceConfig *source) {
  add_each(importer, "config_data_source", &source->name, source->has_name ? 1 : 0);
  if (source->has_name) add_buffer_source(importer, source);
  const Android__HeapprofdConfig *heap = source->heapprofd_config;
  if (heap) {
    add_each(importer, "config_heapprofd_process", heap->process_cmdline, heap->n_process_cmdline);
  }
  const Android__FtraceConfig *ftrace = source->ftrace_config;
  if (!ftrace) return;
  add_each(importer, "config_ftrace_event", ftrace->ftrace_events, ftrace->n_ftrace_events);
  add_each(importer, "config_atrace_category", ftrace->atrace_categories,
           ftrace->n_atrace_categories);
  add_each(importer, "config_atrace_app", ftrace->atrace_apps, ftrace->n_atrace_apps);
  if (ftrace->symbolize_ksyms) {
    metadata_set(importer->trackers, "config_symbolize_ksyms", value_int(1));
  }
}

// Whether the buffers are emptied into the file as the recording goes on.
static bool *is_streamed(Importer *importer) {
  static const StateSpec SPEC = {sizeof(bool), NULL};
  return states_get(&importer->states, &SPEC);
}

static void read_config(Importer *importer, const Packet *packet) {
  const Android__TraceConfig *config =
      importer_unpack(importer, &android__trace_config__descriptor, packet->payload);
  if (!config) return;
  for (size_t i = 0; i < config->n_data_sources; i++) {
    if (config->data_sources[i]->config) read_source(importer, config->data_sources[i]->config);
  }
  // With a period of a day, the recorder is being used as a ring buffer after all.
  *is_streamed(importer) |= config->write_into_file && config->file_write_period_ms < DAY_MS;
  if (config->has_duration_ms) {
    metadata_set(importer->trackers, "config_duration_ms", value_int(config->duration_ms));
  }
  if (config->has_unique_session_name) {
    metadata_set(importer->trackers, "unique_session_name",
                 value_text(text_of_binary(config->unique_session_name)));
  }
}

// A ring buffer overwrites by design, but in a streamed trace that leaves holes.
static void count_holes(Importer *importer) {
  if (!*is_streamed(importer)) return;
  Store *store = importer->store;
  MAP_EACH (buffer, &store->stats.indexed[STAT_traced_buf_bytes_overwritten]) {
    stat_set_at(store, STAT_long_trace_mode_bytes_overwritten, (int64_t)buffer->key,
                (int64_t)buffer->value);
  }
}

const PacketHandler trace_config_handler = {
    .fields = {TRACE_CONFIG}, .read = read_config, .finish = count_holes};
