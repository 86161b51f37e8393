#include "importers/profile/callstacks.h"

#include "importers/trackers/stack_profile.h"

enum { ID_FIELD = 1, FRAME_IDS_FIELD = 2 };

typedef struct {
  VEC(Text) messages;
  Map indexes;  // By id.
} Definitions;

// Rows by id, for either carrier. What could not be resolved is NO_ID.
struct InternedStacks {
  Generation *generation;  // NULL in a dump's own stacks.
  DumpStacks *dump;
  Id upid;
  bool has_memos;  // A generation's first process keeps its callsites in the entries, not in a map.
  uint64_t serial;  // Given on first use; unlike an address, it is never used again.
  Map mappings, frames, callstacks;
  Map copies;  // By a mapping's first row, how many ids have described it.
};

struct DumpStacks {
  InternedStacks rows;
  Map strings;
  Definitions mappings, frames, callstacks;
  Arena bytes;
};

static void free_rows(InternedStacks *stacks) {
  map_free(&stacks->mappings);
  map_free(&stacks->frames);
  map_free(&stacks->callstacks);
  map_free(&stacks->copies);
}

// Id 0 is an absent string. False, which is counted, if another is not defined.
static bool find_string(Store *store, const InternedStacks *stacks, uint32_t field, uint64_t id,
                        StringId *string) {
  *string = stacks->dump ? (StringId)map_get(&stacks->dump->strings, id, NO_STRING)
                         : interned_string(store, stacks->generation, field, id);
  if (*string || !id) return true;
  stat_count(store, STAT_stackprofile_invalid_string_id);
  return false;
}

// Its data is NULL if there is no such message.
static Text find_message(const InternedStacks *stacks, uint32_t field, uint64_t id) {
  const DumpStacks *dump = stacks->dump;
  if (!dump) {
    const Interned *entry = interned_find(stacks->generation, field, id);
    return entry ? interned_bytes(entry) : (Text){0};
  }
  const Definitions *definitions = field == INTERNED_MAPPINGS ? &dump->mappings : &dump->frames;
  Id index = map_get_id(&definitions->indexes, id);
  return index == NO_ID ? (Text){0} : definitions->messages.items[index];
}

static StringId mapping_path(Store *store, const InternedStacks *stacks,
                             const Profile__Mapping *mapping) {
  Buffer path = {0};
  for (size_t i = 0; i < mapping->n_path_string_ids; i++) {
    StringId part;
    if (!find_string(store, stacks, INTERNED_MAPPING_PATHS, mapping->path_string_ids[i], &part))
      break;
    buffer_add_byte(&path, '/');
    buffer_add(&path, store_text(store, part));
  }
  Text text = buffer_text(&path);
  StringId name = store_intern(store, text_skip(text, text_starts_with(text, TEXT("//"))));
  buffer_free(&path);
  return name;
}

static void free_map(void *map) { map_free(map); }

// A process may define equal mappings under several ids, and each gets a row. An id that is defined
// again after a clear gets the row it had, so that its callsites and their totals go on.
static Id mapping_row(Importer *importer, InternedStacks *stacks, MappingSpec *spec, uint64_t id) {
  static const StateSpec rows_spec = {sizeof(Map), free_map};
  StackTracker *tracker = stack_tracker(importer->trackers);
  Id first = stacks_mapping(tracker, spec);
  if (spec->upid == NO_ID) return first;
  spec->copy = (Id)(*map_slot(&stacks->copies, first, 0))++;
  uint64_t *row =
      map_slot(states_get(&importer->states, &rows_spec), pair_key(first, (Id)id), NO_ID);
  if (*row == NO_ID) *row = stacks_mapping(tracker, spec);
  return (Id)*row;
}

