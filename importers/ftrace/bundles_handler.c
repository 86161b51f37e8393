#include "importers/ftrace/bundles.h"

#include <system.pb-c.h>

#include "importers/ftrace/described.h"
#include "importers/ftrace/survey.h"

enum { FTRACE_EVENTS = 1, FTRACE_STATS = 34 };

// A bundle on its way into the queues.
typedef struct {
  Reader *reader;
  const Packet *packet;
  uint32_t cpu;
  Clock *clock;
} Bundle;

static Id queue_of(const Bundle *bundle, QueueKind kind) {
  Reader *reader = bundle->reader;
  IdVec *queues = &reader_machine(reader)->cpu_queues[kind];
  while (queues->count <= bundle->cpu) {
    Id machine = reader->importer.trackers->machine;
    vec_push(queues, queues_add(&reader->queues, kind, machine, (uint32_t)queues->count));
  }
  return queues->items[bundle->cpu];
}

// Events in time order that one offset converts, gathered into an entry.
typedef struct {
  Entry entry;
  ColumnOffsets resume;
  int64_t offset, last_ts;
} Stretch;

static void queue_stretch(const Bundle *bundle, QueueKind kind, Stretch *stretch) {
  if (!stretch->entry.tag) return;
  stretch->entry.state = bundle->packet->state->index;
  reader_queue(bundle->reader, queue_of(bundle, kind), &stretch->entry, stretch->last_ts);
  stretch->entry.tag = 0;
}

// An empty stretch that starts at the cursor's next event.
static void start_stretch(Stretch *stretch, QueueKind kind, const FtraceCursor *cursor) {
  stretch->entry = (Entry){.payload = wire_rest(cursor->rest)};
  if (kind == QUEUE_OF_EVENTS) return;
  for (size_t i = 0; i < MAX_COLUMNS; i++) {
    stretch->resume.offsets[i] = (uint32_t)(cursor->columns[i].at - cursor->rest.at);
  }
}

// The slow way, for a bundle in which time goes backwards or that straddles a clock snapshot.
static void queue_in_stretches(const Bundle *bundle, QueueKind kind, const Run *run) {
  Store *store = bundle->reader->importer.store;
  FtraceCursor cursor = {.rest = wire_of(run->payload), .left = run->count};
  if (kind != QUEUE_OF_EVENTS) ftrace_cursor_bind(&cursor, kind, run->payload, true);
  Stretch stretch = {0}, next = {0};
  while (cursor.left) {
    start_stretch(&next, kind, &cursor);
    if (!ftrace_cursor_next(&cursor, kind)) {
      reader_note_damage(bundle->reader, STAT_compact_sched_has_parse_errors, run->payload.data);
      break;
    }
    int64_t reading = (int64_t)cursor.raw_ts, ts = -1;
    bool converted = clocks_convert(bundle->reader->clocks, bundle->clock, reading, &ts);
    next.offset = subtract_clamped(ts, reading);
    if (ts < stretch.last_ts || next.offset != stretch.offset)
      queue_stretch(bundle, kind, &stretch);
    if (ts < 0) {
      stat_count(store, converted ? STAT_trace_sorter_negative_timestamp_dropped
                                  : STAT_clock_sync_failure);
      continue;
    }
    if (!stretch.entry.tag) {
      stretch = next;
      stretch.entry.ts = ts;
      stretch.entry.note =
          (Text){(char *)&stretch.resume, kind == QUEUE_OF_EVENTS ? 0 : sizeof stretch.resume};
    }
    stretch.entry.tag++;
    stretch.last_ts = ts;
  }
  queue_stretch(bundle, kind, &stretch);
  vec_free(&cursor.comms);
}

static void queue_run(const Bundle *bundle, QueueKind kind, const Run *run) {
  if (!run->count) return;
  const Conversion *conversion =
      clocks_conversion(bundle->reader->clocks, bundle->clock, run->first);
  if (run->in_order && conversion && run->last <= conversion->last) {
    Stretch whole = {
        .entry = {add_clamped(run->first, conversion->offset), run->payload, .tag = run->count},
        .last_ts = add_clamped(run->last, conversion->offset)};
    if (whole.entry.ts >= 0 && whole.last_ts < INT64_MAX) {
      queue_stretch(bundle, kind, &whole);
      return;
    }
  }
  queue_in_stretches(bundle, kind, run);
}

// NULL if the recorder did not know its clock.
static Clock *clock_of(Reader *reader, const Sequence *sequence, const Survey *survey) {
  enum { BOOT, UNKNOWN, GLOBAL, LOCAL, MONO_RAW };
  Clock *boot = reader_clock(reader, sequence, TRACE_CLOCK_BOOTTIME);
  if (survey->clock == BOOT) return boot;
  if (survey->clock == UNKNOWN || survey->clock > MONO_RAW) return NULL;
  Clock *clock =
      reader_clock(reader, sequence,
                   survey->clock == MONO_RAW ? TRACE_CLOCK_MONOTONIC_RAW : FIRST_PRIVATE_CLOCK);
  Machine *machine = reader_machine(reader);
  if (survey->ftrace_ts != NO_INT && survey->boot_ts != NO_INT &&
      (survey->ftrace_ts != machine->last_ftrace_snapshot || !clock_is_described(clock))) {
    machine->last_ftrace_snapshot = survey->ftrace_ts;
    ClockReading readings[] = {{clock, .value = (uint64_t)survey->ftrace_ts},
                               {boot, .value = (uint64_t)survey->boot_ts}};
    if (!clocks_add_snapshot(reader->clocks, readings, COUNT_OF(readings))) {
      stat_count(reader->importer.store, STAT_invalid_clock_snapshots);
    }
  }
  return clock;
}

