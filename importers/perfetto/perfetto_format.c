#include "importers/ftrace/event_table.h"
#include "importers/perfetto/packet_shape.h"
#include "importers/perfetto/reader.h"

static bool import_packets(const Import *import, Error *error) {
  Reader *reader = reader_new(import->store, import->progress, NULL);
  bool imported = reader_read(reader, import->input, error) && reader_apply(reader, error);
  if (imported) {
    Trackers *trackers = reader->importer.trackers;
    reader_finish(reader);
    trackers->machine = 0;
    metadata_set(trackers, "trace_type", value_string("proto"));
    metadata_set(trackers, "trace_size_bytes", value_int((int64_t)import->input->given_size));
    metadata_set(trackers, "trace_time_clock_id", value_int(clocks_trace_clock(reader->clocks)));
    import->store->event_source =
        event_table_source(input_take(import->input), threads_take_history(trackers));
  }
  reader_free(reader);
  return imported;
}

const Format perfetto_format = {"Perfetto protobuf", match_packets, import_packets};