static Id add_mapping(Importer *importer, InternedStacks *stacks, uint64_t id, Text bytes) {
  Store *store = importer->store;
  const Profile__Mapping *mapping = importer_unpack(importer, &profile__mapping__descriptor, bytes);
  StringId build_id;
  if (!mapping || !find_string(store, stacks, INTERNED_BUILD_IDS, mapping->build_id, &build_id)) {
    return NO_ID;
  }
  MappingSpec spec = {.exact_offset = mapping->exact_offset,
                      .start_offset = mapping->start_offset,
                      .start = mapping->start,
                      .end = mapping->end,
                      .load_bias = mapping->load_bias,
                      .name = mapping_path(store, stacks, mapping),
                      .build_id = stacks_build_id(store, store_text(store, build_id)),
                      .upid = mapping->start == mapping->end ? NO_ID : stacks->upid};
  return mapping_row(importer, stacks, &spec, id);
}

static Id resolve_mapping(Importer *importer, InternedStacks *stacks, uint64_t id) {
  const uint64_t *known = map_find(&stacks->mappings, id);
  if (known) return (Id)*known;
  Text bytes = find_message(stacks, INTERNED_MAPPINGS, id);
  Id row = NO_ID;
  if (bytes.data) {
    row = add_mapping(importer, stacks, id, bytes);
  } else if (id) {
    stat_count(importer->store, STAT_stackprofile_invalid_mapping_id);
  } else {
    StringId empty = store_intern(importer->store, TEXT(""));
    MappingSpec stand_in = {.name = empty, .build_id = empty, .upid = NO_ID};
    row = stacks_mapping(stack_tracker(importer->trackers), &stand_in);
  }
  map_put(&stacks->mappings, id, row);
  return row;
}

static StringId frame_type(Store *store, const Profile__Frame *frame) {
  static const char *const kinds[] = {NULL,  "native", "kernel", "interpreted",
                                      "jit", "gc",     "runtime"};
  if (!frame->has_kind) return store_intern(store, BYTES_FIELD(frame, kind_str));
  return frame->kind < COUNT_OF(kinds) ? store_intern_string(store, kinds[frame->kind]) : NO_STRING;
}

static Id add_frame(Importer *importer, InternedStacks *stacks, Text bytes) {
  Store *store = importer->store;
  const Profile__Frame *frame = importer_unpack(importer, &profile__frame__descriptor, bytes);
  if (!frame) return NO_ID;
  FrameSpec spec = {.rel_pc = frame->mapping_id || stacks->dump ? frame->rel_pc : 0,
                    .line = frame->has_line_number ? frame->line_number : NO_INT,
                    .type = frame_type(store, frame)};
  if (!find_string(store, stacks, INTERNED_FUNCTION_NAMES, frame->function_name_id, &spec.name) ||
      !find_string(store, stacks, INTERNED_SOURCE_PATHS, frame->source_path_iid, &spec.file)) {
    return NO_ID;
  }
  if (!frame->source_path_iid) spec.file = NO_STRING;
  if (!frame->function_name_id)
    spec.name = stacks->dump ? store_intern(store, TEXT("")) : NO_STRING;
  spec.mapping = resolve_mapping(importer, stacks, frame->mapping_id);
  return spec.mapping == NO_ID ? NO_ID : stacks_frame(stack_tracker(importer->trackers), &spec);
}

static Id resolve_new_frame(Importer *importer, InternedStacks *stacks, uint64_t id) {
  Text bytes = find_message(stacks, INTERNED_FRAMES, id);
  if (!bytes.data) stat_count(importer->store, STAT_stackprofile_invalid_frame_id);
  Id row = bytes.data ? add_frame(importer, stacks, bytes) : NO_ID;
  map_put(&stacks->frames, id, row);
  return row;
}

static inline Id resolve_frame(Importer *importer, InternedStacks *stacks, uint64_t id) {
  const uint64_t *known = map_find(&stacks->frames, id);
  return known ? (Id)*known : resolve_new_frame(importer, stacks, id);
}

// Where a field of a Callstack ends, and the callsite reached by then.
typedef struct {
  size_t end;
  Id callsite;
} Step;

