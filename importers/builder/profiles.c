// Heap dumps, CPU samples and symbols, with the callstacks that they refer to.
#include "importers/builder/internal.h"

// The field numbers under which a message defines the parts of callstacks.
typedef struct {
  uint32_t function_names, build_ids, mapping_paths, mappings, frames, callstacks;
} Carrier;

static const Carrier INTERNED_DATA = {5, 16, 17, 19, 6, 7};
static const Carrier PROFILE_PACKET = {1, 1, 1, 4, 2, 3};

// Where definitions go. Each is made once, and its iid is the id of the text that spells it.
typedef struct {
  Builder *builder;
  BuilderSequence *sequence;
  const Carrier *carrier;
  Writer *out;
} Definer;

typedef struct {
  Text function, mapping;
  uint64_t pc;
} FrameParts;

static StringId id_of(Builder *builder, Text text) {
  return strings_intern(&builder->strings, text);
}

static FrameParts parse_frame(Builder *builder, Text frame) {
  StringId id = id_of(builder, frame);
  Text mapping = text_cut(&frame, '#'), function = text_cut(&mapping, '@');
  uint64_t pc = 0x1000 + UINT64_C(0x10) * id;
  if (frame.length) pc = strtoull(strings_get(&builder->strings, id_of(builder, frame)), NULL, 0);
  return (FrameParts){function, mapping.length ? mapping : TEXT(BUILDER_MAPPING), pc};
}

void builder_build_id(Builder *builder, const char *mapping, Text build_id) {
  map_put(&builder->build_ids, id_of(builder, text_of(mapping)), id_of(builder, build_id));
}

static Text build_id_of(Builder *builder, Text mapping) {
  uint64_t *id = map_slot(&builder->build_ids, id_of(builder, mapping), NO_STRING);
  if (!*id) {
    char bytes[16];
    uint32_t hash = 1;
    for (size_t i = 0; i < mapping.length; i++) hash = hash * 31 + (uint8_t)mapping.data[i];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (char)((hash *= 0x01000193) >> 24);
    *id = id_of(builder, (Text){bytes, sizeof bytes});
  }
  return strings_text(&builder->strings, (StringId)*id);
}

static bool is_new(const Definer *definer, uint32_t field, StringId iid) {
  return !(*map_slot(&definer->sequence->defined, pair_key(field, iid), 0))++;
}

static StringId define_string(const Definer *definer, uint32_t field, Text text) {
  StringId iid = id_of(definer->builder, text);
  if (is_new(definer, field, iid)) builder_write_interned(definer->out, field, iid, text);
  return iid;
}

// Writes `entry`, whose own parts had to be defined before it.
static void define_entry(const Definer *definer, uint32_t field, StringId iid, Writer *entry) {
  writer_uint(entry, 1, iid);
  writer_bytes(definer->out, field, writer_text(entry));
  writer_free(entry);
}

static StringId define_mapping(const Definer *definer, Text path) {
  const Carrier *carrier = definer->carrier;
  StringId iid = id_of(definer->builder, path);
  if (!is_new(definer, carrier->mappings, iid)) return iid;
  Writer entry = {0};
  Text build_id = build_id_of(definer->builder, path);
  writer_uint(&entry, 2, define_string(definer, carrier->build_ids, build_id));
  uint64_t start = UINT64_C(0x7000000000) + ((uint64_t)iid << 24);
  writer_uint(&entry, 4, start);
  writer_uint(&entry, 5, start + (1 << 24));
  while (path.length) {
    Text part = text_cut(&path, '/');
    if (part.length) writer_uint(&entry, 7, define_string(definer, carrier->mapping_paths, part));
  }
  define_entry(definer, carrier->mappings, iid, &entry);
  return iid;
}

static StringId define_frame(const Definer *definer, Text frame) {
  StringId iid = id_of(definer->builder, frame);
  if (!is_new(definer, definer->carrier->frames, iid)) return iid;
  FrameParts parts = parse_frame(definer->builder, frame);
  Writer entry = {0};
  writer_uint(&entry, 2, define_string(definer, definer->carrier->function_names, parts.function));
  writer_uint(&entry, 3, define_mapping(definer, parts.mapping));
  writer_uint(&entry, 4, parts.pc);
  define_entry(definer, definer->carrier->frames, iid, &entry);
  return iid;
}

