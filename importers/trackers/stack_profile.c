#include "importers/trackers/stack_profile.h"

// A stack that is new below some frame takes consecutive rows, so most callsites are found as the
// row after their parent. Only the others, at most one for each distinct stack, need the map.
struct StackTracker {
  Store *store;
  StringPool mappings, frames;  // Of specs. A spec's id is one more than its row.
  Map branches;                 // pair_key(parent, frame) to the callsite.
};

static void free_tracker(void *state) {
  StackTracker *tracker = state;
  strings_free(&tracker->mappings);
  strings_free(&tracker->frames);
  map_free(&tracker->branches);
}

StackTracker *stack_tracker(Trackers *trackers) {
  static const StateSpec spec = {sizeof(StackTracker), free_tracker};
  StackTracker *tracker = states_get(&trackers->states, &spec);
  if (!tracker->store) {
    tracker->store = trackers->store;
    strings_init(&tracker->mappings);
    strings_init(&tracker->frames);
  }
  return tracker;
}

Id stacks_mapping(StackTracker *tracker, const MappingSpec *spec) {
  Store *store = tracker->store;
  Id row = strings_intern(&tracker->mappings, (Text){(const char *)spec, sizeof *spec}) - 1;
  if (row < stack_profile_mapping_rows(store)) return row;
  stack_profile_mapping_add(store);
  stack_profile_mapping_set_build_id(store, row, spec->build_id);
  stack_profile_mapping_set_exact_offset(store, row, (int64_t)spec->exact_offset);
  stack_profile_mapping_set_start_offset(store, row, (int64_t)spec->start_offset);
  stack_profile_mapping_set_start(store, row, (int64_t)spec->start);
  stack_profile_mapping_set_end(store, row, (int64_t)spec->end);
  stack_profile_mapping_set_load_bias(store, row, (int64_t)spec->load_bias);
  stack_profile_mapping_set_name(store, row, spec->name);
  return row;
}

Id stacks_frame(StackTracker *tracker, const FrameSpec *spec) {
  Store *store = tracker->store;
  Id row = strings_intern(&tracker->frames, (Text){(const char *)spec, sizeof *spec}) - 1;
  if (row < stack_profile_frame_rows(store)) return row;
  stack_profile_frame_add(store);
  stack_profile_frame_set_name(store, row, spec->name);
  stack_profile_frame_set_mapping(store, row, spec->mapping);
  stack_profile_frame_set_rel_pc(store, row, (int64_t)spec->rel_pc);
  stack_profile_frame_set_type(store, row, spec->type);
  if (spec->file || spec->line != NO_INT) {
    Id set = stack_profile_symbol_rows(store);
    stacks_add_symbol(store, set, spec->name, spec->file, spec->line);
    stack_profile_frame_set_symbol_set_id(store, row, set);
  }
  return row;
}

static Id add_callsite(Store *store, Id parent, Id frame) {
  Id depth = parent == NO_ID ? 0 : stack_profile_callsite_depth(store, parent) + 1;
  Id row = stack_profile_callsite_add(store);
  stack_profile_callsite_set_depth(store, row, depth);
  stack_profile_callsite_set_parent_id(store, row, parent);
  stack_profile_callsite_set_frame_id(store, row, frame);
  return row;
}

Id stacks_callsite(StackTracker *tracker, Id parent, Id frame) {
  Store *store = tracker->store;
  Id rows = stack_profile_callsite_rows(store), next = parent + 1;  // Row 0 follows NO_ID.
  if (next == rows) return add_callsite(store, parent, frame);
  if (stack_profile_callsite_frame_id(store, next) == frame &&
      stack_profile_callsite_parent_id(store, next) == parent) {
    return next;
  }
  Id row = (Id)*map_slot(&tracker->branches, pair_key(parent, frame), rows);
  return row == rows ? add_callsite(store, parent, frame) : row;
}

Id stacks_add_symbol(Store *store, Id set, StringId name, StringId file, int64_t line) {
  Id row = stack_profile_symbol_add(store);
  stack_profile_symbol_set_symbol_set_id(store, row, set);
  stack_profile_symbol_set_name(store, row, name);
  stack_profile_symbol_set_source_file(store, row, file);
  stack_profile_symbol_set_line_number(store, row, line);
  return row;
}

StringId stacks_build_id(Store *store, Text raw) {
  enum { BREAKPAD_ID_LENGTH = 33 };  // Chrome writes these, and as text.
  if (raw.length == BREAKPAD_ID_LENGTH) return store_intern(store, raw);
  Buffer hex = {0};
  for (size_t i = 0; i < raw.length; i++) buffer_format(&hex, "%02x", (uint8_t)raw.data[i]);
  StringId id = store_intern(store, buffer_text(&hex));
  buffer_free(&hex);
  return id;
}