// The last callstack resolved. The next mostly begins with the same bytes, which need no decoding.
typedef struct {
  uint64_t owner, serials;
  Buffer bytes;
  VEC(Step) steps;
} LastStack;

static void free_last_stack(void *state) {
  LastStack *last = state;
  buffer_free(&last->bytes);
  vec_free(&last->steps);
}

static size_t common_length(Text a, Text b) {
  size_t length = 0, limit = MIN(a.length, b.length);
  while (length + 8 <= limit && memcmp(a.data + length, b.data + length, 8) == 0) length += 8;
  while (length < limit && a.data[length] == b.data[length]) length++;
  return length;
}

// Makes `fields` the last stack, and keeps the steps that it shares with the one before.
static LastStack *replace_last_stack(Importer *importer, InternedStacks *stacks, Text fields) {
  static const StateSpec spec = {sizeof(LastStack), free_last_stack};
  LastStack *last = states_get(&importer->states, &spec);
  if (!stacks->serial) stacks->serial = ++last->serials;
  size_t shared =
      last->owner == stacks->serial ? common_length(buffer_text(&last->bytes), fields) : 0;
  while (last->steps.count && vec_last(&last->steps).end > shared) last->steps.count--;
  last->owner = stacks->serial;
  buffer_truncate(&last->bytes, shared);
  buffer_add(&last->bytes, text_skip(fields, shared));
  return last;
}

static Text without_id(Text message) {
  Wire wire = wire_of(message);
  Field field;
  return wire_next(&wire, &field) && field.number == ID_FIELD ? wire_rest(wire) : message;
}

typedef struct {
  Importer *importer;
  InternedStacks *stacks;
  StackTracker *tracker;
  Id callsite;
} Descent;

static inline bool descend(Descent *descent, uint64_t frame_id) {
  Id frame = resolve_frame(descent->importer, descent->stacks, frame_id);
  if (frame != NO_ID)
    descent->callsite = stacks_callsite(descent->tracker, descent->callsite, frame);
  return frame != NO_ID;
}

static bool descend_packed(Descent *descent, Text frame_ids) {
  uint64_t id;
  for (Wire wire = wire_of(frame_ids); wire_varint(&wire, &id);) {
    if (!descend(descent, id)) return false;
  }
  return true;
}

static Id add_callstack(Importer *importer, InternedStacks *stacks, Text message) {
  Text fields = without_id(message);
  LastStack *last = replace_last_stack(importer, stacks, fields);
  Step start = last->steps.count ? vec_last(&last->steps) : (Step){0, NO_ID};
  Descent descent = {importer, stacks, stack_tracker(importer->trackers), start.callsite};
  Wire wire = wire_of(text_skip(fields, start.end));
  for (Field field; wire_next(&wire, &field);) {
    if (field.number != FRAME_IDS_FIELD) continue;
    bool found =
        field.bytes.data ? descend_packed(&descent, field.bytes) : descend(&descent, field.value);
    if (!found) return NO_ID;
    vec_push(&last->steps, (Step){fields.length - wire_rest(wire).length, descent.callsite});
  }
  if (!wire_done(wire)) {
    stat_count(importer->store, STAT_stackprofile_invalid_frame_id);
    return NO_ID;
  }
  if (descent.callsite == NO_ID) stat_count(importer->store, STAT_stackprofile_empty_callstack);
  return descent.callsite;
}

typedef struct {
  Map indexes;  // By upid.
  VEC(InternedStacks *) stacks;
} ProcessStacks;

static void free_process_stacks(void *state) {
  ProcessStacks *processes = state;
  VEC_EACH (stacks, &processes->stacks) {
    free_rows(*stacks);
    free(*stacks);
  }
  vec_free(&processes->stacks);
  map_free(&processes->indexes);
}

