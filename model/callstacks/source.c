#include "model/callstacks/source.h"

StackSource *stack_source_open(ProfileKind kind, Store *store, Store *base,
                               const char *symbol_directory, Progress *progress, Error *error) {
  StackSource *source = NEW(StackSource);
  *source = (StackSource){kind, {{.store = store}, {.store = base}}, .side_count = base ? 2 : 1};
  stack_frames_init(&source->frames, base != NULL);
  for (StackSide *side = source->sides; side < source->sides + source->side_count; side++) {
    side->symbols = symbols_load(side->store, symbol_directory, progress, error);
    if (!side->symbols) {
      stack_source_close(source);
      return NULL;
    }
    side->callsites = callsite_array(side->store);
    side->lines = stack_frames_add(&source->frames, side->store, &side->symbols->chains);
  }
  return source;
}

void stack_source_close(StackSource *source) {
  if (!source) return;
  for (StackSide *side = source->sides; side < source->sides + source->side_count; side++) {
    if (side->symbols) symbols_free(side->symbols);
    free(side->lines);
  }
  stack_frames_free(&source->frames);
  free(source);
}

CpuSample cpu_sample_at(const Store *store, size_t index) {
  if (index < perf_sample_rows(store)) {
    Id row = (Id)index;
    return (CpuSample){perf_sample_ts(store, row), perf_sample_utid(store, row),
                       perf_sample_callsite_id(store, row)};
  }
  Id row = (Id)(index - perf_sample_rows(store));
  return (CpuSample){cpu_profile_stack_sample_ts(store, row),
                     cpu_profile_stack_sample_utid(store, row),
                     cpu_profile_stack_sample_callsite_id(store, row)};
}