// A CPU's first bundle says from when its record is whole.
static void note_first_bundle(const Bundle *bundle, int64_t whole_from) {
  Reader *reader = bundle->reader;
  Machine *machine = reader_machine(reader);
  uint64_t bit = UINT64_C(1) << bundle->cpu % 64, *seen = &machine->seen_cpus[bundle->cpu / 64];
  if (*seen & bit) return;
  *seen |= bit;
  int64_t ts;
  if (whole_from == NO_INT || !clocks_convert(reader->clocks, bundle->clock, whole_from, &ts))
    return;
  machine->all_cpus_recording = MAX(machine->all_cpus_recording, ts);
  metadata_set(reader->importer.trackers, "ftrace_latest_data_start_ns",
               value_int(machine->all_cpus_recording));
}

static void read_bundle(Importer *importer, const Packet *packet) {
  Reader *reader = importer->reader;
  Survey survey;
  survey_bundle(packet->payload, !reader_machine(reader)->has_wakings, &survey);
  Bundle bundle = {reader, packet, survey.cpu, clock_of(reader, packet->state->sequence, &survey)};
  bool usable = survey.cpu < MAX_CPUS && bundle.clock;
  if (survey.damaged || !usable) {
    reader_note_damage(reader, STAT_ftrace_bundle_tokenizer_errors, packet->payload.data);
  }
  if (!usable) return;
  if (survey.lost_events)
    stat_set_at(importer->store, STAT_ftrace_cpu_has_data_loss, survey.cpu, 1);
  reader_machine(reader)->has_wakings |= survey.has_wakings;
  for (QueueKind kind = 0; kind < QUEUE_OF_ITEMS; kind++)
    queue_run(&bundle, kind, &survey.runs[kind]);
  if (survey.has_descriptors) described_read_bundle(importer, packet->payload);
  note_first_bundle(&bundle, survey.previous_end);
}

static void set_cpu_stats(Store *store, const System__FtraceStats__Cpu *cpu, bool at_end) {
#define COUNTED(name)                                                                             \
  {                                                                                               \
    STAT_ftrace_cpu_##name##_begin, STAT_ftrace_cpu_##name##_end, STAT_ftrace_cpu_##name##_delta, \
        (int64_t)cpu->name                                                                        \
  }
  const struct {
    Stat begin, end, delta;
    int64_t value;
  } counts[] = {COUNTED(entries), COUNTED(overrun), COUNTED(commit_overrun),
                COUNTED(dropped_events), COUNTED(read_events)};
  int64_t index = (int64_t)cpu->cpu;
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    stat_set_at(store, at_end ? counts[i].end : counts[i].begin, index, counts[i].value);
    const uint64_t *begin = map_find(&store->stats.indexed[counts[i].begin], cpu->cpu);
    if (!at_end || !begin) continue;
    stat_set_at(store, counts[i].delta, index, subtract_clamped(counts[i].value, (int64_t)*begin));
  }
}

// The recorder repeats these in every FtraceStats of the start.
static void note_setup_errors(Importer *importer, const char *name,
                              const ProtobufCBinaryData *texts, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!texts[i].len) continue;
    metadata_append(importer->trackers, name, value_text(text_of_binary(texts[i])));
    stat_count(importer->store, STAT_ftrace_setup_errors);
  }
}

static void read_stats(Importer *importer, Text bytes) {
  enum { START = 1, END = 2 };
  enum { PADDED_PAGE = 12 };  // Some kernels pad pages with zeros, which loses no event.
  const System__FtraceStats *stats =
      importer_unpack(importer, &system__ftrace_stats__descriptor, bytes);
  if (!stats) return;
  if (stats->phase != START && stats->phase != END) {
    importer_note_malformed(importer, bytes);
    return;
  }
  for (size_t i = 0; i < stats->n_cpu_stats; i++) {
    set_cpu_stats(importer->store, stats->cpu_stats[i], stats->phase == END);
  }
  for (size_t i = 0; i < stats->n_ftrace_parse_errors; i++) {
    stat_add(importer->store, STAT_ftrace_recorder_parse_errors,
             stats->ftrace_parse_errors[i] != PADDED_PAGE);
  }
  if (stats->phase == END) return;
  reader_machine(importer->reader)->keeps_early_events |= stats->preserve_ftrace_buffer;
  if (stat_get(importer->store, STAT_ftrace_setup_errors)) return;
  note_setup_errors(importer, "ftrace_unknown_event", stats->unknown_ftrace_events,
                    stats->n_unknown_ftrace_events);
  note_setup_errors(importer, "ftrace_failed_event", stats->failed_ftrace_events,
                    stats->n_failed_ftrace_events);
  note_setup_errors(importer, "atrace_errors", &stats->atrace_errors,
                    stats->has_atrace_errors != 0);
}

static void read_ftrace(Importer *importer, const Packet *packet) {
  if (packet->field == FTRACE_EVENTS) {
    read_bundle(importer, packet);
  } else {
    read_stats(importer, packet->payload);
  }
}

const PacketHandler bundles_handler = {.fields = {FTRACE_EVENTS, FTRACE_STATS},
                                       .read = read_ftrace};