InternedStacks *interned_stacks(Generation *generation, Id upid) {
  static const StateSpec spec = {sizeof(ProcessStacks), free_process_stacks};
  ProcessStacks *processes = states_get(&generation->states, &spec);
  size_t index = *map_slot(&processes->indexes, upid, processes->stacks.count);
  if (index == processes->stacks.count) {
    InternedStacks *stacks = NEW(InternedStacks);
    *stacks = (InternedStacks){.generation = generation, .upid = upid, .has_memos = !index};
    vec_push(&processes->stacks, stacks);
  }
  return processes->stacks.items[index];
}

Id interned_callsite(Importer *importer, InternedStacks *stacks, uint64_t iid) {
  Interned *entry = interned_find(stacks->generation, INTERNED_CALLSTACKS, iid);
  if (!entry) {
    stat_count(importer->store, STAT_stackprofile_invalid_callstack_id);
    return NO_ID;
  }
  enum { MEMO_BIAS = 2 };  // So that NO_ID too gives a memo that is not 0.
  if (stacks->has_memos) {
    if (!entry->memo)
      entry->memo = add_callstack(importer, stacks, interned_bytes(entry)) + MEMO_BIAS;
    return entry->memo - MEMO_BIAS;
  }
  uint64_t *callsite = map_slot(&stacks->callstacks, iid, UINT64_MAX);
  if (*callsite == UINT64_MAX) *callsite = add_callstack(importer, stacks, interned_bytes(entry));
  return (Id)*callsite;
}

DumpStacks *dump_stacks_new(void) {
  DumpStacks *stacks = NEW(DumpStacks);
  stacks->rows = (InternedStacks){.dump = stacks, .upid = NO_ID};
  return stacks;
}

static uint64_t id_of(Text message) {
  Field field;
  return wire_find(message, ID_FIELD, &field) ? field.value : 0;
}

// The first definition of an id stands.
static void define(Definitions *definitions, Arena *arena, const ProtobufCBinaryData *messages,
                   size_t count) {
  for (size_t i = 0; i < count; i++) {
    Text message = text_of_binary(messages[i]);
    size_t index = definitions->messages.count;
    if (*map_slot(&definitions->indexes, id_of(message), index) != index) continue;
    vec_push(&definitions->messages, (Text){arena_copy(arena, message), message.length});
  }
}

void dump_stacks_add(DumpStacks *stacks, Store *store, const Profile__ProfilePacket *packet) {
  for (size_t i = 0; i < packet->n_strings; i++) {
    const Profile__InternedString *string = packet->strings[i];
    map_slot(&stacks->strings, string->iid, store_intern(store, text_of_binary(string->str)));
  }
  define(&stacks->mappings, &stacks->bytes, packet->mappings, packet->n_mappings);
  define(&stacks->frames, &stacks->bytes, packet->frames, packet->n_frames);
  define(&stacks->callstacks, &stacks->bytes, packet->callstacks, packet->n_callstacks);
}

void dump_stacks_resolve(DumpStacks *stacks, Importer *importer) {
  InternedStacks *rows = &stacks->rows;
  VEC_EACH (message, &stacks->mappings.messages) resolve_mapping(importer, rows, id_of(*message));
  VEC_EACH (message, &stacks->frames.messages) resolve_frame(importer, rows, id_of(*message));
  VEC_EACH (message, &stacks->callstacks.messages) {
    map_put(&rows->callstacks, id_of(*message), add_callstack(importer, rows, *message));
  }
}

Id dump_callsite(const DumpStacks *stacks, uint64_t id) {
  return map_get_id(&stacks->rows.callstacks, id);
}

static void free_definitions(Definitions *definitions) {
  vec_free(&definitions->messages);
  map_free(&definitions->indexes);
}

void dump_stacks_free(DumpStacks *stacks) {
  if (!stacks) return;
  free_rows(&stacks->rows);
  map_free(&stacks->strings);
  free_definitions(&stacks->mappings);
  free_definitions(&stacks->frames);
  free_definitions(&stacks->callstacks);
  arena_free(&stacks->bytes);
  free(stacks);
}