static StringId define_stack(const Definer *definer, const char *stack) {
  Text frames = text_of(stack);
  StringId iid = id_of(definer->builder, frames);
  if (!is_new(definer, definer->carrier->callstacks, iid)) return iid;
  Writer entry = {0};
  while (frames.length) writer_uint(&entry, 2, define_frame(definer, text_cut(&frames, ';')));
  define_entry(definer, definer->carrier->callstacks, iid, &entry);
  return iid;
}

static void write_heap_sample(Builder *builder, Writer *dump, const BuilderHeapSample *sample) {
  writer_begin(dump, 2);
  writer_uint(dump, 1, id_of(builder, text_of(sample->stack)));
  writer_int(dump, 2, sample->allocated);
  writer_int(dump, 3, sample->freed);
  writer_int(dump, 5, sample->allocations ? sample->allocations : sample->allocated > 0);
  writer_int(dump, 6, sample->frees ? sample->frees : sample->freed > 0);
  writer_end(dump);
}

Writer *builder_heap_samples(Builder *builder, BuilderHeapDump dump,
                             const BuilderHeapSample *samples, size_t count) {
  enum { INTERNED_FIELD = 12, PROFILE_FIELD = 37 };
  BuilderSequence *sequence = dump.in_packet ? &builder->old_heap : &builder->heap;
  Writer *out = builder_stateful_packet(builder, dump.ts, sequence->id);
  Definer definer = {builder, sequence, dump.in_packet ? &PROFILE_PACKET : &INTERNED_DATA, out};
  writer_begin(out, dump.in_packet ? PROFILE_FIELD : INTERNED_FIELD);
  for (size_t i = 0; i < count; i++) define_stack(&definer, samples[i].stack);
  if (dump.in_packet) {
    map_free(&sequence->defined);
  } else {
    writer_end(out);
    writer_begin(out, PROFILE_FIELD);
  }
  writer_uint(out, 7, sequence->packets++);
  writer_begin(out, 5);
  writer_int(out, 1, dump.pid);
  writer_int(out, 9, dump.ts);
  writer_string(out, 11, dump.heap ? dump.heap : "libc.malloc");
  for (size_t i = 0; i < count; i++) write_heap_sample(builder, out, &samples[i]);
  return out;
}

Writer *builder_perf_sample(Builder *builder, int64_t ts, uint32_t cpu, int32_t tid,
                            const char *stack) {
  enum { USER_MODE = 2 };
  Writer *out = builder_stateful_packet(builder, ts, builder->perf.id);
  StringId iid = 0;
  if (stack) {
    iid = define_stack(&(Definer){builder, &builder->perf, &INTERNED_DATA, writer_begin(out, 12)},
                       stack);
    writer_end(out);
  }
  writer_begin(out, 66);
  writer_int(out, 1, cpu);
  writer_int(out, 2, builder_find_thread(builder, tid)->pid);
  writer_int(out, 3, tid);
  writer_nonzero(out, 4, iid);
  writer_int(out, 5, USER_MODE);
  writer_int(out, 6, ts);
  return out;
}

void builder_symbols(Builder *builder, const char *frame, const BuilderLine *lines, size_t count) {
  FrameParts parts = parse_frame(builder, text_of(frame));
  Writer *out = writer_begin(builder_packet(builder, NO_INT, 0), 61);
  writer_bytes(out, 1, parts.mapping);
  writer_bytes(out, 2, build_id_of(builder, parts.mapping));
  writer_uint(writer_begin(out, 3), 1, parts.pc);
  for (size_t i = 0; i < count; i++) {
    writer_string(writer_begin(out, 2), 1, lines[i].function);
    writer_string(out, 2, lines[i].file);
    writer_nonzero(out, 3, lines[i].line);
    writer_end(out);
  }
}
