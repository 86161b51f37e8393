#include "model/callstacks/frames.h"

#include "model/callstacks/function_names.h"

enum { LONG_NAME = 48 };

static const char *keep(StackFrames *frames, Text text) {
  return strings_get(&frames->strings, strings_intern(&frames->strings, text));
}

// Adds a frame that merges into itself under `grouping` and every finer one.
static Id add_frame(StackFrames *frames, StackFrame frame, Grouping grouping) {
  Id id = (Id)frames->all.count;
  frame.as[GROUP_LINE] = id;
  if (grouping != GROUP_LINE) frame.as[GROUP_FUNCTION] = id;
  if (grouping == GROUP_LIBRARY) frame.as[GROUP_LIBRARY] = id;
  vec_push(&frames->all, frame);
  return id;
}

void stack_frames_init(StackFrames *frames, bool by_library_name) {
  *frames = (StackFrames){.by_library_name = by_library_name};
  strings_init(&frames->strings);
  add_frame(frames, (StackFrame){.name = "[hidden]", .short_name = "[hidden]", .mapping = ""},
            GROUP_LIBRARY);
}

void stack_frames_free(StackFrames *frames) {
  vec_free(&frames->all);
  strings_free(&frames->strings);
  map_free(&frames->libraries);
  map_free(&frames->functions);
  map_free(&frames->files);
  map_free(&frames->lines);
}

static Id find_library(StackFrames *frames, const char *path) {
  const char *identity = frames->by_library_name ? path_basename(path) : path;
  StringId key = strings_intern(&frames->strings, text_of(identity));
  uint64_t *slot = map_slot(&frames->libraries, key, NO_ID);
  if (*slot != NO_ID) return (Id)*slot;
  StackFrame library = {.mapping = keep(frames, text_of(path))};
  library.name = library.short_name = *path ? path_basename(library.mapping) : "[unknown]";
  return (Id)(*slot = add_frame(frames, library, GROUP_LIBRARY));
}

static Id find_function(StackFrames *frames, Id library, Text name, Buffer *bare) {
  StringId key = strings_intern(&frames->strings, name.length ? name : TEXT("unknown"));
  uint64_t *slot = map_slot(&frames->functions, pair_key(library, key), NO_ID);
  if (*slot != NO_ID) return (Id)*slot;
  StackFrame function = frames->all.items[library];
  buffer_truncate(bare, 0);
  function_add_bare_name(bare, name);
  function.name = strings_get(&frames->strings, key);
  function.short_name = name.length > LONG_NAME ? keep(frames, buffer_text(bare)) : function.name;
  function.profiler = function_is_profiler(buffer_text(bare));
  function.allocator = function_is_allocator(buffer_text(bare));
  function.inlined = true;
  return (Id)(*slot = add_frame(frames, function, GROUP_FUNCTION));
}

static Id find_line(StackFrames *frames, Id function, Text file, uint32_t number) {
  StringId path = file.length ? strings_intern(&frames->strings, file) : NO_STRING;
  Id in_file = (Id)*map_slot(&frames->files, pair_key(function, path), frames->files.count);
  uint64_t *slot = map_slot(&frames->lines, pair_key(in_file, number), NO_ID);
  if (*slot != NO_ID) return (Id)*slot;
  StackFrame line = frames->all.items[function];
  line.file = strings_get(&frames->strings, path);
  line.line = number;
  line.inlined = true;
  return (Id)(*slot = add_frame(frames, line, GROUP_LINE));
}

Id *stack_frames_add(StackFrames *frames, const Store *store, const FrameChains *chains) {
  Id *lines = NEW_ARRAY(Id, chains->locations.count);
  Buffer bare = {0};
  for (size_t i = 0; i < chains->locations.count; i++) {
    const Location *location = &chains->locations.items[i];
    Id library = find_library(frames, store_string_or(store, location->mapping, ""));
    Id function = find_function(frames, library, store_text(store, location->name), &bare);
    lines[i] = find_line(frames, function, store_text(store, location->file), location->line);
    frames->all.items[function].inlined &= location->inlined;
    frames->all.items[lines[i]].inlined &= location->inlined;
  }
  buffer_free(&bare);
  return lines;
}

bool stack_frame_matches(const StackFrame *frame, Pattern *pattern) {
  return pattern_matches(pattern, text_of(frame->name)) ||
         (frame->short_name != frame->name &&
          pattern_matches(pattern, text_of(frame->short_name))) ||
         pattern_matches(pattern, text_of(path_basename(frame->mapping)));
}

char *exact_pattern(const char *name) { return xformat("^\\Q%s\\E$", name); }

void pattern_add_label(Buffer *out, const char *pattern) {
  Text text = text_of(pattern);
  if (text.length < 6 || !text_starts_with(text, TEXT("^\\Q")) ||
      strcmp(pattern + text.length - 3, "\\E$") != 0) {
    buffer_add(out, text);
    return;
  }
  Text name = {pattern + 3, text.length - 6};
  if (name.length > LONG_NAME) {
    function_add_bare_name(out, name);
  } else {
    buffer_add(out, name);
  }
}

void stack_frame_add_position(Buffer *out, const StackFrame *frame) {
  if (!frame->file) return;
  buffer_add_string(out, path_basename(frame->file));
  if (frame->line) buffer_format(out, ":%u", frame->line);
}
